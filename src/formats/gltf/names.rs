//! Names that other programs cannot tell apart.

use std::collections::HashMap;

/// A warning for each pair of node names that are the same once three.js has tidied them.
pub(crate) fn name_clashes<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashMap::new();
    let clash = |name: &'a str| {
        let tidied = name.replace(char::is_whitespace, "_").replace(['[', ']', '.', ':', '/'], "");
        let other = seen.insert(tidied.clone(), name)?;
        Some(format!("three.js will know both \"{other}\" and \"{name}\" as \"{tidied}\". Rename one"))
    };
    names.filter_map(clash).collect()
}
