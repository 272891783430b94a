//! Follow rigs and orbits.

use crate::support::*;
use serde_json::{Value, json};
use trundle::Bake;
use trundle::glam::dvec3;

/// A plane with these segments, and after it a ball that goes 4 m along +Z and then 4 m along -X, at 2 m/s.
fn tied(path: &[Value]) -> Bake {
    bake(&shot(
        240,
        &[
            plane(path),
            ball(0.5, &[keys("linear", &[(0.0, [0.0; 3]), (48.0, [0.0, 0.0, 4.0]), (96.0, [-4.0, 0.0, 4.0])])]),
        ],
    ))
}

fn follow(more: Value) -> Value {
    with(json!({"type": "follow", "target": "Ball", "offset": [1, 2, -3]}), more)
}

#[test]
fn an_offset_is_kept_in_the_world_or_along_the_heading() {
    assert_near(position(&tied(&[follow(json!({}))]), 72.0), [-1.0, 2.0, 1.0], 1e-12);
    let bake = tied(&[follow(json!({"space": "heading"}))]);
    assert_near(position(&bake, 24.0), [1.0, 2.0, -1.0], 1e-12);
    assert_near(position(&bake, 240.0), [-1.0, 2.0, 5.0], 1e-12);
}

#[test]
fn lag_is_a_critically_damped_spring() {
    let bake = tied(&[follow(json!({"lag": 0.5}))]);
    for seconds in steps(0.0, 2.0, 16) {
        let behind = 2.0 * (0.5 - (0.5 + seconds) * (-4.0 * seconds).exp());
        assert_near(position(&bake, 24.0 * seconds), [1.0, 2.0, 2.0 * seconds - behind - 3.0], 1e-6);
    }
    assert_near(position(&bake, 240.0), [-3.0, 2.0, 1.0], 1e-6);
}

#[test]
fn a_lagging_rig_takes_over_where_the_segment_before_ends_with_no_cut() {
    let bake = tied(&[keys("linear", &[(0.0, [9.0; 3]), (12.0, [8.0, 9.0, 9.0])]), follow(json!({"lag": 0.4}))]);
    assert_near(bake.object("Plane").unwrap().velocity(12.0), [-2.0, 0.0, 0.0], 1e-9);
    assert_eq!(bake.warnings(), [""; 0]);
}

#[test]
fn an_orbit_goes_round_a_moving_object() {
    let ramp = |from: f64, to: f64| json!([{"frame": 0, "value": from, "interpolation": "linear"}, {"frame": 48, "value": to}]);
    let bake = tied(&[
        json!({"type": "orbit", "target": "Ball", "angle": ramp(0.0, 180.0), "height": ramp(1.0, 2.0), "distance": ramp(2.0, 4.0)}),
    ]);
    assert_near(position(&bake, 24.0), [3.0, 1.5, 2.0], 1e-12);
    assert_near(bake.object("Plane").unwrap().velocity(24.0), dvec3(1.0, 0.5, 2.0 - 3.0 * 90_f64.to_radians()), 1e-12);
}

#[test]
fn a_circle_of_dependence_or_a_broken_target_is_named() {
    let follower =
        |name: &str, target: &str| with(plane(&[json!({"type": "follow", "target": target})]), json!({"name": name}));
    assert_refused(
        &shot(24, &[follower("A", "B"), follower("B", "C"), follower("C", "B")]),
        &["\"B\" needs \"C\" needs \"B\""],
    );
    assert_refused(
        &shot(24, &[follower("A", "Ball"), ball(1.0, &[json!({"type": "ballistic"})])]),
        &["\"Ball\"", "\"from\" is missing"],
    );
}
