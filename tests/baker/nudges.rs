//! Nudged impacts, beside closed forms.

use crate::routes::{hit_names, world};
use crate::support::{GRAVITY, assert_close, assert_near, assert_refused, bake, energy, thrown, with};
use serde_json::{Value, json};
use trundle::glam::DVec3;

fn dropped(fields: Value) -> Value {
    world(
        480,
        json!([]),
        &[thrown("Ball", 0.1, [0.0, 2.1, 0.0], with(json!({"restitution": 0.8, "friction": 0}), fields))],
    )
}

/// The frames of bounces that each keep a share of their speed, after a drop of 2 m.
fn beats(shares: &[f64]) -> Vec<f64> {
    let (mut speed, mut time) = ((4.0 * GRAVITY).sqrt(), (4.0 / GRAVITY).sqrt());
    let later = shares.iter().map(|share| {
        speed *= share;
        time += 2.0 * speed / GRAVITY;
        time
    });
    [(4.0 / GRAVITY).sqrt()].into_iter().chain(later).map(|time| 24.0 * time).collect()
}

fn on_beats(frames: &[f64]) -> Value {
    (1..).zip(frames).map(|(bounce, frame)| json!({"bounce": bounce, "frame": frame})).collect()
}

#[test]
fn a_nudge_is_a_bounce_off_a_floor_that_leans() {
    let nudges = json!([{"impact": 1, "degrees": 3, "towards": [1, 0, 0], "bounce": 0.05}]);
    let (bake, speed, lean) = (bake(&dropped(json!({"nudges": nudges}))), (4.0 * GRAVITY).sqrt(), 3.0_f64.to_radians());
    let expected = DVec3::NEG_Y * speed + DVec3::new(lean.sin(), lean.cos(), 0.0) * (1.0 + 0.84) * speed * lean.cos();
    assert_near(bake.object("Ball").unwrap().velocity(bake.impacts()[0].frame + 1e-6), expected, 1e-5);
}

#[test]
fn no_nudge_gains_energy_or_goes_through_the_floor() {
    let nudge = |impact| json!({"impact": impact, "degrees": 45, "towards": [if impact % 3 == 0 { 1 } else { -1 }, 0, 0.3], "bounce": 1});
    let fields = json!({"velocity": [9, 0, 0], "friction": 0.5, "nudges": (1..=20).map(nudge).collect::<Value>()});
    let bake = bake(&dropped(fields));
    let ball = bake.object("Ball").unwrap();
    for frame in (0..1900).map(|step| f64::from(step) / 4.0) {
        assert!(
            energy(ball, frame + 0.25, 0.4) <= energy(ball, frame, 0.4) + 1e-7
                && ball.pose(frame).position.y > 0.1 - 1e-6,
            "{frame}"
        );
    }
}

#[test]
fn thirty_beats_get_the_very_bounces_that_they_need() {
    let shares: Vec<f64> = (0..29).map(|bounce| 0.94 * (1.0 + 0.04 * f64::from(bounce * bounce).sin())).collect();
    let fields = json!({"restitution": 0.94, "nudge": {"degrees": 0}, "pins": on_beats(&beats(&shares))});
    let nudges = bake(&dropped(fields)).launches().remove(0).nudges;
    for (impact, share) in (1..).zip(shares) {
        let found = nudges.iter().find(|nudge| nudge.impact == impact).map_or(0.0, |nudge| nudge.bounce);
        assert_close(0.94 * (1.0 + found), share, 2e-4);
    }
}

#[test]
fn a_launch_that_is_enough_gets_no_nudge_and_loses_those_that_it_had() {
    let had = json!([{"impact": 1, "bounce": 0.04}]);
    let fields = json!({"velocity": [1, 0, 0], "nudge": {}, "nudges": had, "pins": [{"bounce": 3, "frame": 66}]});
    assert_eq!(bake(&dropped(fields)).launches()[0].nudges, []);
}

