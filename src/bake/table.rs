//! Solves each pool table once, for its balls to read from.

use super::object::LazyProp;
use super::path::{Built, Motion, Stage};
use crate::error::{Error, Locate, Result};
use crate::motion::{Event, EventKind};
use crate::pool::{self, Action, Ball, Cue, Fault, Game, Met, Misplaced, Miss, Outcome, Play, Stay, Stroke, TooBusy};
use crate::shot::{Body, FrameRate, Keyable, Object, PoolSegment, PoolShot, Segment, Table, TablePhysics};
use glam::{DVec2, DVec3, dvec3};
use std::sync::Arc;

/// Times that balls are put on one table.
const MOST_STAYS: usize = 1_000;
/// Balls that still move this many seconds after the shot and its last stroke are stopped.
const OVERRUN: f64 = 60.0;
/// An impact slower than this, in radii per second, gets no mark on the timeline.
const LEAST_MARKED: f64 = 0.5;

/// The `pool` segment that a stay on the table comes from.
#[derive(Clone, Debug, PartialEq)]
struct Owner {
    name: String,
    segment: usize,
}

/// All that a table's solution depends on.
#[derive(Clone, Debug, PartialEq)]
struct Setup {
    source: Table,
    fps: FrameRate,
    /// Before anything happens, so that trimming the shot's range changes nothing.
    opening: f64,
    game: Game,
    /// For each stay.
    owners: Vec<Owner>,
    /// The segments that did not become stays, and why.
    refused: Vec<(Owner, Error)>,
    /// For each shot, its place among the plays, or why it has none.
    plays: Vec<Result<usize>>,
}

/// A table, and all that happens on it.
pub(crate) struct BakedTable {
    setup: Setup,
    outcome: Outcome,
    pub prop: LazyProp,
    /// Its motion is measured from the middle of the cloth.
    pub cue: Option<(Cue, LazyProp)>,
}

fn radius_of(object: &Object) -> f64 {
    match object.body {
        Body::Ball { radius: Keyable::Fixed(radius), .. } => radius,
        _ => Table::BALL_RADIUS,
    }
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// Why balls of this radius cannot play on a table, if they cannot.
fn check_radius(table: &Table, radius: f64) -> Result<()> {
    let size = DVec2::from(table.size.unwrap_or(Table::SIZE));
    let cause = if 3.0 * radius > size.min_element() {
        "too large for the table"
    } else if table
        .open_mouths()
        .is_some_and(|[corner, side]| 2.0 * radius > pool::Table::WIDEST_BALL * corner.min(side))
    {
        "too large for the table's pockets, whose widths are its \"mouths\""
    } else if table.physics.cushion_height.is_some_and(|height| height >= 1.99 * radius) {
        "too small for the table's \"cushion_height\": it would pass under the cushions"
    } else if size.max_element() > 1e5 * radius {
        "too small for the table, which may be 100,000 radii long at most"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("a ball of radius {radius} m is {cause}"))
        .with_remedy(format!("A standard pool ball has a \"radius\" of {}", Table::BALL_RADIUS)))
}

/// The shape and physics of a table, for balls of this radius.
pub(crate) fn geometry(table: &Table, radius: f64, gravity: f64) -> pool::Table {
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
    pool::Table::new(table.size.unwrap_or(Table::SIZE).into(), table.open_mouths(), radius, gravity, physics)
}

/// A shot's stroke, if it is made with the cue. A pot's heading is still to be found.
pub(crate) fn stroke_of(shot: &PoolShot) -> Option<Stroke> {
    let (heading, elevation) = (shot.heading.unwrap_or_default().to_radians(), shot.elevation.to_radians());
    Some(Stroke { speed: shot.speed?, heading, tip: shot.tip.into(), elevation })
}

