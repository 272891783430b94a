//! Turns a fuzzer's bytes into numbers and JSON: mostly ordinary, with the odd extreme.

use arbitrary::Unstructured;
use serde_json::{Value, json};

/// Makes the value of one field.
pub type Maker = fn(&mut Dice) -> Value;

pub struct Dice<'a>(pub Unstructured<'a>);

impl Dice<'_> {
    /// Zero once the bytes have run out.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.choose_index(count).unwrap_or(0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn word(&mut self, words: &str) -> Value {
        json!(self.pick(&words.split(' ').collect::<Vec<_>>()))
    }

    /// On a coarse grid, so that values often coincide, or nearly do.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let usual = low + (high - low) * self.below(17) as f64 / 16.0;
        match self.below(64) {
            60 => usual * self.pick(&[1e-12, 1e-6, 1e-3, -1.0]),
            61 => usual * self.pick(&[10.0, 1e3, 1e5, 1e7]),
            62 => usual + self.pick(&[1e-14, 1e-9, 1e-6, 1e-3]),
            63 => usual + (high - low) * self.below(256) as f64 / 4096.0,
            _ => usual,
        }
    }

    pub fn frame(&mut self) -> Value {
        json!(self.between(0.0, 48.0))
    }

    pub fn share(&mut self) -> Value {
        json!(self.between(0.0, 1.0))
    }

    pub fn size(&mut self) -> Value {
        json!(self.between(0.125, 2.125))
    }

    pub fn flag(&mut self) -> Value {
        json!(self.below(2) == 1)
    }

    pub fn vector(&mut self) -> Value {
        json!([(); 3].map(|()| self.between(-4.0, 4.0)))
    }

    pub fn rotation(&mut self) -> Value {
        let parts = [(); 4].map(|()| self.between(-1.0, 1.0));
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        json!(parts.map(|part| part / length))
    }

    pub fn interpolation(&mut self) -> Value {
        self.word("smooth linear step")
    }

    /// Adds some of `fields` to `object`, each with a chance of one in three.
    pub fn with(&mut self, mut object: Value, fields: &[(&str, Maker)]) -> Value {
        for (name, make) in fields {
            if self.below(3) == 2 {
                object[name] = make(self);
            }
        }
        object
    }

    /// One to five keys from `start` on, in order, each given its frame.
    pub fn keys(&mut self, start: f64, mut key: impl FnMut(&mut Self) -> Value) -> Value {
        let mut frame = start;
        let timed = |_| {
            let mut key = key(self);
            key["frame"] = json!(frame);
            frame += self.between(1.0, 17.0);
            key
        };
        let mut keys: Vec<_> = (0..5).map(timed).collect();
        keys.truncate(1 + self.below(5));
        json!(keys)
    }

    pub fn value_keys(&mut self, low: f64, high: f64) -> Value {
        self.keys(0.0, |dice| {
            let key = json!({"value": dice.between(low, high)});
            dice.with(key, &[("interpolation", |dice| dice.interpolation()), ("out", |dice| dice.share())])
        })
    }

    /// A number, or keys of one.
    pub fn keyable(&mut self, low: f64, high: f64) -> Value {
        if self.below(3) == 2 { self.value_keys(low, high) } else { json!(self.between(low, high)) }
    }
}
