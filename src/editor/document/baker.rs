//! The worker thread that bakes the newest state of the shot.

use crate::bake::{self, Bake, Patience};
use crate::shot::Shot;
use crate::{Cancel, Error, ErrorKind, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// A long simulation is shown after this long, as far as it has got. Each later slice is twice as long as the last.
const FIRST_SLICE: Duration = Duration::from_millis(150);
/// A search gets this long in one moment of a drag. The best that it has then is shown, and it goes on if the pointer rests.
const GLIMPSE: Duration = Duration::from_millis(40);

#[derive(Clone)]
struct Request {
    is_dragged: bool,
    shot: Arc<Shot>,
    /// These stop its first slice, and the rest.
    cancels: [Cancel; 2],
}

pub(crate) struct Baker {
    requests: Sender<Request>,
    results: Receiver<(Arc<Shot>, Result<Arc<Bake>>, bool)>,
    wanted: Option<Request>,
    is_busy: bool,
    bake: Option<Arc<Bake>>,
    error: Option<Error>,
}

/// The newest request, or `latest` again once a file of its `bake` changes. `None` at the end.
fn next_request(inbox: &Receiver<Request>, latest: Option<Request>, bake: Option<&Bake>) -> Option<Request> {
    const FILE_WATCH: Duration = Duration::from_millis(500);
    loop {
        match inbox.recv_timeout(FILE_WATCH) {
            Ok(oldest) => return inbox.try_iter().last().or(Some(oldest)),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(_) if latest.is_some() && bake.is_some_and(|bake| bake.assets.is_stale()) => return latest,
            Err(_) => {}
        }
    }
}

fn bake_slice(shot: &Shot, previous: Option<&Bake>, patience: Patience) -> Result<Arc<Bake>> {
    // A fault in the baker must not take unsaved work with it.
    let bake =
        catch_unwind(AssertUnwindSafe(|| bake::rebake_until(shot, previous, patience))).unwrap_or_else(|_| {
            Err(Error::new("the baker failed on this shot")
                .with_kind(ErrorKind::Dependency)
                .with_remedy("Undo the last edit"))
        })?;
    // Textures are decoded here, and not while drawing.
    bake.assets.models().for_each(|model| _ = model.parts());
    Ok(Arc::new(bake))
}

/// `deliver` is also told whether a bake is the last for its shot.
fn work(inbox: &Receiver<Request>, deliver: impl Fn(Arc<Shot>, Result<Arc<Bake>>, bool)) {
    let (mut previous, mut latest) = (None::<Arc<Bake>>, None);
    while let Some(request) = next_request(inbox, latest.take(), previous.as_deref()) {
        let searching = if request.is_dragged { GLIMPSE } else { FIRST_SLICE };
        let (mut slice, mut cancel) = (FIRST_SLICE, request.cancels[0].with_searches_until(Instant::now() + searching));
        loop {
            let patience = Patience { cancel: cancel.clone(), pause_at: Some(Instant::now() + slice) };
            let result = bake_slice(&request.shot, previous.as_deref(), patience);
            if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
                break;
            }
            let is_cut_short = slice == FIRST_SLICE && result.as_ref().is_ok_and(|bake| bake.has_unfinished_search());
            if is_cut_short {
                result
                    .iter()
                    .filter(|_| request.is_dragged)
                    .for_each(|it| deliver(request.shot.clone(), Ok(it.clone()), false));
                (slice, cancel) = (slice * 2, request.cancels[1].clone());
                continue;
            }
            let has_paused = result.as_ref().is_ok_and(|bake| bake.paused_at().is_some());
            latest = result.is_ok().then(|| request.clone());
            previous = result.clone().ok().or(previous);
            deliver(request.shot.clone(), result, !has_paused);
            if !has_paused {
                break;
            }
            (slice, cancel) = (slice * 2, request.cancels[1].clone());
        }
    }
}

impl Drop for Baker {
    fn drop(&mut self) {
        self.wanted.iter().flat_map(|request| &request.cancels).for_each(Cancel::cancel);
    }
}

