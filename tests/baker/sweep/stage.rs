//! A scene, as the JSON of its shot and as what the judges need to know of it.

use super::geometry::Shape;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::Path;
use trundle::glam::{DAffine3, DVec3};

#[derive(Clone)]
pub struct Stage {
    pub seed: usize,
    /// A CSV has only whole frames, so the shot runs at a multiple of a film's rate.
    pub fps: f64,
    /// Frames to one frame of that film.
    pub beat: usize,
    pub last_frame: usize,
    /// No ball has a greater radius.
    pub unit: f64,
    /// Half the width of the square in which things are placed.
    pub reach: f64,
    /// The height of the lid, if walls close that square.
    pub lid: Option<f64>,
    /// The shot's `floor`.
    pub floor: Value,
    pub obstacles: Vec<Obstacle>,
    pub balls: Vec<Ball>,
}

/// A thrown ball.
#[derive(Clone)]
pub struct Ball {
    pub name: String,
    pub object: Value,
    /// On the first frame and on the last. It changes evenly.
    pub radii: [f64; 2],
    pub mass: f64,
    pub inertia: f64,
    pub launch: usize,
    /// Whether it grows, or has a wind.
    pub is_driven: bool,
}

/// A set or a keyed ball.
#[derive(Clone)]
pub struct Obstacle {
    pub name: String,
    /// A few words on what it is, for the report.
    pub kind: String,
    pub shape: Shape,
    /// In its carrier's space, or else in the world.
    pub placement: DAffine3,
    pub carrier: Option<Carrier>,
    /// How far the curve that a ball meets may be from the shape's facets, in metres.
    pub sag: f64,
    pub set: Option<Value>,
    /// The keyed objects that move it.
    pub objects: Vec<Value>,
    /// The glTF that its set names.
    pub file: Option<Vec<u8>>,
    pub is_pen: bool,
}

/// The object whose rows in an export place an obstacle.
#[derive(Clone)]
pub struct Carrier {
    pub name: String,
    /// The frames of each hold, if it is on twos.
    pub hold: Option<usize>,
    /// The first frame after its cut.
    pub cut: Option<usize>,
}

impl Obstacle {
    /// A set that stands still, whose JSON is `fields` with its name and its placement.
    pub fn set(name: &str, kind: &str, shape: Shape, placement: DAffine3, mut fields: Value) -> Self {
        let (_, rotation, position) = placement.to_scale_rotation_translation();
        (fields["name"], fields["position"], fields["rotation"]) = (json!(name), json!(position), json!(rotation));
        Self { placement, set: Some(fields), ..Self::bare(name, kind, shape) }
    }

    pub fn bare(name: &str, kind: &str, shape: Shape) -> Self {
        Self {
            name: name.to_owned(),
            kind: kind.to_owned(),
            shape,
            placement: DAffine3::IDENTITY,
            carrier: None,
            sag: 0.0,
            set: None,
            objects: Vec::new(),
            file: None,
            is_pen: false,
        }
    }

    /// The distance to a point of its carrier's space, or else of the world, as far as `limit`.
    pub fn distance(&self, point: DVec3, limit: f64) -> f64 {
        self.shape.distance(self.placement.inverse().transform_point3(point), limit)
    }
}

impl Stage {
    pub fn shot(&self) -> Value {
        let keyed = self.obstacles.iter().flat_map(|it| &it.objects);
        let objects: Value = keyed.chain(self.balls.iter().map(|ball| &ball.object)).cloned().collect();
        let sets: Value = self.obstacles.iter().filter_map(|it| it.set.clone()).collect();
        json!({"version": 2, "fps": self.fps, "frames": [0, self.last_frame], "floor": self.floor, "sets": sets,
            "objects": objects})
    }

    pub fn write_files(&self, folder: &Path) {
        for (set, file) in self.obstacles.iter().filter_map(|it| it.set.as_ref().zip(it.file.as_ref())) {
            std::fs::write(folder.join(set["file"].as_str().unwrap()), file).unwrap();
        }
    }

    pub fn radius(&self, ball: usize, frame: usize) -> f64 {
        let [first, last] = self.balls[ball].radii;
        first + (last - first) * frame as f64 / self.last_frame as f64
    }

    /// Whether anything can give a ball energy.
    pub fn is_driven(&self) -> bool {
        let mut surfaces = self.obstacles.iter().filter_map(|it| Some(&it.set.as_ref()?["surface"]));
        self.obstacles.iter().any(|it| it.carrier.is_some())
            || self.balls.iter().any(|ball| ball.is_driven)
            || surfaces.any(|surface| surface.get("kick").is_some())
            || self.floor.get("kick").is_some()
    }

    /// How many obstacles and balls it has.
    pub fn pieces(&self) -> usize {
        self.obstacles.len() + self.balls.len()
    }

    /// The same without some pieces, which count the obstacles first.
    pub fn without(&self, pieces: Range<usize>) -> Self {
        let (mut smaller, mut numbers) = (self.clone(), 0..);
        let mut stays = || !pieces.contains(&numbers.next().unwrap());
        smaller.obstacles.retain(|_| stays());
        smaller.balls.retain(|_| stays());
        let walls = |stage: &Self| stage.obstacles.iter().filter(|it| it.is_pen).count();
        smaller.lid = self.lid.filter(|_| walls(&smaller) == walls(self));
        smaller
    }

    pub fn summary(&self) -> String {
        let mut kinds: Vec<&str> = self.obstacles.iter().map(|it| &*it.kind).collect();
        kinds.dedup();
        format!("{} up to {:.3} m; {}", self.balls.len(), self.unit, kinds.join(", "))
    }
}
