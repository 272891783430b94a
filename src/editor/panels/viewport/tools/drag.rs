//! A move, rotate or scale in progress: from the pointer and the keyboard to one change.

use super::super::handles::hit_number;
use super::super::overlay;
use super::super::projector::Projector;
use super::gizmo::Grip;
use super::rings;
use crate::edit::pose::Turn;
use crate::edit::selection::{Item, Part};
use crate::edit::transform::{DragSubject, GroupTransform, Reach, SpatialChange};
use crate::editor::commands::{Request, Requests};
use crate::editor::document::Keymap;
use crate::editor::document::Verb;
use crate::editor::document::{View, subjects};
use crate::editor::widgets::theme::{AXIS_NAMES, color};
use crate::editor::widgets::{shield, type_amount};
use crate::readable::round_to;
use eframe::egui::{CursorIcon, Event, Key, Pos2, Response, Shape, Stroke, Ui, Vec2};
use glam::{DQuat, DVec3, dvec3};
use std::rc::Rc;

const SNAP_DEGREES: f64 = 15.0;
/// How many points up the screen a ball must be pulled before it lets go of the ground.
const STICKINESS: f64 = 5.0;

pub(super) struct Drag {
    verb: Verb,
    pub grip: Grip,
    transform: Rc<GroupTransform>,
    pivot: DVec3,
    /// From the world's axes to the gizmo's.
    axes: DQuat,
    /// The view as it was at the start. A camera that watches what is moved would otherwise chase it.
    projector: Projector,
    start: Pos2,
    /// The real pointer, and the one that the drag follows, which Shift slows down.
    pointer: [Pos2; 2],
    /// How far the pointer has gone round the pivot, in radians anticlockwise.
    swept: f64,
    /// One number for each free axis.
    typed: Vec<String>,
    /// Whether it goes on with no button held.
    pub is_modal: bool,
    /// Whether it holds the place of a hit, which is the target of the throw before.
    is_hit: bool,
}

impl Drag {
    pub fn new(
        view: &View,
        projector: &Projector,
        subjects: Vec<DragSubject>,
        hold: (Verb, Grip, DVec3),
        start: Pos2,
    ) -> Self {
        let (verb, grip, pivot) = hold;
        let is_hit = subjects.iter().all(|it| hit_number(view, &it.item).is_some());
        let objects = view.shot.objects.iter().filter(|_| verb == Verb::Move).map(|object| view.locate(object));
        let transform = Rc::new(GroupTransform::new(subjects, view.frame, objects, subjects::reach(view, verb)));
        let (projector, typed, axes) = (*projector, Vec::new(), subjects::axes(view));
        Self {
            verb,
            grip,
            transform,
            pivot,
            axes,
            projector,
            start,
            pointer: [start; 2],
            swept: 0.0,
            typed,
            is_modal: false,
            is_hit,
        }
    }

    /// Previews the change as it now stands. Gives whether the drag goes on.
    pub fn update(&mut self, ui: &Ui, response: &Response, view: &View, requests: &mut Requests) -> bool {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return false;
        }
        let shield = self.is_modal.then(|| shield(ui));
        if shield.as_ref().is_some_and(Response::secondary_clicked) {
            requests.push(Request::Cancel);
            return false;
        }
        // Tab steps between typed numbers, and must not leave a button waiting for Enter.
        ui.memory_mut(|memory| memory.stop_text_input());
        let is_maya = view.preferences.keymap == Keymap::Maya;
        let (events, modifiers, pointer, is_snap_held, is_entered) = ui.input(|input| {
            let is_snap_held =
                input.modifiers.command || is_maya && [Key::X, Key::J].iter().any(|key| input.key_down(*key));
            (
                input.events.clone(),
                input.modifiers,
                input.pointer.latest_pos(),
                is_snap_held,
                input.key_pressed(Key::Enter),
            )
        });
        events.iter().for_each(|event| self.handle_key(event, self.is_modal || !is_maya));
        self.follow(pointer.unwrap_or(self.pointer[0]), if modifiers.shift { 0.1 } else { 1.0 });

