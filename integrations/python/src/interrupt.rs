//! Lets Ctrl+C stop a long bake.

use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use trundle::Cancel;

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// Runs `work` on another thread. If a signal's handler raises meanwhile, the work is cancelled and that is raised.
///
/// Python runs its handlers only on the main thread, and only when asked, so the calling thread stays free to ask.
pub fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce(&Cancel) -> T + Send) -> PyResult<T> {
    py.detach(|| {
        let (cancel, (alive, ended)) = (&Cancel::new(), channel::<()>());
        std::thread::scope(|scope| {
            let worker = scope.spawn(move || {
                let _alive = alive;
                work(cancel)
            });
            while ended.recv_timeout(SIGNAL_CHECKS) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.cancel())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
