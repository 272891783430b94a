//! The keys of a channel, whatever kind they are.

use super::key_list::KeyList;
use crate::shot::{Channel, Field, Keyable, Object, Target, Timing, Visible};

/// The keys in a field, through either kind of borrow.
macro_rules! keys_in {
    ($field:expr) => {
        match $field {
            Field::Number(_, Keyable::Keyed(keys)) | Field::Timing(Timing::Keyed(keys)) => Some(keys as _),
            Field::Positions(keys) | Field::Target(_, Target::Keyed(keys)) => Some(keys as _),
            Field::Offset(Target::Keyed(keys)) => Some(keys as _),
            Field::Spins(keys) => Some(keys as _),
            Field::Poses(keys) => Some(keys as _),
            Field::Rotations(keys) => Some(keys as _),
            Field::Visible(Visible::Keyed(keys)) => Some(keys as _),
            Field::Number(_, Keyable::Fixed(_))
            | Field::Visible(Visible::Fixed(_))
            | Field::Timing(Timing::Rule(_))
            | Field::Target(_, Target::Point(_) | Target::Object(_))
            | Field::Offset(Target::Point(_) | Target::Object(_))
            | Field::Parent(_)
            | Field::Object(..)
            | Field::Set(_)
            | Field::Table(_)
            | Field::Met(_)
            | Field::File(..) => None,
        }
    };
}
#[cfg(feature = "editor")]
pub(super) use keys_in;

impl Channel {
    /// The channels that have keys in one segment, or else in the body and the rule.
    pub fn keyed_in(object: &Object, segment: Option<usize>) -> impl Iterator<Item = Self> {
        Self::listed(object, segment).filter_map(|(channel, field)| {
            let keys: Option<&dyn KeyList> = keys_in!(field);
            (keys?.count() > 0).then_some(channel)
        })
    }

    pub(super) fn list_mut(self, object: &mut Object) -> Option<&mut dyn KeyList> {
        keys_in!(self.field_mut(object)?)
    }
}
