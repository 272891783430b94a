//! The general shapes of sets, and the presets that are made of them.

use crate::support::*;
use serde_json::{Value, json};
use trundle::edit::{self, Preset};
use trundle::glam::DVec3;
use trundle::{ExportFormat, Shot};

/// Where the centre of a ball of radius 0.1 is when it first lands, dropped over a place.
fn lands(set: Value, [x, z]: [f64; 2]) -> (f64, String) {
    let shot = staged(36, &[with(set, json!({"name": "Set"}))], &[thrown("Ball", 0.1, [x, 5.0, z], json!({}))]);
    let impact = bake(&shot).impacts().remove(0);
    (impact.position.y, impact.with)
}

fn corners(points: &[[f64; 2]], round: f64) -> Value {
    points.iter().map(|at| json!({"at": at, "round": round})).collect()
}

#[test]
fn a_turned_square_with_round_corners_is_a_torus() {
    let ring = json!({"lathe": {"profile": corners(&[[1.0, 0.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]], 9.0)}});
    for aside in [0.0, 0.3, -0.55_f64] {
        assert_close(
            lands(ring.clone(), [0.6 * (1.5 + aside), 0.8 * (1.5 + aside)]).0,
            0.5 + (0.36 - aside * aside).sqrt(),
            1e-8,
        );
    }
    assert_eq!(lands(ring, [0.85, 0.0]).1, "floor");
}

#[test]
fn an_extrusion_has_its_notch_and_its_round_holes() {
    let outline = corners(&[[-2.0, -2.0], [2.0, -2.0], [2.0, 0.0], [0.0, 0.0], [0.0, 2.0], [-2.0, 2.0]], 0.0);
    let plate = json!({"extrusion": {"outline": outline, "height": 1, "holes": [{"at": [-1, -1], "radius": 0.3}, {"at": [1, -1], "radius": 0.06}]}});
    let heights = [
        ([-1.0, 1.0], 1.1),
        ([1.0, 1.0], 0.1),
        ([0.06, 1.0], 1.08),
        ([-1.0, -1.19], 0.1),
        ([-1.144, -1.192], 1.08),
        ([1.0, -1.0], 1.08),
    ];
    heights.into_iter().for_each(|(over, height)| assert_close(lands(plate.clone(), over).0, height, 1e-8));
    let seated = bake(&staged(
        240,
        &[with(plate, json!({"name": "Set"}))],
        &[thrown("Ball", 0.1, [1.01, 1.11, -1.0], json!({"restitution": 0.2}))],
    ));
    assert_near(position(&seated, 240.0), [1.0, 1.08, -1.0], 1e-3);
}

#[test]
fn pieces_are_placed_turned_repeated_and_scaled_with_their_set() {
    let rod = json!({"shape": {"cylinder": {"radius": 0.2, "height": 2}}, "position": [0, 1, -1], "angles": [90, 0, 0], "copies": {"count": 3, "offset": [1, 0.5, 0]}});
    let ghost = json!({"shape": {"box": [9, 4, 9]}, "solid": false});
    let set = json!({"pieces": [rod, ghost], "scale": [1, 1, 2], "position": [0, 0.5, 0]});
    assert_close(lands(set.clone(), [2.18, 1.9]).0, 2.74, 1e-8);
    assert_eq!(lands(set, [2.0, 2.2]).1, "floor");
}

#[test]
fn a_track_has_its_thickness_and_its_posts() {
    let track = |fields: Value| json!({"track": with(json!({"width": 0.5, "points": [{"at": [-3, 0, 0]}, {"at": [3, 0, 0]}]}), fields), "position": [0, 2, 0]});
    assert_close(lands(track(json!({"profile": "wall", "thickness": 0.7})), [1.0, 0.31]).0, 2.78, 1e-8);
    assert_close(lands(track(json!({"profile": "tube", "thickness": 0.2})), [1.0, 0.0]).0, 2.8, 1e-8);
    assert_close(lands(track(json!({"thickness": 0.3})), [1.0, 0.5]).0, 2.35, 1e-8);
    let held = with(track(json!({"posts": 2.5})), json!({"name": "Set"}));
    let under = bake(&staged(48, &[held], &[thrown("Ball", 0.1, [0.0, 0.1, 1.0], json!({"velocity": [0, 0, -2]}))]));
    assert_near(under.impacts()[0].position, [0.0, 0.1, 0.16], 1e-6);
}

#[test]
fn every_preset_is_saved_baked_and_exported_with_outward_faces() {
    for preset in Preset::ALL {
        let mut shot = Shot::new(24.0, [0.0, 24.0]);
        let name = edit::add_preset(&mut shot, preset, [0.0; 3]).unwrap();
        assert_eq!(Shot::from_json(&shot.to_json()).unwrap(), shot);
        let (baked, mut bytes) = (trundle::bake(&shot).unwrap(), Vec::new());
        baked.export_to(&mut bytes, ExportFormat::Glb, &Default::default()).unwrap();
        assert!(baked.warnings().is_empty() && baked.fallen(24.0).is_empty());
        let file = gltf::Gltf::from_slice(&bytes).unwrap();
        for primitive in
            file.nodes().find(|node| node.name().unwrap().starts_with(&name)).unwrap().mesh().unwrap().primitives()
        {
            let mesh = primitive.reader(|_| file.blob.as_deref());
            let points: Vec<DVec3> = mesh.read_positions().unwrap().map(|it| it.map(f64::from).into()).collect();
            let corners: Vec<DVec3> = mesh.read_indices().unwrap().into_u32().map(|it| points[it as usize]).collect();
            assert!(corners.chunks(3).map(|it| it[0].dot(it[1].cross(it[2]))).sum::<f64>() > 0.0, "{preset:?}");
        }
    }
}

#[test]
fn a_wrong_outline_is_refused() {
    let refused =
        |set: Value, words: &[&str]| assert_refused(&staged(1, &[with(set, json!({"name": "Set"}))], &[]), words);
    let square = corners(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 0.0);
    refused(
        json!({"lathe": {"profile": corners(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]], 0.0)}}),
        &["lathe.profile", "crosses itself"],
    );
    refused(
        json!({"lathe": {"profile": corners(&[[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0]], 0.0)}}),
        &["profile[0].at", "far side"],
    );
    refused(json!({"lathe": {"profile": []}}), &["lathe.profile"]);
    refused(
        json!({"extrusion": {"outline": square, "height": 1, "holes": [{"at": [0.1, 0.5], "radius": 0.2}]}}),
        &["holes[0]", "inside"],
    );
    refused(json!({"pieces": [{"shape": {"file": "a.glb"}}]}), &["pieces[0].shape", "a set of its own"]);
    refused(
        json!({"pieces": [{"shape": {"box": [1, 1, 1]}, "copies": {"count": 2, "delay": 1}}]}),
        &["pieces[0].copies", "only a count"],
    );
}
