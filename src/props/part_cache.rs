//! Lets balls of one size or colour, and copies, share their meshes and materials.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

pub(crate) struct PartCache<K, V>(LazyLock<Mutex<HashMap<K, Arc<V>>>>);

impl<K: Eq + std::hash::Hash, V> PartCache<K, V> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if made.len() >= 64 && made.len().is_power_of_two() && !made.contains_key(&key) {
            made.retain(|_, value| Arc::strong_count(value) > 1);
        }
        made.entry(key).or_insert_with(|| Arc::new(make())).clone()
    }
}
