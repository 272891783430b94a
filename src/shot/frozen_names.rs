//! What has become of the names in a frozen take. The take's own file is never changed, so the shot keeps track.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each name in the frozen take that has changed since, the name now, or null if that was deleted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct FrozenNames(BTreeMap<String, Option<String>>);

impl FrozenNames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name now of what the take calls `then`. `None` if it has been deleted, or its name has passed to another.
    pub fn now<'a>(&'a self, then: &'a str) -> Option<&'a str> {
        match self.0.get(then) {
            Some(now) => now.as_deref(),
            None => self.0.values().all(|now| now.as_deref() != Some(then)).then_some(then),
        }
    }

    /// Its new name, if it has one.
    pub fn renamed(&self, then: &str) -> Option<&str> {
        self.0.get(then)?.as_deref()
    }

    /// Notes that what was called `old` until now is called `new`, or is deleted.
    pub fn note(&mut self, old: &str, new: Option<&str>) {
        let new = new.map(str::to_owned);
        match self.0.values_mut().find(|now| now.as_deref() == Some(old)) {
            Some(now) => *now = new,
            // If the take's `old` is accounted for, this one is a newcomer that was given its name.
            None => _ = self.0.entry(old.to_owned()).or_insert(new),
        }
        self.0.retain(|then, now| now.as_ref() != Some(then));
    }

    /// A name that is given to two things of the take.
    pub(super) fn shared(&self) -> Option<&str> {
        let mut seen = std::collections::BTreeSet::new();
        self.0.values().flatten().map(String::as_str).find(|name| !seen.insert(*name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_followed_through_swaps_and_deletions() {
        let mut names = FrozenNames::default();
        [("A", "X"), ("B", "A"), ("X", "B")].into_iter().for_each(|(old, new)| names.note(old, Some(new)));
        assert_eq!(["A", "B", "C"].map(|then| names.now(then)), [Some("B"), Some("A"), Some("C")]);

        // A new ball that is given a deleted one's name is not that ball, even when it is renamed.
        names.note("C", None);
        names.note("C", Some("D"));
        assert_eq!(names.now("C"), None);
    }
}
