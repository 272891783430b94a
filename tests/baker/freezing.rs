//! Frozen takes: what they keep, how the simulation carries on from them, and their files.

use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::{DVec3, dvec3};
use trundle::shot::Segment;
use trundle::{Bake, ErrorKind, PlaceStep, Shot, edit};

fn shot_of(last_frame: u32, objects: &[Value]) -> Shot {
    Shot::from_json(&with(shot(last_frame, objects), json!({"version": 2})).to_string()).unwrap()
}

/// Freezes a shot, and gives the bake that was approved.
fn freeze(shot: &mut Shot, scratch: &Scratch, until: impl Into<Option<f64>>) -> Bake {
    let approved = trundle::bake(shot).unwrap();
    edit::freeze(shot, &approved, scratch.path("shot.trundle.json"), until.into()).unwrap();
    approved
}

/// The shot with its JSON changed.
fn changed(shot: &Shot, change: impl FnOnce(&mut Value)) -> Shot {
    let mut fields: Value = serde_json::from_str(&shot.to_json()).unwrap();
    change(&mut fields);
    Shot::from_json(&fields.to_string()).unwrap()
}

/// Twelve rubber balls that fall on each other.
fn heap() -> Shot {
    let ball = |n: u32| {
        let from = [0.03 * f64::from(n % 3), 0.3 + 0.25 * f64::from(n), 0.02 * f64::from(n % 4)];
        let body = json!({"type": "ball", "radius": 0.1, "rubber": {"squash": 0.3, "stretch": 0.2}});
        with(thrown(&format!("Ball {n}"), 0.1, from, json!({"spin": [3, n, 0]})), json!({"body": body}))
    };
    shot_of(48, &(0..12).map(ball).collect::<Vec<_>>())
}

#[track_caller]
fn assert_same_take(approved: &Bake, bake: &Bake, until: f64) {
    for (old, new) in approved.objects().zip(bake.objects()).filter(|(_, new)| bake.is_frozen(new.name())) {
        for frame in steps(approved.frames()[0], until, 397) {
            assert_near(new.pose(frame).position, old.pose(frame).position, 3e-6);
            assert_turned(new.pose(frame).rotation, old.pose(frame).rotation, 3e-6);
            assert!(new.rubber(frame).matrix().abs_diff_eq(old.rubber(frame).matrix(), 1e-5), "on frame {frame}");
        }
        let [old, new] =
            [old, new].map(|it| it.impacts().into_iter().filter(|it| it.frame <= until).collect::<Vec<_>>());
        assert_eq!(old.len(), new.len());
        for (old, new) in old.iter().zip(&new) {
            assert_eq!((old.frame, old.speed), (new.frame, new.speed));
            assert_near(new.position, old.position, 1e-7);
        }
    }
}

fn poses(bake: &Bake, until: f64) -> Vec<trundle::glam::DMat4> {
    bake.objects().flat_map(|object| steps(0.0, until, 97).map(|frame| object.transform(frame))).collect()
}

#[test]
fn a_throw_carries_on_from_its_take_under_the_new_gravity() {
    let (scratch, fields) = (Scratch::new(), json!({"velocity": [2, 6, 0], "spin": [0, 0, 3]}));
    for collide in [true, false] {
        let ball = with(thrown("Ball", 0.1, [0.0, 9.0, 0.0], fields.clone()), json!({"collide": collide}));
        let mut shot = shot_of(48, &[ball]);
        freeze(&mut shot, &scratch, 12.0);
        let bake = trundle::bake(&changed(&shot, |shot| {
            shot["gravity"] = json!(2);
            shot["objects"][0]["path"][0] =
                json!({"type": "ballistic", "frame": 3, "from": [7, 7, 7], "to": [0, 0, 0], "speed": 0.1});
        }))
        .unwrap();
        for frame in steps(0.0, 48.0, 131) {
            let (early, late) = (frame.min(12.0) / 24.0, (frame - 12.0).max(0.0) / 24.0);
            let height =
                9.0 + 6.0 * early - GRAVITY * early * early / 2.0 + (6.0 - GRAVITY * early) * late - late * late;
            assert_near(position(&bake, frame), [frame / 12.0, height, 0.0], if late > 0.0 { 2e-5 } else { 2e-8 });
            assert_turned(rotation(&bake, frame), trundle::glam::DQuat::from_rotation_z(frame / 8.0), 3e-6);
        }
        assert_eq!((bake.frozen_until(), bake.warnings()), (Some(12.0), vec![]));
    }
}

