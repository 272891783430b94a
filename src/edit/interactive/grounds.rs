//! Choosing what an object has as its ground.

use crate::limits;
use crate::shot::{Ground, Object, Shot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroundChoice {
    All,
    None,
    /// Only what it lists.
    Chosen,
}

impl GroundChoice {
    pub fn of(object: &Object) -> Self {
        match &object.ground[..] {
            [] => Self::None,
            list if list.contains(&Ground::All) => Self::All,
            _ => Self::Chosen,
        }
    }

    /// Slopes stay, unless there is to be no ground. A list that is chosen from all starts with all that it can name.
    pub fn apply(self, shot: &Shot, object: &mut Object) {
        let slopes = object.ground.iter().filter(|ground| matches!(ground, Ground::Plane(_))).cloned();
        object.ground = match self {
            Self::All => [Ground::All].into_iter().chain(slopes).collect(),
            Self::None => Vec::new(),
            Self::Chosen => {
                let had_all = object.ground.contains(&Ground::All);
                let has_floor = (had_all && shot.has_floor()) || object.ground.contains(&Ground::Floor);
                let sets = shot.sets.iter().filter(|set| object.is_grounded_on(set)).map(|set| Ground::set(&set.name));
                has_floor.then_some(Ground::Floor).into_iter().chain(slopes).chain(sets).take(limits::GROUNDS).collect()
            }
        };
        object.unstick_without_ground();
    }
}

/// Makes something ground for an object, or no longer so. With no ground left, the object stops sticking.
pub(crate) fn set_ground(object: &mut Object, ground: Ground, is_ground: bool) {
    object.ground.retain(|own| *own != ground);
    if is_ground {
        // The floor is listed first.
        let place = if ground == Ground::Floor { 0 } else { object.ground.len() };
        object.ground.insert(place, ground);
    }
    object.unstick_without_ground();
}
