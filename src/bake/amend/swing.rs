//! Keys a bat so that its face meets the ball at each hit and swings through, and carries those keys when a hit changes.

use super::clearance::{PosedBat, first_overlap};
use super::face::sweet_spot;
use super::swing_keys::{self, SwingKeys};
use crate::bake::baked::{Bake, Failure};
use crate::bake::collisions::colliders_of;
use crate::bake::object::BakedObject;
use crate::collider::Colliders;
use crate::error::Error;
use crate::motion::{Event, State};
use crate::readable::{length_text, round_to};
use crate::shot::{Hit, KeyedHit, PerAxis, PositionKey, RotationKey, Shot};
use glam::{DAffine3, DQuat, DVec3};
use std::ops::RangeInclusive;

/// Seconds that a new backswing takes, and a follow-through.
const STROKE: f64 = 1.0 / 6.0;
/// A bat goes at no less than this share of the ball's speed off its face, so that even a soft block is seen to swing.
const LEAST_SWING: f64 = 0.4;
/// In frames, metres and radians. A hit that has changed by less keeps its keys.
const UNCHANGED: f64 = 1e-4;

/// One hit, as it is baked.
struct Stroke<'a> {
    /// The ball's place in the shot, and the throw's in its path.
    site: [usize; 2],
    ball: &'a BakedObject,
    hit: &'a Hit,
    blow: &'a Event,
    now: KeyedHit,
}

/// A bat, as it is baked.
struct Bat<'a> {
    shot: &'a Shot,
    bake: &'a Bake,
    name: &'a str,
}

fn rounded(vector: DVec3) -> [f64; 3] {
    vector.to_array().map(|part| round_to(part, 6))
}

fn strokes<'a>(shot: &'a Shot, bake: &'a Bake) -> Vec<Stroke<'a>> {
    let stroke = |site: [usize; 2], hit: &'a Hit| {
        let ball = bake.unwarped(&shot.objects[site[0]].name)?;
        let blow = ball.motion.blow(site[1])?;
        let (position, facing) = (rounded(ball.motion.path.state(blow.time).position), rounded(blow.normal?));
        let velocity = rounded(ball.motion.path.velocity(blow.time));
        Some(Stroke {
            site,
            ball,
            hit,
            blow,
            now: KeyedHit { frame: round_to(shot.fps.frame(blow.time), 6), position, facing, velocity },
        })
    };
    let hits = shot
        .objects
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.hits().map(move |(segment, hit)| ([index, segment], hit)));
    hits.filter_map(|(site, hit)| stroke(site, hit)).collect()
}

impl Stroke<'_> {
    fn is_stale(&self) -> bool {
        self.hit.keyed.is_none_or(|then| {
            let apart = |a: [f64; 3], b: [f64; 3]| DVec3::from(a).distance(b.into());
            let moved = apart(then.position, self.now.position).max(apart(then.facing, self.now.facing));
            moved.max((then.frame - self.now.frame).abs()) > UNCHANGED
        })
    }

    /// The velocity of a face that would give the ball its launch. It brushes along with the ball's own surface.
    fn face_velocity(&self) -> DVec3 {
        let (time, facing) = (self.blow.time, DVec3::from(self.now.facing));
        let (path, radius) = (&self.ball.motion.path, self.ball.motion.radius.value(time));
        let State { velocity, spin, .. } = path.state(time);
        let brush = (velocity - spin.unwrap_or_default().cross(facing) * radius).reject_from_normalized(facing);
        let (off, into) = (velocity.dot(facing), path.arrival(time).velocity.dot(facing) + self.blow.speed);
        facing * into.max(LEAST_SWING * off).min(off) + brush.clamp_length_max(velocity.length() / 2.0)
    }
}

