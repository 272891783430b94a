//! Generates shots that are mostly valid, and use every kind of body, ground, segment and rule.

use crate::dice::{Dice, Maker};
use arbitrary::Unstructured;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["A", "B", "C", "D"];

/// A shot, and the same after an edit to one object.
pub fn generate(bytes: &[u8]) -> [Value; 2] {
    let dice = &mut Dice(Unstructured::new(bytes));
    let first = dice.pick(&[0.0, 0.0, 1.0, -12.0, 0.5, 1001.0]);
    let mut shot = json!({
        "version": 2,
        "fps": dice.pick(&[24.0, 24.0, 24.0, 29.97, 120.0, 1.0, 0.01, 1e5]),
        "frames": [first, first + dice.pick(&[48.0, 24.0, 96.0, 1.0, 0.0, 0.25])],
    });
    let count = 1 + dice.below(NAMES.len());
    let make = if dice.below(4) == 3 {
        shot["tables"] = json!([table(dice, count)]);
        pool_ball
    } else {
        shot["sets"] = json!([set(dice, "box"), set(dice, "ramp"), set(dice, "other")]);
        object
    };
    shot["objects"] = (0..count).map(|index| make(dice, index)).collect();
    let fields: [(_, Maker); 5] = [
        ("loop", |d| d.flag()),
        ("floor", |d| if d.below(2) == 1 { surface(d) } else { d.flag() }),
        ("gravity", |d| json!(d.between(0.0, 20.0))),
        ("backdrop", |d| d.word("studio daylight #20242c")),
        ("markers", |d| d.keys(0.0, |d| json!({"name": d.pick(&NAMES)}))),
    ];
    let mut shot = dice.with(shot, &fields);
    let is_camera = |index: &usize| shot["objects"][index]["body"]["type"] == "camera";
    let cameras: Vec<&str> = (0..count).filter(is_camera).map(|index| NAMES[index]).collect();
    if !cameras.is_empty() && dice.below(2) == 1 {
        shot["cuts"] = dice.keys(0.0, |dice| json!({"camera": dice.pick(&cameras)}));
    }
    if dice.below(4) == 3 {
        shot["warp"] = dice.value_keys(-8.0, 56.0);
    }

    let (mut edited, index) = (shot.clone(), dice.below(count));
    edited["objects"][index] = make(dice, index);
    let shots = [shot, edited];
    if dice.below(4) == 3 { shots.map(as_version_1) } else { shots }
}

/// Without what version 1 refuses, so that the migration is given whole shots too.
fn as_version_1(mut shot: Value) -> Value {
    let remove = |holder: &mut Value, field: &str| _ = holder.as_object_mut().map(|fields| fields.remove(field));
    shot["version"] = json!(1);
    remove(&mut shot, "floor");
    for list in ["sets", "objects"] {
        for thing in shot.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            remove(thing, "solid");
            remove(thing, "surface");
            if list == "sets" {
                remove(thing, "path");
                remove(thing, "pivot");
            }
            if list == "sets" || thing["orient"]["type"] == "angles" {
                remove(thing, "orient");
            }
            if thing["ground"].is_string() {
                remove(thing, "ground");
            }
            let grounds = thing.get_mut("ground").and_then(Value::as_array_mut).into_iter().flatten();
            grounds.filter(|ground| *ground == "all").for_each(|ground| *ground = json!("floor"));
        }
    }
    shot
}

fn surface(dice: &mut Dice) -> Value {
    let fields: [(_, Maker); 4] = [
        ("bounce", |d| json!(d.between(0.0, 2.0))),
        ("grip", |d| json!(d.between(0.0, 4.0))),
        ("brake", |d| json!(d.between(0.0, 16.0))),
        ("kick", |d| json!(d.between(0.0, 4.0))),
    ];
    dice.with(json!({}), &fields)
}

fn visible(dice: &mut Dice) -> Value {
    if dice.below(2) == 1 { dice.keys(0.0, |dice| json!({"value": dice.flag()})) } else { dice.flag() }
}

fn shake(dice: &mut Dice) -> Value {
    let [degrees, metres, jolt] = [5.0, 0.2, 5.0].map(|most| dice.keyable(0.0, most));
    json!({"degrees": degrees, "metres": metres, "jolt": jolt, "rate": dice.between(0.1, 12.0), "seed": dice.below(9)})
}