#[test]
fn what_was_found_bakes_again_as_it_is_on_any_number_of_threads() {
    let fields = json!({"velocity": [1, 0, 0], "friction": 0.4, "nudge": {}, "pins": on_beats(&beats(&[0.82, 0.78, 0.83, 0.79]))});
    let on = |threads: usize| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| bake(&dropped(fields.clone())).launches())
    };
    let launch = on(1).remove(0);
    assert_eq!(on(5), std::slice::from_ref(&launch));
    let saved = json!({"velocity": launch.velocity, "spin": launch.spin, "nudges": launch.nudges});
    assert_eq!(bake(&dropped(with(fields, saved))).launches(), [launch]);
}

#[test]
fn a_beat_beyond_the_limits_is_refused_and_the_others_hold() {
    let fields = json!({"nudge": {"degrees": 0}, "pins": on_beats(&beats(&[0.8, 0.82, 0.9]))});
    assert_refused(&dropped(fields), &["pins[3]", "early", "as far as they may be"]);
    assert_refused(&dropped(json!({"nudge": {"degrees": 50}})), &["nudge.degrees", "0 to 45"]);
    assert_refused(&dropped(json!({"nudges": [{"impact": 2}, {"impact": 2}]})), &["nudges[1]", "twice"]);
}

#[test]
fn a_ball_goes_down_a_board_into_each_bin_that_is_chosen() {
    const ROWS: i32 = 8;
    let across = [std::f64::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f64::consts::FRAC_1_SQRT_2];
    let peg = |row: i32, column: i32| {
        let position = [0.2 * (f64::from(column) - f64::from(row) / 2.0), 1.8 - 0.17 * f64::from(row), -0.2];
        json!({"name": format!("Peg {row} {column}"), "cylinder": {"radius": 0.03, "height": 0.4}, "position": position, "rotation": across})
    };
    let pegs = (0..ROWS).flat_map(|row| (-1..=row + 1).map(move |column| peg(row, column)));
    let walls = (-5..5).map(|wall| json!({"name": format!("Wall {wall}"), "box": [0.01, 0.45, 0.4], "position": [0.2 * f64::from(wall) + 0.1, 0, 0]}));
    let sets: Value = pegs.chain(walls).collect();
    for bin in -4..=4 {
        // The first pins leave the launch nothing to give.
        let start = json!({"frame": 2, "position": [0.012, 2.0 - GRAVITY / 288.0, 0]});
        let pins = json!([start, {"rest": true, "position": [0.2 * f64::from(bin), 0.04, null], "slack": 0.06}]);
        let ball = thrown(
            "Ball",
            0.04,
            [0.012, 2.0, 0.0],
            json!({"restitution": 0.4, "rolling_friction": 0.05, "nudge": {}, "pins": pins}),
        );
        let bake = bake(&world(360, sets.clone(), &[ball]));
        assert_near(bake.object("Ball").unwrap().pose(360.0).position, [0.2 * f64::from(bin), 0.04, 0.0], 0.061);
        assert!(hit_names(&bake, "Ball")[0] == "Peg 0 0" && bake.launches()[0].velocity.length() < 0.02, "{bin}");
    }
}

#[test]
fn nudges_that_were_found_go_on_after_a_freeze() {
    let (folder, frames) = (crate::support::Scratch::new(), beats(&[0.82, 0.78, 0.83, 0.79]));
    let file = folder.write("beats.trundle.json", dropped(json!({"nudge": {}, "pins": on_beats(&frames)})).to_string());
    let mut shot = trundle::Shot::open(&file).unwrap();
    let live = trundle::bake(&shot).unwrap();
    trundle::edit::freeze(&mut shot, &live, &file, Some(20.0)).unwrap();
    let impacts = trundle::bake(&shot).unwrap().impacts();
    frames.iter().zip(impacts).for_each(|(frame, impact)| assert_close(impact.frame, *frame, 0.01));
}
