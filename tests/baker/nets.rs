//! Nets: how they stop a ball, and how an export shows them.

use crate::support::*;
use serde_json::{Value, json};
use trundle::edit::{self, Preset};
use trundle::glam::{DQuat, DVec3, Vec3};
use trundle::{Bake, ExportFormat, Shot};

fn kick(speed: f64, give: f64) -> Value {
    let net = json!({"name": "Net", "net": {"size": [7, 4], "give": give}});
    with(
        staged(96, &[net], &[thrown("Ball", 0.11, [0.5, 2.0, 1.0], json!({"velocity": [0, 0, -speed]}))]),
        json!({"gravity": 0}),
    )
}

fn deepest(bake: &Bake) -> (f64, f64) {
    steps(0.0, 96.0, 2000)
        .map(|frame| (0.11 - position(bake, frame).z, frame))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
}

/// The vertices of the first mesh that has morph targets, at a time, as the `gltf` crate reads them.
fn cords(bake: &Bake, time: f32) -> Vec<Vec3> {
    let mut bytes = Vec::new();
    bake.export_to(&mut bytes, ExportFormat::Glb, &Default::default()).unwrap();
    let file = gltf::Gltf::from_slice(&bytes).unwrap();
    let is_weights =
        |it: &gltf::animation::Channel| it.target().property() == gltf::animation::Property::MorphTargetWeights;
    let channel = file.animations().flat_map(|clip| clip.channels()).find(is_weights).unwrap();
    let keys = channel.reader(|_| file.blob.as_deref());
    let times: Vec<f32> = keys.read_inputs().unwrap().collect();
    let gltf::animation::util::ReadOutputs::MorphTargetWeights(weights) = keys.read_outputs().unwrap() else {
        unreachable!()
    };
    let (weights, next): (Vec<f32>, _) =
        (weights.into_f32().collect(), times.partition_point(|it| *it < time).clamp(1, times.len() - 1));
    let (count, share) =
        (weights.len() / times.len(), ((time - times[next - 1]) / (times[next] - times[next - 1])).clamp(0.0, 1.0));
    let primitive = channel.target().node().mesh().unwrap().primitives().next().unwrap();
    let mesh = primitive.reader(|_| file.blob.as_deref());
    let mut points: Vec<Vec3> = mesh.read_positions().unwrap().map(Vec3::from).collect();
    for (target, (shifts, ..)) in mesh.read_morph_targets().enumerate() {
        let weight = weights[(next - 1) * count + target] * (1.0 - share) + weights[next * count + target] * share;
        points.iter_mut().zip(shifts.unwrap()).for_each(|(point, shift)| *point += Vec3::from(shift) * weight);
    }
    points
}

#[test]
fn a_faster_ball_goes_deeper_but_never_past_the_give() {
    for give in [0.05, 0.6, 2.0] {
        let bakes = [1.0, 5.0, 25.0, 200.0].map(|speed| (speed, bake(&kick(speed, give))));
        let depths = bakes.each_ref().map(|(_, baked)| deepest(baked).0);
        assert!(depths[0] > 0.0 && depths.is_sorted() && depths[2] > 0.55 * give && depths[3] <= give, "{depths:?}");
        for (speed, baked) in &bakes {
            assert_eq!(baked.impacts().iter().map(|it| &*it.with).collect::<Vec<_>>(), ["Net"]);
            let back = baked.object("Ball").unwrap().velocity(96.0).z;
            assert!(back >= 0.0 && back < 0.2 * speed, "{back} of {speed}");
        }
    }
}

#[test]
fn the_exported_net_stays_behind_the_ball_and_settles() {
    let baked = bake(&kick(25.0, 0.6));
    let (depth, frame) = deepest(&baked);
    let furthest = |time: f32| cords(&baked, time).iter().map(|point| point.z.abs()).fold(0.0, f32::max);
    let behind: Vec<Vec3> =
        cords(&baked, frame as f32 / 24.0).into_iter().filter(|it| (it.x - 0.5).hypot(it.y - 2.0) < 0.15).collect();
    assert!(
        !behind.is_empty() && behind.iter().all(|point| (f64::from(point.z) + depth).abs() < 0.05),
        "{depth}: {behind:?}"
    );
    assert!(furthest(0.0) < 0.011 && furthest(0.4) > 0.03 && furthest(3.9) < 0.011, "a cord's radius is 1 cm");
}

#[test]
fn a_ball_comes_to_rest_in_a_level_net() {
    let net = json!({"name": "Net", "net": {"size": [3, 3], "give": 0.5}, "position": [0, 2, -1.5], "rotation": DQuat::from_rotation_x(90_f64.to_radians()).to_array()});
    let baked = bake(&staged(96, &[net], &[thrown("Ball", 0.11, [0.0, 4.0, 0.0], json!({"velocity": [0.5, 0, 0]}))]));
    assert_close(position(&baked, 96.0).y, 2.11 - 0.15 * 0.5, 2e-3);
    assert_eq!(baked.object("Ball").unwrap().velocity(96.0), DVec3::ZERO);
}

#[test]
fn a_goal_keeps_every_shot_that_goes_in() {
    let mut dice = Dice::new(4);
    for _ in 0..30 {
        let (to, from) =
            (dice.point([-3.4, 0.11, 0.0], [3.4, 2.2, 0.0]), dice.point([-12.0, 0.11, 6.0], [12.0, 0.11, 9.0]));
        let ball = thrown("Ball", 0.11, from, json!({"to": to, "arrive": dice.within(8.0, 16.0)}));
        let baked = bake(&staged(72, &[preset(Preset::Goal, json!({}))], &[ball]));
        let end = position(&baked, 72.0);
        assert!(end.z > 0.0 || (end.x.abs() < 3.75 && end.z > -2.05 && end.y < 2.5), "{end} from {from:?} to {to:?}");
    }
}

#[test]
fn a_take_that_ends_in_the_net_carries_on_from_it() {
    let (folder, mut shot) = (Scratch::new(), Shot::from_json(&kick(25.0, 0.6).to_string()).unwrap());
    let live = trundle::bake(&shot).unwrap();
    edit::freeze(&mut shot, &live, folder.path("kick.trundle.json"), Some(2.0)).unwrap();
    assert!(position(&live, 2.0).z < -0.2);
    assert_near(position(&trundle::bake(&shot).unwrap(), 24.0), position(&live, 24.0), 0.03);
}
