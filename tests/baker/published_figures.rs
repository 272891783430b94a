//! The simulation and its presets, against what has been measured in the world.

use crate::support::*;
use serde_json::{Value, json};
use std::f64::consts::PI;
use trundle::edit::{self, Preset};
use trundle::glam::{DQuat, DVec3};
use trundle::shot::BallKind;
use trundle::{Bake, Shot};

fn with_ball(kind: BallKind, shot: &Value) -> Bake {
    let mut shot = Shot::from_json(&shot.to_string()).unwrap();
    edit::make_ball(&mut shot, "Ball", kind).unwrap();
    trundle::bake(&shot).unwrap()
}

/// In units of √(gH), for dominoes of height H that stand `gap` heights apart.
fn wave_speed(height: f64, gap: f64, gravity: f64) -> f64 {
    let (thickness, seconds) = (0.15 * height, (height / gravity).sqrt());
    let pitch = thickness + gap * height;
    let row = json!({"name": "Domino", "box": [thickness, height, height / 2.0], "mass": 1, "copies": {"count": 40, "offset": [pitch, 0, 0]}});
    let first = json!({"name": "First", "box": [thickness, height, height / 2.0], "mass": 1, "position": [-pitch, 0, 0],
        "pivot": [thickness / 2.0, 0, 0], "rotation": DQuat::from_rotation_z(-0.22).to_array()});
    let baked = bake(&with(staged((1200.0 * seconds) as u32, &[row, first], &[]), json!({"gravity": gravity})));
    let falls = |number: u32| {
        steps(0.0, baked.frames()[1], 5000)
            .find(|frame| lean(&baked, &format!("Domino {number}"), *frame) > 5.0)
            .unwrap()
            / 24.0
    };
    20.0 * pitch / (falls(35) - falls(15)) / (gravity * height).sqrt()
}

/// Van Leeuwen (arXiv:1301.0615) finds that the speed is √(gH) times a function of the spacing.
#[test]
fn a_domino_wave_goes_with_the_root_of_gravity_and_height() {
    let speeds = [(0.048, 9.81), (0.5, 9.81), (0.048, 1.62), (2.0, 25.0)]
        .map(|(height, gravity)| wave_speed(height, 0.4, gravity));
    println!("{speeds:?} {}", wave_speed(0.048, 0.7, 9.81));
    speeds.into_iter().for_each(|speed| assert_close(speed, speeds[0], 0.06 * speeds[0]));
    assert!((0.9..1.7).contains(&speeds[0]) && wave_speed(0.048, 0.7, 9.81) < speeds[0]);
}

/// Holmes (1991): a putt that is dead centre drops at up to 1.626 m/s.
#[test]
fn a_putt_drops_up_to_its_capture_speed() {
    let drops = |speed: f64| {
        let putt = json!({"velocity": [speed, 0, 0], "topspin": speed / (2.0 * PI * 0.02135)});
        let shot =
            staged(48, &[preset(Preset::Green, json!({}))], &[thrown("Ball", 0.02135, [-0.056, 0.13135, 0.0], putt)]);
        position(&with_ball(BallKind::Golf, &shot), 48.0).y < 0.11
    };
    let fastest = steps(0.5, 2.5, 200).take_while(|speed| drops(*speed)).last().unwrap();
    assert_close(fastest, 1.626, 0.05);
}

/// Bray and Kerwin (2003): at 23 to 28 m/s and 8 to 10 turns a second, drag is 0.25 to 0.30 and lift 0.23 to 0.29.
#[test]
fn a_free_kick_has_the_drag_and_the_lift_that_were_measured() {
    for (speed, turns) in [(23.0, 7.5), (25.0, 8.0), (28.0, 9.0)] {
        let kick = thrown("Ball", 0.11, [0.0, 5.0, 0.0], json!({"velocity": [speed, 0, 0], "sidespin": turns}));
        let baked = with_ball(BallKind::Football, &staged(1, &[], &[kick]));
        let ball = baked.object("Ball").unwrap();
        let pressure = 1.2 * PI * 0.11 * 0.11 * speed * speed / 2.0 / 0.43;
        let [drag, _, lift] = ((ball.velocity(0.0) - ball.velocity(0.01)) * 2400.0 / pressure).to_array();
        assert!((0.25..0.30).contains(&drag) && (0.23..0.29).contains(&lift), "{drag} {lift}");
    }
}

/// Inaba and others (2017): restitution is 1.0002 - 0.0058 v, with v in km/h, and friction is 0.25.
#[test]
fn a_table_tennis_ball_bounces_as_was_measured() {
    for speed in [2.8, 4.0, 6.0, 9.0] {
        let smash = thrown("Ball", 0.02, [0.0, 0.021, 0.0], json!({"velocity": [20, -speed, 0]}));
        let impact = with_ball(BallKind::TableTennis, &staged(1, &[], &[smash])).impacts().remove(0);
        let change: DVec3 = impact.velocity_after - impact.velocity_before;
        assert_close(impact.velocity_after.y / impact.speed, 1.0002 - 0.0058 * 3.6 * impact.speed, 0.005);
        assert_close(-change.x / change.y, 0.25, 1e-3);
    }
}

/// A pin tips over when its centre of gravity, 143 to 151 mm up, passes over the edge of its base, 51.6 mm across.
#[test]
fn a_bowling_pin_has_its_size_and_its_balance() {
    for (height, falls) in [(0.153, false), (0.141, true)] {
        let tilt = DQuat::from_rotation_z(-(0.0258_f64 / height).atan());
        let pin = preset(Preset::BowlingPin, json!({"pivot": [0.025794, 0, 0], "rotation": tilt.to_array()}));
        assert_eq!(lean(&bake(&staged(120, &[pin], &[])), "Pin", 120.0) > 45.0, falls);
    }
    let drop = thrown("Ball", 0.01, [0.0, 0.5, 0.0], json!({}));
    assert_close(
        bake(&staged(12, &[preset(Preset::BowlingPin, json!({}))], &[drop])).impacts()[0].position.y,
        0.391,
        1e-3,
    );
}
