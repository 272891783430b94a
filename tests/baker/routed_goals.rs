//! Seeded goals with routes. Each is known to be within reach, since it is taken from a throw that has no goals.

use crate::support::{Dice, bake, shot, thrown, try_bake, with};
use serde_json::{Value, json};
use std::time::Instant;
use trundle::glam::{DQuat, DVec3};
use trundle::{Bake, Impact};

/// A shot whose first object is "Ball", with the launch that its goals are taken from.
struct Known {
    shot: Value,
    velocity: DVec3,
    nudges: Vec<Value>,
    /// How wrong the first guess at the velocity may be, on each axis.
    error: [f64; 3],
}

type Staging = fn(&mut Dice) -> Known;

/// The fields of a throw that ask for something, given the known one's bake.
type Asking = fn(&mut Dice, &Bake) -> Value;

const KINDS: [(&str, Staging, Asking); 8] = [
    ("tracks", track, on_the_track),
    ("cups", cup, in_the_cup),
    ("pegs", pegs, through_these_pegs),
    ("bins", pegs, in_this_bin),
    ("bats", bat, after_the_bat),
    ("other balls", skittle, where_the_skittle_goes),
    ("beats on a floor", floor, on_every_beat),
    ("beats on bars", bars, on_every_beat),
];

impl Known {
    fn new(last_frame: u32, objects: &[Value], sets: Value, velocity: [f64; 3], error: [f64; 3]) -> Self {
        let shot = with(shot(last_frame, objects), json!({"version": 2, "sets": sets}));
        Self { shot, velocity: velocity.into(), nudges: Vec::new(), error }
    }

    fn thrown(&self, fields: Value) -> Value {
        let mut shot = self.shot.clone();
        shot["objects"][0]["path"][0] = with(shot["objects"][0]["path"][0].clone(), fields);
        shot
    }

    fn bake(&self) -> Bake {
        bake(&self.thrown(json!({"velocity": self.velocity, "nudges": self.nudges})))
    }

    /// Bends so many impacts in the plane z = 0, by up to two thirds of the usual limits.
    fn nudged(self, dice: &mut Dice, count: usize) -> Self {
        let nudge = |impact: usize| {
            let (degrees, way, bounce) = (dice.within(0.0, 2.0), dice.pick(&[-1, 1]), dice.within(-0.033, 0.033));
            json!({"impact": impact, "degrees": degrees, "towards": [way, 0, 0], "bounce": bounce})
        };
        Self { nudges: (1..=count).map(nudge).collect(), ..self }
    }
}

fn impacts(bake: &Bake, name: &str) -> Vec<Impact> {
    bake.object(name).unwrap().impacts()
}

fn level(place: DVec3) -> Value {
    json!([place.x, null, place.z])
}

fn route(impacts: &[Impact]) -> Value {
    impacts.iter().map(|impact| impact.with.clone()).collect()
}

fn track(dice: &mut Dice) -> Known {
    let [bend, dip] = [dice.within(-0.8, 0.8), dice.within(0.6, 1.0)];
    let points = [[0.0, 2.0, 0.0], [1.0, 1.8, 0.0], [2.5, dip, bend / 2.0], [4.0, 0.7, bend], [5.0, 0.9, bend]];
    let points: Value = points.iter().map(|at| json!({"at": at})).collect();
    let profile = dice.pick(&["rails", "channel", "tube"]);
    let sets = json!([{"name": "Track", "track": {"profile": profile, "width": 0.3, "points": points}}]);
    let ball = thrown("Ball", 0.1, [0.2, 2.13, 0.0], json!({"restitution": 0.3, "rolling_friction": 0.01}));
    Known::new(96, &[ball], sets, [dice.within(0.4, 1.5), 0.0, 0.0], [0.35, 0.0, 0.0])
}