fn set(dice: &mut Dice, name: &str) -> Value {
    let size = json!([dice.size(), dice.size(), dice.size()]);
    let (field, value) = if name == "other" { other_shape(dice, size) } else { (name, size) };
    let set = json!({"name": name, field: value, "smooth": dice.flag(), "hidden": dice.below(8) == 7});
    let set = dice.with(set, &[("solid", |d| d.flag()), ("surface", surface), ("visible", visible)]);
    let mut set = set;
    if dice.below(8) == 7 {
        let hinge: Maker = |d| json!({"at": d.vector(), "axis": d.vector(), "limits": [-20, 30], "spring": d.size()});
        set["mass"] = dice.size();
        set = dice.with(set, &[("hinge", hinge), ("centre_of_gravity", |d| d.vector()), ("frame", |d| d.frame())]);
    }
    set = copied(dice, set);
    let place: (_, Maker) = match dice.below(4) {
        3 => ("path", |d| json!([{"type": "keys", "keys": position_keys(d, 0.0)}])),
        _ => ("position", |d| d.vector()),
    };
    let turn: (_, Maker) = match dice.below(4) {
        3 => ("orient", |d| orient(d, false)),
        _ => ("rotation", |d| d.rotation()),
    };
    dice.with(set, &[place, turn, ("pivot", |d| d.vector()), ("scale", |d| d.size())])
}

fn copied(dice: &mut Dice, mut original: Value) -> Value {
    let layout: Maker = |d| match d.below(4) {
        0 => json!({"type": "grid", "columns": 2, "rows": 1, "spacing": d.vector()}),
        1 => json!({"type": "ring", "radius": d.size()}),
        2 => json!({"type": "triangle", "spacing": d.vector()}),
        _ => json!({"type": "path", "points": [d.vector(), d.vector(), d.vector()], "closed": d.flag()}),
    };
    if dice.below(16) == 15 {
        let copies = json!({"count": 1 + dice.below(4), "offset": dice.vector()});
        original["copies"] =
            dice.with(copies, &[("layout", layout), ("delay", |d| d.size()), ("size_spread", |d| d.share())]);
    }
    original
}

fn corners(dice: &mut Dice) -> Value {
    let corner = |[x, y]: [f64; 2]| json!({"at": [x * dice.between(0.5, 2.0), y], "round": dice.share()});
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).into_iter().collect()
}

fn other_shape(dice: &mut Dice, size: Value) -> (&'static str, Value) {
    let shape = dice.pick(&[
        "stairs",
        "cylinder",
        "bowl",
        "cup",
        "funnel",
        "track",
        "house",
        "lathe",
        "extrusion",
        "net",
        "pieces",
    ]);
    let point = |dice: &mut Dice| {
        let point = json!({"at": dice.vector()});
        dice.with(point, &[("bank", |d| json!(d.between(-180.0, 180.0)))])
    };
    let value = match shape {
        "stairs" => json!({"size": size, "steps": 1 + dice.below(12)}),
        "house" => size,
        "lathe" => json!({"profile": corners(dice)}),
        "extrusion" => {
            json!({"outline": corners(dice), "height": size[1], "holes": [{"at": [0.25, 0.5], "radius": 0.1}]})
        }
        "net" => json!({"size": [size[0], size[1]], "give": size[2]}),
        "pieces" => json!([{"shape": {"box": size}}, {"shape": {"ramp": size}, "position": dice.vector()}]),
        "funnel" => json!({"radius": size[0], "height": size[1], "hole": size[2]}),
        "track" => json!({"width": size[0], "profile": dice.word("channel rails tube wall"), "closed": dice.flag(),
            "points": (0..2 + dice.below(3)).map(|_| point(dice)).collect::<Value>()}),
        _ => json!({"radius": size[0], "height": size[1]}),
    };
    (shape, value)
}