#[test]
fn no_edit_changes_a_heap_and_an_update_is_a_fresh_bake() {
    let (scratch, mut shot) = (Scratch::new(), heap());
    let approved = freeze(&mut shot, &scratch, 20.0);
    let edits: [fn(&mut Value); 8] = [
        |_| {},
        |shot| shot["objects"][3]["path"][0]["restitution"] = json!(0.1),
        |shot| shot["objects"][0]["body"]["rubber"] = json!({"squash": 0.5}),
        |shot| shot["objects"][1]["orient"] = json!({"type": "roll", "amount": 0.5}),
        |shot| shot["objects"][2]["collide"] = json!(false),
        |shot| shot["sets"] = json!([{"name": "Box", "box": [1, 0.2, 1], "position": [1.5, 0, 0]}]),
        |shot| shot["frames"][1] = json!(60),
        |shot| {
            shot["objects"].as_array_mut().unwrap().push(thrown(
                "New",
                0.1,
                [-2.0, 0.5, 0.0],
                json!({"velocity": [5, 1, 0]}),
            ))
        },
    ];
    let mut last = approved.clone();
    for change in edits {
        shot = changed(&shot, change);
        let fresh = trundle::bake(&shot).unwrap();
        assert_same_take(&approved, &fresh, 20.0);
        last = last.update(&shot).unwrap();
        assert!(poses(&last, 48.0) == poses(&fresh, 48.0));
        for ball in fresh.objects() {
            let [before, after] = [20.0, 20.0001].map(|frame| ball.pose(frame));
            assert!(before.position.distance(after.position) < 1e-4 && apart(before.rotation, after.rotation) < 1e-3);
        }
    }
    edit::unfreeze(&mut shot);
    assert!(poses(&last.update(&shot).unwrap(), 48.0) == poses(&trundle::bake(&shot).unwrap(), 48.0));
}

#[test]
fn every_example_plays_on_as_it_would_have() {
    let scratch = Scratch::new();
    for name in ["throw", "ledge", "draw-shot", "bank-shot", "break"] {
        let example = Shot::example(name).unwrap();
        let [first, last] = example.frames;
        for until in steps(first, last, 13).map(f64::round) {
            let (mut shot, approved) = (example.clone(), trundle::bake(&example).unwrap());
            if edit::freeze(&mut shot, &approved, scratch.path(name), Some(until)).is_err() {
                assert!(until < (first + last) / 2.0, "{name} cannot be frozen up to {until}");
                continue;
            }
            let bake = trundle::bake(&shot).unwrap();
            assert_same_take(&approved, &bake, until);
            assert_eq!(bake.warnings(), approved.warnings(), "{name} up to {until}");
            for (old, new) in approved.objects().zip(bake.objects()) {
                let apart = old.pose(last).position.distance(new.pose(last).position);
                // A ball that is on its way down a pocket may settle a little elsewhere in it.
                let is_potted = shot.tables.first().is_some_and(|table| old.pose(last).position.y < table.position[1]);
                assert!(
                    apart < if is_potted { 0.05 } else { 2e-3 },
                    "{} is {apart} m off in {name}, frozen up to {until}",
                    old.name()
                );
            }
        }
    }
}

