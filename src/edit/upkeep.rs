//! What is put right after any edit, so that a throw keeps to its markers and its route, a converted one does not wheel-spin, a
//! path does not tear, and time does not run backwards by accident.

use super::path::tidy;
use crate::bake::{self, Bake};
use crate::curve::search::{after, before};
use crate::motion::Path;
use crate::shot::{FrameRate, KeysSegment, Segment, Shot, SpinKey, ValueKey};
use glam::{DQuat, DVec3};

/// Whether any edit of this shot could need it.
#[cfg(feature = "editor")]
pub(crate) fn is_needed(shot: &Shot) -> bool {
    let has_skid = |segment: &Segment| matches!(segment, Segment::Keys(keys) if !keys.spin.is_empty());
    shot.objects.iter().any(|it| it.path.iter().any(has_skid))
        || shot.objects.iter().flat_map(|it| &it.path).any(|it| it.throw().is_some())
        || !shot.markers.is_empty()
        || !shot.warp.is_empty()
}

/// `shot` is an edit of `earlier`, and `bake` is of that or of something close to it.
pub(crate) fn keep_in_step(earlier: &Shot, shot: &mut Shot, bake: Option<&Bake>) {
    keep_all_but_routes(earlier, shot, bake);
    if let Some(bake) = bake {
        super::routes::keep(earlier, shot, bake);
        super::routes::carry_later_segments(earlier, shot, bake);
    }
}

/// The same, for an edit that lets a throw take another route.
pub(crate) fn keep_all_but_routes(earlier: &Shot, shot: &mut Shot, bake: Option<&Bake>) {
    super::routes::keep_last_arrivals(earlier, shot);
    if earlier.fps == shot.fps {
        keep_time_forwards(&earlier.warp, shot);
    }
    shot.follow_renamed_markers(&earlier.markers);
    shot.follow_markers();
    let fps = shot.fps;
    for (place, object) in shot.objects.iter_mut().enumerate().filter(|_| earlier.fps == fps) {
        let is_same = |old: &&crate::shot::Object| old.name == object.name && old.path.len() == object.path.len();
        let Some(old) = earlier.objects.get(place).filter(is_same) else { continue };
        let cuts = bake.and_then(|bake| Some(bake.unwarped(&object.name)?.motion.path.clone()));
        for (index, (old_segment, segment)) in old.path.iter().zip(&mut object.path).enumerate() {
            let (Segment::Keys(was), Segment::Keys(keys)) = (old_segment, segment) else { continue };
            if was.keys == keys.keys || keys.keys.is_empty() {
                continue;
            }
            follow_skid(was, keys, fps);
            if index > 0 && matches!(old.path[index - 1], Segment::Ballistic(_)) {
                cuts.iter().for_each(|path| rejoin(was, keys, path, fps));
            }
        }
    }
}

/// A warp key that is moved keeps its slopes, which may now be so steep that time would overshoot and come back. They
/// are lowered to that of their span, which then plays evenly. The most that would not overshoot would stall it midway.
fn keep_time_forwards(earlier: &[ValueKey], shot: &mut Shot) {
    let placing = |span: &[ValueKey]| (span[0].interpolation, [0, 1].map(|end| (span[end].frame, span[end].value)));
    if shot.warp == earlier {
        return;
    }
    for frames in shot.accidental_rewinds() {
        let Ok(first) = shot.warp.binary_search_by(|key| key.frame.total_cmp(&frames[0])) else { continue };
        let is_new = |span: &&mut [ValueKey]| earlier.windows(2).all(|old| placing(old) != placing(span));
        let Some([from, to]) = shot.warp.get_mut(first..first + 2).filter(is_new) else { continue };
        let even = (to.value - from.value) / shot.fps.seconds(to.frame - from.frame);
        for slope in [&mut from.slope_out, &mut to.slope_in] {
            *slope = slope.map(|slope| slope.min(even));
        }
        (from.out_weight, to.in_weight) = (None, None);
    }
}

/// Gravity sets a throw's pace. So keys that went on from one, and are retimed, start from wherever it has then got to.
fn rejoin(was: &KeysSegment, keys: &mut KeysSegment, path: &Path, fps: FrameRate) {
    let time = fps.seconds(was.frames()[0]);
    let was_joined = path.state(before(time)).position.distance(path.state(after(time)).position) < 1e-3;
    let is_only_retimed = was.keys.iter().map(|key| key.position).eq(keys.keys.iter().map(|key| key.position));
    if was_joined && is_only_retimed && keys.frames()[0] != was.frames()[0] && keys.keys.len() > 1 {
        keys.keys[0].position = None;
    }
}

/// Moves a skid's keys with the position keys beside them, and turns and scales each spin as the travel there has been.
fn follow_skid(was: &KeysSegment, keys: &mut KeysSegment, fps: FrameRate) {
    let is_untouched = was.spin.iter().map(|key| key.value).eq(keys.spin.iter().map(|key| key.value));
    if !is_untouched || !was.spin.iter().any(|key| key.rolls) {
        return;
    }
    let motion = |keys: &KeysSegment| {
        bake::trajectory(&Segment::Keys(KeysSegment { keys: keys.keys.clone(), ..KeysSegment::default() }), fps)
    };
    let (Ok(old_motion), Ok(new_motion)) = (motion(was), motion(keys)) else { return };
    // A frame's new place, and how many times as long its span now is.
    let moved = |frame: f64| {
        let next = was.keys.partition_point(|key| key.frame <= frame).min(was.keys.len() - 1).max(1);
        match (was.keys.get(next - 1..=next), keys.keys.get(next - 1..=next)) {
            (Some([a, b]), Some([c, d])) if was.keys.len() == keys.keys.len() && a.frame < b.frame => {
                let stretch = (d.frame - c.frame) / (b.frame - a.frame);
                (c.frame + (frame - a.frame) * stretch, stretch)
            }
            _ => (frame, 1.0),
        }
    };
    let follow = |key: &SpinKey| {
        let (frame, stretch) = moved(key.frame);
        // A key on which a skid ends belongs to the span before it.
        let side = if key.rolls { before } else { after };
        let [old, new] = [(&old_motion, key.frame), (&new_motion, frame)]
            .map(|(it, frame)| it.velocity(side(fps.seconds(frame))).with_y(0.0));
        let value = match old.try_normalize().zip(new.try_normalize()).filter(|_| old.length() > 1e-3) {
            Some((from, to)) => {
                let turn = DQuat::from_rotation_y(libm::atan2(from.cross(to).y, from.dot(to)));
                turn * DVec3::from(key.value) * (new.length() / old.length()).min(4.0 / stretch)
            }
            None => DVec3::from(key.value) / stretch.max(1e-3),
        };
        SpinKey { frame: crate::readable::round_to(frame, 7), value: value.to_array().map(tidy), ..*key }
    };
    keys.spin = was.spin.iter().map(follow).collect();
    crate::shot::sort(&mut keys.spin);
    keys.spin.dedup_by(|next, kept| next.frame - kept.frame < 2e-6);
}