impl Setup {
    fn new(stage: &Stage, index: usize) -> Result<Self> {
        let (shot, source) = (stage.shot, &stage.shot.tables[index]);
        let mut segments: Vec<(&Object, usize, &PoolSegment)> = Vec::new();
        for (place, object) in shot.objects.iter().enumerate() {
            let own = object.pool_segments().filter(|(_, pool)| pool.table == source.name);
            let mut own = own.map(|(segment, pool)| (object, segment, pool)).peekable();
            if own.peek().is_some() && shot.validate_object(place).is_ok() {
                segments.extend(own);
            }
        }
        if segments.len() > MOST_STAYS {
            return Err(Error::new(format!("{} balls are more than the limit of {MOST_STAYS}", segments.len())));
        }
        // The radius that most balls have, so that the odd one out is the one that is blamed.
        let radii = || segments.iter().map(|(object, ..)| radius_of(object));
        let fitting = radii().filter(|radius| check_radius(source, *radius).is_ok());
        let radius = fitting.rev().max_by_key(|radius| radii().filter(|other| other == radius).count());
        let table = geometry(source, radius.unwrap_or(Table::BALL_RADIUS), shot.gravity);
        let (origin, horizon) = (source.position.into(), shot.fps.seconds(shot.frames[1]));
        let game = Game { table, origin, stays: Vec::new(), plays: Vec::new(), horizon };
        let (owners, refused, plays) = Default::default();

        let balls = shot.balls_on(&source.name);
        let checked: Vec<Result<()>> = source.shots.iter().map(|played| played.validate(source, &balls)).collect();
        let played = source.shots.iter().zip(&checked).filter(|(_, it)| it.is_ok()).map(|(played, _)| played.frame);
        let keyed = segments.iter().flat_map(|(object, ..)| object.path.iter().filter_map(Segment::first_frame));
        let opening = shot.fps.seconds(played.chain(keyed).fold(shot.frames[0], f64::min));
        let mut setup = Self { source: source.clone(), fps: shot.fps, opening, game, owners, refused, plays };
        for (object, segment, pool) in segments {
            let owner = Owner { name: object.name.clone(), segment };
            match setup.stay(stage, object, segment, pool) {
                Ok(stay) => {
                    setup.game.stays.push(stay);
                    setup.owners.push(owner);
                }
                Err(error) => setup.refused.push((owner, error)),
            }
        }
        for (played, checked) in source.shots.iter().zip(checked) {
            let play = checked.and_then(|()| setup.play(played));
            setup.plays.push(play.clone().map(|_| setup.game.plays.len()));
            setup.game.plays.extend(play);
        }
        let Game { stays, plays, .. } = &setup.game;
        let times = stays.iter().map(|stay| stay.from).chain(plays.iter().map(|play| play.time));
        setup.game.horizon = times.fold(horizon, f64::max) + OVERRUN;
        Ok(setup)
    }

    fn stay(&self, stage: &Stage, object: &Object, index: usize, pool: &PoolSegment) -> Result<Stay> {
        let (radius, usual) = (radius_of(object), self.game.table.radius);
        check_radius(&self.source, radius)?;
        if radius != usual {
            return Err(Error::new(format!(
                "its radius is {radius} m, and the other balls on the table have {usual} m"
            ))
            .with_remedy("Give them all the same radius"));
        }
        let (mut from, mut ball) = (self.opening, Ball::default());
        if !object.lead_in(index).is_empty() {
            let (start, arrival) = Motion::arrival_at(stage, object, index)?;
            let spin = arrival.spin.unwrap_or_default();
            (from, ball) =
                (start, Ball { position: arrival.position - self.game.origin, velocity: arrival.velocity, spin });
        } else if let Some(frame) = pool.frame.or_else(|| match object.path[..index].last()? {
            Segment::Keys(keys) => Some(keys.frames()[1]),
            Segment::Spline(spline) => Some(spline.frames[1]),
            _ => None,
        }) {
            from = self.fps.seconds(frame);
        }
        if let Some([x, z]) = pool.at {
            ball = Ball::resting(dvec3(x, radius, z));
        }
        let until = object.path[index + 1..].iter().find_map(Segment::first_frame);
        Ok(Stay { from, until: until.map_or(f64::INFINITY, |frame| self.fps.seconds(frame)), ball })
    }

    /// The stay that a ball is in on a frame.
    fn stay_of(&self, name: &str, frame: f64) -> Result<usize> {
        let time = self.fps.seconds(frame);
        let is_it = |(owner, stay): (&Owner, &Stay)| owner.name == name && (stay.from..stay.until).contains(&time);
        self.owners.iter().zip(&self.game.stays).rposition(is_it).ok_or_else(|| absent(name, frame))
    }