#[test]
fn pool_that_is_frozen_keeps_its_pot_and_its_cue() {
    let (scratch, mut shot) = (Scratch::new(), Shot::example("draw-shot").unwrap());
    let approved = freeze(&mut shot, &scratch, None);
    // At this speed the pot could not be made.
    shot.tables[0].shots[0].speed = Some(0.1);
    let bake = trundle::bake(&shot).unwrap();
    assert_same_take(&approved, &bake, shot.frames[1]);
    for (bake, file) in [(&approved, "approved.glb"), (&bake, "edited.glb")] {
        bake.export(scratch.path(file), &Default::default()).unwrap();
    }
    scratch.run("diff approved.glb edited.glb", 0);
}

#[test]
fn a_pool_ball_that_is_added_joins_the_game_when_the_take_ends() {
    let (scratch, mut shot) = (Scratch::new(), Shot::example("draw-shot").unwrap());
    let approved = freeze(&mut shot, &scratch, None);
    let last = shot.frames[1];
    let bake = trundle::bake(&changed(&shot, |shot| {
        let new = json!({"name": "New", "body": {"type": "ball", "radius": 0.028575},
            "path": [{"type": "pool", "table": "Table", "at": [-1.0, -0.5]}]});
        shot["objects"].as_array_mut().unwrap().push(new);
        shot["tables"][0]["shots"]
            .as_array_mut()
            .unwrap()
            .push(json!({"ball": "New", "frame": last + 1.0, "velocity": [0.3, 0, 0]}));
        shot["frames"][1] = json!(last + 24.0);
    }))
    .unwrap();
    assert_same_take(&approved, &bake, last);
    let x = |frame| bake.object("New").unwrap().pose(frame).position.x;
    assert!(x(0.0) == x(last) && x(last + 24.0) > x(last) + 0.1);
}

#[test]
fn freezing_further_keeps_what_was_frozen_bit_for_bit() {
    let (scratch, mut shot) = (Scratch::new(), heap());
    freeze(&mut shot, &scratch, 15.0);
    let first_file = shot.frozen.clone().unwrap();
    shot.gravity = 4.0;
    let approved = freeze(&mut shot, &scratch, 30.0);
    shot.gravity = 20.0;
    let bake = trundle::bake(&shot).unwrap();
    assert!(poses(&bake, 15.0) == poses(&approved, 15.0));
    assert_same_take(&approved, &bake, 30.0);
    assert!(shot.frozen != Some(first_file.clone()) && std::fs::exists(first_file).unwrap());

    freeze(&mut shot, &scratch, 10.0);
    assert!(poses(&trundle::bake(&shot).unwrap(), 10.0) == poses(&approved, 10.0));
}

#[test]
fn a_ball_that_is_added_bounces_off_a_frozen_one_as_off_a_wall() {
    let weightless = |shot: Shot| changed(&shot, |shot| shot["gravity"] = json!(0));
    let ball = |name, x: f64, speed: f64| {
        thrown(name, 0.1, [x, 1.0, 0.0], json!({"velocity": [speed, 0, 0], "restitution": 1}))
    };
    let (scratch, mut shot) = (Scratch::new(), weightless(shot_of(48, &[ball("Ball", 0.0, 1.0)])));
    freeze(&mut shot, &scratch, None);
    let bake =
        trundle::bake(&changed(&shot, |shot| shot["objects"].as_array_mut().unwrap().push(ball("New", 2.2, -1.0))));
    let bake = bake.unwrap();
    // They meet after a second, closing at 2 m/s, and part at that speed.
    assert_near(bake.object("New").unwrap().pose(48.0).position, [4.2, 1.0, 0.0], 1e-5);
    assert_near(position(&bake, 48.0), [2.0, 1.0, 0.0], 1e-7);
}

