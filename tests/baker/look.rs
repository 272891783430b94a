//! Looking along a path, looking at a target, and keyed rotations.

use crate::support::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use std::f64::consts::{PI, TAU};
use trundle::Bake;
use trundle::glam::{DQuat, DVec3, dvec3};

/// A plane on a spline over 240 frames.
fn flight(points: impl IntoIterator<Item = DVec3>, closed: bool, rule: Value) -> Bake {
    let spline = json!({"type": "spline", "frames": [0, 240], "points": points.into_iter().collect::<Vec<_>>(), "closed": closed});
    bake(&shot(240, &[with(plane(&[spline]), json!({"orient": with(json!({"type": "look_along"}), rule)}))]))
}

/// Round an upright circle, from `start` radians past its bottom.
fn looping(start: f64, sweep: f64, count: u32) -> impl Iterator<Item = DVec3> {
    steps(start, start + sweep, count).map(|angle| dvec3(0.0, -4.0 * angle.cos(), 4.0 * angle.sin()))
}

fn up(bake: &Bake, frame: f64) -> DVec3 {
    rotation(bake, frame) * DVec3::Y
}

/// The largest turn in a twentieth of a frame, in degrees.
fn roughness(bake: &Bake) -> f64 {
    steps(0.0, 239.95, 4799)
        .map(|frame| apart(rotation(bake, frame), rotation(bake, frame + 0.05)))
        .fold(0.0, f64::max)
        .to_degrees()
}

#[test]
fn a_loop_only_pitches_wherever_it_starts() {
    for start in [0.0, PI / 2.0, -PI / 2.0] {
        let bake = flight(looping(start, TAU, 24), true, json!({}));
        for frame in steps(0.0, 240.0, 24) {
            assert_turned(rotation(&bake, frame), DQuat::from_rotation_x(-start - TAU * frame / 240.0), 1e-6);
        }
    }
}

#[test]
fn a_half_loop_rolls_out_where_world_up_would_flip() {
    let [auto, world, transport] =
        ["auto", "world", "transport"].map(|up| flight(looping(0.0, PI, 12), false, json!({"up": up})));
    assert!(roughness(&auto) < 0.25 && up(&auto, 240.0).y > 0.99);
    assert!(roughness(&world) > 179.0 && up(&world, 240.0).y > 0.99);
    assert!(up(&transport, 240.0).y < -0.99);
    steps(0.0, 240.0, 48).for_each(|frame| assert_near(rotation(&transport, frame) * DVec3::X, DVec3::X, 1e-9));
    assert_eq!(world.measure(&Default::default()).unwrap().warnings, [""; 0], "the flip is a jump");
}

#[test]
fn a_vertical_launch_pitches_over_with_no_twist() {
    let bake = flight(
        [[0.0, 0.0, 0.0], [0.0, 3.0, 0.0], [1.0, 6.0, 0.0], [4.0, 7.0, 0.0], [8.0, 7.0, 0.0]].map(DVec3::from),
        false,
        json!({}),
    );
    for frame in steps(0.0, 240.0, 240) {
        assert_near(rotation(&bake, frame) * DVec3::X, DVec3::NEG_Z, 1e-6);
    }
}

#[test]
fn transport_up_a_helix_twists_by_the_helix_s_torsion() {
    let helix = json!({"type": "orbit", "target": [0, 0, 0], "distance": 1,
        "angle": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 240, "value": 360}],
        "height": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 240, "value": 0.75 * TAU}]});
    let [level, carried] = ["world", "transport"].map(|up| {
        bake(&shot(
            240,
            &[with(plane(std::slice::from_ref(&helix)), json!({"orient": {"type": "look_along", "up": up}}))],
        ))
    });
    // It climbs at an angle whose sine is 0.6.
    assert!((apart(rotation(&level, 120.0), rotation(&carried, 120.0)) - 0.6 * PI).abs() < 1e-3);
}

#[test]
fn bank_leans_by_the_angle_of_a_coordinated_turn() {
    let circle = || steps(0.0, TAU, 48).map(|angle| dvec3(10.0 * angle.sin(), 0.0, 10.0 * angle.cos()));
    let lean = (10.0 * (TAU / 10.0_f64).powi(2) / 9.81).atan();
    for bank in [1.0, 0.5] {
        let bake = flight(circle(), true, json!({"bank": bank}));
        for frame in steps(0.0, 240.0, 17) {
            let inward = -position(&bake, frame).normalize();
            assert_near(up(&bake, frame), DVec3::Y * (bank * lean).cos() + inward * (bank * lean).sin(), 2e-3);
        }
    }
}

