//! Makes the scene of a seed: its pen, its scenery and its balls. Lengths are mostly in units of the largest radius.

use super::geometry::{Shape, Triangle};
use super::meshes::{self, Normals};
use super::pushers;
use super::stage::{Ball, Obstacle, Stage};
use crate::support::{Dice, GRAVITY, with};
use serde_json::{Value, json};
use std::f64::consts::{PI, TAU};
use trundle::glam::{DAffine3, DQuat, DVec3, EulerRot, dvec3};

const SMALLEST_RADIUS: f64 = 0.008;
const SECONDS: f64 = 3.0;
/// Units. Balls are dropped from a lattice that starts this high, above all scenery, and has four layers at most.
const DROP: f64 = 6.0;
const PITCH: f64 = 2.4;
const LID: f64 = DROP + 4.0 * PITCH;

pub fn chance(dice: &mut Dice, share: f64) -> bool {
    dice.within(0.0, 1.0) < share
}

/// As likely in each decade as in any other.
fn spread(dice: &mut Dice, low: f64, high: f64) -> f64 {
    dice.within(low.ln(), high.ln()).exp()
}

pub fn stage(seed: usize) -> Stage {
    let dice = &mut Dice::new(seed);
    let (film, beat) = dice.pick(&[(24.0, 4), (24.0, 5), (25.0, 4), (30.0, 4)]);
    let (fps, unit) = (film * beat as f64, spread(dice, 0.007, 1.2).clamp(SMALLEST_RADIUS, 1.0));
    let mut stage = Stage {
        seed,
        fps,
        beat,
        last_frame: (SECONDS * fps) as usize,
        unit,
        reach: unit * dice.within(5.0, 10.0),
        lid: chance(dice, 0.65).then_some(LID * unit),
        floor: surface(dice).unwrap_or(json!(true)),
        obstacles: Vec::new(),
        balls: Vec::new(),
    };
    stage.obstacles = pen(dice, &stage);
    for number in 0..dice.pick(&[0, 1, 1, 2, 3]) {
        stage.obstacles.push(scenery(dice, &stage, &format!("Set{number}")));
    }
    for number in 0..dice.pick(&[0, 0, 0, 1, 1, 2]) {
        stage.obstacles.push(pushers::pusher(dice, &stage, &format!("Pusher{number}")));
    }
    for obstacle in &mut stage.obstacles {
        if let Some((surface, owner)) = surface(dice).zip(obstacle.set.as_mut().or(obstacle.objects.last_mut())) {
            owner["surface"] = surface;
        }
    }
    let mix = Mix {
        sizes: dice.pick(&[1.0, 1.5, 3.0, 3.0, 10.0]),
        densities: dice.pick(&[1.0, 1.0, 5.0, 100.0]),
        late: dice.pick(&[0.0, 0.0, 0.3]),
        grounded: dice.pick(&[0.0, 0.3, 1.0]),
        driven: dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.3]),
    };
    for number in 0..dice.pick(&[1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12, 20, 30, 45, 60]) {
        stage.balls.push(ball(dice, &stage, &mix, number));
    }
    stage
}

fn surface(dice: &mut Dice) -> Option<Value> {
    Some(match dice.within(0.0, 24.0) as u32 {
        0 => json!({"grip": 0.05, "brake": 0.1}),
        1 => json!({"bounce": 0.15, "grip": 2, "brake": 10}),
        2 => json!({"bounce": 0}),
        3 if chance(dice, 0.5) => json!({"kick": dice.within(0.1, 2.0)}),
        4 | 5 => {
            json!({"bounce": dice.within(0.0, 1.5), "grip": dice.within(0.0, 2.0), "brake": dice.within(0.0, 3.0)})
        }
        _ => return None,
    })
}

/// A set from a file, with any shading. `sag` counts only if it is met as a curve.
pub fn meshed(dice: &mut Dice, name: &str, kind: &str, triangles: &[Triangle], at: DAffine3, sag: f64) -> Obstacle {
    let normals = dice.pick(&[Normals::Flat, Normals::Smooth, Normals::Smooth, Normals::Missing]);
    let smooth = chance(dice, 0.7);
    let kind = format!("{kind} with {normals:?} normals and smooth {smooth}").to_lowercase();
    let fields = json!({"file": format!("{name}.glb"), "smooth": smooth});
    let set = Obstacle::set(name, &kind, Shape::sheet(triangles), at, fields);
    Obstacle { file: Some(meshes::glb(triangles, normals)), sag: if smooth { sag } else { 0.0 }, ..set }
}

