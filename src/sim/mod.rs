//! Motion that is worked out from forces: throws, pool and camera rigs. It counts seconds, and knows nothing of frames.

mod bearing;
pub(crate) mod contact;
pub(crate) mod direct;
pub(crate) mod pool;
pub(crate) mod record;
mod relay;
pub(crate) mod rig;
pub(crate) mod ripple;
pub(crate) mod search;
mod swing;
pub(crate) mod world;
