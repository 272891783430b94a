//! Copies: where they stand, how they differ, and how they stay one thing.

use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::{DQuat, DVec3};
use trundle::{Assets, Bake, ExportFormat, Shot, edit};

fn posts(copies: Value) -> Value {
    staged(1, &[json!({"name": "Post", "box": [0.1, 1, 0.2], "position": [1, 0, 0], "copies": copies})], &[])
}

fn pour(copies: Value, throw: Value) -> Value {
    staged(48, &[], &[with(thrown("Ball", 0.05, [0.0, 2.0, 0.0], throw), json!({"copies": copies}))])
}

fn open(json: &Value) -> Shot {
    Shot::from_json(&json.to_string()).unwrap()
}

fn glb(bake: &Bake) -> gltf::Gltf {
    let mut bytes = Vec::new();
    bake.export_to(&mut bytes, ExportFormat::Glb, &Default::default()).unwrap();
    gltf::Gltf::from_slice(&bytes).unwrap()
}

#[test]
fn each_layout_puts_them_where_it_says() {
    let pose = |copies: Value, number: u32| bake(&posts(copies)).set_pose(&format!("Post {number}"), 0.0);
    let grid = json!({"count": 20, "layout": {"type": "grid", "columns": 3, "rows": 2, "spacing": [1, 2, 3], "stagger": true}});
    assert_near(pose(grid.clone(), 5).unwrap().position, [2.5, 0.0, 3.0], 1e-12);
    assert_near(pose(grid, 13).unwrap().position, [1.0, 4.0, 0.0], 1e-12);
    let ring = pose(json!({"count": 8, "offset": [0, 1, 0], "layout": {"type": "ring", "radius": 2}}), 3).unwrap();
    assert_near(ring.position, [1.0, 2.0, -2.0], 1e-12);
    assert_turned(ring.rotation, DQuat::from_rotation_y(90_f64.to_radians()), 1e-12);
    assert_near(
        pose(json!({"count": 10, "layout": {"type": "triangle", "spacing": [1, 0, 2]}}), 7).unwrap().position,
        [4.0, 0.0, -3.0],
        1e-12,
    );
    let path = json!({"layout": {"type": "path", "points": [[0, 0, 0], [0, 0, 1], [0, 0, 2.1]], "spacing": 0.5}});
    assert_near(pose(path.clone(), 5).unwrap().position, [1.0, 0.0, 2.0], 1e-9);
    assert_near(pose(path.clone(), 5).unwrap().rotation * DVec3::X, DVec3::Z, 1e-9);
    assert_eq!(pose(path, 6), None);
}

#[test]
fn one_that_has_not_begun_is_neither_seen_nor_met() {
    let mut shot = pour(json!({"count": 3, "offset": [1, 0, 0], "delay": 20}), json!({}));
    shot["objects"].as_array_mut().unwrap().push(thrown("Other", 0.05, [2.0, 3.0, 0.0], json!({})));
    let baked = bake(&shot);
    assert_eq!([39.9, 40.0].map(|frame| baked.is_visible("Ball 3", frame)), [Some(false), Some(true)]);
    assert_near(baked.object("Ball 3").unwrap().pose(46.0).position, [2.0, 2.0 - GRAVITY / 32.0, 0.0], 1e-9);
    assert_eq!(baked.object("Other").unwrap().impacts()[0].with, "floor");

    let bricks = bake(&staged(
        48,
        &[
            json!({"name": "Brick", "box": [0.2, 0.1, 0.2], "mass": 1, "position": [0, 1, 0], "copies": {"count": 3, "delay": 12}}),
        ],
        &[],
    ));
    (1..=3).for_each(|number| {
        assert_close(
            bricks.set_pose(&format!("Brick {number}"), 48.0).unwrap().position.y,
            f64::from(number - 1) / 10.0,
            1e-3,
        )
    });
}

#[test]
fn they_fill_a_box_clear_of_each_other_and_vary_within_their_bounds() {
    let copies =
        json!({"count": 300, "fill": [1, 1.5, 0.5], "spread": 0.2, "size_spread": 0.2, "seed": 7, "numbered": true});
    let shot = with(pour(copies, json!({"velocity": [0, 0, 2]})), json!({"frames": [0, 0]}));
    let baked = bake(&shot);
    let balls: Vec<_> =
        baked.objects().map(|it| (it.pose(0.0).position - DVec3::Y * 2.0, it.radius(0.0), it.velocity(0.0))).collect();
    for (place, (centre, radius, velocity)) in balls.iter().enumerate() {
        assert!((centre.abs() + radius).cmple(DVec3::new(0.5, 0.75, 0.25)).all() && (0.0399..0.0601).contains(radius));
        assert!(balls[..place].iter().all(|(other, theirs, _)| other.distance(*centre) >= radius + theirs));
        assert_near(*velocity, [0.0, 0.0, 2.0], 0.4);
    }
    assert!(balls.iter().any(|it| it.1 > 0.058) && balls.iter().any(|it| it.2.x > 0.25));
    let mut reseeded = shot.clone();
    reseeded["objects"][0]["copies"]["seed"] = json!(8);
    assert!(rows(&bake(&shot)) == rows(&baked) && rows(&bake(&reseeded)) != rows(&baked));
}

#[test]
fn they_share_one_mesh_in_an_export() {
    let file = glb(&bake(&posts(json!({"count": 5000, "offset": [1, 0, 0]}))));
    assert_eq!((file.nodes().count(), file.meshes().count(), file.materials().count()), (5000, 1, 1));
    let file =
        glb(&bake(&pour(json!({"count": 40, "offset": [1, 0, 0], "colors": ["#ff0000", "#0000ff"]}), json!({}))));
    assert_eq!(file.meshes().count(), 3, "one for each colour, and the floor");
}