fn object(dice: &mut Dice, index: usize) -> Value {
    let is_ball = dice.below(3) < 2;
    let body = if is_ball {
        let ball = json!({"type": "ball"});
        let fields: [(_, Maker); 6] = [
            ("rubber", |d| json!({"squash": d.between(0.0, 0.875), "stretch": d.share()})),
            ("radius", |d| d.keyable(0.125, 1.125)),
            ("squash", |d| d.keyable(-0.5, 0.5)),
            ("mass", |d| d.size()),
            ("inertia", |d| json!(d.between(0.125, 1.0))),
            ("pattern", |d| d.word("marble table_tennis tennis golf football basketball beach_ball bowling")),
        ];
        let mut ball = dice.with(ball, &fields);
        // Painting a ball takes far longer than baking it.
        if dice.below(128) == 127 {
            ball["logo"] = json!("stand-in");
        }
        ball
    } else if dice.below(2) == 0 {
        let camera = json!({"type": "camera", "fov": dice.keyable(10.0, 90.0)});
        dice.with(camera, &[("shake", shake)])
    } else if dice.below(2) == 1 {
        json!({"type": "empty"})
    } else {
        json!({"type": "plane", "length": dice.size()})
    };
    let path: Value = (0..=dice.below(3)).map(|place| segment(dice, index, 16.0 * place as f64)).collect();
    let mut object = json!({"name": NAMES[index], "body": body, "path": path, "orient": orient(dice, is_ball)});
    if is_ball {
        object = dice.with(object, &[("collide", |d| d.flag()), ("surface", surface)]);
        if dice.below(16) == 15 {
            object["chosen"] = json!({"position": dice.vector(), "slack": dice.size()});
        }
    }
    object = dice.with(object, &[("visible", visible)]);
    object = copied(dice, object);
    object["hidden"] = json!(dice.below(8) == 7);
    object["real_time"] = json!(dice.below(8) == 7);
    if index > 0 && dice.below(4) == 3 {
        object["parent"] = json!(dice.pick(&NAMES[..index]));
    }
    if dice.below(4) > 0 {
        object["ground"] = (0..=dice.below(3)).map(|_| ground(dice)).collect();
        object["stick"] = json!(dice.below(4) == 3);
    } else if dice.below(2) == 1 {
        object["ground"] = dice.word("all none");
    }
    object
}

fn ground(dice: &mut Dice) -> Value {
    match dice.below(4) {
        0 => json!("floor"),
        1 => json!("all"),
        2 => json!({"point": dice.vector(), "normal": dice.vector()}),
        _ => json!({"set": dice.word("box ramp other other")}),
    }
}

fn position_keys(dice: &mut Dice, start: f64) -> Value {
    let fields: [(_, Maker); 5] = [
        ("in_weight", |d| d.share()),
        ("out_weight", |d| d.share()),
        ("interpolation", |d| d.interpolation()),
        ("in", |d| d.vector()),
        ("out", |d| d.vector()),
    ];
    dice.keys(start, |dice| {
        let mut position = dice.vector();
        position[1] = [position[1].clone(), json!(0.5), Value::Null][dice.below(3)].clone();
        dice.with(json!({"position": position}), &fields)
    })
}

/// A point, keys of one, or one of the first `known` objects.
fn target(dice: &mut Dice, known: usize) -> Value {
    match dice.below(4) {
        3 if known > 0 => dice.keys(0.0, |dice| json!({"object": dice.pick(&NAMES[..known])})),
        1 if known > 0 => json!(dice.pick(&NAMES[..known])),
        2 => position_keys(dice, 0.0),
        _ => dice.vector(),
    }
}

fn segment(dice: &mut Dice, index: usize, start: f64) -> Value {
    let spin: (_, Maker) = ("spin", |dice| {
        dice.keys(0.0, |d| json!({"value": d.vector(), "interpolation": d.interpolation(), "rolls": d.flag()}))
    });
    let cycle: (_, Maker) = ("cycle", |dice| dice.word("repeat offset"));
    match dice.below(6) {
        0 => {
            let keys = json!({"type": "keys", "keys": position_keys(dice, start)});
            dice.with(keys, &[spin, cycle, ("name", |d| d.word("Serve Return"))])
        }
        1 => {
            let points: Value = (0..2 + dice.below(5)).map(|_| dice.vector()).collect();
            let spline =
                json!({"type": "spline", "frames": [start, start + dice.between(1.0, 49.0)], "points": points});
            let timing: Maker = |d| if d.below(2) == 0 { json!("segments") } else { d.value_keys(0.0, 1.0) };
            let knots: Maker = |d| d.word("uniform chordal");
            dice.with(spline, &[("closed", |d| d.flag()), ("knots", knots), ("timing", timing), spin, cycle])
        }
        2 if index > 0 => {
            let follow = json!({"type": "follow", "frame": start, "target": dice.pick(&NAMES[..index])});
            let follow =
                dice.with(follow, &[("delay", |d| d.share()), ("turn_rate", |d| json!(d.between(1.0, 513.0)))]);
            dice.with(follow, &[("offset", |d| target(d, 0)), ("space", |_| json!("heading")), ("lag", |d| d.share())])
        }
        3 => {
            let (target, distance) = (target(dice, index), dice.keyable(0.0, 8.0));
            let orbit = json!({"type": "orbit", "frame": start, "target": target, "distance": distance});
            dice.with(orbit, &[("angle", |d| d.keyable(-720.0, 720.0)), ("height", |d| d.keyable(-4.0, 4.0))])
        }
        _ => throw(dice, index, start),
    }
}

