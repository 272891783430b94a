//! How each kind says, once, what it refers to and what can be keyed.
//!
//! Validation, the order of the bake, renaming, deleting, sorting, retiming, the inspector, the dope sheet and the
//! graph editor all read these lists, so none of them keeps a copy.

use super::keys::{Keyable, PositionKey, RollPose, RotationKey, SpinKey, Target, Timing};
use super::visible::Visible;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

/// A field of a body, a segment, a rule, a ground, a set or a pool shot that names something else or holds keys.
pub(crate) enum Field<'a, B: Borrowing = Shared> {
    Number(&'static Property, B::Of<'a, Keyable>),
    Positions(B::Of<'a, Vec<PositionKey>>),
    Timing(B::Of<'a, Timing>),
    Spins(B::Of<'a, Vec<SpinKey>>),
    Poses(B::Of<'a, Vec<RollPose>>),
    Rotations(B::Of<'a, Vec<RotationKey>>),
    Visible(B::Of<'a, Visible>),
    /// With its name in the file. It may name an object, or hold keys.
    Target(&'static str, B::Of<'a, Target>),
    /// A point or keys of one, measured from something else.
    Offset(B::Of<'a, Target>),
    Parent(B::Of<'a, String>),
    /// With its name in the file.
    Object(&'static str, B::Of<'a, String>),
    Set(B::Of<'a, String>),
    Table(B::Of<'a, String>),
    /// Something that a throw is to hit. The throw is not made from it, so it is no reference.
    Met(B::Of<'a, String>),
    File(FileUse, B::Of<'a, String>),
}

pub(crate) type FieldMut<'a> = Field<'a, Unique>;

/// Lets one list of fields serve both for reading and for changing.
pub(crate) trait Borrowing {
    type Of<'a, T: 'a>;
}

pub(crate) enum Shared {}
pub(crate) enum Unique {}

impl Borrowing for Shared {
    type Of<'a, T: 'a> = &'a T;
}

impl Borrowing for Unique {
    type Of<'a, T: 'a> = &'a mut T;
}

/// Something with fields that name other things or hold keys. Implement it with [`fields!`].
pub(crate) trait HasFields {
    fn fields(&self) -> Vec<Field<'_>>;
    fn fields_mut(&mut self) -> Vec<FieldMut<'_>>;

    fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        self.fields().into_iter().flat_map(Field::references)
    }
}

/// Lists a kind's fields. The list is compiled twice, for reading and for changing. In it, `$within` gives the fields
/// of something that the kind holds.
macro_rules! fields {
    ($kind:ty, |$this:ident $(, $within:ident)?| $list:expr) => {
        impl $crate::shot::HasFields for $kind {
            fn fields(&self) -> Vec<$crate::shot::Field<'_>> {
                $(use $crate::shot::fields::shared as $within;)?
                let $this = self;
                $list
            }

            fn fields_mut(&mut self) -> Vec<$crate::shot::FieldMut<'_>> {
                $(use $crate::shot::fields::unique as $within;)?
                let $this = self;
                $list
            }
        }
    };
}
pub(super) use fields;

pub(super) fn shared(kind: &impl HasFields) -> Vec<Field<'_>> {
    kind.fields()
}

pub(super) fn unique(kind: &mut impl HasFields) -> Vec<FieldMut<'_>> {
    kind.fields_mut()
}

/// Something else in the shot, or a file, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference<'a> {
    Object(&'a str),
    /// An object whose rotation is needed too.
    Parent(&'a str),
    Set(&'a str),
    Table(&'a str),
    File(&'a str, FileUse),
}

/// What a shot wants from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileUse {
    Model,
    Motion,
    Image,
    Take,
}

impl<'a> Field<'a> {
    pub fn file(self) -> Option<(&'a String, FileUse)> {
        if let Self::File(usage, file) = self { Some((file, usage)) } else { None }
    }

    pub fn references(self) -> Vec<Reference<'a>> {
        match self {
            Self::Target(_, Target::Keyed(keys)) => {
                keys.iter().filter_map(|key| key.object.as_deref()).map(Reference::Object).collect()
            }
            Self::Target(_, Target::Object(name)) | Self::Object(_, name) => vec![Reference::Object(name)],
            Self::Parent(name) => vec![Reference::Parent(name)],
            Self::Set(name) => vec![Reference::Set(name)],
            Self::Table(name) => vec![Reference::Table(name)],
            Self::File(usage, file) => vec![Reference::File(file, usage)],
            Self::Target(_, Target::Point(_))
            | Self::Offset(_)
            | Self::Met(_)
            | Self::Number(..)
            | Self::Positions(_)
            | Self::Visible(_)
            | Self::Timing(_)
            | Self::Spins(_)
            | Self::Poses(_)
            | Self::Rotations(_) => Vec::new(),
        }
    }
}

impl<'a> FieldMut<'a> {
    /// The names of the objects, the set or the table that it refers to.
    pub fn names_mut(self) -> Vec<&'a mut String> {
        match self {
            Self::Target(_, Target::Keyed(keys)) => keys.iter_mut().filter_map(|key| key.object.as_mut()).collect(),
            Self::Target(_, Target::Object(name))
            | Self::Object(_, name)
            | Self::Parent(name)
            | Self::Set(name)
            | Self::Met(name)
            | Self::Table(name) => vec![name],
            Self::Target(_, Target::Point(_))
            | Self::Offset(_)
            | Self::File(..)
            | Self::Visible(_)
            | Self::Number(..)
            | Self::Positions(_)
            | Self::Timing(_)
            | Self::Spins(_)
            | Self::Poses(_)
            | Self::Rotations(_) => Vec::new(),
        }
    }

    /// Puts its keys in frame order, if it has any.
    pub fn sort_keys(self) {
        use super::keys::sort;
        match self {
            Self::Number(_, Keyable::Keyed(keys)) | Self::Timing(Timing::Keyed(keys)) => sort(keys),
            Self::Positions(keys) | Self::Target(_, Target::Keyed(keys)) | Self::Offset(Target::Keyed(keys)) => {
                sort(keys)
            }
            Self::Spins(keys) => sort(keys),
            Self::Poses(keys) => sort(keys),
            Self::Rotations(keys) => sort(keys),
            Self::Visible(Visible::Keyed(keys)) => sort(keys),
            Self::Number(_, Keyable::Fixed(_))
            | Self::Visible(Visible::Fixed(_))
            | Self::Timing(Timing::Rule(_))
            | Self::Target(_, Target::Point(_) | Target::Object(_))
            | Self::Offset(Target::Point(_) | Target::Object(_))
            | Self::Parent(_)
            | Self::Object(..)
            | Self::Set(_)
            | Self::Table(_)
            | Self::Met(_)
            | Self::File(..) => {}
        }
    }
}

/// All that is known of a number that can be keyed.
#[derive(Debug)]
pub(crate) struct Property {
    /// Its name in the file. No two properties of one object's body and rule, or of one segment, share one.
    pub field: &'static str,
    /// The values that are valid.
    pub range: RangeInclusive<f64>,
    #[cfg(feature = "editor")]
    pub label: &'static str,
    #[cfg(feature = "editor")]
    pub tip: &'static str,
    #[cfg(feature = "editor")]
    pub unit: Unit,
}

/// What a number measures, which decides how it is shown and dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Metres,
    /// Metres, above zero.
    Size,
    Degrees,
    /// Metres or degrees of which a hundredth can be seen.
    FewMetres,
    FewDegrees,
    /// Degrees of a field of view.
    Lens,
    Ratio,
}

impl Property {
    #[cfg_attr(not(feature = "editor"), expect(unused_variables, reason = "only the editor shows a property"))]
    pub const fn new(
        field: &'static str,
        label: &'static str,
        unit: Unit,
        range: RangeInclusive<f64>,
        tip: &'static str,
    ) -> Self {
        Self {
            field,
            range,
            #[cfg(feature = "editor")]
            label,
            #[cfg(feature = "editor")]
            tip,
            #[cfg(feature = "editor")]
            unit,
        }
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        self.field == other.field
    }
}

impl Eq for Property {}

impl Hash for Property {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.field.hash(state);
    }
}