#[test]
fn a_picture_is_seen_from_the_front_or_through_a_camera() {
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 32, 32);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> = (0..1024)
        .flat_map(|place| [if place % 32 < 16 { 255 } else { 0 }, if place < 512 { 255 } else { 0 }, 0])
        .collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    let mut assets = Assets::new();
    assets.insert("flag.png", image);
    for (camera, leftward) in [(Value::Null, -1.0), (json!("Behind"), 1.0)] {
        let layout = json!({"type": "grid", "columns": 6, "rows": 1, "spacing": [0.2, 0.2, 0]});
        let mut shot = pour(
            json!({"count": 36, "layout": layout, "picture": {"file": "flag.png", "frame": 0, "camera": camera}}),
            json!({}),
        );
        let behind = json!({"name": "Behind", "body": {"type": "camera"}, "path": [keys("linear", &[(0.0, [0.5, 2.5, -5.0])])], "orient": {"type": "look_at", "target": [0.5, 2.5, 0]}});
        shot["objects"].as_array_mut().unwrap().push(behind);
        let baked = trundle::bake_with(&open(&shot), &assets).unwrap();
        let file = glb(&baked);
        for ball in baked.objects().take(36) {
            let (place, node) =
                (ball.pose(0.0).position, file.nodes().find(|it| it.name() == Some(ball.name())).unwrap());
            let [red, green, ..] = node
                .mesh()
                .unwrap()
                .primitives()
                .next()
                .unwrap()
                .material()
                .pbr_metallic_roughness()
                .base_color_factor();
            assert_eq!([red > 0.5, green > 0.5], [(place.x - 0.5) * leftward > 0.0, place.y > 2.5], "{place}");
        }
    }
}

#[test]
fn made_separate_they_move_as_they_did() {
    let mut json = pour(json!({"count": 12, "delay": 3, "fill": [0.3, 0, 0.3], "size_spread": 0.3}), json!({}));
    let watcher = json!({"name": "Camera", "body": {"type": "camera"}, "path": [keys("linear", &[(0.0, [0.0, 1.0, 5.0])])], "orient": {"type": "look_at", "target": "Ball"}});
    json["objects"].as_array_mut().unwrap().push(watcher);
    let (mut shot, live) = (open(&json), bake(&json));
    assert_eq!(edit::make_separate(&mut shot, &live, "Ball").unwrap().len(), 12);
    assert!(rows(&trundle::bake(&Shot::from_json(&shot.to_json()).unwrap()).unwrap()) == rows(&live));
}

#[test]
fn edits_of_the_original_keep_what_names_its_copies() {
    let mut json = pour(json!({"count": 4, "offset": [1, 0, 0], "delay": 2}), json!({}));
    let watcher = json!({"name": "Camera", "body": {"type": "camera"}, "path": [keys("linear", &[(0.0, [0.0, 1.0, 5.0])])], "orient": {"type": "look_at", "target": "Ball 3"}});
    json["objects"].as_array_mut().unwrap().push(watcher);
    let (mut shot, live) = (open(&json), bake(&json));
    edit::rename(&mut shot, "Ball", "Drop").unwrap();
    edit::set_frame_rate(&mut shot, trundle::shot::FrameRate::new(48.0)).unwrap();
    let edited = trundle::bake(&shot).unwrap();
    assert_turned(
        edited.object("Camera").unwrap().pose(20.0).rotation,
        live.object("Camera").unwrap().pose(10.0).rotation,
        1e-9,
    );
    edit::delete(&mut shot, &edited, "Drop").unwrap();
    assert_eq!(trundle::bake(&shot).unwrap().objects().len(), 1);
}

#[test]
fn one_of_them_can_be_chosen() {
    let mut shot = pour(json!({"count": 9, "offset": [1, 0, 0], "numbered": true}), json!({}));
    shot["objects"][0]["chosen"] = json!({"position": [2, 0.05, 0], "copy": 7, "slack": 0.5});
    assert_close(bake(&shot).object("Ball 7").unwrap().pose(48.0).position.x, 2.0, 1e-9);
}

#[test]
fn wrong_copies_are_refused_at_their_original() {
    assert_refused(&posts(json!({})), &["sets[0].copies.count", "1 or more"]);
    assert_refused(&posts(json!({"count": 4_000_000_000_u32})), &["copies.count", "20000"]);
    assert_refused(
        &posts(json!({"layout": {"type": "path", "points": [[0, 0, 0], [1e9, 0, 0]], "spacing": 1e-6}})),
        &["limit"],
    );
    assert_refused(
        &pour(json!({"count": 99, "fill": [0.21, 0.21, 0.21]}), json!({})),
        &["objects[0].copies.fill", "room for 8"],
    );
    assert_refused(
        &pour(json!({"count": 9, "picture": {"file": "none.png"}}), json!({})),
        &["copies.picture", "none.png"],
    );
    let mut shot = pour(json!({"count": 9, "offset": [1, 0, 0]}), json!({}));
    shot["objects"].as_array_mut().unwrap().push(thrown("Late", 0.1, [0.0; 3], json!({"restitution": 2})));
    assert_refused(&shot, &["objects[1].path[0].restitution", "Late"]);
    shot["objects"][1] = thrown("Ball 4", 0.1, [0.0; 3], json!({}));
    assert_refused(&shot, &["objects[0].copies", "\"Ball 4\""]);
}
