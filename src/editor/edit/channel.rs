//! Every list of keys in an object, behind one name.

use crate::shot::{
    BallisticSegment, Body, Keyable, LookAlong, LookAt, Object, OrbitSegment, Orient, PositionKey, RollPose,
    RotationKey, Segment, SpinKey, Target, Timing, ValueKey,
};

/// One list of keys. A number is the index of a path segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Position(usize),
    Timing(usize),
    Spin(usize),
    Orbit(usize, OrbitValue),
    /// The point that a throw or an orbit aims at.
    Target(usize),
    /// The point that the object looks at.
    Gaze,
    Fov,
    Bank,
    Radius,
    Pose,
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OrbitValue {
    Angle,
    Height,
    Distance,
}

/// Finds a channel's keys through either kind of borrow.
macro_rules! keys_of {
    ($channel:expr, $object:expr, $get:ident, $($borrow:tt)+) => {
        match ($channel, $($borrow)+ $object.body, $($borrow)+ $object.orient) {
            (Channel::Position(index) | Channel::Timing(index) | Channel::Spin(index), ..) => {
                match ($channel, $object.path.$get(index)?) {
                    (Channel::Position(_), Segment::Keys(segment)) => Some($($borrow)+ segment.keys),
                    (Channel::Spin(_), Segment::Keys(segment)) => Some($($borrow)+ segment.spin),
                    (Channel::Spin(_), Segment::Spline(segment)) => Some($($borrow)+ segment.spin),
                    (Channel::Timing(_), Segment::Spline(segment)) => match $($borrow)+ segment.timing {
                        Timing::Keyed(keys) => Some(keys),
                        Timing::Rule(_) => None,
                    },
                    _ => None,
                }
            }
            (Channel::Target(index), ..) => match $object.path.$get(index)? {
                Segment::Ballistic(BallisticSegment { to: Some(Target::Keyed(keys)), .. })
                | Segment::Orbit(OrbitSegment { target: Target::Keyed(keys), .. }) => Some(keys),
                _ => None,
            },
            (Channel::Gaze, _, Some(Orient::LookAt(LookAt { target: Target::Keyed(keys) }))) => Some(keys),
            (Channel::Fov, Body::Camera { fov: Keyable::Keyed(keys), .. }, _)
            | (Channel::Bank, _, Some(Orient::LookAlong(LookAlong { bank: Keyable::Keyed(keys), .. }))) => Some(keys),
            (Channel::Orbit(index, value), ..) => {
                let Segment::Orbit(orbit) = $object.path.$get(index)? else { return None };
                let keyable = match value {
                    OrbitValue::Angle => $($borrow)+ orbit.angle,
                    OrbitValue::Height => $($borrow)+ orbit.height,
                    OrbitValue::Distance => $($borrow)+ orbit.distance,
                };
                if let Keyable::Keyed(keys) = keyable { Some(keys) } else { None }
            }
            (Channel::Radius, Body::Ball { radius: Keyable::Keyed(keys), .. }, _) => Some(keys),
            (Channel::Pose, _, Some(Orient::Roll(roll))) => Some($($borrow)+ roll.pose),
            (Channel::Rotation, _, Some(Orient::Keys(rotation))) => Some($($borrow)+ rotation.keys),
            _ => None,
        }
    };
}