fn throw(dice: &mut Dice, index: usize, start: f64) -> Value {
    let mut throw = match dice.below(5) {
        0 => json!({"velocity": dice.vector()}),
        1 => json!({"to": target(dice, index), "speed": dice.between(4.0, 20.0), "arc": dice.word("low high")}),
        2 => json!({"to": target(dice, index), "apex": dice.between(2.0, 10.0)}),
        3 => json!({"to": target(dice, index), "arrive": start + dice.between(1.0, 33.0)}),
        _ => json!({}),
    };
    throw["type"] = json!("ballistic");
    throw["frame"] = json!(start);
    let vectors = ["from", "spin", "wind"].map(|name| (name, (|dice| dice.vector()) as Maker));
    let shares = ["drag", "lift", "restitution", "friction", "rolling_friction", "topspin", "sidespin"]
        .map(|name| (name, (|d| d.share()) as Maker));
    if dice.below(4) == 3 {
        throw["pins"] = (0..=dice.below(3)).map(|_| pin(dice, start)).collect();
    }
    if dice.below(4) == 3 {
        throw = directed(dice, throw);
    }
    dice.with(throw, &[&vectors[..], &shares].concat())
}

fn thing(dice: &mut Dice) -> Value {
    if dice.below(4) == 3 { json!(dice.pick(&NAMES)) } else { dice.word("floor floor box ramp other") }
}

fn directed(dice: &mut Dice, mut throw: Value) -> Value {
    fn step(dice: &mut Dice) -> Value {
        if dice.below(4) == 3 { json!({"several": thing(dice)}) } else { thing(dice) }
    }
    if throw["arrive"].is_number() && dice.below(2) == 1 {
        throw["arrive"] = json!("next");
    }
    let fields: [(_, Maker); 4] = [
        ("route", |dice| (0..=dice.below(3)).map(|_| step(dice)).collect()),
        ("nudge", |dice| json!({"degrees": dice.between(0.0, 45.0), "bounce": dice.share()})),
        (
            "nudges",
            |dice| json!([{"impact": 1 + dice.below(4), "degrees": dice.between(0.0, 45.0), "towards": dice.vector(), "bounce": dice.share()}]),
        ),
        ("hit", |dice| json!({"bat": thing(dice)})),
    ];
    dice.with(throw, &fields)
}

fn pin(dice: &mut Dice, start: f64) -> Value {
    let frame = json!(start + dice.between(1.0, 48.0));
    let mut pin = match dice.below(5) {
        0 => json!({"frame": frame}),
        1 => json!({"bounce": 1 + dice.below(4)}),
        2 => json!({"bounce": 1 + dice.below(4), "frame": frame}),
        3 => json!({"apex": 1 + dice.below(4)}),
        _ => json!({"rest": true}),
    };
    pin["position"] = dice.vector();
    pin["position"].get_mut(dice.below(4)).map(Value::take);
    if pin["bounce"].is_number() && dice.below(4) == 3 {
        pin = dice.with(pin, &[("on", thing), ("frame_slack", |dice| dice.share())]);
    }
    dice.with(pin, &[("slack", |dice| dice.share()), ("ball", |dice| json!(dice.pick(&NAMES)))])
}