impl Bat<'_> {
    fn colliders(&self) -> Colliders {
        self.shot.parts_of(self.name).filter_map(|part| colliders_of(&self.bake.results, part)).flatten().collect()
    }

    /// From the space of its keys to the world's. A set turns about its pivot, which its keys leave out.
    fn key_space(&self, frame: f64) -> DAffine3 {
        let parent = self.shot.parent_of(self.name).and_then(|parent| self.bake.space_of(parent));
        let pivot = self.shot.set(self.name).map_or(DVec3::ZERO, |set| set.pivot_offset());
        parent.map_or(DAffine3::IDENTITY, |it| it.at(self.shot.fps.seconds(frame)).transform)
            * DAffine3::from_translation(pivot)
    }

    /// Its position and its rotation, in the space of its keys.
    fn pose(&self, frame: f64) -> Option<(DVec3, DQuat)> {
        let Some(baked) = self.bake.null_of_set(self.name).or(self.bake.unwarped(self.name)) else {
            return self.shot.set(self.name).and_then(|set| Some((set.position.into(), set.fixed_turn()?)));
        };
        let time = self.shot.fps.seconds(frame);
        let (state, rotation) = (baked.motion.path.state(time), baked.orientation.rotation(time));
        Some(baked.motion.space.as_ref().map_or((state.position, rotation), |space| {
            (space.to_local(state, time).position, space.at(time).rotation.conjugate() * rotation)
        }))
    }

    /// How far it is from touching a ball.
    fn gap(&self, stroke: &Stroke, frame: f64, centre: [f64; 3]) -> Option<f64> {
        let (nearest, _) = self.colliders().nearest_at(centre.into(), self.shot.fps.seconds(frame))?;
        Some(nearest.distance - stroke.ball.motion.radius.value(stroke.blow.time))
    }

    /// The rigid move, in the space of its keys, that takes what meets one hit to where it meets another.
    fn carrying(&self, from: &KeyedHit, to: &KeyedHit) -> DAffine3 {
        let [(start, was), (end, is)] = [from, to].map(|hit| {
            let inward = self.key_space(hit.frame).inverse();
            (inward.transform_point3(hit.position.into()), inward.transform_vector3(hit.facing.into()).normalize())
        });
        DAffine3::from_rotation_translation(DQuat::from_rotation_arc(was, is), end) * DAffine3::from_translation(-start)
    }

    /// A backswing, the hit and a follow-through, within some frames. The first and the last are at rest.
    fn new_swing(&self, stroke: &Stroke, frames: &RangeInclusive<f64>) -> Option<SwingKeys> {
        let (fps, now, time) = (self.shot.fps, &stroke.now, stroke.blow.time);
        let (colliders, facing, has_floor) = (&self.colliders(), now.facing.into(), self.shot.has_floor());
        let (spot, normal) = sweet_spot(colliders, time, stroke.ball.motion.radius.value(time), facing)?;
        let posed = PosedBat { colliders, ball: stroke.ball, time, spot, normal, facing, has_floor }.lifted();
        let by = self.carrying(&KeyedHit { position: posed.spot.into(), facing: normal.into(), ..*now }, now);
        let (position, rotation) = self.pose(now.frame)?;
        let (position, rotation) = (by.transform_point3(position), DQuat::from_affine3(&by) * rotation);
        let (velocity, inward) = (stroke.face_velocity(), self.key_space(now.frame).inverse());
        let length = |side: f64, room: f64| {
            // A stroke that the floor cuts short is quicker, so that its curve does not dip below its key.
            let height = posed.height().filter(|_| side * velocity.y < 0.0);
            let seconds = height.map_or(STROKE, |height| (3.0 * height / velocity.y.abs()).clamp(STROKE / 2.0, STROKE));
            let frames = (room * 0.8).min(fps.frame(seconds));
            side * if frames < 1.0 { frames } else { (frames + 1e-6).floor() }
        };
        let offsets = [length(-1.0, now.frame - frames.start()), 0.0, length(1.0, frames.end() - now.frame)];
        let placed = |offset: f64| {
            let (slope, reach) = match offset == 0.0 {
                true => (velocity, DVec3::ZERO),
                false => (DVec3::ZERO, posed.reach(velocity, fps.seconds(offset))),
            };
            let slope = PerAxis::Each(rounded(inward.transform_vector3(slope)).map(Some));
            let place = rounded(position + inward.transform_vector3(reach));
            PositionKey {
                slope_in: slope,
                slope_out: slope,
                ..PositionKey::new(round_to(now.frame + offset, 6), place)
            }
        };
        let turned = |offset: f64| RotationKey::new(round_to(now.frame + offset, 6), rotation);
        Some(SwingKeys { positions: offsets.map(placed).into(), rotations: offsets.map(turned).into() })
    }

    /// The keys of a swing that met the hit `then`, moved so that they meet it as it is now, within some frames.
    fn carried(&self, mut keys: SwingKeys, then: &KeyedHit, now: &KeyedHit, frames: &RangeInclusive<f64>) -> SwingKeys {
        let by = self.carrying(then, now);
        let all = || keys.positions.iter().map(|key| key.frame).chain(keys.rotations.iter().map(|key| key.frame));
        let [back, on] = [f64::min, f64::max].map(|end| all().fold(then.frame, end) - then.frame);
        // It is hurried only if it would run into the swing beside it.
        let paces =
            [((frames.start() - now.frame) / back).min(1.0), ((frames.end() - now.frame) / on).min(1.0)].map(f64::abs);
        let moved = |frame: f64| {
            round_to(now.frame + (frame - then.frame) * paces[usize::from(frame > then.frame)].min(1.0), 6)
        };
        for key in &mut keys.positions {
            let place = self.pose(key.frame).map(|(position, _)| rounded(by.transform_point3(position)).map(Some));
            for slope in [&mut key.slope_in, &mut key.slope_out] {
                if let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(|axis| slope.get(axis)) {
                    *slope = PerAxis::Each(rounded(by.transform_vector3(DVec3::new(x, y, z))).map(Some));
                }
            }
            (key.frame, key.position) = (moved(key.frame), place.or(key.position));
        }
        for key in &mut keys.rotations {
            (key.frame, key.rotation) =
                (moved(key.frame), (DQuat::from_affine3(&by) * DQuat::from_array(key.rotation).normalize()).into());
        }
        keys
    }
}

