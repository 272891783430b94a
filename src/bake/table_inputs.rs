//! Gathers from a shot what a pool table's solver needs: the balls, how each arrives, and the shots.

use super::context::BakeContext;
use super::frozen::FrozenStart;
use super::path;
use super::radius::ball_radius;
use super::table_setup::{StayOwner, TableSetup, geometry, not_on_table, stroke_of};
use crate::error::{Error, Locate, Result};
use crate::limits::POOL_STAYS;
use crate::shot::{Keyable, Object, PoolSegment, PoolShot, Segment, Shot, Table};
use crate::sim::pool::{self, Action, BallState, Call, Entry, Play, PoolSetup, Stay};
use glam::{DVec2, dvec3};

/// Balls that still move this many seconds after the shot and its last stroke are stopped.
const RUN_ON: f64 = 60.0;

fn radius_of(object: &Object) -> f64 {
    match ball_radius(&object.body) {
        Some(Keyable::Fixed(radius)) => *radius,
        Some(Keyable::Keyed(_)) | None => Table::BALL_RADIUS,
    }
}

/// Why balls of this radius cannot play on a table, if they cannot.
fn check_radius(table: &Table, radius: f64) -> Result<()> {
    let size = DVec2::from(table.size.unwrap_or(Table::SIZE));
    let cause = if 3.0 * radius > size.min_element() {
        "too large for the table"
    } else if table
        .open_mouths()
        .is_some_and(|[corner, side]| 2.0 * radius > pool::TableGeometry::WIDEST_BALL * corner.min(side))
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

/// The radius that most of a table's balls have, so that an error names the odd one out.
pub(super) fn ball_radius_on(shot: &Shot, table: &Table) -> f64 {
    let stays = shot.objects.iter().flat_map(|ball| ball.pool_segments().map(move |(_, pool)| (ball, &pool.table)));
    let radii: Vec<f64> =
        stays.filter(|(_, on)| **on == table.name).map(|(ball, _)| radius_of(ball)).take(POOL_STAYS).collect();
    let fitting = radii.iter().copied().filter(|radius| check_radius(table, *radius).is_ok());
    fitting
        .rev()
        .max_by_key(|radius| radii.iter().filter(|other| *other == radius).count())
        .unwrap_or(Table::BALL_RADIUS)
}

/// A ball or a shot that is wrong is left out with its reason, so that the rest still play.
pub(super) fn gather(context: &BakeContext, source: &Table) -> Result<TableSetup> {
    let shot = context.shot;
    let mut stays: Vec<(&Object, usize, &PoolSegment)> = Vec::new();
    for (place, object) in shot.objects.iter().enumerate() {
        let own = object.pool_segments().filter(|(_, pool)| pool.table == source.name);
        let mut own = own.map(|(segment, pool)| (object, segment, pool)).peekable();
        if own.peek().is_some() && shot.validate_object(place).is_ok() {
            stays.extend(own);
        }
    }
    if stays.len() > POOL_STAYS {
        return Err(Error::limit(format!("{} balls are more than the limit of {POOL_STAYS}", stays.len()))
            .with_remedy("Use fewer balls, or another table"));
    }
    let table = geometry(source, ball_radius_on(shot, source), shot.gravity);
    let (origin, horizon) = (source.position.into(), shot.fps.seconds(context.frames[1]));
    let problem = PoolSetup { table, origin, stays: Vec::new(), plays: Vec::new(), horizon };
    let (owners, refused, plays) = Default::default();

    let balls = shot.balls_on(&source.name);
    let checked: Vec<Result<()>> = source.shots.iter().map(|played| played.validate(source, &balls)).collect();
    let played = source.shots.iter().zip(&checked).filter(|(_, it)| it.is_ok()).map(|(played, _)| played.frame);
    let keyed = stays.iter().flat_map(|(object, ..)| object.path.iter().filter_map(Segment::first_frame));
    let opening = shot.fps.seconds(played.chain(keyed).fold(shot.frames[0], f64::min));
    let frozen_cue = context.frozen.map(|frozen| frozen.cue(&source.name)).unwrap_or_default();
    let mut setup =
        TableSetup { source: source.clone(), fps: shot.fps, opening, problem, owners, refused, plays, frozen_cue };
    // The balls of a table act on each other, so once one is frozen on it nothing is solved before the take ends.
    let frozen = |object: &Object| Some(context.frozen?.start_of(object, shot.fps)?.0);
    let thaw =
        stays.iter().find_map(|(object, segment, _)| Some(frozen(object).filter(|it| *segment <= it.segment)?.end));
    let thaw = thaw.unwrap_or(f64::NEG_INFINITY);
    for (object, segment, pool) in stays {
        let frozen = frozen(object).filter(|it| segment <= it.segment);
        if frozen.as_ref().is_some_and(|it| segment < it.segment) {
            continue;
        }
        let owner = StayOwner { name: object.name.clone(), segment };
        match setup.stay(context, object, (segment, pool), frozen) {
            Ok(stay) => {
                setup.problem.stays.push(Stay { from: stay.from.max(thaw), ..stay });
                setup.owners.push(owner);
            }
            Err(error) => setup.refused.push((owner, error)),
        }
    }
    for (played, checked) in source.shots.iter().zip(checked) {
        let play =
            checked.and_then(|()| (shot.fps.seconds(played.frame) >= thaw).then(|| setup.play(played)).transpose());
        setup.plays.push(play.as_ref().map(|it| it.as_ref().map(|_| setup.problem.plays.len())).map_err(Error::clone));
        setup.problem.plays.extend(play.ok().flatten());
    }
    let PoolSetup { stays, plays, .. } = &setup.problem;
    let times = stays.iter().map(|stay| stay.from).chain(plays.iter().map(|play| play.time));
    setup.problem.horizon = times.fold(horizon, f64::max) + RUN_ON;
    Ok(setup)
}

impl TableSetup {
    /// `frozen` is the take that the stay carries on from, if it does.
    fn stay(
        &self,
        context: &BakeContext,
        object: &Object,
        (index, pool): (usize, &PoolSegment),
        frozen: Option<FrozenStart>,
    ) -> Result<Stay> {
        let (radius, usual) = (radius_of(object), self.problem.table.radius);
        check_radius(&self.source, radius)?;
        if radius != usual {
            return Err(Error::new(format!(
                "its radius is {radius} m, and the other balls on the table have {usual} m"
            ))
            .with_remedy("Give them all the same radius"));
        }
        let until = object.path[index + 1..].iter().find_map(Segment::first_frame);
        let until = until.map_or(f64::INFINITY, |frame| self.fps.seconds(frame));
        if let Some(FrozenStart { take, end, .. }) = frozen {
            let (last, entry) = (take.last, if take.is_potted { Entry::Potted } else { Entry::InPlay });
            let ball =
                BallState { position: last.position - self.problem.origin, velocity: last.velocity, spin: last.spin };
            return Ok(Stay { from: end, until, ball, entry });
        }
        let (mut from, mut ball) = (self.opening, BallState::default());
        if !object.lead_in(index).is_empty() {
            let (start, arrival) = path::arrival_at(context, object, index)?;
            let spin = arrival.spin.unwrap_or_default();
            (from, ball) = (
                start,
                BallState { position: arrival.position - self.problem.origin, velocity: arrival.velocity, spin },
            );
        } else if let Some(frame) = pool.frame.or_else(|| Some(object.path[..index].last()?.frames()?[1])) {
            from = self.fps.seconds(frame);
        }
        if let Some([x, z]) = pool.at {
            ball = BallState::resting(dvec3(x, radius, z));
        }
        Ok(Stay { from, until, ball, entry: Entry::Placed })
    }

    /// The stay that a ball is in on a frame.
    fn stay_of(&self, name: &str, frame: f64) -> Result<usize> {
        let time = self.fps.seconds(frame);
        let is_it = |(owner, stay): (&StayOwner, &Stay)| owner.name == name && (stay.from..stay.until).contains(&time);
        self.owners.iter().zip(&self.problem.stays).rposition(is_it).ok_or_else(|| not_on_table(name, frame))
    }

    fn play(&self, shot: &PoolShot) -> Result<Play> {
        let action = match (stroke_of(shot), shot.pot.as_ref().zip(shot.pocket)) {
            (None, _) => {
                let [velocity, spin] = [shot.velocity, shot.spin].map(|given| given.unwrap_or_default().into());
                Action::Set { velocity, spin }
            }
            (Some(stroke), None) => Action::Strike(stroke),
            (Some(stroke), Some((object, pocket))) => {
                let object = self.stay_of(object, shot.frame).at("pot")?;
                let via =
                    shot.via.iter().map(|ball| self.stay_of(ball, shot.frame)).collect::<Result<_>>().at("via")?;
                let side = |index: u8| shot.cushions.get(usize::from(index)).map(|name| *name as usize);
                let [kick, bank] = [0..shot.kick, shot.kick..shot.kick + shot.bank].map(|it| it.map(side).collect());
                let (pocket, leave) = (pocket as usize, shot.leave.map(DVec2::from));
                Action::Pot(stroke, Call { object, pocket, via, kick, bank, leave })
            }
        };
        Ok(Play { time: self.fps.seconds(shot.frame), ball: self.stay_of(&shot.ball, shot.frame).at("ball")?, action })
    }
}