fn on_the_track(dice: &mut Dice, known: &Bake) -> Value {
    let (all, frame) = (impacts(known, "Ball"), dice.within(20.0, 40.0).round());
    let landing = all.iter().find(|it| it.with == "floor").filter(|_| dice.pick(&[true, false]));
    match landing {
        Some(landing) => {
            json!({"route": [{"several": "Track"}, "floor"], "pins": [{"on": "floor", "position": level(landing.position)}]})
        }
        None => {
            json!({"route": [{"several": "Track"}], "pins": [{"frame": frame, "position": known.object("Ball").unwrap().pose(frame).position}]})
        }
    }
}

fn cup(dice: &mut Dice) -> Known {
    let sets = json!([{"name": "Cup", "cup": {"radius": 0.5, "height": 0.6}, "position": [3, 0, 0]}]);
    let ball = thrown("Ball", 0.08, [0.0, 1.5, 0.0], json!({"restitution": 0.45, "rolling_friction": 0.15}));
    Known::new(240, &[ball], sets, dice.point([2.9, 3.8, -0.2], [3.2, 4.0, 0.2]), [0.4; 3])
}

fn in_the_cup(dice: &mut Dice, known: &Bake) -> Value {
    let (all, rest) = (impacts(known, "Ball"), known.object("Ball").unwrap().pose(240.0).position);
    let count = dice.pick(&[0, 2, 3]).min(all.len());
    match count {
        0 => json!({"route": route(&all[..1]), "pins": [{"rest": true, "position": level(rest), "slack": 0.1}]}),
        _ => json!({"route": route(&all[..count]), "pins": [{"bounce": count, "position": all[count - 1].position}]}),
    }
}

fn pegs(dice: &mut Dice) -> Known {
    let rows = dice.within(3.0, 13.0) as i32;
    let peg = |row: i32, column: i32| {
        let position = [0.2 * (f64::from(column) + f64::from(row % 2) / 2.0), 0.3 + 0.17 * f64::from(row), -0.2];
        let rotation = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
        json!({"name": format!("Peg {row} {column}"), "cylinder": {"radius": 0.03, "height": 0.4}, "position": position, "rotation": rotation})
    };
    let sets = (0..rows).flat_map(|row| (-5..=5).map(move |column| peg(row, column))).collect();
    let from = [0.1 * f64::from((rows - 1) % 2) + dice.within(0.005, 0.03), 0.4 + 0.17 * f64::from(rows), 0.0];
    let ball = thrown("Ball", 0.04, from, json!({"restitution": 0.5, "rolling_friction": 0.002}));
    Known::new(192, &[ball], sets, [dice.within(-0.03, 0.03), 0.0, 0.0], [0.03, 0.03, 0.0]).nudged(dice, 30)
}

/// Up to the first that is with the floor, or else the thirtieth.
fn down_the_board(known: &Bake) -> Vec<Impact> {
    let mut all = impacts(known, "Ball");
    all.truncate(all.iter().position(|it| it.with == "floor").map_or(30, |floor| 30.min(floor + 1)));
    all
}

fn through_these_pegs(_: &mut Dice, known: &Bake) -> Value {
    let all = down_the_board(known);
    let pin = json!({"bounce": all.len(), "position": [all[all.len() - 1].position.x, null, null]});
    json!({"nudge": {}, "route": route(&all), "pins": [pin]})
}

fn in_this_bin(_: &mut Dice, known: &Bake) -> Value {
    let landing = impacts(known, "Ball").into_iter().find(|it| it.with == "floor").unwrap();
    json!({"nudge": {}, "route": route(&down_the_board(known)[..1]), "pins": [{"on": "floor", "position": level(landing.position), "slack": 0.05}]})
}

fn bat(dice: &mut Dice) -> Known {
    let keys = json!([{"frame": 4, "position": [3.6, 0.5, 0]}, {"frame": 20, "position": [2.4, 0.8, 0]}]);
    let turned = DQuat::from_rotation_y(dice.within(-0.3, 0.3)) * DQuat::from_rotation_z(-0.3);
    let orient =
        json!({"type": "keys", "keys": [{"frame": 4, "rotation": [0, 0, 0, 1]}, {"frame": 20, "rotation": turned}]});
    let sets =
        json!([{"name": "Bat", "box": [0.04, 0.5, 0.4], "path": [{"type": "keys", "keys": keys}], "orient": orient}]);
    let ball = thrown("Ball", 0.035, [0.0, 1.0, 0.0], json!({"restitution": 0.75, "drag": 0.02}));
    Known::new(96, &[ball], sets, dice.point([5.8, 2.1, -0.2], [6.4, 2.4, 0.2]), [0.6; 3])
}

