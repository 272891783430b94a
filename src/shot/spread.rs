//! Puts copies in the place of their originals, so that nothing which bakes a shot need know of them.

use super::body::Body;
use super::copies::Copies;
use super::fields::{Field, HasFields};
use super::ground::Ground;
use super::keys::Keyable;
use super::object::Object;
use super::set::Set;
use super::whole::Shot;
use crate::curve::exp;
use crate::dice::Dice;
use crate::error::{Error, Locate, Result};
use crate::limits;
use glam::{DQuat, DVec3};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

/// Sizes vary in so many steps to either side, so that copies can share meshes.
const SIZE_STEPS: f64 = 8.0;

/// `number` counts from 1.
pub(crate) fn copy_name(original: &str, number: usize) -> String {
    format!("{original} {number}")
}

/// The name of the original and the number, if `name` has the form of a copy's.
pub(crate) fn split_copy_name(name: &str) -> Option<(&str, usize)> {
    let (original, digits) = name.rsplit_once(' ')?;
    Some((original, digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?))
}

/// How one copy differs from its original.
struct Variant {
    number: usize,
    /// All of its motion is moved by the first, and only its start by the second.
    shift: DVec3,
    scatter: DVec3,
    turn: DQuat,
    delay: f64,
    size: f64,
    /// The change to its launch, as a share of that.
    stray: DVec3,
}

impl Copies {
    /// `radius` is that of a ball round the original's origin which holds it.
    fn variants(&self, radius: f64, heading: DQuat) -> Result<Vec<Variant>> {
        // Each kind of variation has dice of its own, so that turning one on leaves the others as they were.
        let [mut places, mut sizes, mut launches, mut turns] =
            [0, 1, 2, 3].map(|kind| Dice(u64::from(self.seed) + (kind << 32)));
        let scattered = self.scatter(radius * (1.0 + self.size_spread), &mut places)?;
        let variant = |(copy, ((shift, turn), scatter)): (usize, ((DVec3, DQuat), DVec3))| Variant {
            number: copy + 1,
            shift,
            scatter,
            turn: exp(turns.in_ball() * self.tumble.to_radians()) * turn,
            delay: self.delay * copy as f64,
            size: 1.0 + self.size_spread * (sizes.in_cube().x * SIZE_STEPS).round() / SIZE_STEPS,
            stray: launches.in_ball() * self.spread,
        };
        Ok(self.places(heading).into_iter().zip(scattered).enumerate().map(variant).collect())
    }

    fn color(&self, variant: &Variant) -> Option<super::Color> {
        self.colors.get((variant.number - 1) % self.colors.len().max(1)).copied()
    }
}

impl Object {
    fn copied(&self, copies: &Copies, first_frame: f64) -> Result<Vec<Self>> {
        let radius = if let Body::Ball { radius, .. } = &self.body { radius.largest() } else { 0.0 };
        let (variants, original) = (copies.variants(radius, DQuat::IDENTITY)?, Arc::<str>::from(&*self.name));
        self.can_be_copied(copies, variants.iter().any(|it| it.shift + it.scatter != DVec3::ZERO))?;
        let mut plain = Self { copies: None, ..self.clone() };
        let start = plain.path.first_mut().filter(|_| copies.delay > 0.0).map(|first| first.start_by(first_frame));
        let copy = |variant: &Variant| {
            let mut copy = plain.clone();
            copy.name = copy_name(&self.name, variant.number);
            copy.color = copies.color(variant).or(self.color);
            copy.chosen.take_if(|chosen| chosen.copy.unwrap_or(1) as usize != variant.number);
            copy.chosen.iter_mut().for_each(|chosen| chosen.copy = None);
            copy.shift(variant.shift, variant.scatter, variant.delay);
            copy.stray(variant.stray);
            if let Body::Ball { radius, mass, number, pattern, .. } = &mut copy.body {
                radius.scale(variant.size);
                mass.iter_mut().for_each(|mass| *mass *= variant.size * variant.size * variant.size);
                *number = copies.numbered.then_some(((variant.number - 1) % 99 + 1) as u8).or(*number);
                pattern.take_if(|_| copies.numbered);
            }
            Self {
                appears: self.appears.or(start).map(|frame| frame + variant.delay),
                copy_of: Some(original.clone()),
                ..copy
            }
        };
        Ok(variants.iter().map(copy).collect())
    }

