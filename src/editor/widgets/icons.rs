//! Icons, painted as shapes on a grid of 16 so that they are sharp at any scale.

use super::theme::size;
use crate::edit::generators::Preset;
use crate::edit::sets::SetKind;
use crate::edit::templates::{BodyKind, SegmentKind};
use crate::editor::commands::Command;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Icon {
    Ball,
    Camera,
    Plane,
    Shot,
    Spline,
    Throw,
    Follow,
    Orbit,
    Box,
    Ramp,
    House,
    Stairs,
    Cylinder,
    Bowl,
    Cup,
    Funnel,
    Track,
    Hills,
    Lathe,
    Extrusion,
    Net,
    Pieces,
    Prop,
    Copies,
    Null,
    Lock,
    Hidden,
    Model,
    Pool,
    Point,
    Key,
    KeyOutline,
    Play,
    Pause,
    StepBack,
    StepOn,
    KeyBack,
    KeyOn,
    DopeSheet,
    Graph,
    Magnet,
    Normalise,
    ToStart,
    ToEnd,
    Loop,
    Undo,
    Redo,
    Export,
    Frame,
    Trail,
    Onion,
    Thirds,
    Inset,
    Fly,
    Move,
    Rotate,
    Pencil,
    Fan,
    Pin,
    Bounce,
    Squash,
    Marking,
    Grid,
    Eye,
    Plus,
    Cross,
    Check,
    Warning,
    Left,
    Right,
    Down,
    Folder,
    File,
}

impl From<BodyKind> for Icon {
    fn from(kind: BodyKind) -> Self {
        match kind {
            BodyKind::Ball => Self::Ball,
            BodyKind::Camera => Self::Camera,
            BodyKind::Plane => Self::Plane,
            BodyKind::Null => Self::Null,
            BodyKind::Model => Self::Model,
        }
    }
}

impl From<SegmentKind> for Icon {
    fn from(kind: SegmentKind) -> Self {
        match kind {
            SegmentKind::Keys => Self::KeyOutline,
            SegmentKind::Spline => Self::Spline,
            SegmentKind::Throw => Self::Throw,
            SegmentKind::Follow => Self::Follow,
            SegmentKind::Orbit => Self::Orbit,
            SegmentKind::File => Self::File,
            SegmentKind::Pool => Self::Pool,
        }
    }
}

impl From<SetKind> for Icon {
    fn from(kind: SetKind) -> Self {
        match kind {
            SetKind::Box => Self::Box,
            SetKind::Ramp => Self::Ramp,
            SetKind::House => Self::House,
            SetKind::Stairs => Self::Stairs,
            SetKind::Cylinder => Self::Cylinder,
            SetKind::Bowl => Self::Bowl,
            SetKind::Cup => Self::Cup,
            SetKind::Funnel => Self::Funnel,
            SetKind::Track => Self::Track,
            SetKind::File => Self::Hills,
            SetKind::Lathe => Self::Lathe,
            SetKind::Extrusion => Self::Extrusion,
            SetKind::Net => Self::Net,
            SetKind::Pieces => Self::Pieces,
        }
    }
}

type Spot = (f32, f32);

/// Draws in grid units from the icon's middle.
struct Pen<'a> {
    painter: &'a Painter,
    centre: Pos2,
    /// -1 to mirror the drawing.
    facing: f32,
    stroke: Stroke,
}

impl Pen<'_> {
    fn at(&self, (x, y): Spot) -> Pos2 {
        self.centre + vec2(x * self.facing, y)
    }

    fn all(&self, spots: &[Spot]) -> Vec<Pos2> {
        spots.iter().map(|spot| self.at(*spot)).collect()
    }

    fn line(&self, spots: &[Spot]) -> &Self {
        self.add(Shape::line(self.all(spots), self.stroke))
    }

    fn outline(&self, spots: &[Spot]) -> &Self {
        self.add(Shape::closed_line(self.all(spots), self.stroke))
    }

    fn fill(&self, spots: &[Spot]) -> &Self {
        self.add(Shape::convex_polygon(self.all(spots), self.stroke.color, Stroke::NONE))
    }

    fn block(&self, (left, top): Spot, (right, bottom): Spot) -> &Self {
        self.fill(&[(left, top), (right, top), (right, bottom), (left, bottom)])
    }

    fn dot(&self, spot: Spot, radius: f32) -> &Self {
        self.add(Shape::circle_filled(self.at(spot), radius, self.stroke.color))
    }

    fn add(&self, shape: Shape) -> &Self {
        self.painter.add(shape);
        self
    }
}

