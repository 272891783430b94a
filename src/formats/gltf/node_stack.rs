//! One thing in a shot, as nodes that are each inside the last.
//!
//! A glTF node only moves, turns and then scales, and its children inherit all three. Anything more needs more nodes.

use super::builder::{AxisScale, SceneBuilder};
use super::poses::BakeMark;
use crate::keying::{Deformation, Track};
use crate::props::Prop;
use glam::DVec3;
use serde_json::json;

pub(crate) struct NodeStack {
    name: String,
    outermost: usize,
    innermost: usize,
    /// Whether any more of its transform needs another node.
    is_closed: bool,
}

impl NodeStack {
    /// The node that has its name and its position, and from which its children hang.
    pub fn outermost(&self) -> usize {
        self.outermost
    }

    /// The node that has its mesh, and from which its model hangs.
    pub fn innermost(&self) -> usize {
        self.innermost
    }

    /// Keeps the rest of its transform off the nodes that it has so far.
    pub fn close(&mut self) {
        self.is_closed = true;
    }
}

impl SceneBuilder {
    /// Adds one node that shows a prop, whose mesh has a name of its own. It is in no scene until it is [hung](Self::hang).
    pub fn add_stack(&mut self, name: &str, prop: (&str, &Prop)) -> NodeStack {
        let node = self.add_shown(name, prop);
        self.named.push(node);
        NodeStack { name: name.to_owned(), outermost: node, innermost: node, is_closed: false }
    }

    /// Marks it as a baked object or a keyed set, as opposed to other scenery.
    pub fn mark(&mut self, stack: &NodeStack, mark: &BakeMark) {
        self.node(stack.outermost)["extras"] = json!({"trundle": mark});
    }

    /// Puts it under a parent that has all of its own nodes, or else at the top of the scene.
    pub fn hang(&mut self, stack: &NodeStack, parent: Option<&NodeStack>) {
        let Some(parent) = parent else { return self.roots.push(stack.outermost) };
        self.adopt(parent.outermost, vec![stack.outermost]);
        // That tells it from a part of its parent's model.
        self.node(stack.outermost)["extras"]["trundle"]["carried"] = true.into();
    }

    /// The node for the next part of its transform. If that must be a new one, it is named for its `role`.
    pub fn open(&mut self, stack: &mut NodeStack, role: &str) -> usize {
        if std::mem::take(&mut stack.is_closed) {
            // That leads a reader on to the node which has the rotation.
            self.node(stack.innermost)["extras"]["trundle"]["squashed"] = true.into();
            self.hand_down(stack, role);
        }
        stack.innermost
    }

    /// Scales it along its own axes.
    pub fn scale(&mut self, stack: &mut NodeStack, factors: DVec3) {
        let node = self.open(stack, "Size");
        self.rest(node, AxisScale(factors));
    }

    /// Scales it before it is turned.
    pub fn squash(&mut self, stack: &mut NodeStack, factors: &Track<DVec3>) {
        let node = self.open(stack, "Squash");
        self.animate(node, &factors.clone().map(AxisScale));
        stack.close();
    }

    /// glTF scales only along a node's own axes. So one node turns to the axis and scales, and its child turns back.
    pub fn deform(&mut self, stack: &mut NodeStack, shape: &Track<Deformation>) {
        stack.close();
        let along = self.open(stack, "Rubber");
        self.animate(along, &shape.clone().map(|it| it.rotation));
        self.animate(along, &shape.clone().map(|it| AxisScale(it.scale)));
        stack.close();
        let back = self.open(stack, "Upright");
        self.animate(back, &shape.clone().map(|it| it.rotation.conjugate()));
        stack.close();
    }

    /// Hides it by taking its size away. That is on a node of its own, so its pose can still be read and its children stay.
    pub fn switch(&mut self, stack: &mut NodeStack, is_visible: bool, keys: Option<&Track<bool>>) {
        self.hand_down(stack, "Visible");
        self.node(stack.innermost)["extras"] = json!({"trundle": {"shows": stack.name}});
        self.rest(stack.innermost, f64::from(is_visible));
        keys.into_iter().for_each(|keys| self.animate_by("STEP", stack.innermost, &keys.clone().map(f64::from)));
    }

    /// Moves its mesh to a new innermost node.
    fn hand_down(&mut self, stack: &mut NodeStack, role: &str) {
        let child = self.add_node(&format!("{} {role}", stack.name));
        if let Some(mesh) = self.node(stack.innermost).as_object_mut().and_then(|node| node.shift_remove("mesh")) {
            self.node(child)["mesh"] = mesh;
        }
        self.adopt(std::mem::replace(&mut stack.innermost, child), vec![child]);
    }
}
