//! How a ball or a wheel turns in the world, so as not to slide.

use super::analysis::SlipAnalysis;
use super::contacts::{Contacts, Stretch};
use crate::collider::Placement;
use crate::curve::search::{after, before, sorted};
use crate::curve::{Curve, Times};
use crate::formats::gltf::Player;
use crate::motion::{Path, State, Trajectory};
use crate::orient::{GroundContact, Orientation, RollAdjustment, Rolled, RollingBall, Spin, SpinMethod, TooFast};
use crate::shot::RollMethod;
use glam::{DQuat, DVec3, DVec4};
use std::sync::Arc;

/// A wheel's axle in the world. `axle` is in the space that `placement` places.
pub(super) fn world_axle(placement: &Placement, axle: DVec3) -> DVec3 {
    (placement.transform.matrix3 * axle).normalize_or(axle)
}

/// How fast a wheel goes across its axle, along the ground. Its sign is that of the spin that rolls it.
pub(super) fn forward_speed(contact: &GroundContact, axle: DVec3) -> f64 {
    let forward = axle.cross(contact.normal);
    // A wheel that lies flat has no way forward.
    if forward.length() < 0.05 { 0.0 } else { contact.velocity.dot(forward.normalize()) }
}

/// What an animator asks of a roll, beyond that it be true.
#[derive(Clone, Copy)]
pub(crate) struct Direction {
    /// Multiplies the spin.
    pub amount: f64,
    /// A time, and the rotation that its node has then.
    pub pose: Option<(f64, DQuat)>,
}

impl Direction {
    pub const TRUE: Self = Self { amount: 1.0, pose: None };

    /// The time and the rotation that [`Turning`] must meet.
    fn pin(&self, SlipAnalysis { frames, player, body, .. }: &SlipAnalysis) -> (f64, DQuat) {
        let time = self.pose.map_or(frames.start(), |(time, _)| time);
        let (shown, turned) = (player.world(body.holder, time), player.world(body.node, time).rotation);
        let change = self
            .pose
            .map_or(DQuat::IDENTITY, |(_, own)| player.above(body.node, time).rotation * own * turned.conjugate());
        let Some(axle) = body.axle else { return (time, change * shown.rotation) };
        // A wheel keeps its steering, and takes only the part that is about its axle.
        let about = shown.rotation.conjugate() * change.xyz().project_onto_normalized(world_axle(&shown, axle));
        (time, DQuat::from_vec4(about.extend(change.w).normalize_or(DVec4::W)))
    }
}

/// The ball's path, with the spin that its contacts give it.
///
/// A wheel's spin is in its own space, and is only what it needs beyond the turning that it had.
struct Driven {
    contacts: Arc<Contacts>,
    /// When each stretch starts.
    starts: Times,
    /// For each stretch, the spin that the ball keeps in the air or while it is hidden. `None` if it rolls.
    steady: Vec<Option<DVec3>>,
    wheel: Option<DrivenWheel>,
}

struct DrivenWheel {
    player: Arc<Player>,
    holder: usize,
    axle: DVec3,
    /// The axle in the space of the holder's rotation, which a mirror makes different.
    own_axle: DVec3,
    /// Multiplies its roll, and not the turning that it had.
    amount: f64,
}

impl Driven {
    fn new(analysis: &SlipAnalysis, amount: f64) -> Self {
        let SlipAnalysis { contacts, player, body, frames, .. } = analysis;
        let wheel = body.axle.map(|axle| {
            let start = player.world(body.holder, frames.start());
            let own_axle = start.rotation.conjugate() * world_axle(&start, axle);
            DrivenWheel { player: player.clone(), holder: body.holder, axle, own_axle, amount }
        });
        let starts = Times::new(contacts.stretches.iter().map(|stretch| stretch.start.time).collect());
        let (mut driven, mut spin) =
            (Self { contacts: contacts.clone(), starts, steady: Vec::new(), wheel }, DVec3::ZERO);
        for stretch in &contacts.stretches {
            let is_hidden = contacts.footing.ball.path.state(stretch.middle()).spin.is_some();
            if is_hidden {
                spin = DVec3::ZERO;
            } else if stretch.rolls {
                spin = driven.rolling(stretch, before(stretch.end.time).max(stretch.middle()));
            } else if stretch.bounces {
                spin = driven.rolling(stretch, after(stretch.start.time));
            }
            driven.steady.push((is_hidden || !stretch.rolls).then_some(spin));
        }
        driven
    }

