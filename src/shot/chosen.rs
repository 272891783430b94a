//! A ball that is chosen to end up somewhere, and how it trades places with the like ball that does.

use super::body::Body;
use super::check::{bounded, number, numbers, within};
use super::fields::{FieldMut, HasFields};
use super::object::Object;
use super::path::Segment;
use super::pins::Pin;
use super::whole::Shot;
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Makes a thrown ball the one that gets to a place, as out of a lottery drum. It trades its path with whichever ball
/// of its size does, so the simulation stays exactly as it was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Chosen {
    /// It is the ball whose centre is nearest to this, in the world.
    pub position: [f64; 3],
    /// The scene's frame on which it is there. By default the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<f64>,
    /// It is an error if no ball is within so many metres. By default, twice its width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Pin::SLACKS))]
    pub slack: Option<f64>,
    /// Which of the ball's copies it is, if it has any. By default the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub copy: Option<u32>,
}

impl Chosen {
    /// The ball that ends nearest to `position`.
    pub fn at(position: impl Into<[f64; 3]>) -> Self {
        Self { position: position.into(), frame: None, slack: None, copy: None }
    }

    pub(super) fn validate(&self, owner: &Object) -> Result<()> {
        numbers(&self.position).at("position")?;
        self.frame.map_or(Ok(()), number).at("frame")?;
        self.slack.map_or(Ok(()), |slack| within(slack, Pin::SLACKS)).at("slack")?;
        if self.copy.is_some() && owner.copies.is_none() {
            return Err(Error::new("the ball has no copies").with_remedy("Remove this").at("copy"));
        }
        match owner.is_thrown_ball() {
            true => Ok(()),
            false => Err(Error::new("only a thrown ball can be chosen").with_remedy("Give it a throw, or remove this")),
        }
    }
}

impl Object {
    /// Whether it could take the place of a ball with nothing else changed: both are thrown, and of one size.
    pub(crate) fn is_like(&self, ball: &Self) -> bool {
        let is_one_size =
            matches!((&self.body, &ball.body), (Body::Ball { radius: a, .. }, Body::Ball { radius: b, .. }) if a == b);
        is_one_size && self.is_thrown_ball() && self.real_time == ball.real_time
    }

    /// What it is called and looks like, in the place of another ball and with all that decides how that one moves.
    fn in_place_of(&self, own_index: usize, other: &Self) -> Self {
        let mut body = self.body.clone();
        if let (Body::Ball { mass, inertia, .. }, Body::Ball { mass: their_mass, inertia: theirs, .. }) =
            (&mut body, &other.body)
        {
            (*mass, *inertia) = (*their_mass, *theirs);
        }
        let Self { name, visible, hidden, locked, orient, chosen, .. } = self.clone();
        // A colour may have come from its place in the list.
        let color = self.color.or((self.number_at(own_index).is_none()).then(|| self.color_at(own_index)));
        Self { name, body, color, visible, hidden, locked, orient, chosen, ..other.clone() }
    }
}

impl Shot {
    /// Makes the balls at two places in the list trade those places, and so their motion. The first is the chosen one.
    ///
    /// The order of the list settles a simulation's rounding, so it is their names and looks that move.
    pub(crate) fn trade_places(&mut self, [first, second]: [usize; 2]) {
        let [a, b] = [first, second].map(|index| self.objects[index].clone());
        (self.objects[first], self.objects[second]) =
            (b.in_place_of(self.authored_object(second), &a), a.in_place_of(self.authored_object(first), &b));
        // What a ball is to do once it is there stays its own.
        if let Some(frame) = a.chosen.and_then(|chosen| chosen.frame) {
            let [of_a, of_b] = [first, second].map(|index| {
                let path = &mut self.objects[index].path;
                let is_later = |place: &usize| path[*place].first_frame().is_some_and(|own| own >= frame);
                let later = (1..path.len()).find(is_later).unwrap_or(path.len());
                path.split_off(later)
            });
            // With nothing of its own to do, it goes on as the other would have.
            let [to_first, to_second] = if of_a.is_empty() { [of_a, of_b] } else { [of_b, of_a] };
            self.objects[first].path.extend(to_first);
            self.objects[second].path.extend(to_second);
        }
        let throws = self.objects.iter_mut().flat_map(|object| &mut object.path).filter_map(Segment::throw_mut);
        for name in throws.flat_map(HasFields::fields_mut).flat_map(FieldMut::names_mut) {
            [(&a, &b), (&b, &a)]
                .into_iter()
                .find(|(old, _)| old.name == *name)
                .iter()
                .for_each(|(_, new)| name.clone_from(&new.name));
        }
        // No name is empty, so that can hold one of them meanwhile.
        for (old, new) in [(&*a.name, ""), (&b.name, &a.name), ("", &b.name)] {
            self.note_new_name(old, Some(new));
        }
    }
}
