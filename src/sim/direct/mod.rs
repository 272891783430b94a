//! Finds launches: one that reaches a target through the air, and one that meets some goals in a whole world.

mod aim;
mod by_way;
mod director;
mod drops;
mod goal;
mod misses;
mod nudging;
mod rehearsal;
mod route;
mod spin;
mod toss;
mod way_memory;

pub(crate) use aim::{Aim, AimMiss, ThrowAimer};
pub(crate) use by_way::{Destination, Pace};
pub(crate) use director::Director;
pub(crate) use goal::{Goal, Lack, Moment};
pub(crate) use misses::{Hindrance, Miss};
pub(crate) use rehearsal::{Alone, Rehearsal, Staging};
pub(crate) use route::{Route, RouteStep, Stray};
pub(crate) use spin::RelativeSpin;
pub(crate) use toss::{NudgeLimits, Thrower, Toss};
pub(crate) use way_memory::WayMemory;