#[test]
fn the_heading_is_kept_at_a_stop_and_turns_about_when_the_path_doubles_back() {
    let path = keys("smooth", &[(6.0, [0.0; 3]), (12.0, [2.0, 0.0, 0.0]), (18.0, [2.0, 0.0, 0.0]), (24.0, [0.0; 3])]);
    let bake = bake(&shot(30, &[plane(&[path])]));
    for (frame, way) in [(0.0, 1.0), (6.0, 1.0), (12.0, 1.0), (17.9, 1.0), (18.0, -1.0), (24.0, -1.0), (30.0, -1.0)] {
        assert_turned(rotation(&bake, frame), DQuat::from_rotation_y(way * PI / 2.0), 1e-9);
    }
}

#[test]
fn looking_ahead_does_not_see_across_a_cut() {
    let path = [
        keys("linear", &[(0.0, [0.0; 3]), (12.0, [0.0, 0.0, 2.0])]),
        keys("linear", &[(12.0, [9.0, 0.0, 0.0]), (24.0, [11.0, 0.0, 0.0])]),
    ];
    let bake = bake(&shot(24, &[with(plane(&path), json!({"orient": {"type": "look_along", "ahead": 6}}))]));
    assert_turned(rotation(&bake, 11.0), DQuat::IDENTITY, 1e-9);
    assert_turned(rotation(&bake, 12.0), DQuat::from_rotation_y(PI / 2.0), 1e-9);
}

#[test]
fn a_camera_that_passes_over_its_target_rolls_over_and_does_not_flip() {
    let pass = |aside: f64| {
        let path = keys("linear", &[(0.0, [-5.0, 3.0, aside]), (240.0, [5.0, 3.0, aside])]);
        bake(&shot(
            240,
            &[
                json!({"name": "Eye", "body": {"type": "camera"}, "path": [path], "orient": {"type": "look_at", "target": [0, 0, 0]}}),
            ],
        ))
    };
    let (over, beside) = (pass(0.0), pass(0.5));
    assert!(roughness(&over) < 0.25 && up(&over, 240.0).y > 0.8);
    for frame in steps(0.0, 240.0, 240) {
        assert_near(rotation(&over, frame) * DVec3::NEG_Z, -position(&over, frame).normalize(), 1e-9);
        assert!((rotation(&beside, frame) * DVec3::X).y.abs() < 1e-12, "the horizon is level");
    }
}

#[test]
fn keyed_rotations_about_one_axis_follow_a_keyed_angle() {
    let (axis, angles) = (dvec3(1.0, 2.0, -2.0) / 3.0, [(0.0, 0.0), (10.0, 1.0), (16.0, 3.5), (30.0, 2.0)]);
    for interpolation in ["smooth", "linear", "step"] {
        let turns = angles.map(|(frame, angle)| json!({"frame": frame, "rotation": DQuat::from_axis_angle(axis, angle), "interpolation": interpolation}));
        let path = keys(interpolation, &angles.map(|(frame, angle)| (frame, [angle, 0.0, 0.0])));
        let bake = bake(&shot(30, &[with(plane(&[path]), json!({"orient": {"type": "keys", "keys": turns}}))]));
        for frame in steps(0.0, 30.0, 45) {
            assert_turned(rotation(&bake, frame), DQuat::from_axis_angle(axis, position(&bake, frame).x), 1e-9);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_closed_path_has_no_seam_and_no_flip(
        wobble in prop::array::uniform6(prop::array::uniform3(-1.5..1.5_f64)),
        tilt in prop::array::uniform3(-2.0..2.0_f64),
        up in prop::sample::select(vec!["auto", "transport"]),
        ahead in prop::sample::select(vec![0, 5]),
        bank in 0..2,
    ) {
        let ring = looping(0.0, TAU, 6).zip(wobble).map(|(point, by)| DQuat::from_scaled_axis(tilt.into()) * (1.5 * point + DVec3::from(by)));
        let bake = flight(ring, true, json!({"up": up, "ahead": ahead, "bank": bank}));
        assert_turned(rotation(&bake, 0.0), rotation(&bake, 240.0), 1e-5);
        prop_assert!(roughness(&bake) < 3.0, "{}", roughness(&bake));
    }
}
