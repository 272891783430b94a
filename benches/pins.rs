//! Pinned throws, each beside one plain simulation of it. Everything runs on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};
use std::hint::black_box;
use trundle::glam::DVec3;
use trundle::{Bake, Shot};

/// Metres that a pin moves between two pictures of a drag.
const STEPS: [f64; 4] = [0.005, -0.01, 0.02, -0.02];

/// Its first ball is "Ball".
struct Scene {
    sets: Value,
    /// The name, radius, start and velocity of each.
    balls: Vec<(&'static str, f64, [f64; 3], DVec3)>,
    restitution: f64,
    rolling_friction: f64,
}

impl Scene {
    /// With some fields of the first ball's throw replaced.
    fn shot(&self, fields: &Value) -> Shot {
        let ball = |(name, radius, from, velocity): &(&str, f64, [f64; 3], DVec3)| {
            let mut throw = json!({
                "type": "ballistic", "frame": 0, "from": from, "velocity": velocity,
                "restitution": self.restitution, "rolling_friction": self.rolling_friction,
            });
            let replaced = fields.as_object().into_iter().flatten().filter(|_| *name == "Ball");
            replaced.for_each(|(field, value)| throw[field] = value.clone());
            // A ball's roll is no part of a simulation, so it is left out.
            let orient = json!({"type": "keys", "keys": [{"frame": 0, "rotation": [0, 0, 0, 1]}]});
            json!({"name": name, "body": {"type": "ball", "radius": radius}, "path": [throw], "orient": orient})
        };
        let objects: Value = self.balls.iter().map(ball).collect();
        let shot = json!({"version": 2, "fps": 24, "frames": [0, 120], "sets": self.sets, "objects": objects});
        Shot::from_json(&shot.to_string()).unwrap()
    }

    fn time(&self, criterion: &mut Criterion, name: &str, throws: &[Value]) {
        // The sets are kept from an earlier bake, as in the editor, so that only the throw is timed.
        let earlier = trundle::bake(&self.shot(&json!({"velocity": [0, 0, 0]}))).unwrap();
        let shots: Vec<Shot> = throws.iter().map(|fields| self.shot(fields)).collect();
        let mut turns = shots.iter().cycle();
        criterion
            .bench_function(name, |bencher| bencher.iter(|| earlier.update(black_box(turns.next().unwrap())).unwrap()));
    }

    /// `dragged` gives the route and the pins, for a plain bake and one step.
    fn time_drag(&self, criterion: &mut Criterion, name: &str, dragged: impl Fn(&Bake, f64) -> Value) {
        let plain = trundle::bake(&self.shot(&json!({}))).unwrap();
        self.time(criterion, &format!("{name}/plain"), &[json!({})]);
        self.time(criterion, &format!("{name}/a step of a drag"), &STEPS.map(|step| dragged(&plain, step)));
    }
}

fn level(place: DVec3, step: f64) -> Value {
    json!([place.x + step, null, place.z + step])
}

fn bounce(plain: &Bake, count: usize, step: f64) -> Value {
    let impacts = &plain.object("Ball").unwrap().impacts()[..count];
    let route: Value = impacts.iter().map(|impact| impact.with.clone()).collect();
    json!({"route": route, "pins": [{"bounce": count, "position": level(impacts[count - 1].position, step)}]})
}

fn stairs(criterion: &mut Criterion) {
    let (sets, launch) =
        (json!([{"name": "Stairs", "stairs": {"size": [6, 2, 3], "steps": 8}}]), DVec3::new(1.6, 1.0, 0.1));
    let scene =
        Scene { sets, balls: vec![("Ball", 0.1, [-2.9, 2.6, 0.0], launch)], restitution: 0.6, rolling_friction: 0.15 };
    scene.time_drag(criterion, "stairs", |plain, step| bounce(plain, 4, step));
    let pins = bounce(&trundle::bake(&scene.shot(&json!({}))).unwrap(), 4, 0.0)["pins"].take();
    let guess = |index: i32| {
        let error = [2.4, 3.9, 5.3].map(|turn| libm::sin(turn * f64::from(index)));
        json!({"velocity": launch + 0.3 * DVec3::from(error), "pins": pins})
    };
    scene.time(criterion, "stairs/cold", &(1..=16).map(guess).collect::<Vec<_>>());
}

fn tracks(criterion: &mut Criterion) {
    let points = [[0.0, 2.0, 0.0], [1.0, 1.8, 0.0], [2.5, 0.8, 0.2], [4.0, 0.7, 0.4], [5.0, 0.9, 0.4]];
    for profile in ["channel", "tube", "rails"] {
        let points = points.map(|at| json!({"at": at}));
        let sets = json!([{"name": "Track", "track": {"profile": profile, "width": 0.3, "points": points}}]);
        let balls = vec![("Ball", 0.1, [0.2, 2.13, 0.0], DVec3::X)];
        Scene { sets, balls, restitution: 0.3, rolling_friction: 0.01 }.time_drag(criterion, profile, |plain, step| {
            // The editor slides a pin on a track along the trail, and gives it a quarter of the radius.
            let ball = plain.object("Ball").unwrap();
            let place = ball.pose(30.0 + 24.0 * 4.0 * step / ball.velocity(30.0).length()).position;
            json!({"route": [{"several": "Track"}], "pins": [{"frame": 30, "position": place, "slack": 0.025}]})
        });
    }
}

fn cup(criterion: &mut Criterion) {
    let sets = json!([{"name": "Cup", "cup": {"radius": 0.5, "height": 0.6}, "position": [3, 0, 0]}]);
    let balls = vec![("Ball", 0.08, [0.0, 1.5, 0.0], DVec3::new(3.05, 3.89, 0.06))];
    Scene { sets, balls, restitution: 0.45, rolling_friction: 0.15 }.time_drag(criterion, "cup", |plain, step| {
        let rest = plain.object("Ball").unwrap().pose(120.0).position;
        json!({"route": ["Cup"], "pins": [{"rest": true, "position": level(rest, step)}]})
    });
}

fn skittle(criterion: &mut Criterion) {
    let ball = ("Ball", 0.15, [0.0, 0.15, 0.0], DVec3::new(4.0, 0.0, 0.2));
    let balls = vec![ball, ("Skittle", 0.15, [1.5, 0.15, 0.0], DVec3::ZERO)];
    Scene { sets: json!([]), balls, restitution: 0.8, rolling_friction: 0.1 }.time_drag(
        criterion,
        "skittle",
        |plain, step| {
            let rest = plain.object("Skittle").unwrap().pose(120.0).position;
            json!({"route": ["Skittle"], "pins": [{"ball": "Skittle", "rest": true, "position": level(rest, step)}]})
        },
    );
}

fn pins(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    [stairs, tracks, cup, skittle].into_iter().for_each(|scene: fn(&mut Criterion)| scene(criterion));
}

criterion_group!(benches, pins);
criterion_main!(benches);
