//! The open document, with its bake, the playhead and the preferences: all that the panels can see.

use super::baker::Baker;
use super::open::Document;
use super::playback::Playback;
use super::preferences::Preferences;
use super::shot::Edit;
use super::view::{DocumentView, GltfView, View};
use crate::edit::answers::{self, HeldBack, Steered};
use crate::edit::selection::Selection;
use crate::edit::upkeep;
use crate::readable::round_to;
use crate::shot::Shot;
use std::sync::{Arc, Weak};
use std::time::Duration;

pub(crate) struct Workspace {
    pub document: Document,
    /// Idle while a glTF file is open.
    baker: Baker,
    pub playback: Playback,
    pub preferences: Preferences,
    /// The camera that the viewport looks through.
    pub through: Option<String>,
    /// What the latest edit asked of a search, if it was a drag that may give way.
    pub steered: Option<Steered>,
    /// Whether the next edit lets its throws take other routes.
    pub frees_routes: bool,
    /// The latest moment of a drag, before the last answers were put into it.
    asked: Option<Shot>,
    /// The states of the shot that hold the answers to their own searches. An undo or a redo leaves those as they are.
    settled: Vec<Weak<Shot>>,
}

fn is_among(states: &[Weak<Shot>], shot: &Arc<Shot>) -> bool {
    states.iter().any(|state| state.as_ptr() == Arc::as_ptr(shot))
}

impl Workspace {
    /// `wake` is called from another thread when a bake is ready.
    pub fn new(document: Document, preferences: Preferences, wake: impl Fn() + Send + 'static) -> Self {
        let playback = Playback::at_start(document.timebase());
        let (baker, (through, steered, frees_routes, asked, settled)) = (Baker::new(wake), Default::default());
        let mut workspace =
            Self { document, baker, playback, preferences, through, steered, frees_routes, asked, settled };
        workspace.update(false);
        workspace
    }

    pub fn view(&self) -> DocumentView<'_> {
        let Self { baker, playback, preferences, .. } = self;
        let is_camera = |name: &&str| baker.bake().and_then(|it| it.object(name)).is_some_and(|it| it.lens.is_some());
        match &self.document {
            Document::Shot(document) => {
                let view = View {
                    document,
                    shot: document.shot(),
                    selection: document.selection(),
                    baker,
                    bake: baker.bake(),
                    playback,
                    frame: playback.frame(),
                    preferences,
                    through: self.through.as_deref().filter(is_camera),
                };
                DocumentView::Shot(View {
                    frame: round_to(view.own_frame(view.active_object(), view.frame), 4),
                    ..view
                })
            }
            Document::Gltf(file) => DocumentView::Gltf(GltfView { file, playback, preferences }),
        }
    }

    pub fn shot_view(&self) -> Option<View<'_>> {
        self.view().shot().copied()
    }

    pub fn shot(&self) -> Option<&Arc<Shot>> {
        Some(self.document.as_shot()?.shot())
    }

    /// Starts any bake or glTF analysis that is due, and collects results. With `wait`, it blocks until all is done.
    pub fn update(&mut self, wait: bool) {
        match &mut self.document {
            Document::Shot(document) => {
                self.baker.update(document.shot(), document.is_previewing());
                if wait {
                    self.baker.wait(Duration::MAX);
                }
            }
            Document::Gltf(gltf) => gltf.update(wait),
        }
    }

    /// Moves the playhead on to the clock's time. It waits for a simulation that has not got so far.
    pub fn advance(&mut self, now: f64) {
        self.playback.advance(self.document.timebase(), now, self.preferences.looping, self.baker.simulated_until());
    }

    /// Once an edit is baked, writes in the launches and strokes that were found for it, as a part of that edit.
    ///
    /// Gives what held a drag back, if it had to give way.
    pub fn settle(&mut self) -> Option<HeldBack> {
        let document = self.document.as_shot_mut().filter(|it| it.has_unsaved_changes() && !it.is_previewing())?;
        let is_due = !is_among(&self.settled, document.shot()) && answers::has_goals(document.shot());
        let bake = self.baker.bake_of(document.shot()).filter(|_| is_due)?;
        let mut shot = Shot::clone(document.shot());
        answers::write_back(&mut shot, bake);
        let hindrance = self.steered.take().and_then(|steered| answers::give_way(&mut shot, bake, &steered));
        document.amend(shot);
        self.settled.retain(|it| it.strong_count() > 0);
        self.settled.push(Arc::downgrade(document.shot()));
        hindrance
    }

    /// Ends any drag, and blocks until the launches and strokes that the last edit asked for are found.
    pub fn finish_searches(&mut self) {
        let Some(document) = self.document.as_shot_mut() else { return };
        document.commit();
        let is_settled = is_among(&self.settled, document.shot());
        if !is_settled && document.has_unsaved_changes() && answers::has_goals(document.shot()) {
            self.update(true);
        }
    }

    /// Makes one undo step on the shot, if one is open. Gives whether that changed it.
    pub fn edit(&mut self, label: &str, edit: impl Edit) -> bool {
        let Some(document) = self.document.as_shot_mut() else { return false };
        let before = document.shot().clone();
        self.steered = None;
        document.edit(label, kept_in_step(edit, &self.baker, std::mem::take(&mut self.frees_routes)));
        !Arc::ptr_eq(&before, document.shot())
    }

    /// Shows one moment of a drag.
    pub fn preview(&mut self, label: &str, edit: impl Edit) {
        let Some(document) = self.document.as_shot_mut() else { return };
        // Until a drag has begun, the bake may be of a state that has since been undone.
        let last_moment = self.baker.bake().filter(|_| document.is_previewing());
        let edit = kept_in_step(edit, &self.baker, std::mem::take(&mut self.frees_routes));
        let (now, asked) = (document.shot().clone(), &mut self.asked);
        let asked_before = asked.take().filter(|_| document.is_previewing());
        document.preview(label, move |shot: &mut Shot, selection: &mut Selection| {
            let base = last_moment.filter(|bake| bake.has_answers()).map(|bake| (shot.clone(), bake));
            edit(shot, selection);
            *asked = answers::has_goals(shot).then(|| shot.clone());
            match base {
                // The same question from another start might get another answer, under a pointer that is still.
                _ if asked_before.as_ref() == Some(shot) => shot.clone_from(&now),
                Some((base, bake)) if base != *shot => answers::carry_on(&base, shot, bake),
                _ => {}
            }
        });
        self.steered = None;
    }

    pub fn stop_search(&self) {
        self.baker.stop_search();
    }

    pub fn select(&mut self, selection: Selection) {
        if let Some(document) = self.document.as_shot_mut() {
            document.select(selection);
        }
    }

    /// Ends a drag as if it had never begun.
    pub fn cancel_preview(&mut self) {
        if let Some(document) = self.document.as_shot_mut() {
            self.steered.take_if(|_| document.is_previewing());
            document.cancel();
        }
    }
}

/// The same edit, with what must be put right after it.
fn kept_in_step(edit: impl Edit, baker: &Baker, frees_routes: bool) -> impl Edit {
    move |shot: &mut Shot, selection: &mut Selection| {
        let earlier = upkeep::is_needed(shot).then(|| shot.clone());
        edit(shot, selection);
        let keep = if frees_routes { upkeep::keep_all_but_routes } else { upkeep::keep_in_step };
        earlier.iter().for_each(|earlier| keep(earlier, shot, baker.bake()));
    }
}