fn after_the_bat(dice: &mut Dice, known: &Bake) -> Value {
    let all = impacts(known, "Ball");
    let timed = json!({"on": all[0].with, "frame": all[0].frame});
    let placed = json!({"bounce": 2, "position": level(all[1].position)});
    let pins = [json!([timed]), json!([placed]), json!([timed, placed])];
    json!({"route": route(&all[..2]), "pins": pins[dice.pick(&[0, 1, 2])]})
}

fn skittle(dice: &mut Dice) -> Known {
    let material = json!({"restitution": 0.8, "rolling_friction": 0.1});
    let balls =
        [thrown("Ball", 0.15, [0.0, 0.15, 0.0], material.clone()), thrown("Skittle", 0.15, [1.5, 0.15, 0.0], material)];
    Known::new(240, &balls, json!([]), dice.point([3.0, 0.0, -0.45], [5.0, 0.0, 0.45]), [0.6, 0.0, 0.6])
}

fn where_the_skittle_goes(dice: &mut Dice, known: &Bake) -> Value {
    let place = |name: &str, frame: f64| level(known.object(name).unwrap().pose(frame).position);
    let pins = [
        json!({"ball": "Skittle", "rest": true, "position": place("Skittle", 240.0)}),
        json!({"ball": "Skittle", "frame": 30, "position": place("Skittle", 30.0)}),
        json!({"rest": true, "position": place("Ball", 240.0)}),
    ];
    json!({"route": ["Skittle"], "pins": [pins[dice.pick(&[0, 1, 2])]]})
}

fn floor(dice: &mut Dice) -> Known {
    let (ball, count) = (thrown("Ball", 0.1, [0.0, 2.0, 0.0], json!({"restitution": 0.92})), dice.within(3.0, 31.0));
    Known::new(480, &[ball], json!([]), dice.point([0.3, -1.0, 0.0], [1.5, 2.0, 0.0]), [0.3, 0.5, 0.0])
        .nudged(dice, count as usize)
}

/// Each bar is put where the known throw has got to, and leans so as to send it back across.
fn bars(dice: &mut Dice) -> Known {
    let (ball, count) = (thrown("Ball", 0.05, [0.0, 30.0, 0.0], json!({"restitution": 0.65})), dice.within(3.0, 31.0));
    let (mut known, mut frame) =
        (Known::new(480, &[ball], json!([]), [1.3, 1.0, 0.0], [0.1, 0.1, 0.0]).nudged(dice, count as usize), 0.0);
    for bar in 1..=count as usize {
        frame += dice.within(10.0, 13.0);
        let so_far = known.bake();
        let ball = so_far.object("Ball").unwrap();
        let (place, velocity) = (ball.pose(frame).position, ball.velocity(frame));
        let leaving = DVec3::new(-1.9 * velocity.x.signum(), 1.0, 0.0);
        let normal = (leaving - velocity).normalize();
        let (position, rotation) = (place - normal * 0.07, DQuat::from_rotation_arc(DVec3::Y, normal));
        let bar =
            json!({"name": format!("Bar {bar}"), "box": [0.24, 0.02, 0.5], "position": position, "rotation": rotation});
        known.shot["sets"].as_array_mut().unwrap().push(bar);
    }
    known
}

fn on_every_beat(_: &mut Dice, known: &Bake) -> Value {
    let mut all = impacts(known, "Ball");
    let bars = all.iter().take_while(|it| it.with != "floor").count();
    all.truncate(if bars > 0 { bars.min(30) } else { 3 + (all[0].frame * 1000.0) as usize % 28 });
    let pins: Value = (1..).zip(&all).map(|(bounce, it)| json!({"bounce": bounce, "frame": it.frame})).collect();
    json!({"nudge": {}, "route": route(&all), "pins": pins})
}