impl Channel {
    /// The channels of an object that have keys.
    pub fn all_of(object: &Object) -> impl Iterator<Item = Self> {
        (0..object.path.len())
            .flat_map(|segment| {
                let orbit = [OrbitValue::Angle, OrbitValue::Height, OrbitValue::Distance]
                    .map(|value| Self::Orbit(segment, value));
                [Self::Position(segment), Self::Timing(segment), Self::Spin(segment), Self::Target(segment)]
                    .into_iter()
                    .chain(orbit)
            })
            .chain([Self::Radius, Self::Pose, Self::Rotation])
            .chain([Self::Fov, Self::Bank, Self::Gaze])
            .filter(|channel| channel.keys(object).is_some_and(|keys| keys.count() > 0))
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Position(_) => "Position",
            Self::Timing(_) => "Timing",
            Self::Spin(_) => "Spin",
            Self::Target(_) => "Target",
            Self::Gaze => "Look-at point",
            Self::Fov => "Field of view",
            Self::Bank => "Bank",
            Self::Orbit(_, OrbitValue::Angle) => "Angle",
            Self::Orbit(_, OrbitValue::Height) => "Height",
            Self::Orbit(_, OrbitValue::Distance) => "Distance",
            Self::Radius => "Radius",
            Self::Pose => "Pose",
            Self::Rotation => "Rotation",
        }
    }

    pub fn frames(self, object: &Object) -> Vec<f64> {
        self.keys(object).map(KeyList::frames).unwrap_or_default()
    }

    /// The number behind it, if it is one that can be either fixed or keyed.
    pub(super) fn keyable_mut(self, object: &mut Object) -> Option<&mut Keyable> {
        match (self, &mut object.body) {
            (Self::Radius, Body::Ball { radius, .. }) => Some(radius),
            (Self::Orbit(index, value), _) => match (object.path.get_mut(index)?, value) {
                (Segment::Orbit(orbit), OrbitValue::Angle) => Some(&mut orbit.angle),
                (Segment::Orbit(orbit), OrbitValue::Height) => Some(&mut orbit.height),
                (Segment::Orbit(orbit), OrbitValue::Distance) => Some(&mut orbit.distance),
                _ => None,
            },
            (Self::Fov, Body::Camera { fov, .. }) => Some(fov),
            (Self::Bank, _) => match &mut object.orient {
                Some(Orient::LookAlong(along)) => Some(&mut along.bank),
                _ => None,
            },
            _ => None,
        }
    }

    /// The target behind it, if it is a point's.
    pub(super) fn target_mut(self, object: &mut Object) -> Option<&mut Target> {
        match (self, &mut object.orient) {
            (Self::Gaze, Some(Orient::LookAt(look))) => Some(&mut look.target),
            (Self::Target(index), _) => match object.path.get_mut(index)? {
                Segment::Ballistic(throw) => throw.to.as_mut(),
                Segment::Orbit(orbit) => Some(&mut orbit.target),
                _ => None,
            },
            _ => None,
        }
    }

    fn keys(self, object: &Object) -> Option<&dyn KeyList> {
        keys_of!(self, object, get, &)
    }

    pub(super) fn keys_mut(self, object: &mut Object) -> Option<&mut dyn KeyList> {
        keys_of!(self, object, get_mut, &mut)
    }
}

/// A key of any kind.
pub(crate) trait Keyed {
    fn frame(&self) -> f64;
    fn set_frame(&mut self, frame: f64);
}

macro_rules! keyed {
    ($($key:ty),+) => {$(
        impl Keyed for $key {
            fn frame(&self) -> f64 {
                self.frame
            }

            fn set_frame(&mut self, frame: f64) {
                self.frame = frame;
            }
        }
    )+};
}

keyed!(PositionKey, ValueKey, SpinKey, RotationKey, RollPose);

/// Puts a key into a sorted list, in place of any that is on its frame.
pub(crate) fn insert_key<K: Keyed>(keys: &mut Vec<K>, key: K) {
    keys.retain(|other| other.frame() != key.frame());
    keys.insert(keys.partition_point(|other| other.frame() < key.frame()), key);
}

/// What can be done to keys without knowing what they hold.
pub(super) trait KeyList {
    fn count(&self) -> usize;
    fn frames(&self) -> Vec<f64>;
    fn delete(&mut self, frames: &[f64]);
    /// Moves the keys on `frames`. They replace any that they land on.
    fn retime(&mut self, frames: &[f64], to: &dyn Fn(f64) -> f64);
}

impl<K: Keyed> KeyList for Vec<K> {
    fn count(&self) -> usize {
        self.len()
    }

    fn frames(&self) -> Vec<f64> {
        self.iter().map(Keyed::frame).collect()
    }

    fn delete(&mut self, frames: &[f64]) {
        self.retain(|key| !frames.contains(&key.frame()));
    }

    fn retime(&mut self, frames: &[f64], to: &dyn Fn(f64) -> f64) {
        let moved: Vec<K> = self.extract_if(.., |key| frames.contains(&key.frame())).collect();
        for mut key in moved {
            key.set_frame(to(key.frame()));
            insert_key(self, key);
        }
    }
}