impl Baker {
    /// `wake` is called from the worker whenever a bake is ready.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((requests, inbox), (outbox, results)) = (channel(), channel());
        std::thread::spawn(move || {
            work(&inbox, |shot, result, is_last| outbox.send((shot, result, is_last)).iter().for_each(|()| wake()))
        });
        Self { requests, results, wanted: None, is_busy: false, bake: None, error: None }
    }

    /// Asks for a bake of `shot` if that is new, and takes in what is ready.
    ///
    /// A drag shows the first slice of each bake that it can get. Any other edit ends the bake of an older shot at once.
    pub fn update(&mut self, shot: &Arc<Shot>, is_dragging: bool) {
        // Most bakes take less than this, and are then drawn together with the edit that caused them.
        const SHORT_WAIT: Duration = Duration::from_millis(8);
        let is_new = !self.is_wanted(shot);
        if is_new {
            let [mut first, rest] = self.wanted.take().map(|older| older.cancels).unwrap_or_default();
            rest.cancel();
            if !is_dragging {
                std::mem::take(&mut first).cancel();
            }
            let request = Request { is_dragged: is_dragging, shot: shot.clone(), cancels: [first, Cancel::new()] };
            self.is_busy = self.requests.send(request.clone()).is_ok();
            self.wanted = Some(request);
        }
        self.wait(if is_new { SHORT_WAIT } else { Duration::ZERO });
    }

    /// Blocks until the newest request is baked, or no result has come for `patience`.
    pub fn wait(&mut self, patience: Duration) {
        // A bake also comes unasked, when one of the shot's files has changed.
        while let Ok((shot, result, is_last)) =
            self.results.recv_timeout(if self.is_busy { patience } else { Duration::ZERO })
        {
            self.is_busy = !self.is_wanted(&shot) || !is_last;
            self.error = result.as_ref().err().cloned();
            self.bake = result.ok().or(self.bake.take());
        }
    }

    fn is_wanted(&self, shot: &Arc<Shot>) -> bool {
        self.wanted.as_ref().is_some_and(|wanted| Arc::ptr_eq(&wanted.shot, shot))
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// While a long search is under way, the share of its allowance that it has used.
    pub fn search_progress(&self) -> Option<f64> {
        self.wanted.as_ref().filter(|_| self.is_busy)?.cancels[1].search_progress()
    }

    /// Makes that search give the best that it has found.
    pub fn stop_search(&self) {
        self.wanted.iter().for_each(|request| request.cancels[1].stop_searches());
    }

    /// While a long simulation is under way, the frame of the output up to which it can be played.
    pub fn simulated_until(&self) -> Option<f64> {
        let bake = self.bake().filter(|_| self.is_busy)?;
        Some(bake.first_showing(bake.paused_at()?))
    }

    /// The latest bake that succeeded. It may be an edit or two behind the shot, or have paused before its end.
    pub fn bake(&self) -> Option<&Bake> {
        self.bake.as_deref()
    }

    /// The same, only if it is of this very state of the shot.
    pub fn bake_of(&self, shot: &Arc<Shot>) -> Option<&Bake> {
        self.bake().filter(|_| self.is_wanted(shot) && !self.is_busy && self.error.is_none())
    }

    /// A fault of the whole shot, which stops it from being baked.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A throw that misses its pin at first, and so needs a search.
    fn pinned(x: f64) -> Arc<Shot> {
        let throw = serde_json::json!({"type": "ballistic", "from": [0, 2, 0], "velocity": [1, 0, 0],
            "pins": [{"bounce": 2, "position": [x, null, 1]}]});
        let shot = serde_json::json!({"version": 1, "fps": 24, "frames": [0, 240],
            "objects": [{"name": "Ball", "ground": "floor", "body": {"type": "ball"}, "path": [throw]}]});
        Arc::new(Shot::from_json(&shot.to_string()).unwrap())
    }

    #[test]
    fn a_search_that_is_cancelled_is_never_shown() {
        let (mut baker, shots) = (Baker::new(|| ()), (2..40).map(|x| pinned(x.into())).collect::<Vec<_>>());
        let is_met = |bake: &Bake| bake.object("Ball").unwrap().impacts().get(1).is_some_and(|it| it.position.z > 0.99);
        for shot in &shots {
            baker.update(shot, false);
            assert!(baker.bake().is_none_or(is_met));
        }
        baker.wait(Duration::MAX);
        assert!(baker.bake_of(&shots[37]).is_some_and(is_met));
    }
}