/// Checks what was asked against a throw that has only the launch and the nudges which were found.
fn check(asked: &Value, replay: &Bake) {
    let mut hit = impacts(replay, "Ball").into_iter().map(|it| it.with).peekable();
    for step in asked["route"].as_array().unwrap() {
        let name = step.as_str().or(step["several"].as_str()).unwrap();
        assert_eq!(hit.next().as_deref(), Some(name), "it is off the route {}", asked["route"]);
        while step.is_object() && hit.next_if(|next| next == name).is_some() {}
    }
    for pin in asked["pins"].as_array().unwrap() {
        let name = pin["ball"].as_str().unwrap_or("Ball");
        let all = impacts(replay, name);
        let impact = pin["bounce"].as_u64().map(|count| &all[count as usize - 1]);
        let impact = impact.or(pin["on"].as_str().map(|on| all.iter().find(|it| it.with == on).unwrap()));
        let frame = impact.map(|it| it.frame).or(pin["frame"].as_f64()).unwrap_or(720.0);
        let place = replay.object(name).unwrap().pose(frame).position;
        let off = DVec3::from([0, 1, 2].map(|axis| pin["position"][axis].as_f64().map_or(0.0, |it| it - place[axis])));
        assert!(off.length() <= 1e-3 + pin["slack"].as_f64().unwrap_or(0.0), "{pin} is missed by {off}");
        assert!(pin["frame"].as_f64().is_none_or(|wanted| (wanted - frame).abs() <= 0.01), "{pin} is off its beat");
    }
}

/// The seconds that a goal took, and whether it was met.
fn attempt(seed: usize) -> (f64, bool) {
    let (mut dice, (kind, make, ask)) = (Dice::new(seed + 1), KINDS[seed % KINDS.len()]);
    let known = make(&mut dice);
    let asked = ask(&mut dice, &known.bake());
    let guess = known.velocity + DVec3::from(dice.point([-1.0; 3], [1.0; 3])) * DVec3::from(known.error);
    let (shot, start) = (known.thrown(with(asked.clone(), json!({"velocity": guess}))), Instant::now());
    let (found, seconds) = (try_bake(&shot), start.elapsed().as_secs_f64());
    let Ok(found) = found.inspect_err(|error| println!("{seed}, {kind}, {seconds:.2} s: {error}")) else {
        return (seconds, false);
    };
    let launch = found.launches().remove(0);
    assert!(launch.nudges.iter().all(|it| it.degrees <= 3.0 && it.bounce.abs() <= 0.05), "{:?}", launch.nudges);
    let replay = known.thrown(json!({"velocity": launch.velocity, "spin": launch.spin, "nudges": launch.nudges}));
    check(&asked, &bake(&with(replay, json!({"frames": [0, 720]}))));
    (seconds, true)
}

/// Prints each kind's rate and times, and gives how many were met.
fn tally(seeds: impl Iterator<Item = usize>) -> usize {
    let attempts: Vec<(usize, (f64, bool))> = seeds.map(|seed| (seed, attempt(seed))).collect();
    for (place, (kind, ..)) in KINDS.iter().enumerate() {
        let mut own: Vec<_> = attempts.iter().filter(|(seed, _)| seed % KINDS.len() == place).collect();
        own.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let Some((slowest, (longest, _))) = own.last() else { continue };
        let (met, median) = (own.iter().filter(|(_, (_, is_met))| *is_met).count(), own[own.len() / 2].1.0);
        println!("{kind}: {met} of {} met, in a median of {median:.3} s; {slowest} took {longest:.2} s", own.len());
    }
    attempts.iter().filter(|(_, (_, is_met))| *is_met).count()
}

#[test]
fn goals_of_each_kind_are_met_on_their_routes() {
    assert_eq!(tally(0..24), 24);
}

#[test]
#[ignore = "it takes some minutes"]
fn a_thousand_routed_goals() {
    assert!(tally(0..1000) >= 980);
}