#[test]
fn a_take_follows_renaming_and_is_not_inherited_after_deleting() {
    let (scratch, mut shot) = (Scratch::new(), heap());
    let approved = freeze(&mut shot, &scratch, None);
    let by_hand = trundle::bake(&changed(&shot, |shot| shot["objects"][0]["name"] = json!("Hero"))).unwrap();
    assert!(by_hand.warnings().iter().any(|it| it.contains("\"Ball 0\"") && it.contains("frozen_names")));

    edit::rename(&mut shot, "Ball 0", "Hero").unwrap();
    shot.gravity = 3.0;
    let bake = trundle::bake(&changed(&shot, |_| {})).unwrap();
    assert!(bake.is_frozen("Hero") && bake.warnings().is_empty());
    assert_same_take(&approved, &bake, 48.0);
    assert!(bake.impacts().iter().any(|it| it.with == "Hero") && bake.impacts().iter().all(|it| it.with != "Ball 0"));

    let last = shot.objects[11].clone();
    edit::delete(&mut shot, &bake, "Ball 11").unwrap();
    shot.objects.push(last);
    let bake = bake.update(&shot).unwrap();
    assert!(!bake.is_frozen("Ball 11"));
    assert_same_take(&approved, &bake, 48.0);
}

#[test]
fn a_take_is_in_seconds_of_the_scene() {
    let (scratch, mut shot) = (Scratch::new(), heap());
    let approved = freeze(&mut shot, &scratch, 24.0);
    edit::set_frame_rate(&mut shot, trundle::shot::FrameRate::new(48.0)).unwrap();
    let slowed = changed(&shot, |shot| {
        let key = |frame, value| json!({"frame": frame, "value": value, "interpolation": "linear"});
        (shot["warp"], shot["gravity"]) = (json!([key(0, 0), key(96, 48)]), json!(1));
    });
    let bake = trundle::bake(&slowed).unwrap();
    assert_eq!(bake.frozen_until(), Some(48.0));
    assert_near(
        bake.object("Ball 7").unwrap().pose(70.0).position,
        approved.object("Ball 7").unwrap().pose(17.5).position,
        3e-6,
    );
}

#[test]
fn pins_do_not_fight_a_take() {
    let pins = json!({"velocity": [1, 0, 0], "pins": [{"bounce": 2, "position": [4, null, 1]}, {"apex": 1, "position": [null, 2.5, null]}]});
    let (scratch, mut shot) = (Scratch::new(), shot_of(72, &[thrown("Ball", 0.1, [0.0, 2.0, 0.0], pins)]));
    freeze(&mut shot, &scratch, 6.0);
    let second_bounce = |bake: &Bake| bake.impacts()[1].position;
    let bake = trundle::bake(&shot).unwrap();
    assert!(second_bounce(&bake).distance(dvec3(4.0, 0.1, 1.0)) < 1e-3 && bake.warnings().is_empty());

    let Segment::Ballistic(throw) = &mut shot.objects[0].path[0] else { unreachable!() };
    throw.pins[0].position[0] = Some(5.0);
    let moved = trundle::bake(&shot).unwrap();
    assert_eq!(second_bounce(&moved), second_bounce(&bake));
    assert!(moved.warnings()[0].contains("launch is frozen"));
}

#[test]
fn the_segments_round_a_throw_go_on_from_any_frame() {
    let carry = keys("linear", &[(0.0, [0.0, 1.0, 0.0]), (12.0, [1.0, 1.0, 0.0])]);
    let fetch = json!({"type": "keys", "keys": [{"frame": 30}, {"frame": 40, "position": [0, 2, 0]}]});
    let (scratch, throw) = (Scratch::new(), json!({"type": "ballistic"}));
    let original = shot_of(60, &[ball(0.1, &[carry, throw.clone(), fetch, throw])]);
    for until in [12.0, 20.0, 30.0, 35.5, 40.0, 50.0] {
        let mut shot = original.clone();
        let approved = freeze(&mut shot, &scratch, until);
        let bake =
            trundle::bake(&changed(&shot, |shot| shot["objects"][0]["path"][0]["keys"][1]["position"][2] = json!(5)));
        let bake = bake.unwrap();
        for frame in steps(0.0, 60.0, 83) {
            assert_near(position(&bake, frame), position(&approved, frame), 1e-5);
            assert_turned(rotation(&bake, frame), rotation(&approved, frame), 1e-4);
        }
        assert_eq!(bake.warnings(), Vec::<String>::new());
    }
    let mut shot = original.clone();
    let refusal = edit::freeze(&mut shot, &trundle::bake(&original).unwrap(), scratch.path("shot"), Some(11.0));
    assert!(refusal.unwrap_err().cause().contains("nothing to freeze") && shot == original);
}

