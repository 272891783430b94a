//! What an animator authors: a [`Shot`] and everything in it.
//!
//! These types are the shot file, field for field. Each can be made with a constructor or [`Default`], and then
//! changed through its fields. Nothing is checked until the shot is [validated](Shot::validate) or baked.
//!
//! A file may leave out what is usual, such as that a throw meets everything. Here every value is explicit: an object
//! has only the ground that it is given, and collides only if it is told to.
//!
//! ```
//! use trundle::shot::{Body, Ground, Object, Segment, Shot};
//!
//! let path = Segment::keys([(0.0, [0.0, 0.5, 0.0]), (48.0, [4.0, 0.5, 2.0])]);
//! let mut ball = Object::new("Ball", Body::ball(0.5), path);
//! ball.ground.push(Ground::Floor);
//!
//! let mut shot = Shot::new(24.0, [0.0, 48.0]);
//! shot.objects.push(ball);
//! assert_eq!(trundle::bake(&shot)?.object("Ball").unwrap().pose(48.0).position.x, 4.0);
//! # Ok::<(), trundle::Error>(())
//! ```

// The doc comments on these types, or on their saved forms, are also the descriptions in the JSON Schema.

mod angles;
mod backdrop;
mod body;
mod channel;
pub(crate) mod check;
mod chosen;
mod color;
mod copies;
mod copy_places;
mod cutting;
mod defaults;
mod explain;
mod fields;
mod file;
mod floor;
mod frozen_names;
mod ground;
mod hit;
mod import;
mod keys;
mod layout;
mod lens;
mod marker_links;
mod markings;
mod migration;
mod nudges;
mod object;
mod orient;
mod outlines;
mod path;
mod pieces;
mod pins;
mod pool;
mod prop;
mod rate;
mod rigs;
mod route;
mod saved;
mod saved_object;
mod saved_set;
mod saved_throw;
mod schema;
mod schema_check;
mod set;
mod set_motion;
mod set_shapes;
mod shake;
mod shifting;
mod spelling;
mod spread;
mod surface;
mod throw;
mod time_warp;
mod validate;
mod validate_direction;
mod validate_keys;
mod validate_pool;
mod validate_rig;
mod visible;
mod whole;
mod whole_numbers;

pub use angles::Angles;
pub use backdrop::Backdrop;
pub use body::{BallKind, Body, Rubber};
pub use chosen::Chosen;
pub use color::Color;
pub use copies::{Copies, Layout, Picture};
pub use cutting::{Cut, Marker};
pub use floor::Floor;
pub use ground::{Ground, GroundPlane, GroundSet, Stick};
pub use hit::{Hit, KeyedHit};
pub use import::{ClipChoice, FileSegment, Forward, TimeColumn, UpAxis};
pub use keys::{
    Interpolation, Keyable, PerAxis, PositionKey, RollPose, RotationKey, SpinKey, Target, Timing, TimingRule, ValueKey,
};
pub use marker_links::MarkerLink;
pub use nudges::{Nudge, NudgeLimits};
pub use object::Object;
pub use orient::{
    FileRotation, KeyedRotation, LookAlong, LookAt, Orient, Roll, RollContact, RollMethod, RotationOrder, Up,
};
pub use outlines::{Corner, Extrusion, Hole, Lathe, Net};
pub use path::{Cycle, KeysSegment, Knots, Segment, SplineSegment};
pub use pieces::Piece;
pub use pins::{Pin, PinKind};
pub use pool::{CushionName, PocketName, PoolSegment, PoolShot, Table, TablePhysics};
pub use prop::Hinge;
pub use rate::FrameRate;
pub use rigs::{FollowSegment, FollowSpace, OrbitSegment};
pub use route::RouteStep;
pub use set::{Set, SetPart};
pub use set_shapes::{Funnel, RoundSize, SetShape, Stairs, Track, TrackPoint, TrackProfile};
pub use shake::Shake;
pub use surface::Surface;
pub use throw::{Aim, AimBy, BallisticSegment, ThrowArc};
pub use visible::{Visible, VisibleKey};
pub use whole::Shot;

pub(crate) use channel::Channel;
pub(crate) use fields::{Field, FieldMut, FileUse, HasFields, Reference};
#[cfg(feature = "editor")]
pub(crate) use fields::{Property, Unit};
pub(crate) use frozen_names::FrozenNames;
pub(crate) use keys::{Keyframe, sort};
pub(crate) use outlines::polygon;
pub(crate) use spread::{copy_name, split_copy_name};
pub(crate) use whole::STANDARD_GRAVITY;
#[cfg(feature = "editor")]
pub(crate) use {saved::Unchecked, saved_object::SavedObject, saved_set::SavedSet};
