//! Seeded scenes of props, hinges, nets and copies, which are judged from the rows of their CSV.

use super::generate::chance;
use crate::support::{Dice, GRAVITY, bake, rows, staged, thrown, weighing, with};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use trundle::glam::{DAffine3, DQuat, DVec3, dvec3};

const LAST: u32 = 60;
const NET_AT: f64 = -2.0;

struct Scene {
    block: DVec3,
    block_mass: f64,
    plank: DVec3,
    limit: f64,
    give: f64,
    radius: f64,
    ball_mass: f64,
    speed: f64,
    shot: Value,
}

/// Balls are thrown along -Z, at blocks beside a hinged plank, with a wide net behind them.
fn scene(seed: usize) -> Scene {
    let dice = &mut Dice::new(seed);
    let block = dvec3(dice.within(0.05, 0.3), dice.within(0.05, 0.5), dice.within(0.05, 0.3));
    let (block_mass, ball_mass, radius) = (dice.within(0.1, 3.0), dice.within(0.1, 3.0), dice.within(0.04, 0.12));
    let (plank, limit) = (dvec3(dice.within(0.5, 1.0), 0.04, 0.3), dice.within(5.0, 30.0));
    let (give, speed, wide) = (dice.within(0.1, 0.5), dice.within(2.0, 9.0), 1.05 * block.length());
    let (layout, is_heaped) = match seed % 5 {
        0 => (
            json!({"layout": {"type": "grid", "columns": 3, "rows": 1, "spacing": block * dvec3(1.02, 1.0, 1.0)}}),
            false,
        ),
        1 => (json!({"layout": {"type": "triangle", "spacing": [wide, 0, wide]}}), false),
        2 => (json!({"layout": {"type": "ring", "radius": 1.6 * wide}}), false),
        3 => (json!({"offset": [0, block.y, 0]}), false),
        _ => (json!({"fill": [4.0 * wide, 6.0 * wide, 4.0 * wide], "tumble": 180}), true),
    };
    let copies = with(layout, json!({"count": dice.within(2.0, 9.0) as u32, "seed": seed}));
    let position = [0.0, if is_heaped { 3.0 * wide } else { 0.0 }, 0.0];
    let spring = if chance(dice, 0.5) { dice.within(0.0, 5.0) } else { 0.0 };
    let hinge = json!({"at": [0, 0.02, 0], "axis": [0, 0, 1], "limits": [-limit, limit], "spring": spring});
    let sets = [
        json!({"name": "Block", "box": block, "mass": block_mass, "position": position, "copies": copies}),
        json!({"name": "Plank", "box": plank, "mass": 1, "position": [-1.6, 0.3, 0.5], "hinge": hinge}),
        json!({"name": "Net", "net": {"size": [80, 20], "give": give}, "position": [0, 0, NET_AT]}),
    ];
    let throw = json!({"velocity": [0, 0, -speed], "restitution": dice.within(0.0, 0.9)});
    let row = json!({"copies": {"count": 6, "offset": [-0.38, 0, 0]}});
    let ball = with(weighing(thrown("Ball", radius, [dice.within(0.0, 0.4), 0.7, 1.5], throw), ball_mass), row);
    Scene { block, block_mass, plank, limit, give, radius, ball_mass, speed, shot: staged(LAST, &sets, &[ball]) }
}

fn poses(csv: &str) -> BTreeMap<&str, Vec<DAffine3>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for cells in csv.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let numbers: Vec<f64> = cells[3..10].iter().map(|cell| cell.parse().unwrap()).collect();
        let (place, turn) = (DVec3::from_slice(&numbers), DQuat::from_slice(&numbers[3..]).normalize());
        all.entry(cells[0]).or_default().push(DAffine3::from_rotation_translation(turn, place));
    }
    all
}

