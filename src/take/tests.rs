use super::*;
use crate::curve::{Value, exp};
use crate::motion::EventKind;
use glam::dvec3;

fn fitted<V: Value>(value: impl Fn(f64) -> V, breaks: &[f64], tolerance: f64) -> Track<V> {
    Track::fit(&Source { value: &value, rate: &|_| None, breaks, tolerance }, [0.0, 2.0], None).ok().unwrap()
}

fn parabola(time: f64) -> DVec3 {
    dvec3(3.0 * time, 5.0 - 4.905 * time * time, 0.0)
}

/// A top that spins about its own Z at 20 radians a second, and precesses about Y at 3.
fn top(time: f64) -> DQuat {
    exp(DVec3::Y * 3.0 * time) * exp(DVec3::Z * 20.0 * time)
}

fn times() -> impl Iterator<Item = f64> {
    (0..1999).map(|step| f64::from(step) * 0.001_000_3)
}

#[test]
fn a_parabola_is_one_piece_whatever_its_breaks() {
    let track = fitted(parabola, &[0.3, 0.9, 1.4], 1e-8);
    assert_eq!(track.breaks().count(), 1);
    assert!(times().all(|time| track.rate(time).distance(dvec3(3.0, -9.81 * time, 0.0)) < 1e-9));
}

#[test]
fn a_precessing_top_keeps_its_rotation_and_its_spin() {
    let track = fitted(top, &[], 1e-6);
    for time in times() {
        let spin = DVec3::Y * 3.0 + dvec3(libm::sin(3.0 * time), 0.0, libm::cos(3.0 * time)) * 20.0;
        assert!(track.value(time).change_to(top(time)).length() < 1.5e-6 && track.rate(time).distance(spin) < 0.01);
    }
}

#[test]
fn a_jump_that_no_break_marks_is_found() {
    let jumping = |time: f64| parabola(time) + DVec3::Z * f64::from(time > 0.777_77);
    let track = fitted(jumping, &[], 1e-8);
    assert!(times().all(|time| track.value(time).distance(jumping(time)) < 2e-8) && track.breaks().count() < 40);
}

fn small_take() -> Take {
    let line = || fitted(|time| DVec3::X * time, &[], 1e-6);
    let event = Event { time: 1.0, kind: EventKind::Impact, with: "floor".into(), speed: 2.0, normal: Some(DVec3::Y) };
    let object = ObjectTake {
        name: "Ball".to_owned(),
        starts: vec![0.0],
        position: fitted(|time| parabola(time % 1.0), &[1.0], 1e-8),
        rotation: fitted(top, &[], 0.1),
        rubber: Some(RubberTracks { shift: line(), squash: line(), stretch: line() }),
        events: vec![event],
        last: Kinematics::without_spin(parabola(1.0), DVec3::X),
        is_potted: true,
        footing: Some(7),
    };
    let pose =
        CuePose { stroke_time: 0.5, time: 0.4, tip: DVec3::Y, heading: 1.0, elevation: 0.1, size: 1.0, velocity: None };
    Take { end: 2.0, objects: vec![Arc::new(object)], cues: vec![("Table".to_owned(), vec![pose])] }
}

#[test]
fn a_file_loses_nothing() {
    assert_eq!(Take::from_bytes(&small_take().to_bytes()).unwrap(), small_take());
    // The published test vector of FNV-1a.
    assert_eq!(checksum(b"foobar"), 0x8594_4171_f739_67e8);
}

#[test]
fn any_changed_byte_is_refused_and_with_a_new_checksum_is_still_safe() {
    let bytes = small_take().to_bytes();
    for (place, value) in (0..bytes.len() - 8).flat_map(|place| [0, 1, 0x7f, 0xff].map(|value| (place, value))) {
        assert!(Take::from_bytes(&bytes[..place]).is_err());
        let mut changed = bytes.clone();
        changed[place] = value;
        assert_eq!(Take::from_bytes(&changed).is_ok(), changed == bytes);
        changed.truncate(bytes.len() - 8);
        changed.extend(checksum(&changed).to_le_bytes());
        match Take::from_bytes(&changed) {
            Err(error) => assert!(error.remedy().is_some()),
            Ok(take) => {
                let (ball, time) = (&take.objects[0], take.end.next_down());
                assert!(ball.position.value(time).is_finite() && ball.rotation.value(time).is_finite());
            }
        }
    }
}