/// The frames that a swing on `frame` may have, where the same bat also swings on the `others`.
fn swing_frames(shot: &Shot, frame: f64, others: impl Iterator<Item = f64> + Clone) -> RangeInclusive<f64> {
    let room = |side: f64| {
        let gaps = others.clone().map(|other| side * (other - frame)).filter(|gap| *gap > 0.0);
        gaps.map(|gap| 0.49 * gap).fold(shot.fps.frame(Hit::SWING), f64::min)
    };
    frame - room(-1.0)..=frame + room(1.0)
}

/// The shot with its bats keyed for their hits as those are now, unless they all are.
pub(super) fn rekeyed(shot: &Shot, bake: &Bake, failures: &mut Vec<Failure>) -> Option<Shot> {
    let strokes = strokes(shot, bake);
    let stale: Vec<&Stroke> = strokes.iter().filter(|it| it.is_stale()).collect();
    let (mut rekeyed, fps) = (stale.first().map(|_| shot.clone())?, shot.fps);
    // Its keys may have been retimed together with the ball.
    let keyed = |stroke: &Stroke| {
        let (then, bat) = (stroke.hit.keyed?, Bat { shot, bake, name: &stroke.hit.bat });
        let away = |frame: &f64| bat.gap(stroke, *frame, then.position).map_or(f64::MAX, f64::abs);
        let frame = [then.frame, stroke.now.frame].into_iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        Some(KeyedHit { frame, ..then })
    };
    let thens: Vec<Option<KeyedHit>> =
        strokes.iter().map(|it| if it.is_stale() { keyed(it) } else { it.hit.keyed }).collect();
    // Every old swing comes off before a new one goes on, since one may move to where another was.
    let mut swings = Vec::new();
    for (stroke, then) in strokes.iter().zip(&thens).filter(|(it, _)| it.is_stale()) {
        let (name, now) = (&*stroke.hit.bat, &stroke.now);
        let (bat, beside) = (Bat { shot, bake, name }, strokes.iter().zip(&thens).filter(|(it, _)| it.hit.bat == name));
        let frames = swing_frames(shot, now.frame, beside.clone().map(|(it, _)| it.now.frame));
        let carried = then.and_then(|then| {
            let frames_then =
                swing_frames(shot, then.frame, beside.clone().filter_map(|(_, it)| Some(it.as_ref()?.frame)));
            let keys = rekeyed.change_motion(name, |bat| swing_keys::take(bat, &frames_then, fps))?;
            (!keys.positions.is_empty()).then(|| bat.carried(keys, &then, now, &frames))
        });
        match carried.or_else(|| bat.new_swing(stroke, &frames)) {
            Some(keys) => swings.push((stroke, keys)),
            None if bake.failures.iter().any(|failure| failure.object == name) => {}
            None => {
                let error = Error::new(format!("\"{name}\" has no face to hit with"));
                let error = error.with_remedy("Choose a set, a model, or a null that carries some").at("bat").at("hit");
                failures.push(Failure {
                    object: stroke.ball.name.clone(),
                    error: shot.blame(stroke.site[0], error.at(stroke.site[1]).at("path")),
                });
            }
        }
    }
    if swings.len() < stale.len() {
        return None;
    }
    for (stroke, keys) in swings {
        let frames = keys.positions.first()?.frame..=keys.positions.last()?.frame;
        rekeyed.change_motion(&stroke.hit.bat, |bat| {
            swing_keys::take(bat, &frames, fps);
            swing_keys::put(bat, keys, fps);
        });
        let [ball, segment] = stroke.site;
        rekeyed.objects[ball].path[segment].throw_mut()?.hit.as_mut()?.keyed = Some(stroke.now);
    }
    Some(rekeyed)
}