/// How far a point is outside a box that stands on its origin.
fn outside(size: DVec3, pose: &DAffine3, point: DVec3) -> f64 {
    let beyond = (pose.inverse().transform_point3(point) - DVec3::Y * size.y / 2.0).abs() - size / 2.0;
    beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
}

fn faults(seed: usize) -> Vec<String> {
    let scene = scene(seed);
    let csv = rows(&bake(&scene.shot));
    let (all, mut worst) = (poses(&csv), BTreeMap::<&str, f64>::new());
    let named = |name: &'static str| all.iter().filter(move |(own, _)| own.starts_with(name)).map(|(_, poses)| poses);
    assert_eq!((named("Ball").count(), named("Plank").count()), (6, 1));
    // Each size is a share of what is allowed.
    let mut note = |kind, size: f64| _ = worst.entry(kind).and_modify(|it| *it = it.max(size)).or_insert(size);
    let bodies = named("Block").map(|it| (it, scene.block_mass, scene.block.y / 2.0));
    let bodies: Vec<_> = bodies.chain(named("Ball").map(|it| (it, scene.ball_mass, 0.0))).collect();
    let middle = |pose: &DAffine3, up: f64| pose.transform_point3(DVec3::Y * up);
    let height: f64 = bodies.iter().map(|(poses, mass, up)| mass * GRAVITY * middle(&poses[0], *up).y).sum();
    let energy = height + 3.0 * scene.ball_mass * scene.speed * scene.speed;
    for frame in 1..=LAST as usize {
        // The mean velocity over a frame holds no more energy than the motion had.
        let held = |(poses, mass, up): &(&Vec<DAffine3>, f64, f64)| {
            let [from, to] = [frame - 1, frame].map(|frame| middle(&poses[frame], *up));
            mass * (GRAVITY * from.y.midpoint(to.y) + ((to - from) * 24.0).length_squared() / 2.0)
        };
        note("energy grew", bodies.iter().map(held).sum::<f64>() / (1.001 * energy));
        let plank = &all["Plank"][frame];
        note("the axle moved", middle(plank, 0.02).distance(dvec3(-1.6, 0.32, 0.5)) / 0.003);
        note("the hinge passed its stop", (plank.y_axis.angle_between(DVec3::Y).to_degrees() - scene.limit) / 1.0);
        for block in named("Block").map(|poses| &poses[frame]) {
            let reach = (block.matrix3.row(1).abs() * scene.block).element_sum() / 2.0;
            note("a block sank", (reach - middle(block, scene.block.y / 2.0).y) / 0.005);
            let others = named("Block").map(|poses| &poses[frame]).filter(|other| *other != block);
            let depth = |other| -outside(scene.block, other, middle(block, scene.block.y / 2.0));
            note("a block is in another", 1.0 + others.map(depth).fold(-1.0, f64::max));
        }
        for ball in named("Ball").map(|poses| poses[frame].translation) {
            let boxes = named("Block").map(|poses| (scene.block, &poses[frame])).chain([(scene.plank, plank)]);
            let gap = boxes.map(|(size, pose)| outside(size, pose, ball)).fold(ball.y, f64::min);
            note("a ball sank", (scene.radius - gap) / (0.1 * scene.radius));
            note("a ball went through the net", (NET_AT + scene.radius - ball.z) / (1.02 * scene.give));
        }
    }
    for threads in [1, 3].into_iter().filter(|_| seed.is_multiple_of(4)) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        note("threads matter", if pool.install(|| rows(&bake(&scene.shot))) == csv { 0.0 } else { 2.0 });
    }
    let over = worst.into_iter().filter(|(_, size)| *size > 1.0);
    over.map(|(kind, size)| format!("seed {seed}: {kind}, by {size:.3} times what is allowed")).collect()
}

#[test]
fn seeded_props_hold() {
    let seeds = super::seeds(&std::env::var("TRUNDLE_SWEEP").unwrap_or("0..40".to_owned()));
    let faults: Vec<String> = seeds.into_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
