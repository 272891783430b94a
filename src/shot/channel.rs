//! A name for each list of keys in an object, so that one can be selected and found again.

use super::fields::{Borrowing, Field, FieldMut, HasFields, Property};
use super::object::Object;

/// One list of keys, or a value that can be given keys. An index is that of a segment of the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Position(usize),
    Timing(usize),
    Spin(usize),
    /// The point that a throw or an orbit aims at.
    Target(usize),
    /// The point that the object looks at.
    Gaze,
    /// A follower's offset, or else that of the object's aim.
    Offset(Option<usize>),
    Pose,
    Rotation,
    Visible,
    /// A number of a segment, or else of the body or the rule that turns it.
    Number(Option<usize>, &'static Property),
}

impl Channel {
    /// The channel of a field of `segment`, or else of the body or the rule. A name or a file has none.
    fn of<B: Borrowing>(field: &Field<B>, segment: Option<usize>) -> Option<Self> {
        match field {
            Field::Number(property, _) => Some(Self::Number(segment, property)),
            Field::Positions(_) => segment.map(Self::Position),
            Field::Timing(_) => segment.map(Self::Timing),
            Field::Spins(_) => segment.map(Self::Spin),
            Field::Poses(_) => Some(Self::Pose),
            Field::Rotations(_) => Some(Self::Rotation),
            Field::Visible(_) => Some(Self::Visible),
            Field::Target(..) => Some(segment.map_or(Self::Gaze, Self::Target)),
            Field::Offset(_) => Some(Self::Offset(segment)),
            Field::Parent(_)
            | Field::Object(..)
            | Field::Set(_)
            | Field::Table(_)
            | Field::Met(_)
            | Field::File(..) => None,
        }
    }

    /// The channels of one segment, or else those of the body and the rule, whether they have keys or not.
    pub fn listed(object: &Object, segment: Option<usize>) -> impl Iterator<Item = (Self, Field<'_>)> {
        let fields = match segment {
            Some(index) => object.path.get(index).map(HasFields::fields).unwrap_or_default(),
            None => (object.body.fields().into_iter())
                .chain(object.orient.iter().flat_map(HasFields::fields))
                .chain([Field::Visible(&object.visible)])
                .collect(),
        };
        fields.into_iter().filter_map(move |field| Some((Self::of(&field, segment)?, field)))
    }

    #[cfg(feature = "editor")]
    pub fn field(self, object: &Object) -> Option<Field<'_>> {
        Self::listed(object, self.segment()).find_map(|(channel, field)| (channel == self).then_some(field))
    }

    pub fn field_mut(self, object: &mut Object) -> Option<FieldMut<'_>> {
        let Object { body, orient, path, visible, .. } = object;
        let fields = match self.segment() {
            Some(index) => path.get_mut(index)?.fields_mut(),
            None => (body.fields_mut().into_iter())
                .chain(orient.iter_mut().flat_map(HasFields::fields_mut))
                .chain([Field::Visible(visible)])
                .collect(),
        };
        fields.into_iter().find(|field| Self::of(field, self.segment()) == Some(self))
    }

    /// The index of the segment that it belongs to, unless it belongs to the whole object.
    pub fn segment(mut self) -> Option<usize> {
        self.segment_mut().copied()
    }

    fn segment_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Position(index) | Self::Timing(index) | Self::Spin(index) | Self::Target(index) => Some(index),
            Self::Number(segment, _) | Self::Offset(segment) => segment.as_mut(),
            Self::Gaze | Self::Pose | Self::Rotation | Self::Visible => None,
        }
    }
}

/// How the editor shows a channel.
#[cfg(feature = "editor")]
impl Channel {
    pub fn label(self) -> &'static str {
        match self {
            Self::Position(_) => "Position",
            Self::Timing(_) => "Timing",
            Self::Spin(_) => "Spin",
            Self::Target(_) => "Target",
            Self::Gaze => "Look-at point",
            Self::Offset(Some(_)) => "Offset",
            Self::Offset(None) => "Aim offset",
            Self::Pose => "Pose",
            Self::Rotation => "Rotation",
            Self::Visible => "Visible",
            Self::Number(_, property) => property.label,
        }
    }

    /// The same channel of another segment.
    pub fn in_segment(mut self, index: usize) -> Self {
        self.segment_mut().into_iter().for_each(|own| *own = index);
        self
    }

    /// Whether it is three curves, and not one.
    pub fn has_axes(self) -> bool {
        matches!(self, Self::Position(_) | Self::Spin(_) | Self::Target(_) | Self::Gaze | Self::Offset(_))
    }

    /// Whether its keys can be given slopes.
    pub fn has_slopes(self) -> bool {
        !matches!(self, Self::Spin(_) | Self::Pose | Self::Rotation | Self::Visible)
    }

    /// What its values measure. Curves with different units cannot share an axis.
    pub fn unit(self) -> &'static str {
        use super::fields::Unit;
        match self {
            Self::Position(_) | Self::Target(_) | Self::Gaze | Self::Offset(_) => "m",
            Self::Spin(_) => "rad/s",
            Self::Timing(_) | Self::Pose | Self::Rotation | Self::Visible => "",
            Self::Number(_, property) => match property.unit {
                Unit::Metres | Unit::Size | Unit::FewMetres => "m",
                Unit::Degrees | Unit::Lens | Unit::FewDegrees => "°",
                Unit::Ratio => "",
            },
        }
    }

    /// A change that is too small to see: a tenth of a millimetre, or a hundredth of a degree.
    pub fn finest_step(self) -> f64 {
        if self.unit() == "°" { 0.01 } else { 1e-4 }
    }

    /// The least and the greatest value that a key can be dragged to. A drag stops short of the ends of a valid range
    /// where those would leave nothing to see.
    pub fn bounds(self) -> [f64; 2] {
        use super::fields::Unit;
        let Self::Number(_, property) = self else { return [-1e7, 1e7] };
        let [least, most] = match property.unit {
            Unit::Size => [1e-4, 1e5],
            Unit::Lens => [0.5, 175.0],
            Unit::Metres | Unit::Degrees | Unit::FewMetres | Unit::FewDegrees | Unit::Ratio => [-1e7, 1e7],
        };
        [property.range.start().max(least), property.range.end().min(most)]
    }
}