#[test]
fn a_take_can_be_given_as_bytes() {
    let (scratch, mut shot) = (Scratch::new(), shot_of(24, &[thrown("Ball", 0.1, [0.0, 9.0, 0.0], json!({}))]));
    freeze(&mut shot, &scratch, None);
    let mut assets = trundle::Assets::new();
    assets.insert("a.take", std::fs::read(shot.frozen.replace("a.take".to_owned()).unwrap()).unwrap());
    shot.gravity = 0.0;
    assert_near(position(&trundle::bake_with(&shot, &assets).unwrap(), 24.0), DVec3::Y * (9.0 - GRAVITY / 2.0), 1e-7);
}

#[test]
fn a_lost_or_damaged_take_is_an_error_and_is_never_written_over() {
    let scratch = Scratch::new();
    heap().save(scratch.path("a.trundle.json")).unwrap();
    assert!(scratch.run("freeze a.trundle.json --until 99", 2).err.contains("from 0 to 48. See --until"));
    let report: Value = serde_json::from_str(&scratch.run("freeze a.trundle.json --until 10 --json", 0).out).unwrap();
    let take = std::path::Path::new(report["file"].as_str().unwrap());
    let name = take.file_name().unwrap().to_str().unwrap();
    assert!(scratch.read("a.trundle.json").contains(&format!("\"frozen\": \"{name}\"")));
    scratch.run(&format!("bake a.trundle.json -o out.csv --impacts {name}"), 2);

    let bytes = std::fs::read(take).unwrap();
    let newer = [&bytes[..12], &[2], &bytes[13..]].concat();
    for (content, words) in [(&b"{}"[..], "not a take"), (&newer, "newer Trundle"), (&bytes[..999], "checksum")] {
        scratch.write(name, content);
        let error = trundle::bake(&Shot::open(scratch.path("a.trundle.json")).unwrap()).unwrap_err();
        assert_eq!((error.kind(), error.place()), (ErrorKind::Malformed, &[PlaceStep::Field("frozen".to_owned())][..]));
        assert!(error.to_string().contains(name) && error.to_string().contains(words), "{error}");
    }
    scratch.run("freeze a.trundle.json", 2);
    scratch.run("freeze a.trundle.json --undo", 0);
    let second = name.replace(".take", "-2.take");
    assert!(scratch.run("freeze a.trundle.json --until 10", 0).out.contains(&second));
    assert_eq!(std::fs::read(take).unwrap(), bytes[..999]);

    std::fs::remove_file(scratch.path(&second)).unwrap();
    assert!(scratch.run("bake a.trundle.json -o out.csv", 2).err.contains("Put it back"));
    assert_refused(&with(shot(24, &[]), json!({"frozen": name})), &["needs version 2"]);
}