        if let Some((change, amount)) = self.change(view.preferences.viewport.snap != is_snap_held) {
            let transform = self.transform.clone();
            let note = if transform.unsticks(change) { "    Stick is now off" } else { "" };
            overlay::readout(ui, self.projector.rect, &format!("{}    {amount}{note}", self.label()));
            requests.preview(self.label(), move |shot, _| transform.apply(shot, change));
        }
        self.paint(ui);
        ui.set_cursor_icon(CursorIcon::Grabbing);
        requests.hint(&[("0-9", "Type a value"), ("Ctrl", "Snap"), ("Shift", "Slowly"), ("Esc", "Cancel")]);
        if self.is_modal {
            requests.hints.splice(..0, [("Click", "Keep"), ("X Y Z", "Axis"), ("Shift+X Y Z", "Plane")]);
        }
        !is_entered && shield.map_or(response.dragged(), |shield| !shield.clicked() && !shield.drag_stopped())
    }

    fn handle_key(&mut self, event: &Event, takes_axes: bool) {
        match event {
            Event::Text(text) => {
                let mut number = self.typed.last().cloned().unwrap_or_default();
                text.chars().for_each(|letter| type_amount(&mut number, letter));
                match self.typed.last_mut() {
                    Some(last) => *last = number,
                    None => self.typed.extend((!number.is_empty()).then_some(number)),
                }
            }
            Event::Key { key: Key::Backspace, pressed: true, .. } => {
                self.typed.pop_if(|number| number.pop().is_none() || number.is_empty());
            }
            Event::Key { key: Key::Tab, pressed: true, .. } if self.verb == Verb::Move => {
                self.typed.resize((self.typed.len().max(1) + 1).min(self.grip.axes().len()), String::new());
            }
            Event::Key { key: Key::R, pressed: true, repeat: false, .. } if self.verb == Verb::Rotate => {
                self.grip = if self.grip == Grip::Free { Grip::View } else { Grip::Free };
            }
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } if takes_axes => {
                let Some(axis) = [Key::X, Key::Y, Key::Z].iter().position(|it| it == key) else { return };
                let grip =
                    if modifiers.shift && self.verb != Verb::Rotate { Grip::Plane(axis) } else { Grip::Axis(axis) };
                self.grip = if self.grip == grip { Grip::unbound(self.verb) } else { grip };
            }
            _ => {}
        }
    }

    fn centre(&self) -> Pos2 {
        self.projector.project(self.pivot).unwrap_or(self.projector.rect.center())
    }

    fn follow(&mut self, pointer: Pos2, pace: f32) {
        let [actual, counted] = self.pointer;
        let next = counted + (pointer - actual) * pace;
        let [from, to] = [counted, next].map(|spot| spot - self.centre());
        self.swept += libm::atan2((from.y * to.x - from.x * to.y).into(), from.dot(to).into());
        self.pointer = [pointer, next];
    }

    fn typed(&self, index: usize) -> Option<f64> {
        let number = self.typed.get(index).and_then(|text| text.parse::<f64>().ok());
        (!self.typed.is_empty()).then(|| number.unwrap_or(0.0).clamp(-1e6, 1e6))
    }

    /// A number as the readout shows it: as typed, or else as it stands.
    fn shown(&self, index: usize, value: f64) -> String {
        let caret = if index + 1 == self.typed.len() { "|" } else { "" };
        self.typed.get(index).map_or_else(|| round_to(value, 4).to_string(), |text| format!("{text}{caret}"))
    }

    /// The change, and the words for it.
    fn change(&self, snaps: bool) -> Option<(SpatialChange, String)> {
        let snapped = |value: f64, step: f64| (value / step).round() * step + 0.0;
        let about = if let Grip::Axis(axis) = self.grip { AXIS_NAMES[axis] } else { "" };
        Some(match self.verb {
            Verb::Move => return self.movement(snaps),
            Verb::Rotate => {
                let (axis, radians) = self.rotation();
                let degrees =
                    self.typed(0).unwrap_or(snapped(radians.to_degrees(), if snaps { SNAP_DEGREES } else { 0.1 }));
                (SpatialChange::Turn(Turn { axis, degrees }), format!("{about} {}°", self.shown(0, degrees)))
            }
            Verb::Scale => {
                let [from, to] =
                    [self.start, self.pointer[1]].map(|spot| f64::from(spot.distance(self.centre())) + 10.0);
                let factor = self.typed(0).unwrap_or(snapped(to / from, if snaps { 0.1 } else { 0.001 }));
                let mut factors = DVec3::ONE;
                self.grip.axes().into_iter().for_each(|axis| factors[axis] = factor);
                (SpatialChange::Scale(factors), format!("{about} {}", self.shown(0, factor)))
            }
        })
    }

    fn movement(&self, snaps: bool) -> Option<(SpatialChange, String)> {
        let (axes, scale) = (self.grip.axes(), self.projector.metres_per_point(self.pivot));
        let is_turned = self.grip != Grip::Free || !self.typed.is_empty();
        let (mut by, turn) = (DVec3::ZERO, if is_turned { self.axes } else { DQuat::IDENTITY });
        if self.typed.is_empty() {
            let [from, to] = [self.start, self.pointer[1]]
                .map(|spot| self.grip.hold_turned(turn, &self.projector, self.pivot, spot));
            // No more digits than the pointer can tell apart.
            by = (turn.conjugate() * (to? - from?)).map(|metres| round_to(metres, (-libm::log10(scale)).ceil() as i32));
            // Height snaps by steps from the start, so that a ball can return to the ground. X and Z snap to the grid.
            let step = libm::exp10(libm::log10(4.0 * scale).ceil());
            let origin = if turn == DQuat::IDENTITY { self.pivot.with_y(0.0) } else { DVec3::ZERO };
            for axis in (0..3).filter(|axis| snaps && by[*axis] != 0.0).collect::<Vec<_>>() {
                by[axis] = ((origin[axis] + by[axis]) / step).round() * step - origin[axis];
            }
        } else {
            axes.iter().enumerate().for_each(|(index, axis)| by[*axis] = self.typed(index).unwrap_or(0.0));
        }
        let is_meant = self.grip != Grip::Free || self.projector.camera.is_orthographic;
        let lifts = !self.typed.is_empty() || is_meant && (turn * by).y > STICKINESS * scale;
        let word = |(index, axis): (usize, &usize)| format!("{} {} m", AXIS_NAMES[*axis], self.shown(index, by[*axis]));
        Some((
            SpatialChange::Move { by: turn * by, lifts },
            axes.iter().enumerate().map(word).collect::<Vec<_>>().join("    "),
        ))
    }

    /// The axis and the angle that the pointer asks for.
    fn rotation(&self) -> (DVec3, f64) {
        let camera = &self.projector.camera;
        let (to_eye, moved) = (-camera.sight(self.pivot), (self.pointer[1] - self.start) / rings::RADIUS);
        let rolled = camera.rotation * dvec3(moved.y.into(), moved.x.into(), 0.0);
        match self.grip {
            Grip::Free => (rolled.normalize_or(to_eye), rolled.length()),
            Grip::Axis(axis) | Grip::Plane(axis) => match self.axes * DVec3::AXES[axis] {
                // The pointer cannot circle a ring that is seen edge on, so it drags along it.
                axis if axis.dot(to_eye).abs() < 0.3 => (axis, rolled.dot(axis)),
                axis => (axis, self.swept * axis.dot(to_eye).signum()),
            },
            Grip::View => (to_eye, self.swept),
        }
    }

    fn label(&self) -> String {
        let what = match &self.transform.subjects[..] {
            [DragSubject { item: Item { object, part, .. }, .. }] => match part {
                Part::Whole if self.transform.reach == Reach::Pivot => "Pivot",
                Part::Whole => object,
                Part::Point { .. } => "Point",
                Part::Aim { .. } if self.is_hit => "Hit",
                Part::Aim { aim, .. } => aim.label(),
                _ => "Key",
            },
            _ => "Selection",
        };
        format!("{:?} {what}", self.verb)
    }

    /// Draws the constrained axes, and for a rotate or a scale a line from the pivot to the pointer.
    fn paint(&self, ui: &Ui) {
        let centre = self.centre();
        for axis in self.grip.axes().into_iter().filter(|_| matches!(self.grip, Grip::Axis(_) | Grip::Plane(_))) {
            let ahead = self.pivot + self.axes * DVec3::AXES[axis] * 10.0 * self.projector.metres_per_point(self.pivot);
            let along =
                self.projector.project(ahead).map_or(Vec2::ZERO, |ahead| (ahead - centre).normalized()) * 4000.0;
            ui.painter().line_segment([centre - along, centre + along], (1.0, color::AXES[axis].gamma_multiply(0.8)));
        }
        if self.verb != Verb::Move {
            ui.painter().extend(Shape::dashed_line(
                &[centre, self.pointer[0]],
                Stroke::new(1.0, color::TEXT),
                4.0,
                3.0,
            ));
        }
    }
}
