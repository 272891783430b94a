//! What a search tells the outside, and hears from it.

use crate::cancel::Cancel;
use crate::limits;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Shows how far a search has got, and tells it when to stop. No answer depends on its count, which depends on timing.
pub(crate) struct Effort<'a> {
    cancel: &'a Cancel,
    spent: AtomicUsize,
}

impl<'a> Effort<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, spent: AtomicUsize::new(0) }
    }

    pub fn is_stopped(&self) -> bool {
        self.cancel.stops_searches()
    }

    pub fn has_begun(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > 0
    }

    pub fn add(&self, work: usize) {
        let share = (self.spent.fetch_add(work, Ordering::Relaxed) + work) as f64 / limits::SEARCH_STEPS as f64;
        // Each phase of a search has an allowance of its own, and how many are needed is not known until the end.
        self.cancel.report_search(Some(share / (share + 0.5)));
    }
}

impl Drop for Effort<'_> {
    fn drop(&mut self) {
        self.cancel.report_search(None);
    }
}
