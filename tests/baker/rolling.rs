//! Roll, against closed forms and brute force.

use crate::support::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use std::f64::consts::{FRAC_PI_2, LN_2, PI, TAU};
use trundle::Bake;
use trundle::glam::{DQuat, DVec3, dvec3};

fn by(method: &str) -> Value {
    json!({"orient": {"type": "roll", "method": method}})
}

/// A ball of radius 0.11 m that circles 1 m from a centre every 2 s, for 10 s.
fn circling(fps: u32, method: &str) -> Bake {
    let turning = json!([{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10 * fps, "value": 1800}]);
    let orbit = json!({"type": "orbit", "target": [0, 0.11, 0], "distance": 1, "angle": turning});
    bake(&with(shot(10 * fps, &[with(ball(0.11, &[orbit]), by(method))]), json!({"fps": fps})))
}

fn on_the_circle(seconds: f64) -> DQuat {
    let (carrier, first_spin) = (DVec3::Y * PI, DVec3::NEG_Z * PI / 0.11);
    DQuat::from_scaled_axis(carrier * seconds) * DQuat::from_scaled_axis((first_spin - carrier) * seconds)
}

/// The rolling rule in very small steps, extrapolated to none. It needs only positions.
fn brute_force(bake: &Bake, last_frame: f64, radius: f64, normal: impl Fn(DVec3) -> DVec3) -> DQuat {
    let [coarse, fine] = [20_000, 40_000].map(|count| {
        let places: Vec<DVec3> = steps(0.0, last_frame, count).map(|frame| position(bake, frame)).collect();
        let turn = |pair: &[DVec3]| {
            DQuat::from_scaled_axis(normal(pair[0].midpoint(pair[1])).cross(pair[1] - pair[0]) / radius)
        };
        places.windows(2).fold(DQuat::IDENTITY, |rotation, pair| turn(pair) * rotation)
    });
    (fine + (fine - coarse) / 3.0).normalize()
}

#[test]
fn exact_follows_a_circle_at_any_frame_rate() {
    for fps in [1, 24, 240] {
        let bake = circling(fps, "exact");
        for seconds in steps(0.0, 10.0, 37) {
            assert_turned(rotation(&bake, seconds * f64::from(fps)), on_the_circle(seconds), 1e-7);
        }
    }
}

#[test]
fn ozdas_drifts_on_a_circle_by_the_known_amount() {
    let drift = apart(rotation(&circling(24, "ozdas"), 240.0), on_the_circle(10.0)).to_degrees();
    assert!((drift - 23.5).abs() < 0.05, "{drift}");
}

#[test]
fn ozdas_is_its_recurrence_on_frames_and_steady_between_them() {
    let path = keys("smooth", &[(0.0, [0.0, 1.0, 0.0]), (9.0, [2.0, 1.4, -1.0]), (24.0, [1.0, 1.0, 3.0])]);
    let growing =
        json!({"body": {"type": "ball", "radius": [{"frame": 0, "value": 0.6}, {"frame": 24, "value": 0.3}]}});
    let bake = bake(&shot(24, &[with(with(ball(1.0, &[path]), growing), by("ozdas"))]));
    let (object, mut expected) = (bake.object("Ball").unwrap(), DQuat::IDENTITY);
    for frame in steps(0.0, 23.0, 23) {
        let travel = position(&bake, frame + 1.0) - position(&bake, frame);
        let turn = DVec3::Y.cross(travel).normalize() * travel.length()
            / object.radius(frame).midpoint(object.radius(frame + 1.0));
        assert_turned(rotation(&bake, frame + 0.25), DQuat::from_scaled_axis(turn / 4.0) * expected, 1e-12);
        expected = DQuat::from_scaled_axis(turn) * expected;
    }
    assert_turned(rotation(&bake, 24.0), expected, 1e-12);
}

