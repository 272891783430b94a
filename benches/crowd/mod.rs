//! The shot that the benchmarks of size share.

use serde_json::{Value, json};

/// Balls that wander at 24 fps, with a key every two seconds.
pub fn crowd(balls: u32, frames: u32) -> Value {
    let key = |ball: u32, frame: u32| {
        let (phase, time) = (f64::from(ball), f64::from(frame));
        let [x, z] = [libm::sin(time / 71.0 + phase), libm::cos(time / 53.0 + 2.0 * phase)];
        json!({"frame": frame, "position": [6.0 * x, 0.5, 6.0 * z]})
    };
    let ball = |ball: u32| {
        let keys: Value = (0..=frames).step_by(48).map(|frame| key(ball, frame)).collect();
        json!({"name": format!("Ball {ball}"), "body": {"type": "ball"}, "path": [{"type": "keys", "keys": keys}]})
    };
    json!({"version": 1, "fps": 24, "frames": [0, frames], "objects": (0..balls).map(ball).collect::<Value>()})
}
