//! Which throws have moved each other.

use super::baked::Bake;
use std::collections::{BTreeSet, HashMap};

/// An object's name, and an index in its path.
type SegmentName<'a> = (&'a str, usize);

impl Bake {
    /// Some segments, with each throw that one of them met, and so on. They are given by the names of their objects.
    pub(crate) fn with_throws_met<'a>(
        &'a self,
        segments: impl Iterator<Item = SegmentName<'a>>,
    ) -> HashMap<&'a str, BTreeSet<usize>> {
        let segment_at =
            |name: &'a str, time: f64| Some((name, self.results.motions.get(name)?.segment_index_at(time)?));
        let mut links: HashMap<SegmentName, Vec<SegmentName>> = HashMap::new();
        for (name, motion) in &self.results.motions {
            for met in motion.flights.iter().flat_map(|flight| &flight.acquaintances).filter(|it| it.is_thrown) {
                if let Some((own, theirs)) = segment_at(name, met.time).zip(segment_at(&met.with.name, met.time)) {
                    links.entry(own).or_default().push(theirs);
                    links.entry(theirs).or_default().push(own);
                }
            }
        }
        let (mut found, mut ahead) = (HashMap::<_, BTreeSet<_>>::new(), Vec::from_iter(segments));
        while let Some((name, index)) = ahead.pop() {
            found.entry(name).or_default().insert(index);
            ahead.extend(links.remove(&(name, index)).unwrap_or_default());
        }
        found
    }
}