/// Four walls and a lid, or one mesh that faces inwards.
fn pen(dice: &mut Dice, stage: &Stage) -> Vec<Obstacle> {
    let Some(lid) = stage.lid else { return Vec::new() };
    let (reach, thick) = (stage.reach, stage.unit * dice.pick(&[0.05, 0.5, 2.0]));
    if chance(dice, 0.3) {
        let room = meshes::block(dvec3(2.0 * reach, lid, 2.0 * reach)).into_iter().map(|[a, b, c]| [a, c, b]);
        let room = meshed(dice, "Room", "room", &room.collect::<Vec<_>>(), DAffine3::IDENTITY, 0.0);
        return vec![Obstacle { is_pen: true, ..room }];
    }
    let (long, out) = (2.0 * (reach + thick), reach + thick / 2.0);
    let slabs = [
        ("East", dvec3(thick, lid, long), DVec3::X * out),
        ("West", dvec3(thick, lid, long), DVec3::NEG_X * out),
        ("South", dvec3(long, lid, thick), DVec3::Z * out),
        ("North", dvec3(long, lid, thick), DVec3::NEG_Z * out),
        ("Lid", dvec3(long, thick, long), DVec3::Y * lid),
    ];
    let slab = |(name, size, at): (&str, DVec3, DVec3)| {
        let set = Obstacle::set(name, "pen", Shape::cuboid(size), DAffine3::from_translation(at), json!({"box": size}));
        Obstacle { is_pen: true, ..set }
    };
    slabs.map(slab).into()
}

fn scenery(dice: &mut Dice, stage: &Stage, name: &str) -> Obstacle {
    let (unit, reach) = (stage.unit, stage.reach);
    let kinds =
        ["box", "ramp", "stairs", "cylinder", "bowl", "cup", "funnel", "track", "plank", "block", "dish", "dome"];
    let kind = dice.pick(&kinds);
    let tilt = if chance(dice, 0.3) { dice.within(-0.25, 0.25) } else { 0.0 };
    let turn = if chance(dice, 0.7) { dice.within(0.0, TAU) } else { 0.0 };
    let place = DVec3::from(dice.point([-0.4, 0.0, -0.4], [0.4, 0.0, 0.4])) * reach;
    let at = DAffine3::from_rotation_translation(DQuat::from_euler(EulerRot::YXZ, turn, 0.0, tilt), place);
    let lifted = |height: f64| DAffine3::from_translation(DVec3::Y * height) * at;
    let size = DVec3::from(dice.point([unit, 0.5 * unit, unit], [reach, 3.0 * unit, reach]));
    let (radius, height) = (dice.within(0.4, 0.8) * reach, dice.within(1.5, 3.0) * unit);
    let round = json!({kind: {"radius": radius, "height": height}});
    let set = |shape: Shape, fields: Value| Obstacle::set(name, kind, shape, at, fields);
    let drawn = |fields: Value, at: DAffine3, sag: f64| Obstacle {
        sag,
        ..Obstacle::set(name, kind, Shape::sheet(&meshes::drawn(&fields)), at, fields)
    };
    match kind {
        "box" => set(Shape::cuboid(size), json!({"box": size})),
        "ramp" => set(Shape::ramp(size), json!({"ramp": size})),
        "stairs" => {
            let steps = dice.pick(&[2, 3, 7]);
            set(Shape::stairs(size, steps), json!({"stairs": {"size": size, "steps": steps}}))
        }
        "cylinder" => {
            let radius = radius * dice.pick(&[0.05, 0.5]);
            set(Shape::cylinder(radius, height), json!({"cylinder": {"radius": radius, "height": height}}))
        }
        "bowl" => set(Shape::bowl(radius, height), round),
        "cup" => set(Shape::cup(radius, height), round),
        "funnel" => {
            let funnel = json!({"radius": radius, "height": height, "hole": unit * dice.within(0.5, 1.6)});
            drawn(json!({"funnel": funnel}), lifted(dice.within(0.0, 2.2) * unit), 0.004 * radius)
        }
        "track" => {
            let (width, bend) = (unit * dice.within(2.2, 3.0), dice.within(-0.3, 0.3));
            let point = |x: f64| {
                let at = [x * reach, unit * (1.2 - 0.8 * x), bend * reach * x * x];
                json!({"at": at, "bank": dice.within(-15.0, 15.0)})
            };
            let points = [-1.0, -0.4, 0.3, 1.0].map(point);
            let track = json!({"profile": dice.pick(&["channel", "rails", "tube"]), "width": width, "points": points});
            let kind = track["profile"].as_str().unwrap().to_owned();
            Obstacle { kind, ..drawn(json!({"track": track}), at, 0.0125 * width) }
        }
        "plank" => {
            let plank = meshes::block(dvec3(1.6 * reach, 0.2 * unit, size.z));
            meshed(dice, name, kind, &plank, lifted(height - unit), 0.0)
        }
        "block" => meshed(dice, name, kind, &meshes::block(size), at, 0.0),
        _ => {
            let (side, rise) = (dice.pick(&[6, 10, 16]), if kind == "dish" { height } else { -height } / 2.0);
            // A parabola stands off the diagonal of a square by two thirds of this.
            let sag = 3.0 * rise.abs() / f64::from(side * side);
            meshed(dice, name, kind, &meshes::dish(side, radius, rise), lifted(0.2 * unit - rise.min(0.0)), sag)
        }
    }
}

