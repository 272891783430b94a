//! A pool table, its balls and its shots in the solver's terms.

use crate::error::{Error, Result};
use crate::shot::{FrameRate, PoolShot, Table, TablePhysics};
use crate::sim::pool::{self, CuePose, PoolSetup, Stroke};

/// The `pool` segment that a stay comes from. A stay is one spell of one ball on the table.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StayOwner {
    pub name: String,
    pub segment: usize,
}

/// All that a table's solution depends on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TableSetup {
    pub source: Table,
    pub fps: FrameRate,
    /// When the balls that start on the table are put there. It is before any stroke or key, so that trimming the
    /// shot's range changes nothing.
    pub opening: f64,
    /// What the solver is given.
    pub problem: PoolSetup,
    /// One for each stay.
    pub owners: Vec<StayOwner>,
    /// The segments that did not become stays, and why.
    pub refused: Vec<(StayOwner, Error)>,
    /// For each shot, its place among the plays, or why it has none. One that is in a frozen take needs none.
    pub plays: Vec<Result<Option<usize>>>,
    /// The cue's poses for the shots in a frozen take.
    pub frozen_cue: Vec<CuePose>,
}

/// The shape and physics of a table, for balls of this radius.
pub(crate) fn geometry(table: &Table, radius: f64, gravity: f64) -> pool::TableGeometry {
    let given = &table.physics;
    let standard = TablePhysics::CUSHION_HEIGHT;
    let height =
        if (1.0..=1.5).contains(&(standard / radius)) { standard } else { standard / Table::BALL_RADIUS * radius };
    let physics = pool::Physics {
        slide: given.slide.unwrap_or(TablePhysics::SLIDE),
        roll: given.roll.unwrap_or(TablePhysics::ROLL),
        spin: given.spin.unwrap_or(TablePhysics::SPIN),
        ball_restitution: given.ball_restitution.unwrap_or(TablePhysics::BALL_RESTITUTION),
        ball_friction: given.ball_friction,
        cushion_restitution: given.cushion_restitution.unwrap_or(TablePhysics::CUSHION_RESTITUTION),
        cushion_friction: given.cushion_friction.unwrap_or(TablePhysics::CUSHION_FRICTION),
        cushion_height: given.cushion_height.unwrap_or(height),
    };
    pool::TableGeometry::new(table.size.unwrap_or(Table::SIZE).into(), table.open_mouths(), radius, gravity, physics)
}

/// A shot's stroke, if it is made with the cue. A pot's heading is still to be found.
pub(crate) fn stroke_of(shot: &PoolShot) -> Option<Stroke> {
    let (heading, elevation) = (shot.heading.unwrap_or_default().to_radians(), shot.elevation.to_radians());
    Some(Stroke { speed: shot.speed?, heading, tip: shot.tip.into(), elevation })
}

pub(super) fn not_on_table(name: &str, frame: f64) -> Error {
    Error::new(format!("\"{name}\" is not on the table on frame {frame}"))
        .with_remedy("Play the shot during that ball's \"pool\" segment")
}