#[test]
fn a_heap_at_rest_stays_still_until_it_is_hit_or_loses_its_support() {
    let ball = |n: u32| {
        let from = [
            0.11 * f64::from(n % 4) + 0.001 * f64::from(n) - 0.19,
            0.2 + 0.11 * f64::from(n / 16),
            0.11 * f64::from(n / 4 % 4) - 0.16,
        ];
        thrown(&format!("Ball {n}"), 0.05, from, json!({"restitution": 0.2, "rolling_friction": 0.05}))
    };
    let wall = |(n, [x, z]): (usize, [f64; 2])| json!({"name": format!("Wall {n}"), "box": [1.0 - 0.8 * x.abs(), 1, 1.0 - 0.8 * z.abs()], "position": [0.36 * x, 0, 0.36 * z]});
    let walls: Value = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].into_iter().enumerate().map(wall).collect();
    let scratch = Scratch::new();
    let mut shot = changed(&shot_of(144, &(0..64).map(ball).collect::<Vec<_>>()), |shot| shot["sets"] = walls);
    freeze(&mut shot, &scratch, 120.0);
    let frozen = trundle::bake(&shot).unwrap();
    let travel = |change: fn(&mut Value), until: f64| {
        let edited = changed(&shot, change);
        let bake = trundle::bake(&edited).unwrap();
        assert!(poses(&bake, 144.0) == poses(&frozen.update(&edited).unwrap(), 144.0));
        let balls = bake.objects().filter(|ball| bake.is_frozen(ball.name()));
        balls.map(|ball| ball.pose(until).position.distance(ball.pose(120.0).position)).fold(0.0, f64::max)
    };
    assert_eq!(travel(|_| {}, 144.0), 0.0);
    let drop: fn(&mut Value) = |shot| {
        let heavy = thrown("Heavy", 0.12, [0.0, 2.0, 0.0], json!({"frame": 120}));
        shot["objects"].as_array_mut().unwrap().push(heavy);
    };
    assert!(travel(drop, 130.0) == 0.0 && travel(drop, 144.0) > 1e-4);
    assert!(travel(|shot| shot["sets"][0]["solid"] = json!(false), 144.0) > 0.05);
    assert!(travel(|shot| _ = shot["objects"].as_array_mut().unwrap().drain(..16), 144.0) > 0.05);
    // With no floor, the lowest fall freely for a quarter of a second.
    assert_close(travel(|shot| shot["floor"] = json!(false), 126.0), GRAVITY / 32.0, 0.02);
}

/// The bytes are made here from the documented format, so that the reader cannot drift along with the writer.
#[test]
fn a_take_of_version_1_means_what_its_documentation_says() {
    let count = |count: u32| count.to_le_bytes().to_vec();
    let doubles = |numbers: &[f64]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    let singles = |numbers: &[f32]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    let head = [b"trundle-take".to_vec(), count(1), doubles(&[1.000_001])];
    let names = [count(2), count(4), b"Ball".to_vec(), count(4), b"Wall".to_vec()];
    let object = [count(1), count(0), vec![0], doubles(&[0.0, 4.75, 0.0, -2.0, 0.0, 0.0, 0.0, 3.0, 0.0])];
    let starts = [count(1), doubles(&[0.0])];
    let outward = [count(2), vec![2 + 4], doubles(&[0.0, 0.0, 5.0, 0.0]), singles(&[2.0, 0.0, 0.0, 0.0, -1.0, 0.0])];
    let back = [vec![1 + 8], doubles(&[0.5, -2.0, 0.0, 0.0])];
    let turning = [count(1), vec![1 + 4], doubles(&[0.0, 0.0, 0.0, 0.0, 1.0]), singles(&[0.0, 3.0, 0.0])];
    let events = [count(1), vec![1], count(1), doubles(&[0.5, 2.0]), singles(&[-1.0, 0.0, 0.0])];
    let mut bytes =
        [&head[..], &names, &object, &starts, &outward, &back, &turning, &events, &[count(0)]].concat().concat();
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(1_099_511_628_211);
    bytes.extend(bytes.iter().fold(14_695_981_039_346_656_037, step).to_le_bytes());

    let (mut shot, mut assets) = (shot_of(24, &[thrown("Ball", 0.1, [7.0; 3], json!({}))]), trundle::Assets::new());
    shot.frozen = Some("a.take".to_owned());
    assets.insert("a.take", bytes);
    let bake = trundle::bake_with(&shot, &assets).unwrap();
    assert_near(position(&bake, 6.0), [0.5, 4.9375, 0.0], 1e-12);
    assert_near(position(&bake, 18.0), [0.5, 4.75, 0.0], 1e-12);
    assert_turned(rotation(&bake, 18.0), trundle::glam::DQuat::from_rotation_y(2.25), 1e-12);
    assert_eq!(
        bake.impacts().iter().map(|it| (&*it.with, it.frame, it.speed)).collect::<Vec<_>>(),
        [("Wall", 12.0, 2.0)]
    );
}