#[test]
fn turns_compose_in_the_world_frame_and_a_cut_adds_none() {
    let mut path = keys(
        "linear",
        &[(0.0, [0.0; 3]), (8.0, [0.0, 0.0, FRAC_PI_2]), (12.5, [7.0, 0.0, 7.0]), (24.0, [8.0, 0.0, 7.0])],
    );
    path["keys"][1]["interpolation"] = json!("step");
    for method in ["exact", "ozdas"] {
        let bake = bake(&shot(24, &[with(ball(1.0, std::slice::from_ref(&path)), by(method))]));
        assert_turned(rotation(&bake, 24.0), DQuat::from_rotation_z(-1.0) * DQuat::from_rotation_x(FRAC_PI_2), 1e-9);
    }
}

#[test]
fn a_ball_that_doubles_in_size_turns_by_the_log_of_two() {
    let radius = json!([{"frame": 0, "value": 1, "interpolation": "linear"}, {"frame": 24, "value": 2}]);
    let path = keys("linear", &[(0.0, [0.0; 3]), (24.0, [0.0, 0.0, 1.0])]);
    let bake = bake(&shot(24, &[with(ball(1.0, &[path]), json!({"body": {"type": "ball", "radius": radius}}))]));
    assert_turned(rotation(&bake, 24.0), DQuat::from_rotation_x(LN_2), 1e-8);
}

#[test]
fn a_stuck_ball_rolls_the_true_distance_off_a_slope_onto_the_floor() {
    let ground = json!({"ground": ["floor", {"point": [0, 0, 0], "normal": [3, 4, 0]}], "stick": true});
    let bake = bake(&shot(
        24,
        &[with(ball(0.6, &[keys("smooth", &[(0.0, [-3.8, 0.0, 0.0]), (24.0, [2.2, 0.0, 0.0])])]), ground)],
    ));
    // It touches both at x = 0.2, after 5 m of slope.
    assert_near(position(&bake, 0.0), [-3.8, 3.6, 0.0], 1e-12);
    assert_turned(rotation(&bake, 24.0), DQuat::from_rotation_z(-7.0 / 0.6), 1e-7);
}

#[test]
fn a_stuck_ball_rolls_over_the_top_edge_of_a_ramp() {
    let sets = json!({"sets": [{"name": "Top", "box": [2, 3, 2], "position": [-3, 0, 0]}, {"name": "Way", "ramp": [4, 3, 2]}]});
    let ground = json!({"ground": [{"set": "Top"}, {"set": "Way"}], "stick": true});
    let path = keys("linear", &[(0.0, [-3.0, 0.0, 0.3]), (24.0, [0.3, 0.0, 0.3])]);
    let bake = bake(&with(shot(24, &[with(ball(0.5, &[path]), ground)]), sets));
    assert_near(position(&bake, 24.0), [0.3, 1.9, 0.3], 1e-12);
    assert_turned(rotation(&bake, 24.0), DQuat::from_rotation_z(-(3.5 / 0.5 + 0.75_f64.atan())), 1e-7);
}

#[test]
fn a_ball_keeps_in_the_air_the_spin_that_it_left_with() {
    let path = keys(
        "linear",
        &[(0.0, [0.0, 0.5, 0.0]), (12.0, [0.0, 0.5, 1.0]), (18.0, [0.0, 3.0, 1.5]), (24.0, [5.0, 3.0, 1.5])],
    );
    for method in ["exact", "ozdas"] {
        let bake = bake(&shot(
            48,
            &[with(with(ball(0.5, std::slice::from_ref(&path)), by(method)), json!({"ground": "floor"}))],
        ));
        assert_turned(rotation(&bake, 48.0), DQuat::from_rotation_x(8.0), 1e-7);
    }
}