    fn rolling(&self, stretch: &Stretch, time: f64) -> DVec3 {
        let (contact, lever) = self.contacts.blended(stretch, time);
        let radius = self.contacts.footing.ball.radius.value(time);
        let Some(wheel) = &self.wheel else { return contact.rolling_spin(lever * radius) };
        let axle = world_axle(&wheel.player.world(wheel.holder, time), wheel.axle);
        wheel.own_axle * (forward_speed(&contact, axle) / radius + contact.ground_spin.dot(axle)) * wheel.amount
    }
}

impl Trajectory for Driven {
    fn state(&self, time: f64) -> State {
        let place = self.starts.latest(time).unwrap_or(0);
        let spin = match self.contacts.stretches.get(place) {
            Some(stretch) => self.steady[place].unwrap_or_else(|| self.rolling(stretch, time)),
            None => DVec3::ZERO,
        };
        let had = self.wheel.as_ref().map_or(DVec3::ZERO, |wheel| {
            let placement = wheel.player.world(wheel.holder, time);
            wheel.own_axle * placement.spin.dot(world_axle(&placement, wheel.axle))
        });
        State { spin: Some(spin - had), ..State::default() }
    }

    fn breaks(&self) -> Vec<f64> {
        let runs = self.contacts.stretches.chunk_by(Stretch::goes_on_as);
        let ends = runs.flat_map(|run| [run[0].start.time, run[run.len() - 1].end.time]);
        sorted(ends.chain(self.contacts.footing.ball.path.breaks().iter().copied()))
    }
}

/// The rotation of a ball's mesh in the world.
pub(super) struct Turning {
    rolled: Rolled,
    is_wheel: bool,
}

impl Turning {
    pub fn new(analysis: &SlipAnalysis, method: RollMethod, direction: Direction) -> Result<Self, TooFast> {
        let SlipAnalysis { frames, body, contacts, .. } = analysis;
        let (ball, is_wheel, start) = (&contacts.footing.ball, body.axle.is_some(), frames.start());
        let spin = if method == RollMethod::Ozdas && !is_wheel {
            let smooth = frames.split_at(contacts.stretches.iter().map(|stretch| stretch.start.time));
            Spin::by_frames(ball.clone(), &frames.whole, &smooth, &spans_in_contact(contacts))
        } else if ball.ground.is_empty() && !is_wheel {
            Spin::new(ball.clone(), SpinMethod::Exact, start, frames.end())?
        } else {
            let mut path = Path::default();
            path.push(start, Box::new(Driven::new(analysis, direction.amount)));
            let driven = RollingBall { path: Arc::new(path), ground: Arc::default(), ..ball.clone() };
            Spin::new(driven, SpinMethod::Exact, start, frames.end())?
        };
        let amount = Curve::constant(if is_wheel { 1.0 } else { direction.amount });
        let adjustment = RollAdjustment { amount, ..RollAdjustment::default() };
        Ok(Self { rolled: Rolled::new(spin, adjustment, &[direction.pin(analysis)])?, is_wheel })
    }

    /// `shown` is the rotation that the file gives it then.
    pub fn rotation(&self, time: f64, shown: DQuat) -> DQuat {
        if self.is_wheel { shown * self.rolled.rotation(time) } else { self.rolled.rotation(time) }
    }

    /// A ball's spin in the world.
    pub fn spin(&self, time: f64) -> Option<DVec3> {
        self.rolled.spin(time).filter(|_| !self.is_wheel)
    }

    pub fn breaks(&self) -> Vec<f64> {
        self.rolled.breaks()
    }
}

/// The start and end of each contact. One that reaches the end of the clip goes on.
fn spans_in_contact(contacts: &Contacts) -> Vec<[f64; 2]> {
    let mut spans: Vec<[f64; 2]> = Vec::new();
    for (stretch, left) in contacts.stretches.iter().zip((0..contacts.stretches.len()).rev()) {
        let (start, end) = (stretch.start.time, if left == 0 { f64::MAX } else { stretch.end.time });
        match spans.last_mut() {
            Some(last) if stretch.rolls && last[1] >= start => last[1] = end,
            _ if stretch.rolls => spans.push([start, end]),
            _ => spans.extend(stretch.bounces.then(|| [start, after(start)])),
        }
    }
    spans
}