/// One for each hit that is seen, and whose bat is keyed away from the ball or into its way.
pub(super) fn warnings(shot: &Shot, bake: &Bake) -> Vec<String> {
    let [first, last] = bake.clock.needed_frames();
    let warning = |stroke: &Stroke| {
        let (bat, KeyedHit { frame, position, .. }) = (Bat { shot, bake, name: &stroke.hit.bat }, stroke.now);
        let gap = bat.gap(stroke, frame, position).filter(|_| (first..=last).contains(&frame))?;
        (gap.abs() > stroke.ball.motion.radius.value(stroke.blow.time) / 4.0).then(|| {
            let how = if gap > 0.0 {
                format!("misses \"{}\" by {}", stroke.ball.name, length_text(gap))
            } else {
                format!("is inside \"{}\"", stroke.ball.name)
            };
            format!(
                "\"{}\" {how} at its hit on frame {}. Move the hit and not the bat, or have the bat keyed again",
                bat.name,
                round_to(frame, 2)
            )
        })
    };
    let overlap = |stroke: &Stroke| {
        let (motion, segment, bat) = (&stroke.ball.motion, stroke.site[1], Bat { shot, bake, name: &stroke.hit.bat });
        let goes_on = motion.source.hits().any(|(other, _)| other == segment + 1);
        let end = if goes_on { motion.spans.get(segment + 1)?[0] } else { stroke.blow.time + Hit::SWING };
        let span =
            [motion.spans[segment.saturating_sub(1)][0].max(shot.fps.seconds(first)), end.min(shot.fps.seconds(last))];
        let frame = round_to(shot.fps.frame(first_overlap(&bat.colliders(), stroke.ball, span)?), 0);
        let remedy = "Key the bat out of its way there, have the bat keyed again, or move the hit";
        Some(format!("\"{}\" goes through \"{}\" near frame {frame}. {remedy}", stroke.ball.name, bat.name))
    };
    let mut warnings: Vec<String> =
        strokes(shot, bake).iter().filter_map(|it| warning(it).or_else(|| overlap(it))).collect();
    warnings.dedup();
    warnings
}
