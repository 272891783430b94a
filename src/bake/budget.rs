//! The memory that one bake may fill and the work that it may waste, shared by all its threads.

use super::path::MEND_THE_TARGET;
use crate::error::{Error, Result};
use crate::limits;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Whether it runs out depends on the shot alone. Which object is then left out does not, so the whole bake fails.
pub(super) struct Budget {
    spent: AtomicUsize,
    limit: usize,
    overruns: AtomicUsize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(limits::BAKE_BYTES)
    }
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { spent: AtomicUsize::new(0), limit, overruns: AtomicUsize::new(0) }
    }

    /// Makes something and counts its `size`, unless too much has been made already.
    pub fn spend<T>(&self, make: impl FnOnce() -> Result<T>, size: impl Fn(&T) -> usize) -> Result<T> {
        self.check()?;
        if self.overruns.load(Ordering::Relaxed) >= limits::OVERRUNS {
            return Err(Error::new("it was not tried, as others have passed a limit").with_remedy(MEND_THE_TARGET));
        }
        make()
            .inspect(|made| _ = self.spent.fetch_add(size(made), Ordering::Relaxed))
            .inspect_err(|error| _ = self.overruns.fetch_add(error.is_overrun().into(), Ordering::Relaxed))
    }

    pub fn check(&self) -> Result<()> {
        if self.spent.load(Ordering::Relaxed) <= self.limit {
            return Ok(());
        }
        Err(Error::new("its motion would fill more than the limit of 2 GB of memory")
            .with_remedy("Split the shot, or shorten it")
            .at("objects"))
    }
}