    fn can_be_copied(&self, copies: &Copies, are_moved: bool) -> Result<()> {
        let is_ball = matches!(self.body, Body::Ball { .. });
        let chosen = self.chosen.and_then(|chosen| chosen.copy).map_or(1, |copy| copy as usize);
        let (cause, remedy) = if self.pool_segments().next().is_some() {
            ("a ball that plays pool cannot have copies", "Rack the table instead")
        } else if self.hits().next().is_some() {
            ("one bat cannot hit every copy", "Remove the hit, or duplicate the ball and its bat")
        } else if are_moved && self.has_file_segment() {
            ("a path from a file cannot be moved", "Convert it to keys")
        } else if !is_ball && (copies.numbered || copies.size_spread > 0.0 || copies.picture.is_some()) {
            ("only balls are numbered, vary in size or show a picture", "Remove that")
        } else if copies.tumble > 0.0 {
            ("only the copies of a set tumble", "Remove \"tumble\"")
        } else if !(1..=copies.number()).contains(&chosen) {
            ("the copy that is chosen is not among them", "Choose a lower one, counting from 1")
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_remedy(remedy))
    }
}

impl Set {
    fn copied(&self, copies: &Copies, first_frame: f64, radius: f64) -> Result<Vec<Self>> {
        let refuse = |cause: &str, remedy: &str| Err(Error::new(cause).with_remedy(remedy));
        if copies.numbered || copies.spread > 0.0 {
            return refuse("a set has no number, and no launch to spread", "Remove that");
        }
        if self.shape.file().is_some() && (copies.picture.is_some() || !copies.colors.is_empty()) {
            return refuse("a set from a file has its own colours", "Remove \"colors\" and \"picture\"");
        }
        let (variants, original) = (copies.variants(radius, self.heading())?, Arc::<str>::from(&*self.name));
        if self.as_null().has_file_segment() && variants.iter().any(|it| it.shift + it.scatter != DVec3::ZERO) {
            return refuse("a path from a file cannot be moved", "Convert it to keys");
        }
        let mut plain = Self { copies: None, ..self.clone() };
        let keyed = plain.path.first_mut().map(|first| first.start_by(first_frame));
        let start = (copies.delay > 0.0).then(|| keyed.or(self.frame).unwrap_or(first_frame));
        let copy = |variant: &Variant| {
            let mut copy = plain.clone();
            copy.name = copy_name(&self.name, variant.number);
            copy.color = copies.color(variant).or(self.color);
            copy.shift(variant.shift + variant.scatter, variant.turn, variant.delay);
            if variant.size != 1.0 {
                copy.scale = super::PerAxis::Each(self.scale_factors().map(|factor| Some(factor * variant.size)));
                copy.mass = self.mass.map(|mass| mass * variant.size * variant.size * variant.size);
            }
            copy.frame = start.filter(|_| self.is_prop()).or(self.frame).map(|frame| frame + variant.delay);
            Self {
                appears: self.appears.or(start).map(|frame| frame + variant.delay),
                copy_of: Some(original.clone()),
                ..copy
            }
        };
        Ok(variants.iter().map(copy).collect())
    }

    /// The part of its fixed rotation that is about the upright.
    pub(crate) fn heading(&self) -> DQuat {
        let turn = self.fixed_turn().unwrap_or_default();
        DQuat::from_vec4(glam::dvec4(0.0, turn.y, 0.0, turn.w).normalize_or(glam::DVec4::W))
    }
}

impl Keyable {
    fn largest(&self) -> f64 {
        match self {
            Self::Fixed(value) => *value,
            Self::Keyed(keys) => keys.iter().map(|key| key.value).fold(0.0, f64::max),
        }
    }

    fn scale(&mut self, factor: f64) {
        match self {
            Self::Fixed(value) => *value *= factor,
            Self::Keyed(keys) => {
                let numbers = keys
                    .iter_mut()
                    .flat_map(|key| [Some(&mut key.value), key.slope_in.as_mut(), key.slope_out.as_mut()]);
                numbers.flatten().for_each(|number| *number *= factor);
            }
        }
    }
}

/// A list with copies in place of their originals, and the place that each entry came from.
fn spread_list<T: Clone>(
    list: &[T],
    view: impl Fn(&T) -> (&str, Option<&Copies>),
    copied: impl Fn(&T, &Copies) -> Result<Vec<T>>,
) -> Result<(Vec<T>, Vec<usize>)> {
    let (mut all, mut places) = (Vec::new(), Vec::new());
    for (index, entry) in list.iter().enumerate() {
        let (name, copies) = view(entry);
        let spread = |copies: &Copies| {
            copies.validate()?;
            super::check::no_more_than(
                &vec![(); all.len() + copies.number()],
                limits::OBJECTS,
                "things, with their copies,",
            )?;
            copied(entry, copies)
        };
        let own = copies.map_or_else(|| Ok(vec![entry.clone()]), spread);
        all.extend(own.map_err(|error| error.at("copies").of(name)).at(index)?);
        places.resize(all.len(), index);
    }
    Ok((all, places))
}

impl Shot {
    pub(crate) fn has_copies(&self) -> bool {
        self.all_copies().next().is_some()
    }

    /// The name of each object and set that has copies, with those.
    pub(crate) fn all_copies(&self) -> impl Iterator<Item = (&str, &Copies)> {
        let objects = self.objects.iter().filter_map(|it| Some((&*it.name, it.copies.as_ref()?)));
        objects.chain(self.sets.iter().filter_map(|it| Some((&*it.name, it.copies.as_ref()?))))
    }