    fn play(&self, shot: &PoolShot) -> Result<Play> {
        let action = match (stroke_of(shot), shot.pot.as_ref().zip(shot.pocket)) {
            (None, _) => {
                let [velocity, spin] = [shot.velocity, shot.spin].map(|given| given.unwrap_or_default().into());
                Action::Set { velocity, spin }
            }
            (Some(stroke), None) => Action::Strike(stroke),
            (Some(stroke), Some((object, pocket))) => {
                Action::Pot { stroke, object: self.stay_of(object, shot.frame).at("pot")?, pocket: pocket as usize }
            }
        };
        Ok(Play { time: self.fps.seconds(shot.frame), ball: self.stay_of(&shot.ball, shot.frame).at("ball")?, action })
    }
}

fn absent(name: &str, frame: f64) -> Error {
    Error::new(format!("\"{name}\" is not on the table on frame {frame}"))
        .with_remedy("Play the shot during that ball's \"pool\" segment")
}

impl BakedTable {
    /// Solves the table at `index`, unless one of `earlier` is the same.
    pub(super) fn new(stage: &Stage, index: usize, earlier: &[Arc<Self>]) -> Result<Arc<Self>> {
        let setup = Setup::new(stage, index)?;
        if let Some(same) = earlier.iter().find(|table| table.setup == setup) {
            return Ok(same.clone());
        }
        let outcome = setup.game.solve().map_err(|TooBusy(time)| {
            Error::new(format!("its balls pass the limit of a million events by frame {:.0}", setup.fps.frame(time)))
                .with_remedy("Give the table more friction or less restitution, or slow the shots")
        })?;
        let (table, color) = (outcome.table.clone(), setup.source.color.unwrap_or(Table::COLOR).0);
        let radius = table.radius as f32;
        let cue = setup.source.cue.unwrap_or(true).then(|| Cue::new(&setup.game, &outcome)).flatten();
        let cue = cue.map(|cue| (cue, LazyProp::new(Box::new(move || pool::look::cue(radius)))));
        let prop = LazyProp::new(Box::new(move || pool::look::table(&table, color)));
        Ok(Arc::new(Self { setup, outcome, prop, cue }))
    }

    pub fn source(&self) -> &Table {
        &self.setup.source
    }

    pub fn geometry(&self) -> &pool::Table {
        &self.outcome.table
    }

    /// Where the middle of the cloth is.
    pub fn origin(&self) -> DVec3 {
        self.setup.game.origin
    }

    /// When the balls that start on it are there.
    pub(super) fn opening(&self) -> f64 {
        self.setup.opening
    }

    /// What the `pool` segment of an object does.
    pub(super) fn segment(&self, name: &str, segment: usize) -> Result<Built> {
        let is_it = |owner: &Owner| owner.name == name && owner.segment == segment;
        let Some(stay) = self.setup.owners.iter().position(is_it) else {
            let refusal = self.setup.refused.iter().find(|(owner, _)| is_it(owner));
            return Err(refusal.map_or_else(|| Error::new("it is not on the table"), |(_, error)| error.clone()));
        };
        let course = self.outcome.courses[stay].as_ref().map_err(|misplaced| self.misplaced(stay, *misplaced))?;
        let mut events = Vec::new();
        for meeting in self.outcome.meetings.iter().filter(|it| it.ball == stay || it.met == Met::Ball(stay)) {
            match meeting.met {
                Met::Pocket(_) => events.push(Event { time: meeting.time, kind: EventKind::Pot }),
                _ if meeting.speed < LEAST_MARKED * self.geometry().radius => {}
                _ => events.push(Event { time: meeting.time, kind: EventKind::Impact }),
            }
        }
        events.dedup();
        let climbs = |shot: &&PoolShot| shot.ball == name && shot.velocity.is_some_and(|velocity| velocity[1] != 0.0);
        let warn = |shot: &PoolShot| {
            format!("\"{name}\" stays on the cloth, so the y of its velocity on frame {} is not used", shot.frame)
        };
        let warnings = self.source().shots.iter().filter(climbs).map(warn).collect();
        Ok(Built { trajectory: Box::new(course.clone()), events, warnings })
    }