fn orient(dice: &mut Dice, is_ball: bool) -> Value {
    match dice.below(8) {
        0..=2 if is_ball => {
            let fields: [(_, Maker); 5] = [
                ("method", |d| d.word("exact ozdas")),
                ("contact", |d| d.word("near touch auto")),
                ("pose", |d| d.keys(0.0, |d| json!({"rotation": d.rotation()}))),
                ("twist", |d| d.keyable(-360.0, 360.0)),
                ("amount", |d| d.keyable(-2.0, 2.0)),
            ];
            dice.with(json!({"type": "roll"}), &fields)
        }
        4 => {
            let aim = json!({"type": "look_at", "target": target(dice, 2)});
            dice.with(
                aim,
                &[("offset", |d| target(d, 0)), ("roll", |d| d.keyable(-90.0, 90.0)), ("lag", |d| d.share())],
            )
        }
        5 => {
            let keys = dice.keys(0.0, |d| json!({"rotation": d.rotation(), "interpolation": d.interpolation()}));
            json!({"type": "keys", "keys": keys})
        }
        6 | 7 => {
            let angle: Maker = |d| d.keyable(-1440.0, 1440.0);
            let order: (_, Maker) = ("order", |d| d.word("xyz xzy yxz yzx zxy zyx"));
            let fields = [("x", angle), ("y", angle), ("z", angle), order, ("cycle", |d| d.word("repeat offset"))];
            dice.with(json!({"type": "angles"}), &fields)
        }
        _ => {
            let up: Maker = |d| d.word("world transport");
            let fields = [("up", up), ("bank", |d| d.keyable(0.0, 2.0)), ("ahead", |d| d.frame())];
            dice.with(json!({"type": "look_along"}), &fields)
        }
    }
}

fn table(dice: &mut Dice, balls: usize) -> Value {
    let shots = dice.keys(0.0, |dice| {
        let ball = dice.pick(&NAMES[..balls]);
        let shot = match dice.below(8) {
            0..=2 => return json!({"ball": ball, "velocity": [dice.size(), 0, dice.size()], "spin": dice.vector()}),
            7 => {
                let pot = json!({"ball": ball, "speed": 3, "pot": NAMES[balls - 1], "pocket": dice.word("++ +- -+ -- 0+ 0-")});
                let route: [(_, Maker); 5] = [
                    ("bank", |d| json!(d.below(3))),
                    ("kick", |d| json!(d.below(3))),
                    ("cushions", |d| json!([d.word("+x -x +z -z")])),
                    ("via", |d| json!([d.pick(&NAMES)])),
                    ("leave", |d| json!([d.between(-1.0, 1.0), d.between(-0.5, 0.5)])),
                ];
                dice.with(pot, &route)
            }
            _ => json!({"ball": ball, "speed": dice.between(0.5, 8.5), "heading": dice.between(0.0, 360.0)}),
        };
        let tip: Maker = |d| json!([d.between(-0.4, 0.4), d.between(-0.4, 0.4)]);
        dice.with(shot, &[("tip", tip), ("elevation", |d| json!(d.between(0.0, 80.0)))])
    });
    let physics: Maker = |dice| {
        let names = "slide roll spin ball_restitution ball_friction cushion_restitution cushion_friction".split(' ');
        dice.with(json!({}), &names.map(|name| (name, (|d| d.share()) as Maker)).collect::<Vec<_>>())
    };
    let size: Maker = |d| json!([d.between(1.0, 3.0), d.between(0.5, 1.5)]);
    let fields = [("physics", physics), ("size", size), ("pockets", |d| d.flag()), ("position", |d| d.vector())];
    dice.with(json!({"name": "Table", "shots": shots}), &fields)
}

fn pool_ball(dice: &mut Dice, index: usize) -> Value {
    const RADIUS: f64 = 0.028575;
    // Places are whole diameters apart, so that balls often touch.
    let place = |dice: &mut Dice| json!([(); 2].map(|()| 2.0 * RADIUS * dice.between(-8.0, 8.0)));
    let placed = json!({"type": "pool", "table": "Table", "at": place(dice)});
    let path = match dice.below(8) {
        5 => json!([placed, {"type": "pool", "table": "Table", "at": place(dice), "frame": dice.frame()}]),
        6 => json!([placed, segment(dice, index, 24.0)]),
        7 => json!([segment(dice, index, 0.0), {"type": "pool", "table": "Table", "frame": dice.frame()}]),
        _ => json!([placed]),
    };
    json!({"name": NAMES[index], "body": {"type": "ball", "radius": RADIUS}, "path": path})
}
