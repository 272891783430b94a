//! Which nodes of the last bake an edit has not reached. A node is kept if its own values and its inputs are the same.

use super::baked_table::BakedTable;
use super::context::{BakeContext, NodeResults};
use super::inputs::{orientation_inputs, path_inputs, set_inputs};
use super::motion::Motion;
use super::object::BakedObject;
use super::sets::BakedSet;
use super::spin::{roll_contact, roll_method};
use super::table_setup::TableSetup;
use crate::assets::LoadedAssets;
use crate::shot::{Body, Object, Reference, Set};
use std::sync::Arc;

/// A bake with the same frame rate, ranges and gravity as the one that is being made.
#[derive(Clone, Copy)]
pub(super) struct LastBake<'a> {
    pub assets: &'a LoadedAssets,
    pub results: &'a NodeResults,
    /// Whether it had the same warp, through which objects in real time see the rest.
    pub has_same_warp: bool,
}

impl LastBake<'_> {
    /// Whether each input is the very one that the last bake had.
    fn has_same(&self, context: &BakeContext, inputs: Vec<Reference>) -> bool {
        fn same<T>(old: Option<&Arc<T>>, new: Option<&Arc<T>>) -> bool {
            old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(old, new))
        }
        let (old, new) = (self.results, context.results);
        inputs.into_iter().all(|input| match input {
            Reference::Object(name) => {
                let [old, new] = [old, new].map(|results| results.motions.get(name).map(|motion| &motion.path));
                same(old, new)
            }
            Reference::Parent(name) => match new.motions.get(name).map(|motion| &motion.source.body) {
                Some(Body::Ball { .. }) => same(old.motions.get(name), new.motions.get(name)),
                _ => same(old.objects.get(name), new.objects.get(name)),
            },
            Reference::Set(name) => same(old.sets.get(name), new.sets.get(name)),
            Reference::Table(name) => same(old.tables.get(name), new.tables.get(name)),
            Reference::File(file, _) => self.has_same_file(context, file),
        })
    }

    pub fn has_same_file(&self, context: &BakeContext, file: &str) -> bool {
        self.assets.get(file).ok().zip(context.assets.get(file).ok()).is_some_and(|(old, new)| Arc::ptr_eq(old, new))
    }

    pub fn set(&self, context: &BakeContext, set: &Set) -> Option<Arc<BakedSet>> {
        let old = self.results.sets.get(&set.name)?;
        (old.source.bakes_like(set) && self.has_same(context, set_inputs(set))).then(|| old.clone())
    }

    /// A setup holds all that a table's solution depends on, so its inputs need no check of their own.
    pub fn table(&self, setup: &TableSetup) -> Option<Arc<BakedTable>> {
        self.results.tables.get(&setup.source.name).filter(|old| old.setup() == setup).cloned()
    }

    /// After a change of colour or rotation the path itself is kept, and so is whatever follows it.
    pub fn motion(&self, context: &BakeContext, object: &Object) -> Option<Arc<Motion>> {
        self.motion_with(context, object, path_inputs(object, &object.path), false)
    }

    /// The same, if only these `inputs` matter. With `any_ground` the caller finds out whether a change of ground does.
    pub fn motion_with(
        &self,
        context: &BakeContext,
        object: &Object,
        mut inputs: Vec<Reference>,
        any_ground: bool,
    ) -> Option<Arc<Motion>> {
        let old = self.results.motions.get(&object.name)?;
        if object.real_time && !self.has_same_warp {
            return None;
        }
        // Its sets are compared as colliders, since "all" names none of them.
        inputs.retain(|input| !matches!(input, Reference::Set(_)));
        if !(moves_alike(&old.source, object) && self.has_same(context, inputs)) {
            return None;
        }
        let ground = context.of(object).ground(object).ok()?;
        match ground.is_same(&old.ground) {
            true if old.source.bakes_like(object) => Some(old.clone()),
            false if !any_ground => None,
            _ => Some(Arc::new(Motion { source: object.clone(), ground, ..Motion::clone(old) })),
        }
    }

    /// `index` is the object's place in the shot, which gives its default colour.
    pub fn object(&self, context: &BakeContext, motion: &Arc<Motion>, index: usize) -> Option<Arc<BakedObject>> {
        let object = &motion.source;
        let old = self.results.objects.get(&object.name)?;
        let is_same = Arc::ptr_eq(&old.motion, motion)
            && (old.color, old.pool_number) == (object.color_at(index).0, object.number_at(index))
            && self.has_same(context, orientation_inputs(object));
        is_same.then(|| old.clone())
    }
}

/// Whether two versions of an object differ in nothing that its path depends on, apart from its ground.
fn moves_alike(old: &Object, new: &Object) -> bool {
    // Every field is named, so that a new one must be thought about here.
    let Object {
        name: _,
        color: _,
        orient: _,
        visible: _,
        hidden: _,
        locked: _,
        chosen: _,
        copies: _,
        copy_of: _,
        appears,
        body,
        ground: _,
        stick,
        collide,
        surface,
        parent,
        real_time,
        path,
    } = new;
    let plain = |body: &Body| {
        let mut body = body.clone();
        if let Body::Ball { texture, logo, .. } = &mut body {
            (*texture, *logo) = (None, None);
        } else if let Body::Camera { shake, .. } = &mut body {
            *shake = None;
        }
        body
    };
    // The roll method gives the spin with which a throw starts.
    (&old.stick, &old.path) == (stick, path)
        && (old.body == *body || plain(&old.body) == plain(body))
        && (old.collide, &old.parent, old.real_time) == (*collide, parent, *real_time)
        && (old.surface, old.appears) == (*surface, *appears)
        && (roll_method(old), roll_contact(old)) == (roll_method(new), roll_contact(new))
}
