//! Keys and splines, and how segments join.

use crate::support::*;
use proptest::prelude::*;
use serde_json::json;
use trundle::glam::{DVec3, dvec3};

#[test]
fn tangents_are_in_metres_per_second_and_each_axis_has_its_own_keys() {
    let path = json!({"type": "keys", "keys": [
        {"frame": 48, "position": [2, 0, 4]},
        {"frame": 0, "position": [0, 0, 0], "out": [4, null, null], "interpolation": [null, "linear", "step"]},
        {"frame": 6, "position": [null, 3, null], "interpolation": "linear"},
    ]});
    // Half way, a Hermite span is the mean of its ends plus an eighth of its length times its tangents' difference.
    assert_near(
        position(&bake(&shot(48, &[plane(&[path])])), 24.0),
        [1.0 + 2.0 * 4.0 / 8.0, 3.0 * 24.0 / 42.0, 0.0],
        1e-12,
    );
}

#[test]
fn a_first_key_with_no_position_carries_on_from_the_segment_before() {
    let joined = json!({"type": "keys", "keys": [{"frame": 12}, {"frame": 36, "position": [0, 0, 5]}]});
    let bake = bake(&shot(48, &[plane(&[keys("linear", &[(0.0, [0.0; 3]), (24.0, [4.0, 0.0, 0.0])]), joined])]));
    assert_near(position(&bake, 12.0), [2.0, 0.0, 0.0], 1e-12);
    assert_near(bake.object("Plane").unwrap().velocity(12.0), [4.0, 0.0, 0.0], 1e-12);
    assert_eq!(bake.warnings(), [""; 0]);
}

#[test]
fn an_object_holds_between_segments_and_a_gap_is_a_cut_with_a_warning() {
    let path = [
        keys("linear", &[(6.0, [0.0; 3]), (12.0, [1.0, 0.0, 0.0])]),
        keys("linear", &[(20.0, [1.0, 2.0, 0.0]), (24.0, [3.0; 3])]),
    ];
    let bake = bake(&shot(48, &[plane(&path)]));
    for (frame, place) in [(0.0, [0.0; 3]), (19.999, [1.0, 0.0, 0.0]), (20.0, [1.0, 2.0, 0.0]), (48.0, [3.0; 3])] {
        assert_near(position(&bake, frame), place, 1e-12);
    }
    assert!(bake.warnings()[0].contains("\"Plane\" jumps 2.0000 m on frame 20"), "{:?}", bake.warnings());
}

#[test]
fn the_classic_spline_has_the_textbook_midpoint() {
    let points = [dvec3(0.0, 0.0, 0.0), dvec3(1.0, 2.0, 0.0), dvec3(4.0, 2.0, 1.0), dvec3(5.0, 0.0, 3.0)];
    let spline =
        json!({"type": "spline", "frames": [0, 30], "points": points, "knots": "uniform", "timing": "segments"});
    let bake = bake(&shot(30, &[plane(&[spline])]));
    let midpoint = |[a, b, c, d]: [DVec3; 4]| (9.0 * (b + c) - a - d) / 16.0;
    assert_near(position(&bake, 15.0), midpoint(points), 1e-12);
    assert_near(position(&bake, 5.0), midpoint([-points[1], points[0], points[1], points[2]]), 1e-12);
}

#[test]
fn a_closed_spline_laps_and_one_of_a_single_point_stands_still() {
    let timing = json!([{"frame": 0, "value": -0.5, "interpolation": "linear"}, {"frame": 12, "value": 2.5}]);
    let square = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 0.0, -1.0]];
    let lapping = bake(&shot(
        12,
        &[plane(&[json!({"type": "spline", "frames": [0, 12], "points": square, "closed": true, "timing": timing})])],
    ));
    for frame in 0..=12_u8 {
        assert_near(position(&lapping, frame.into()), square[usize::from(frame + 2) % 4], 1e-9);
    }
    let still = bake(&shot(
        12,
        &[plane(&[json!({"type": "spline", "frames": [0, 12], "points": [[1, 2, 3], [1, 2, 3]], "closed": true})])],
    ));
    assert_near(position(&still, 5.0), [1.0, 2.0, 3.0], 0.0);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn automatic_tangents_never_overshoot(spans in prop::collection::vec((0.5..20.0_f64, prop::array::uniform3(-5.0..5.0_f64)), 2..8)) {
        let places: Vec<_> = spans.iter().scan(0.0, |frame, (gap, place)| { *frame += gap; Some((*frame, *place)) }).collect();
        let bake = bake(&shot(160, &[plane(&[keys("smooth", &places)])]));
        for pair in places.windows(2) {
            let [from, to] = [pair[0].1, pair[1].1].map(DVec3::from);
            for place in steps(pair[0].0, pair[1].0, 20).map(|frame| position(&bake, frame)) {
                assert_near(place, place.clamp(from.min(to), from.max(to)), 1e-12);
            }
        }
    }

    #[test]
    fn a_spline_is_travelled_at_even_speed(
        points in prop::collection::vec(prop::array::uniform3(-5.0..5.0_f64), 2..7),
        knots in prop::sample::select(vec!["uniform", "centripetal", "chordal"]),
        closed: bool,
    ) {
        let bake = bake(&shot(8, &[plane(&[json!({"type": "spline", "frames": [0, 8], "points": points, "knots": knots, "closed": closed})])]));
        let length = |frame: f64| {
            let places: Vec<DVec3> = steps(frame, frame + 1.0, 2000).map(|frame| position(&bake, frame)).collect();
            places.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()
        };
        for frame in steps(1.0, 7.0, 6) {
            prop_assert!((length(frame) / length(0.0) - 1.0).abs() < 1e-4);
        }
        assert_near(position(&bake, 8.0), points[if closed { 0 } else { points.len() - 1 }], 1e-9);
    }
}