#[test]
fn a_bounce_that_stops_short_of_the_ground_counts_only_if_it_is_near() {
    let spin_after = |low: &[(f64, [f64; 3])]| {
        let places = [&[(0.0, [0.0, 2.7, 0.0])], low, &[(24.0, [0.0, 2.7, 2.4])]].concat();
        let bake = bake(&shot(24, &[with(ball(0.5, &[keys("linear", &places)]), json!({"ground": "floor"}))]));
        assert_turned(rotation(&bake, 9.0), DQuat::IDENTITY, 0.0);
        apart(rotation(&bake, 23.0), rotation(&bake, 24.0))
    };
    assert!((spin_after(&[(10.0, [0.0, 0.69, 1.0])]) - 0.2).abs() < 1e-9);
    assert!((spin_after(&[(10.0, [0.0, 0.69, 1.0]), (11.0, [0.0, 0.69, 1.1])]) - 0.2).abs() < 1e-9);
    assert_eq!(spin_after(&[(10.0, [0.0, 0.71, 1.0])]), 0.0);
}

#[test]
fn several_poses_are_met_and_the_slide_is_reported() {
    let path = keys("smooth", &[(0.0, [0.0; 3]), (20.0, [0.0, 0.0, 1.0])]);
    // Rolling alone would turn it by 2.
    let last = DQuat::from_rotation_x(2.6);
    let poses = json!([{"frame": 0, "rotation": [0, 0, 0, 1]}, {"frame": 24, "rotation": last.to_array()}]);
    let bake = bake(&shot(24, &[with(ball(0.5, &[path]), json!({"orient": {"type": "roll", "pose": poses}}))]));
    assert_turned(rotation(&bake, 10.0), DQuat::from_rotation_x(1.3), 1e-9);
    assert_turned(rotation(&bake, 20.0), last, 1e-9);
    let slide = bake.measure(&Default::default()).unwrap().slides[0].metres;
    assert!((slide - 0.3).abs() < 1e-6, "{slide}");
}

#[test]
fn spin_keys_replace_the_roll() {
    let spin = json!({"spin": [{"frame": 0, "value": [0, TAU, 0], "interpolation": "linear"}, {"frame": 24, "value": [0, 0, 0]}]});
    let bake =
        bake(&shot(24, &[ball(0.5, &[with(keys("linear", &[(0.0, [0.0; 3]), (24.0, [3.0, 0.0, 0.0])]), spin)])]));
    assert_turned(rotation(&bake, 12.0), DQuat::from_rotation_y(0.75 * PI), 1e-9);
}

#[test]
fn a_ball_that_retraces_its_path_unwinds() {
    let timing = json!([{"frame": 0, "value": 0, "out": 4}, {"frame": 24, "value": 0, "in": -4}]);
    let there_and_back =
        json!({"type": "spline", "frames": [0, 24], "points": [[0, 0, 0], [2, 0, 1], [1, 0, 3]], "timing": timing});
    let bake = bake(&shot(24, &[ball(0.1, &[there_and_back])]));
    assert_turned(rotation(&bake, 12.0), brute_force(&bake, 12.0, 0.1, |_| DVec3::Y), 1e-6);
    assert_turned(rotation(&bake, 24.0), DQuat::IDENTITY, 1e-6);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn exact_agrees_with_brute_force_on_any_slope(
        places in prop::array::uniform4(prop::array::uniform3(-3.0..3.0_f64)),
        tilt in prop::array::uniform2(-1.0..1.0_f64),
        radius in 0.05..1.0_f64,
        is_spline: bool,
    ) {
        let normal = dvec3(tilt[0], 1.0, tilt[1]).normalize();
        let path = match is_spline {
            true => json!({"type": "spline", "frames": [0, 48], "points": places}),
            false => keys("smooth", &[0.0, 12.0, 30.0, 48.0].into_iter().zip(places).collect::<Vec<_>>()),
        };
        let ground = json!({"ground": {"point": [0, 0, 0], "normal": normal.to_array()}, "stick": true});
        let bake = bake(&shot(48, &[with(ball(radius, &[path]), ground)]));
        assert_turned(rotation(&bake, 48.0), brute_force(&bake, 48.0, radius, |_| normal), 1e-6);
    }
}
