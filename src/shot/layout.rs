//! Lays JSON out for people: whatever is short and flat stays on one line.

use serde::Serialize;
use serde_json::Value;

pub(super) fn to_text(document: &impl Serialize) -> String {
    // Only a map whose keys are not strings fails, and a shot has none.
    let document = serde_json::to_value(document).unwrap_or_default();
    let mut text = String::new();
    write(&document, 0, &mut text);
    text + "\n"
}

fn is_plain(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

/// A list of plain values, or an object of those and such lists.
fn is_flat(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_plain),
        Value::Object(fields) => fields.values().all(|field| !field.is_object() && is_flat(field)),
        _ => true,
    }
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let (brackets, entries): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(name, field)| (Some(name), field)).collect()),
        Value::Number(number) => {
            let written = number.to_string();
            return text.push_str(
                written.strip_suffix(".0").map_or(&written, |whole| if whole == "-0" { "0" } else { whole }),
            );
        }
        plain => return text.push_str(&plain.to_string()),
    };
    let line_break = |depth: usize| format!("\n{}", "  ".repeat(depth));
    let inline = depth > 0 && is_flat(value);
    text.push(brackets[0]);
    for (index, (name, entry)) in entries.into_iter().enumerate() {
        if index > 0 {
            text.push_str(if inline { ", " } else { "," });
        }
        if !inline {
            text.push_str(&line_break(depth + 1));
        }
        if let Some(name) = name {
            text.push_str(&format!("{}: ", Value::from(name.as_str())));
        }
        write(entry, depth + 1, text);
    }
    if !inline {
        text.push_str(&line_break(depth));
    }
    text.push(brackets[1]);
}
