//! A line on a terminal that says what is being done, and for how long it has been.

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use std::fmt;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use trundle::Cancel;

/// Work that ends sooner than this shows nothing.
const QUIET: Duration = Duration::from_millis(500);
pub const TICK: Duration = Duration::from_millis(120);

/// A bake that is given this has its searches shown.
pub static SHOWN: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// A style whose template may have `{search}`.
pub fn style(template: &str) -> ProgressStyle {
    let search = |_: &ProgressState, line: &mut dyn fmt::Write| {
        SHOWN.search_progress().into_iter().for_each(|share| _ = write!(line, "Searching {:.0}% · ", 100.0 * share));
    };
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_spinner())
        .with_key("search", search)
}

/// Runs `work`, which is given a way to say what it is doing. The line is gone when this returns.
pub fn during<T>(work: impl FnOnce(&dyn Fn(String)) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&drop);
    }
    let (stages, inbox) = channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let line = ProgressBar::new_spinner().with_style(style("{spinner} {elapsed:>3} {search}{wide_msg}"));
            let (began, mut stage) = (Instant::now(), String::new());
            loop {
                match inbox.recv_timeout(TICK) {
                    Ok(next) => stage = next,
                    Err(RecvTimeoutError::Timeout) if began.elapsed() < QUIET => {}
                    Err(RecvTimeoutError::Timeout) => {
                        line.set_message(stage.clone());
                        line.tick();
                    }
                    Err(RecvTimeoutError::Disconnected) => return line.finish_and_clear(),
                }
            }
        });
        work(&move |stage| _ = stages.send(stage))
    })
}