/// Clockwise from `from` to `to`, in degrees from the right.
fn arc((x, y): Spot, radius: f32, from: f32, to: f32) -> Vec<Spot> {
    let angles = (0..=16).map(|step| libm::sincosf((from + (to - from) * step as f32 / 16.0).to_radians()));
    angles.map(|(sin, cos)| (x + radius * cos, y + radius * sin)).collect()
}

impl Icon {
    /// That of the thing that a command adds.
    pub fn of_added(command: Command) -> Option<Self> {
        Some(match command {
            Command::Add(kind) => kind.into(),
            Command::AddSet(kind) => kind.into(),
            Command::AddPreset(Preset::ThrownBall) => Self::Throw,
            Command::AddPreset(Preset::ChaseCamera) => Self::Follow,
            Command::AddPreset(Preset::OrbitCamera) => Self::Orbit,
            Command::AddReadyMade(preset) => {
                if preset.is_prop() {
                    Self::Prop
                } else {
                    Self::Pieces
                }
            }
            Command::Import(crate::edit::import::ImportKind::Pour) => Self::Copies,
            Command::AddTable(_) => Self::Pool,
            Command::AddPoint => Self::Spline,
            Command::AddLoop => Self::Track,
            Command::AddPreset(Preset::RestingBall) | Command::AddMarble | Command::AddStriker => Self::Ball,
            _ => return None,
        })
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let is_mirrored = matches!(self, Self::KeyBack | Self::StepBack | Self::ToStart | Self::Redo | Self::Left);
        let (centre, facing) =
            (centre.round_to_pixels(painter.pixels_per_point()), if is_mirrored { -1.0 } else { 1.0 });
        let pen = Pen { painter, centre, facing, stroke: Stroke::new(1.25, color) };
        let origin = (0.0, 0.0);

        let square = [(-2.5, -2.5), (2.5, -2.5), (2.5, 2.5), (-2.5, 2.5)];
        let screen = [(-6.5, -5.0), (6.5, -5.0), (6.5, 5.0), (-6.5, 5.0)];
        let key = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)];
        match self {
            Self::Ball => pen
                .add(Shape::circle_filled(centre, 5.5, color.gamma_multiply(0.4)))
                .add(Shape::circle_stroke(centre, 5.25, pen.stroke))
                .line(&arc(origin, 3.2, 185.0, 275.0)),
            Self::Throw => pen
                .line(&[(-6.5, 5.0), (-5.0, 0.5), (-3.2, -3.0), (-1.0, -4.6), (1.2, -4.0), (3.0, -1.5)])
                .dot((4.8, 3.0), 2.3),
            Self::Follow => {
                pen.dot((4.5, 0.0), 2.3).line(&[(-7.0, 0.0), (0.0, 0.0)]).line(&[(-3.0, -3.0), (0.0, 0.0), (-3.0, 3.0)])
            }
            Self::Orbit => pen.line(&arc(origin, 5.5, -20.0, 280.0)).dot(origin, 1.5).dot((3.6, -4.2), 1.9),
            Self::Box => pen
                .outline(&[(0.0, -6.5), (5.5, -3.5), (5.5, 3.5), (0.0, 6.5), (-5.5, 3.5), (-5.5, -3.5)])
                .line(&[(-5.5, -3.5), (0.0, -0.5), (5.5, -3.5)])
                .line(&[(0.0, -0.5), (0.0, 6.5)]),
            Self::Hills => pen.outline(&[(-7.0, 5.0), (-2.5, -5.0), (1.0, 1.5), (3.5, -1.5), (7.0, 5.0)]),
            Self::Model => {
                pen.outline(&[(0.0, -6.5), (6.5, 3.0), (1.5, 6.5), (-6.5, 3.0)]).line(&[(0.0, -6.5), (1.5, 6.5)])
            }
            Self::Pool => [(0.0, -4.2), (-2.4, 0.0), (2.4, 0.0), (-4.8, 4.2), (0.0, 4.2), (4.8, 4.2)]
                .into_iter()
                .fold(&pen, |pen, spot| pen.dot(spot, 2.0)),
            Self::House => pen.outline(&[(0.0, -6.0), (5.5, -1.0), (5.5, 5.5), (-5.5, 5.5), (-5.5, -1.0)]),
            Self::Ramp => pen.outline(&[(-6.0, -4.0), (6.5, 4.5), (-6.0, 4.5)]),
            Self::Stairs => pen.outline(&[
                (-6.0, -5.0),
                (-2.0, -5.0),
                (-2.0, -1.5),
                (2.0, -1.5),
                (2.0, 2.0),
                (6.0, 2.0),
                (6.0, 5.5),
                (-6.0, 5.5),
            ]),
            Self::Cylinder => pen.add(Shape::ellipse_stroke(pen.at((0.0, -4.0)), vec2(4.5, 2.0), pen.stroke)).line(&[
                (-4.5, -4.0),
                (-4.5, 4.5),
                (-2.5, 5.8),
                (0.0, 6.2),
                (2.5, 5.8),
                (4.5, 4.5),
                (4.5, -4.0),
            ]),
            Self::Bowl => pen.outline(&arc((0.0, -2.5), 6.5, 0.0, 180.0)),
            Self::Cup => pen.line(&[(-5.5, -5.0), (-4.0, 5.5), (4.0, 5.5), (5.5, -5.0)]).dot((0.0, 2.0), 2.0),
            Self::Lathe => pen.outline(&[
                (-3.0, -6.5),
                (3.0, -6.5),
                (1.5, -3.0),
                (5.0, 2.0),
                (2.5, 6.5),
                (-2.5, 6.5),
                (-5.0, 2.0),
                (-1.5, -3.0),
            ]),
            Self::Extrusion => pen
                .outline(&[(-6.5, -4.5), (6.5, -4.5), (6.5, 4.5), (-6.5, 4.5)])
                .dot((-2.5, 0.0), 1.5)
                .dot((2.5, 0.0), 1.5),
            Self::Net => pen
                .line(&[(-6.5, 5.5), (-6.5, -5.0), (6.5, -5.0), (6.5, 5.5)])
                .line(&[(-2.2, -5.0), (-2.2, 5.5)])
                .line(&[(2.2, -5.0), (2.2, 5.5)])
                .line(&[(-6.5, 0.5), (6.5, 0.5)]),
            Self::Pieces => pen.outline(&[(-6.5, 0.5), (6.5, 0.5), (6.5, 6.0), (-6.5, 6.0)]).line(&[
                (-3.0, 0.5),
                (-3.0, -5.5),
                (3.0, -5.5),
                (3.0, 0.5),
            ]),
            Self::Prop => pen.outline(&[(-6.5, 4.5), (-2.0, -6.0), (1.0, -4.5), (-3.5, 6.0)]).outline(&[
                (3.0, -5.0),
                (6.5, -5.0),
                (6.5, 6.0),
                (3.0, 6.0),
            ]),
            Self::Copies => pen.dot((0.0, -3.5), 2.6).dot((-3.8, 3.0), 2.6).dot((3.8, 3.0), 2.6),
            Self::Funnel => pen.outline(&[(-6.5, -5.0), (6.5, -5.0), (1.5, 1.0), (1.5, 6.0), (-1.5, 6.0), (-1.5, 1.0)]),
            Self::Track => pen
                .line(&[(-7.0, -5.0), (-6.0, 0.5), (-3.5, 4.0), (1.0, 5.0), (7.0, 5.0)])
                .add(Shape::circle_stroke(pen.at((2.0, 1.25)), 3.75, pen.stroke)),
            Self::Camera => {
                pen.block((-7.0, -4.0), (2.0, 4.0)).fill(&[(3.0, -1.0), (7.0, -4.0), (7.0, 4.0), (3.0, 1.0)])
            }
            Self::Plane => {
                pen.fill(&[(-7.0, -1.0), (6.5, -6.5), (-2.0, 1.2)]).fill(&[(-0.8, 2.2), (6.8, -6.0), (1.5, 7.0)])
            }
            Self::Shot => pen.outline(&[(-5.5, -1.5), (5.5, -1.5), (5.5, 5.5), (-5.5, 5.5)]).fill(&[
                (-6.5, -4.5),
                (5.0, -7.5),
                (5.6, -5.2),
                (-5.9, -2.2),
            ]),
            Self::Spline => pen
                .line(&[arc((-2.75, 0.5), 2.75, 170.0, 350.0), arc((2.75, -0.5), 2.75, 170.0, -10.0)].concat())
                .dot((-5.5, 2.5), 1.75)
                .dot((5.5, -2.5), 1.75),
            Self::Point => pen.outline(&square),
            Self::Key => pen.fill(&key).outline(&key),
            Self::KeyOutline => pen.outline(&key),
            Self::Play => pen.fill(&[(-4.0, -6.0), (6.0, 0.0), (-4.0, 6.0)]),
            Self::Pause => pen.block((-4.0, -5.0), (-1.0, 5.0)).block((1.0, -5.0), (4.0, 5.0)),
            Self::StepOn | Self::StepBack => {
                pen.block((-5.0, -4.0), (-3.0, 4.0)).fill(&[(-1.0, -4.5), (5.0, 0.0), (-1.0, 4.5)])
            }
            Self::KeyOn | Self::KeyBack => {
                pen.fill(&[(-7.0, -4.0), (-2.0, 0.0), (-7.0, 4.0)]).fill(&key.map(|(x, y)| (0.9 * x + 3.0, 0.9 * y)))
            }
            Self::DopeSheet => [(-3.0, -3.5), (3.0, 3.5)].iter().fold(&pen, |pen, &(across, down)| {
                pen.line(&[(-7.0, down), (7.0, down)]).fill(&key.map(|(x, y)| (0.75 * x + across, 0.75 * y + down)))
            }),
            Self::Graph => pen
                .line(&[(-5.5, 4.5), (-3.0, 4.0), (-1.2, 2.2), (1.2, -2.2), (3.0, -4.0), (5.5, -4.5)])
                .dot((-5.5, 4.5), 1.9)
                .dot((5.5, -4.5), 1.9),
            Self::Magnet => pen
                .line(&[vec![(4.0, -2.0)], arc((0.0, 1.5), 4.0, 0.0, 180.0), vec![(-4.0, -2.0)]].concat())
                .block((-5.5, -6.0), (-2.5, -3.0))
                .block((2.5, -6.0), (5.5, -3.0)),
            Self::Normalise => pen.line(&[(-6.5, -5.5), (6.5, -5.5)]).line(&[(-6.5, 5.5), (6.5, 5.5)]).line(&[
                (-6.0, 1.0),
                (-4.0, -2.5),
                (-2.0, -2.5),
                (2.0, 2.5),
                (4.0, 2.5),
                (6.0, -1.0),
            ]),
            Self::ToEnd | Self::ToStart => {
                pen.fill(&[(-5.0, -5.0), (3.0, 0.0), (-5.0, 5.0)]).block((3.0, -5.0), (5.0, 5.0))
            }
            Self::Loop => pen.line(&arc(origin, 5.0, 15.0, 315.0)).fill(&[(6.0, -6.0), (6.0, -1.0), (1.0, -1.0)]),
            Self::Undo | Self::Redo => pen
                .line(&[vec![(-5.0, -2.5)], arc((2.0, 1.0), 3.5, -90.0, 90.0), vec![(-2.0, 4.5)]].concat())
                .line(&[(-2.5, -5.5), (-5.5, -2.5), (-2.5, 0.5)]),
            Self::Export => pen
                .line(&[(-5.5, 1.0), (-5.5, 5.5), (5.5, 5.5), (5.5, 1.0)])
                .line(&[(0.0, 2.5), (0.0, -5.5)])
                .line(&[(-3.0, -2.5), (0.0, -5.5), (3.0, -2.5)]),
            Self::Frame => {
                [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].iter().fold(pen.dot(origin, 2.0), |pen, (x, y)| {
                    pen.line(&[(x * 2.0, y * 5.5), (x * 5.5, y * 5.5), (x * 5.5, y * 2.0)])
                })
            }
            Self::Trail => {
                pen.dot((-6.0, 5.0), 1.0).dot((-4.5, 1.2), 1.25).dot((-1.3, -1.8), 1.5).dot((4.0, -3.0), 2.75)
            }
            Self::Onion => pen.dot((3.0, 0.0), 4.0).line(&arc((0.0, 0.0), 4.0, 100.0, 260.0)).line(&arc(
                (-3.0, 0.0),
                4.0,
                100.0,
                260.0,
            )),
            Self::Thirds => [(-2.2, -1.7), (2.2, -1.7), (2.2, 1.7), (-2.2, 1.7)]
                .iter()
                .fold(pen.outline(&screen), |pen, spot| pen.dot(*spot, 1.0)),
            Self::Inset => pen.outline(&screen).block((0.0, 0.0), (5.0, 3.5)),
            Self::Fly => pen
                .block((-2.0, -3.5), (4.0, 3.5))
                .fill(&[(4.5, 0.0), (7.5, -3.0), (7.5, 3.0)])
                .line(&[(-7.5, -2.0), (-3.5, -2.0)])
                .line(&[(-6.5, 2.0), (-3.5, 2.0)]),
            Self::Move => [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].iter().fold(&pen, |pen, &(x, y)| {
                let wing = |side: f32| (4.2 * x + side * y, 4.2 * y + side * x);
                pen.line(&[origin, (5.0 * x, 5.0 * y)]).fill(&[(7.5 * x, 7.5 * y), wing(2.4), wing(-2.4)])
            }),
            Self::Rotate => pen
                .line(&arc(origin, 5.5, 200.0, 335.0))
                .line(&arc(origin, 5.5, 20.0, 155.0))
                .fill(&[(7.0, -5.0), (6.3, 0.0), (2.3, -2.3)])
                .fill(&[(-7.0, 5.0), (-6.3, 0.0), (-2.3, 2.3)]),
            Self::Pencil => pen
                .outline(&[(-5.5, 5.5), (-4.8, 2.0), (3.2, -6.0), (6.0, -3.2), (-2.0, 4.8)])
                .line(&[(1.2, -4.0), (4.0, -1.2)]),
            Self::Fan => [(-1.0, -5.5), (4.5, -3.0), (5.5, 3.0)].iter().fold(&pen, |pen, &(x, y)| {
                pen.line(&[(-6.0, 5.5), (x / 2.0 - 4.0, y / 2.0 + 1.2), (x, y)]).dot((x, y), 1.6)
            }),
            Self::Pin => pen.dot((0.0, -3.0), 3.4).line(&[origin, (0.0, 6.5)]),
            Self::Bounce => pen
                .line(&[(-7.0, -5.0), (-5.0, -3.5), (-3.3, 0.0), (-2.0, 5.5), (-0.8, 1.5), (1.0, -1.0)])
                .dot((4.3, -2.3), 2.4)
                .line(&[(-7.0, 6.0), (7.0, 6.0)]),
            Self::Squash => pen.add(Shape::ellipse_stroke(pen.at((0.0, 2.5)), vec2(6.0, 3.0), pen.stroke)).line(&[
                (-2.5, -6.0),
                (0.0, -3.5),
                (2.5, -6.0),
            ]),
            Self::Marking => pen.add(Shape::circle_stroke(centre, 5.5, pen.stroke)).dot(origin, 2.3),
            Self::Grid => [-2.5, 2.5]
                .iter()
                .fold(&pen, |pen, &at| pen.line(&[(at, -6.0), (at, 6.0)]).line(&[(-6.0, at), (6.0, at)])),
            Self::Eye => {
                pen.line(&arc((0.0, 3.5), 7.4, 208.0, 332.0)).line(&arc((0.0, -3.5), 7.4, 28.0, 152.0)).dot(origin, 2.0)
            }
            Self::Null => {
                pen.line(&[(0.0, 1.5), (0.0, -6.0)]).line(&[(0.0, 1.5), (6.0, 4.5)]).line(&[(0.0, 1.5), (-6.0, 4.5)])
            }
            Self::Lock => pen.line(&[(-4.0, -1.0), (4.0, -1.0), (4.0, 5.0), (-4.0, 5.0), (-4.0, -1.0)]).line(&[
                (-2.5, -1.0),
                (-2.5, -4.0),
                (0.0, -5.5),
                (2.5, -4.0),
                (2.5, -1.0),
            ]),
            Self::Hidden => pen
                .line(&arc((0.0, -3.5), 7.4, 28.0, 152.0))
                .line(&[(-3.0, 3.5), (-4.0, 6.0)])
                .line(&[(3.0, 3.5), (4.0, 6.0)]),
            Self::Plus => pen.line(&[(-4.5, 0.0), (4.5, 0.0)]).line(&[(0.0, -4.5), (0.0, 4.5)]),
            Self::Cross => pen.line(&[(-3.5, -3.5), (3.5, 3.5)]).line(&[(3.5, -3.5), (-3.5, 3.5)]),
            Self::Check => pen.line(&[(-4.0, 0.0), (-1.2, 3.0), (4.0, -3.0)]),
            Self::Warning => pen
                .outline(&[(0.0, -5.5), (6.0, 5.0), (-6.0, 5.0)])
                .line(&[(0.0, -2.0), (0.0, 1.5)])
                .dot((0.0, 3.0), 0.75),
            Self::Right | Self::Left => pen.line(&[(-1.5, -3.5), (2.0, 0.0), (-1.5, 3.5)]),
            Self::Down => pen.line(&[(-3.5, -1.5), (0.0, 2.0), (3.5, -1.5)]),
            Self::Folder => {
                pen.outline(&[(-6.5, -4.5), (-2.0, -4.5), (-0.5, -2.5), (6.5, -2.5), (6.5, 4.5), (-6.5, 4.5)])
            }
            Self::File => pen.outline(&[(-4.5, -5.5), (1.5, -5.5), (4.5, -2.5), (4.5, 5.5), (-4.5, 5.5)]),
        };
    }
}

/// A key, in the timeline or on a trail.
pub(crate) fn diamond(centre: Pos2, scale: f32, fill: Color32, stroke: Stroke) -> Shape {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    Shape::convex_polygon(corners.map(|corner| centre + corner * size::DIAMOND * scale).to_vec(), fill, stroke)
}
