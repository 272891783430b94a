//! What the editor looks up in a bake, to pick things and to draw guides.

use super::baked::Bake;
use super::baked_table::BakedTable;
use super::scene::NodeKind;
use super::scenery::Scenery;
use super::sets::BakedSet;

impl Bake {
    /// The frame of the output on which it first gets to a frame of the scene, or else the end that is nearer to that.
    pub(crate) fn first_showing(&self, scene_frame: f64) -> f64 {
        let [first, last] = self.frames;
        let shown = self.clock.frames_showing(self.fps.seconds(scene_frame)).into_iter().reduce(f64::min);
        if self.scene_frame(first) > scene_frame { first } else { shown.unwrap_or(last) }
    }

    /// The patches of endless ground, and then the sets.
    pub(crate) fn scenery(&self) -> impl Iterator<Item = &Scenery> {
        self.nodes.iter().filter_map(|node| if let NodeKind::Scenery(it) = &node.kind { Some(&**it) } else { None })
    }

    /// The sets that baked, in the shot's order.
    pub(crate) fn sets(&self) -> impl Iterator<Item = &BakedSet> {
        self.scenery().filter_map(|scenery| Some(&**self.results.set(&scenery.name)?))
    }

    /// Whether it has a launch or a stroke that a search would give.
    pub(crate) fn has_answers(&self) -> bool {
        self.unwarped.iter().any(|object| !object.motion.launches.is_empty())
            || self.tables().flat_map(|table| &table.source().shots).any(|shot| shot.leave.is_some())
    }

    pub(crate) fn has_unfinished_search(&self) -> bool {
        let launches = self.unwarped.iter().flat_map(|object| &object.motion.launches);
        launches.filter_map(|found| found.missed.as_ref()).any(|missed| missed.is_unfinished)
            || self.tables().any(|table| table.is_unfinished)
    }

    /// The tables that were solved, in the shot's order.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &BakedTable> {
        self.nodes.iter().filter_map(|node| if let NodeKind::Table(it) = &node.kind { Some(&**it) } else { None })
    }
}