    fn misplaced(&self, stay: usize, misplaced: Misplaced) -> Error {
        let Stay { from, ball, .. } = self.setup.game.stays[stay];
        let (frame, table) = (rounded(self.setup.fps.frame(from)), self.geometry());
        let figure = |metres: f64| (metres * 1e6).round() / 1e6;
        match misplaced {
            Misplaced::OffTheCloth => {
                let [x, z] = (table.half_size - table.radius).to_array().map(figure);
                let place = [ball.position.x, ball.position.z].map(figure);
                Error::new(format!("at {place:?} it is off the cloth, or in a cushion or a pocket"))
                    .with_remedy(format!("From the table's middle, keep x within ±{x} and z within ±{z}"))
            }
            Misplaced::Overlaps { other, by } => {
                let other = &self.setup.owners[other].name;
                Error::new(format!("it overlaps \"{other}\" by {} mm on frame {frame}", (by * 1e7).round() / 1e4))
                    .with_remedy(format!("Keep their centres {} m apart", figure(2.0 * table.radius)))
            }
        }
        .at("at")
    }

    /// The stroke that a shot came to, if it is made with the cue; or why the shot was left out.
    pub fn stroke(&self, shot: usize) -> Result<Option<Stroke>> {
        let play = self.setup.plays[shot].clone()?;
        self.outcome.strokes[play].map_err(|fault| self.explain(&self.source().shots[shot], fault))
    }

    /// The errors of the shots that were left out.
    pub(super) fn faults(&self) -> impl Iterator<Item = Error> {
        (0..self.setup.plays.len()).filter_map(|shot| self.stroke(shot).at(shot).at("shots").err())
    }

    fn explain(&self, shot: &PoolShot, fault: Fault) -> Error {
        let name = |stay: usize| &self.setup.owners[stay].name;
        let (ball, object) = (&shot.ball, shot.pot.as_deref().unwrap_or_default());
        let (why, remedy) = match fault {
            Fault::Absent(stay) => return absent(name(stay), shot.frame),
            Fault::Potted(stay, time) => {
                let frame = rounded(self.setup.fps.frame(time));
                return Error::new(format!("\"{}\" was potted on frame {frame}, before this shot", name(stay)))
                    .with_remedy("Choose another ball, or put it back with another \"pool\" segment");
            }
            Fault::Miss(Miss::OutOfReach) => (format!("\"{ball}\" does not get to it"), "Raise the speed"),
            Fault::Miss(Miss::TooThin(cut)) => {
                (format!("a cut of {:.0} degrees is too thin", cut.to_degrees()), "Choose a pocket that lies beyond it")
            }
            Fault::Miss(Miss::Blocked { moving, by }) => {
                (format!("\"{}\" is in the way of \"{}\"", name(by), name(moving)), "Move it, or choose another pocket")
            }
            Fault::Miss(Miss::Short(by)) => (format!("it stops {by:.3} m short"), "Raise the speed"),
            Fault::Miss(Miss::Rejected) => {
                ("from that angle it comes off the jaws".to_owned(), "Choose another pocket, or another speed")
            }
        };
        let pocket = shot.pocket.map_or("", |pocket| pocket.label());
        Error::new(format!("\"{object}\" cannot be potted in {pocket}: {why}")).with_remedy(remedy)
    }
}

#[cfg(test)]
mod tests {
    use crate::bake::rebake;
    use crate::shot::{Body, Shot};
    use std::sync::Arc;

    #[test]
    fn a_table_is_solved_again_only_when_an_edit_touches_it() {
        let mut shot = Shot::from_json(include_str!("../../examples/draw-shot.trundle.json")).unwrap();
        let first = rebake(&shot, None).unwrap();
        shot.objects[3].body = Body::Plane { length: 1.0 };
        let second = rebake(&shot, Some(&first)).unwrap();
        assert!(Arc::ptr_eq(&first.tables[0], &second.tables[0]) && Arc::ptr_eq(&first.objects[0], &second.objects[0]));

        // A pot that cannot be made is left out, and the balls are still there.
        shot.tables[0].shots[0].speed = Some(0.1);
        let third = rebake(&shot, Some(&second)).unwrap();
        assert_eq!((third.objects.len(), third.failures.len()), (4, 1));
        assert_eq!(third.objects[0].pose(100.0), third.objects[0].pose(0.0));
    }
}
