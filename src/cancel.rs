//! Stopping a bake from another thread, and seeing how its searches are getting on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

/// Stops the bakes that were given it or a clone of it. See [`bake_cancellable`](crate::bake_cancellable).
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    shared: Arc<Shared>,
    /// After this, searches give the best that they have found.
    searches_end: Option<Instant>,
}

#[derive(Debug, Default)]
struct Shared {
    is_cancelled: AtomicBool,
    are_searches_stopped: AtomicBool,
    /// In thousandths. It is 0 while there is no search.
    progress: AtomicU32,
}

impl Cancel {
    /// One that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes those bakes end soon, with an error of the kind [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Relaxed)
    }

    /// While one of those bakes is searching for a launch, the share of its allowance that the search has used.
    pub fn search_progress(&self) -> Option<f64> {
        Some(self.shared.progress.load(Relaxed)).filter(|it| *it > 0).map(|it| f64::from(it) / 1000.0)
    }

    pub(crate) fn report_search(&self, share: Option<f64>) {
        self.shared.progress.store(share.map_or(0, |share| (1000.0 * share).clamp(1.0, 1000.0) as u32), Relaxed);
    }

    /// Makes every search give the best that it has found. The bake goes on.
    #[cfg(feature = "editor")]
    pub(crate) fn stop_searches(&self) {
        self.shared.are_searches_stopped.store(true, Relaxed);
    }

    /// A clone, with which searches stop at this time.
    #[cfg(feature = "editor")]
    pub(crate) fn with_searches_until(&self, end: Instant) -> Self {
        Self { shared: self.shared.clone(), searches_end: Some(end) }
    }

    pub(crate) fn stops_searches(&self) -> bool {
        self.is_cancelled()
            || self.shared.are_searches_stopped.load(Relaxed)
            || self.searches_end.is_some_and(|end| Instant::now() >= end)
    }
}
