//! Changes JSON as JSON, because nearly every change to its bytes stops at the parser.

use fastrand::Rng;
use serde_json::{Value, json};

const EDGES: [f64; 16] =
    [0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 1e-300, 1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9, -1e9, 4_294_967_296.0, 1e300];

/// A mutator for `fuzz_mutator!`. It leaves a third of the inputs, and all that are not JSON, to libFuzzer's own.
pub fn mutate_json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..3) > 0
        && let Ok(mut root) = serde_json::from_slice::<Value>(&data[..size])
    {
        change(&mut root, &mut rng);
        let text = root.to_string();
        if text.len() <= max_size {
            data[..text.len()].copy_from_slice(text.as_bytes());
            return text.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
}

fn change(root: &mut Value, rng: &mut Rng) {
    let mut places = Vec::new();
    list_places(root, String::new(), &mut places);
    let [place, other] = [(); 2].map(|()| &places[rng.usize(..places.len())]);
    let other = root.pointer(other).cloned().unwrap_or_default();
    let Some(value) = root.pointer_mut(place) else { return };
    match (value, rng.u8(..8)) {
        (value, 0) => *value = other,
        (Value::Number(number), kind) => {
            let (old, edge) = (number.as_f64().unwrap_or(0.0), EDGES[rng.usize(..EDGES.len())]);
            let new = [edge, old + edge, old * edge][usize::from(kind % 3)];
            let is_index = new.fract() == 0.0 && new.abs() < 1e18;
            *number = if is_index { json!(new as i64) } else { json!(new) }.as_number().unwrap_or(number).clone();
        }
        (Value::Array(items), kind) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            if kind % 2 == 0 { items.push(items[index].clone()) } else { drop(items.remove(index)) }
        }
        (Value::Object(fields), kind) => match (other, rng.choice(fields.keys()).cloned()) {
            (Value::Object(more), _) if kind % 2 == 0 => fields.extend(rng.choice(more)),
            (_, name) => drop(name.map(|name| fields.shift_remove(&name))),
        },
        (Value::Bool(flag), _) => *flag = !*flag,
        (value, _) => *value = if other.is_string() { other } else { Value::Null },
    }
}

fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| list_places(item, format!("{place}/{index}"), places));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| list_places(field, format!("{place}/{name}"), places));
        }
        _ => {}
    }
    places.push(place);
}
