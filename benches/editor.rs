//! How long the editor's own thread takes over one frame, with 100 objects over 10,000 frames, and with 5,000 copies.
//!
//! There is no graphics context, so the driver's drawing is left out.

#[path = "../tests/editor/host.rs"]
mod host;

use criterion::{Criterion, criterion_group, criterion_main};
use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use host::{Host, host};
use serde_json::json;

/// Balls that wander, each with a key on every 100th frame.
fn crowded_editor() -> Host {
    let ball = |index: u32| {
        let key = |step: u32| {
            let (phase, [x, z]) = (f64::from(step + index), [index % 10, index / 10].map(f64::from));
            json!({"frame": 100 * step, "position": [6.0 * x + 2.0 * libm::sin(phase), 0.5, 6.0 * z + 2.0 * libm::cos(1.3 * phase)]})
        };
        let path = json!([{"type": "keys", "keys": (0..=100).map(key).collect::<Vec<_>>()}]);
        json!({"name": format!("Ball {index}"), "body": {"type": "ball", "radius": 0.5}, "path": path})
    };
    open(&json!({"version": 1, "fps": 24, "frames": [0, 10_000], "objects": (0..100).map(ball).collect::<Vec<_>>()}))
}

fn open(shot: &serde_json::Value) -> Host {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, shot.to_string()).unwrap();
    let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(1.0 / 60.0);
    let mut editor = host(builder, Some(file.path()), None);
    editor.state_mut().as_mut().unwrap().finish_background_work();
    editor.run_steps(3);
    editor
}

fn frames(criterion: &mut Criterion) {
    let mut editor = crowded_editor();
    editor.get_by_label("Select Ball 0").click();
    editor.key_press(Key::Space);
    editor.step();
    criterion.bench_function("100 objects, 10,000 frames: play", |bencher| bencher.iter(|| editor.step()));

    editor.key_press(Key::Space);
    editor.step();
    let (field, before) =
        (editor.get_by_label("Position X").rect().center(), editor.state().as_ref().unwrap().shot().clone());
    editor.hover_at(field);
    editor.drag_at(field);
    let mut offsets = (10..60u8).cycle();
    let mut drag = || {
        editor.hover_at(field + vec2(offsets.next().unwrap().into(), 0.0));
        editor.step();
        *editor.state().as_ref().unwrap().shot() != before
    };
    assert!((0..3).any(|_| drag()), "the drag moves no key");
    criterion.bench_function("100 objects, 10,000 frames: drag a key", |bencher| bencher.iter(&mut drag));
    editor.drop_at(field);

    editor.hover_at([640.0, 200.0].into());
    editor.key_press(Key::A);
    editor.key_press(Key::Space);
    editor.step();
    criterion
        .bench_function("100 objects, 10,000 frames: play, all selected", |bencher| bencher.iter(|| editor.step()));
}

fn copies(criterion: &mut Criterion) {
    let layout = json!({"type": "grid", "columns": 100, "rows": 50, "spacing": [0.3, 0.3, 0.3]});
    let ball = json!({"name": "Ball", "body": {"type": "ball", "radius": 0.1}, "copies": {"count": 5000, "layout": layout},
        "path": [{"type": "ballistic", "frame": 0, "from": [0, 3, 0]}]});
    let mut editor = open(&json!({"version": 2, "fps": 24, "frames": [0, 120], "objects": [ball]}));
    editor.get_by_label("Select Ball").click();
    editor.key_press(Key::Space);
    editor.step();
    criterion.bench_function("5,000 copies: play", |bencher| bencher.iter(|| editor.step()));
}

criterion_group!(benches, frames, copies);
criterion_main!(benches);