    /// The name of the object or the set that `name` is a copy of, or else `name`.
    pub(crate) fn original_of<'a>(&self, name: &'a str) -> &'a str {
        let is_copy = |(original, number): &(&str, usize)| {
            self.all_copies().any(|(own, copies)| own == *original && *number <= copies.number())
        };
        split_copy_name(name).filter(is_copy).map_or(name, |(original, _)| original)
    }

    /// The same shot with every copy in it. `radius_of` is asked for the reach of each set whose copies fill a box.
    pub(crate) fn spread(&self, radius_of: impl Fn(&Set) -> f64) -> Result<Cow<'_, Self>> {
        if !self.has_copies() {
            return Ok(Cow::Borrowed(self));
        }
        self.validate_copies()?;
        let first = self.frames[0];
        let (objects, of_objects) =
            spread_list(&self.objects, |it| (&it.name, it.copies.as_ref()), |it, copies| it.copied(copies, first))
                .at("objects")?;
        let copied_set =
            |set: &Set, copies: &Copies| set.copied(copies, first, copies.fill.map_or(0.0, |_| radius_of(set)));
        let (sets, of_sets) = spread_list(&self.sets, |it| (&it.name, it.copies.as_ref()), copied_set).at("sets")?;
        let mut shot = Self { objects, sets, ..self.clone() };
        shot.origin.places = Some(Arc::new([of_objects, of_sets]));
        shot.redirect_to_copies(&self.all_copies().map(|(name, copies)| (name, copies.number())).collect());
        Ok(Cow::Owned(shot))
    }

    /// A ground that names an original has all of its copies, and anything else that does means the first.
    fn redirect_to_copies(&mut self, counts: &HashMap<&str, usize>) {
        for ground in self.objects.iter_mut().map(|object| &mut object.ground) {
            let spread = |part: Ground| match &part {
                Ground::Set(named) if counts.contains_key(&*named.set) => {
                    (1..=counts[&*named.set]).map(|number| Ground::set(copy_name(&named.set, number))).collect()
                }
                Ground::All | Ground::Floor | Ground::Plane(_) | Ground::Set(_) => vec![part],
            };
            *ground = std::mem::take(ground).into_iter().flat_map(spread).collect();
        }
        for name in
            self.fields_mut().into_iter().flat_map(Field::names_mut).filter(|it| counts.contains_key(it.as_str()))
        {
            *name = copy_name(name, 1);
        }
    }

    /// Checks what is lost once copies are spread, and what would take too long to spread.
    fn validate_copies(&self) -> Result<()> {
        let of_objects =
            self.objects.iter().enumerate().map(|(index, it)| ("objects", index, &it.name, &it.copies, it.size()));
        let of_sets = self.sets.iter().enumerate().map(|(index, it)| ("sets", index, &it.name, &it.copies, it.size()));
        for (list, index, name, copies, size) in of_objects.chain(of_sets) {
            let Some(copies) = copies else { continue };
            let check = || {
                if name.trim().is_empty() || self.names().filter(|other| other == name).count() > 1 {
                    return Err(Error::new("the name is empty, or is used twice").with_remedy("Rename it").at("name"));
                }
                copies.validate().at("copies")?;
                let is_copy = |other: &&str| {
                    split_copy_name(other).is_some_and(|(of, number)| of == name && number <= copies.number())
                };
                if let Some(other) = self.names().find(is_copy) {
                    let error = Error::new(format!("one of them would be named \"{other}\", as something else is"));
                    return Err(error.with_remedy("Rename one of the two").at("copies"));
                }
                let entries = vec![(); size.saturating_mul(copies.number())];
                super::check::no_more_than(
                    &entries,
                    limits::COPIED_ENTRIES,
                    "keys, points and corners in all the copies",
                )
                .at("copies")?;
                let Some(camera) = copies.picture.as_ref().and_then(|picture| picture.camera.as_ref()) else {
                    return Ok(());
                };
                match self
                    .object(camera)
                    .is_some_and(|it| matches!(it.body, Body::Camera { .. }) && it.copies.is_none())
                {
                    true => Ok(()),
                    false => Err(Error::new(format!("no camera is named \"{camera:.60}\""))
                        .with_remedy("Name one that has no copies, or remove this")
                        .at("camera")
                        .at("picture")
                        .at("copies")),
                }
            };
            check().map_err(|error| error.of(name)).at(index).at(list)?;
        }
        Ok(())
    }

    /// The place in the user's own list of the object at `index`, or of its original.
    pub(crate) fn authored_object(&self, index: usize) -> usize {
        self.origin.places.as_ref().map_or(index, |places| places[0][index])
    }

    /// The same for a set.
    pub(crate) fn authored_set(&self, index: usize) -> usize {
        self.origin.places.as_ref().map_or(index, |places| places[1][index])
    }
}