/// How a scene's balls differ: two greatest ratios, and then the shares of them that are special.
struct Mix {
    sizes: f64,
    densities: f64,
    late: f64,
    grounded: f64,
    driven: f64,
}

fn ball(dice: &mut Dice, stage: &Stage, mix: &Mix, number: usize) -> Ball {
    let (name, unit) = (format!("Ball{number}"), stage.unit);
    let radius = (unit / spread(dice, 1.0, mix.sizes)).max(SMALLEST_RADIUS);
    // Each has a cell of its own. The stride scatters a few balls over the whole layer.
    let cell = (7 * number + stage.seed) % 16;
    let lattice = dvec3((cell % 4) as f64 - 1.5, (number / 16) as f64, (cell / 4) as f64 - 1.5) * PITCH;
    let aloft = (lattice + DVec3::Y * DROP + DVec3::from(dice.point([-0.15; 3], [0.15; 3]))) * unit;
    let below = aloft.with_y(radius);
    let is_clear =
        |it: &Obstacle| it.is_pen || it.carrier.is_some() || it.distance(below, 2.0 * unit) > radius + it.sag;
    let is_grounded = chance(dice, mix.grounded) && number < 16 && stage.obstacles.iter().all(is_clear);
    let speed = (GRAVITY * stage.reach).sqrt() * dice.pick(&[0.0, 0.3, 1.0, 1.0, 3.0]);
    let velocity = DVec3::from(dice.point([-1.0; 3], [1.0; 3])) * speed;
    let launch = if chance(dice, mix.late) { dice.within(1.0, 0.6 * stage.last_frame as f64) as usize } else { 0 };
    let mut throw = json!({"type": "ballistic", "frame": launch, "from": if is_grounded { below } else { aloft },
        "velocity": if is_grounded { velocity.with_y(0.0) } else { velocity },
        "spin": DVec3::from(dice.point([-0.5; 3], [0.5; 3])) * speed / radius,
        "restitution": dice.within(-0.1, 0.9).max(0.0), "friction": dice.within(-0.05, 1.0).max(0.0),
        "rolling_friction": dice.pick(&[0.0, 0.02, 0.02, 0.1])});
    if chance(dice, 0.1) {
        throw = with(throw, json!({"drag": dice.within(0.0, 0.3), "lift": dice.pick(&[0.0, 0.005])}));
    }
    let (is_driven, grows) = (chance(dice, mix.driven), chance(dice, 0.5));
    let radii = [if is_driven && grows { 0.6 * radius } else { radius }, radius];
    if is_driven && !grows {
        throw = with(throw, json!({"drag": 0.2, "wind": dice.point([-5.0, 0.0, -5.0], [5.0, 0.0, 5.0])}));
    }
    let mass = 4.0 / 3.0 * PI * radius.powi(3) * 200.0 * spread(dice, 1.0, mix.densities);
    let inertia = dice.pick(&[0.4, 0.4, 0.66]);
    let mut body = json!({"type": "ball", "radius": radius, "mass": mass, "inertia": inertia});
    if is_driven && grows {
        body["radius"] = json!([{"frame": 0, "value": radii[0], "interpolation": "linear"},
            {"frame": stage.last_frame, "value": radius}]);
    }
    let object = json!({"name": name, "body": body, "path": [throw]});
    Ball { name, object, radii, mass, inertia, launch, is_driven }
}
