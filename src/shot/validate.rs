//! Whether a shot's values make sense.

use super::body::{Body, Rubber};
use super::check::{GRAVITIES, RATES, SIZES, direction, each, lag, no_more_than, not_empty, number, numbers, within};
use super::fields::{Field, HasFields};
use super::ground::Ground;
use super::import::{ClipChoice, check_file_field, check_local_file};
use super::keys::{Keyframe, Target, Timing};
use super::object::Object;
use super::orient::{LookAlong, Orient};
use super::path::{Segment, SplineSegment};
use super::shake::Shake;
use super::spread::split_copy_name;
use super::validate_keys::{aim_keys, keyable, keys, point_keys, position_keys, value_keys};
use super::whole::Shot;
use crate::error::{Error, Locate, Result};
use crate::limits;
use crate::names::{composed, suggest};
use std::borrow::Cow;
use std::collections::HashSet;

impl Shot {
    /// Checks every value and name, as baking does first. The error is the first fault that is found.
    pub fn validate(&self) -> Result<()> {
        let shot = self.resolved();
        let shot = shot.spread(|_| 0.0)?;
        shot.validate_whole()?;
        (0..shot.objects.len()).try_for_each(|index| shot.validate_object(index))?;
        shot.validate_pool_shots()
    }

    /// Checks what belongs to no one object.
    pub(crate) fn validate_whole(&self) -> Result<()> {
        within(self.fps.per_second(), RATES).at("fps")?;
        range(self.frames).at("frames")?;
        if self.frames[0].ceil() > self.frames[1] {
            return Err(Error::new("the range holds no whole frame").with_remedy("Widen it").at("frames"));
        }
        within(self.gravity, GRAVITIES).at("gravity")?;
        self.floor_surface().validate().at("floor")?;
        no_more_than(&self.objects, limits::OBJECTS, "objects").at("objects")?;
        no_more_than(&self.sets, limits::OBJECTS, "sets").at("sets")?;
        no_more_than(&self.tables, limits::OBJECTS, "tables").at("tables")?;
        let poses = self.objects.len() as f64 * (self.frames[1] - self.frames[0]);
        if poses > limits::POSES {
            let cause = format!("its objects times its frames make {poses:.0} poses, over the limit of 50 million");
            return Err(Error::limit(cause).with_remedy("Split the shot, or shorten it").at("frames"));
        }
        self.validate_cutting()?;
        self.frozen.as_deref().map_or(Ok(()), super::import::check_local_file).at("frozen")?;
        if let Some(name) = self.frozen_names.shared() {
            let error = Error::new(format!("two things in the take are both now called \"{name:.60}\""));
            return Err(error.with_remedy("Change one, or make it null").at("frozen_names"));
        }
        let mut taken = HashSet::new();
        let mut names = self.objects.iter().map(|object| object.name.as_str()).enumerate();
        names.try_for_each(|(index, name)| {
            new_name(name, &mut taken).at("name").at(self.authored_object(index)).at("objects")
        })?;
        let mut sets = self.sets.iter().enumerate();
        sets.try_for_each(|(index, set)| {
            let checked = new_name(&set.name, &mut taken).at("name").and_then(|()| {
                (set.validate().and_then(|()| self.validate_parent_of_set(set)))
                    .and_then(|()| self.validate_motion_of_set(set))
                    .map_err(|error| error.of(&set.name))
            });
            checked.at(self.authored_set(index)).at("sets")
        })?;
        self.validate_size_of_sets().at("sets")?;
        self.tables.iter().enumerate().try_for_each(|(index, table)| {
            let validate = || table.validate(self.gravity).map_err(|error| error.of(&table.name));
            new_name(&table.name, &mut taken).at("name").and_then(|()| validate()).at(index).at("tables")
        })
    }

    fn validate_size_of_sets(&self) -> Result<()> {
        let total =
            |of: &dyn Fn(&super::Set) -> usize| vec![(); self.sets.iter().map(of).fold(0, usize::saturating_add)];
        // Copies share their meshes.
        let is_shared = |set: &super::Set| {
            set.copy_of.is_some() && split_copy_name(&set.name).is_some_and(|(_, number)| number > 1)
        };
        let curved = total(&|set| if is_shared(set) { 0 } else { set.shape.curved_pieces() });
        no_more_than(&curved, limits::CURVED_PIECES, "round sets, houses and points of tracks")?;
        no_more_than(&total(&|set| set.shape.entries()), limits::PIECES, "pieces of sets")?;
        no_more_than(&total(&|set| set.shape.nets()), limits::NETS, "nets")
    }

    pub(crate) fn validate_object(&self, index: usize) -> Result<()> {
        self.check_object(&self.objects[index]).map_err(|error| self.blame(index, error))
    }

    /// Places an error in the object at `index`.
    pub(crate) fn blame(&self, index: usize, error: Error) -> Error {
        error.at(self.authored_object(index)).at("objects").of(&self.objects[index].name)
    }

    pub(crate) fn check_object(&self, object: &Object) -> Result<()> {
        body(&object.body).and_then(|()| self.check_fields(object, &object.body, false)).at("body")?;
        no_more_than(&object.ground, limits::GROUNDS, "grounds").at("ground")?;
        no_more_than(&object.path, limits::SEGMENTS, "segments").at("path")?;
        match &object.ground[..] {
            [one] => self.check_ground(object, one),
            many => each(many, |ground| self.check_ground(object, ground)),
        }
        .at("ground")?;
        if object.stick.is_on() && object.ground.is_empty() {
            return Err(Error::new("there is no ground to stick to")
                .with_remedy("Add \"ground\": \"all\"")
                .at("stick"));
        }
        if object.collide && matches!(object.body, Body::Camera { .. } | Body::Empty {}) {
            return Err(Error::new("a camera or a null has no shape to collide with")
                .with_remedy("Remove it")
                .at("collide"));
        }
        object.surface.validate().at("surface")?;
        object.appears.map_or(Ok(()), number).at("appears")?;
        object.visible.validate().at("visible")?;
        not_empty(&object.path, "a segment")
            .and_then(|()| each(&object.path, |segment| self.check_segment(object, segment)))
            .and_then(|()| self.validate_pool_segments(object))
            .at("path")?;
        object.chosen.iter().try_for_each(|chosen| chosen.validate(object)).at("chosen")?;
        object.orient.as_ref().map_or(Ok(()), |orient| self.check_orient(object, orient)).at("orient")?;
        object.parent.as_ref().map_or(Ok(()), |parent| self.other_object(object, parent)).at("parent")?;
        self.validate_clock(object)
    }

    fn check_ground(&self, owner: &Object, ground: &Ground) -> Result<()> {
        match ground {
            Ground::Plane(plane) => {
                numbers(&plane.point).at("point")?;
                direction(&plane.normal, "A level ground's normal is [0, 1, 0]").at("normal")?;
            }
            Ground::All | Ground::Floor | Ground::Set(_) => {}
        }
        self.check_fields(owner, ground, false)
    }

    fn check_segment(&self, owner: &Object, segment: &Segment) -> Result<()> {
        match segment {
            Segment::Spline(spline) => spline_segment(spline)?,
            Segment::File(file) => file.validate()?,
            Segment::Ballistic(throw) => {
                self.validate_marker_links(throw)?;
                throw.validate().and_then(|()| self.validate_direction(owner, throw))?;
            }
            Segment::Follow(follow) => follow.validate()?,
            Segment::Keys(_) | Segment::Orbit(_) | Segment::Pool(_) => {}
        }
        self.check_fields(owner, segment, false)?;
        segment.first_frame().map_or(Ok(()), number).at("frame")
    }

    fn check_orient(&self, owner: &Object, orient: &Orient) -> Result<()> {
        match orient {
            Orient::Roll(_) if !matches!(owner.body, Body::Ball { .. }) => {
                return Err(Error::new("only a ball can roll").with_remedy("Use look_along, look_at or angles"));
            }
            Orient::LookAlong(along) => within(along.ahead, LookAlong::AHEAD).at("ahead")?,
            Orient::File(_) if !owner.has_file_segment() => {
                return Err(Error::new("its path has no file segment to take a rotation from")
                    .with_remedy("Add one, or choose another way to turn"));
            }
            Orient::LookAt(aim) => lag(aim.lag)?,
            Orient::Roll(_) | Orient::Angles(_) | Orient::Keys(_) | Orient::File(_) => {}
        }
        self.check_fields(owner, orient, true)
    }

    /// Checks the keys of a part of `owner`, and what it refers to. Only those of an aim may name objects.
    fn check_fields(&self, owner: &Object, part: &impl HasFields, is_aim: bool) -> Result<()> {
        let rotation = |values: &[f64; 4]| direction(values, "No rotation is [0, 0, 0, 1]").at("rotation");
        part.fields().into_iter().try_for_each(|field| match field {
            Field::Number(property, value) => {
                keyable(value, |value| within(value, property.range.clone())).at(property.field)
            }
            Field::Positions(list) => {
                position_keys(list, list.iter().map(Keyframe::frame).fold(f64::INFINITY, f64::min)).at("keys")
            }
            Field::Timing(Timing::Keyed(list)) => value_keys(list, number).at("timing"),
            Field::Timing(Timing::Rule(_)) => Ok(()),
            Field::Spins(list) => keys(list, |key| numbers(&key.value).at("value")).at("spin"),
            Field::Poses(list) => keys(list, |pose| rotation(&pose.rotation)).at("pose"),
            Field::Rotations(list) => {
                not_empty(list, "a key").and_then(|()| keys(list, |key| rotation(&key.rotation))).at("keys")
            }
            Field::Target(field, Target::Point(point)) => numbers(point).at(field),
            Field::Offset(Target::Point(point)) => numbers(point).at("offset"),
            Field::Offset(Target::Keyed(list)) => point_keys(list).at("offset"),
            Field::Offset(Target::Object(_)) => {
                Err(Error::new("an offset cannot be an object").with_remedy("Give it x, y and z, or keys").at("offset"))
            }
            Field::Visible(visible) => visible.validate().at("visible"),
            Field::Parent(name) => self.other_object(owner, name).at("parent"),
            Field::Target(field, Target::Keyed(list)) if is_aim => {
                let named = |name: Option<&String>| name.map_or(Ok(()), |name| self.other_object(owner, name));
                aim_keys(list).and_then(|()| each(list, |key| named(key.object.as_ref()).at("object"))).at(field)
            }
            Field::Target(field, Target::Keyed(list)) => point_keys(list).at(field),
            Field::Target(field, Target::Object(name)) | Field::Object(field, name) => {
                self.other_object(owner, name).at(field)
            }
            Field::Set(name) if self.set(name).is_none() => {
                let remedy = suggest(name, self.sets.iter().map(|set| set.name.as_str()));
                Err(Error::new(format!("no set is named \"{name}\"")).with_remedy(remedy).at("set"))
            }
            Field::Table(name) if self.table(name).is_none() => {
                let remedy = match self.tables.len() {
                    0 => "Add it to \"tables\"".to_owned(),
                    _ => suggest(name, self.tables.iter().map(|table| table.name.as_str())),
                };
                Err(Error::new(format!("no table is named \"{name}\"")).with_remedy(remedy).at("table"))
            }
            Field::Set(_) | Field::Table(_) | Field::Met(_) => Ok(()),
            Field::File(_, file) => check_file_field(file),
        })
    }

    pub(super) fn other_object(&self, owner: &Object, name: &str) -> Result<()> {
        let others = || self.objects.iter().map(|object| object.name.as_str()).filter(|other| *other != owner.name);
        if name == owner.name {
            Err(Error::new("an object cannot be its own target or parent").with_remedy(suggest("", others())))
        } else if others().any(|other| other == name) {
            Ok(())
        } else {
            Err(self.no_such_object(name, others()))
        }
    }

    /// For a parent or a target, which could be one of the `known`.
    pub(super) fn no_such_object<'a>(&self, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        match self.set(name) {
            Some(_) => Error::new(format!("\"{name}\" is a set, which cannot be a parent or a target"))
                .with_remedy("Put the set on a null, and name that"),
            None => Error::new(format!("no object is named \"{name}\"")).with_remedy(suggest(name, known)),
        }
    }
}

fn new_name<'a>(name: &'a str, taken: &mut HashSet<Cow<'a, str>>) -> Result<()> {
    if name.trim().is_empty() {
        Err(Error::new("the name is empty").with_remedy("Give it a name"))
    } else if name.chars().count() > limits::NAME {
        Err(Error::limit(format!("the name is longer than {} characters", limits::NAME)).with_remedy("Shorten it"))
    } else if !taken.insert(composed(name)) {
        Err(Error::new(format!("the name \"{name}\" is used twice")).with_remedy("Rename one of them"))
    } else {
        Ok(())
    }
}

fn range([first, last]: [f64; 2]) -> Result<()> {
    if last < first {
        return Err(Error::new(format!("it ends on frame {last}, before it starts on frame {first}"))
            .with_remedy("Put the first frame first"));
    }
    if last - first > limits::FRAMES {
        return Err(Error::limit("it is longer than the limit of ten million frames").with_remedy("Shorten it"));
    }
    numbers(&[first, last])
}

fn body(body: &Body) -> Result<()> {
    if let Body::Ball { clip, .. } | Body::Model { clip, .. } = body {
        ClipChoice::validate(clip.as_ref())?;
    }
    match body {
        Body::Ball { number, mass, inertia, rubber, file, texture, logo, .. } => {
            for (field, image) in [("texture", texture), ("logo", logo)] {
                image.as_deref().map_or(Ok(()), check_local_file).at(field)?;
                if image.is_some() && file.is_some() {
                    let error = Error::new("the ball wears a model, which has its own materials");
                    return Err(error.with_remedy("Remove this, or its \"file\"").at(field));
                }
            }
            let Rubber { squash, stretch } = rubber.unwrap_or_default();
            within(squash, Rubber::SQUASHES)
                .at("squash")
                .and(within(stretch, Rubber::STRETCHES).at("stretch"))
                .at("rubber")?;
            within(number.unwrap_or_default().into(), Body::NUMBERS).at("number")?;
            within(mass.unwrap_or(1.0), Body::MASSES).at("mass")?;
            within(inertia.unwrap_or(Body::DEFAULT_INERTIA), Body::INERTIAS).at("inertia")
        }
        Body::Model { scale, .. } => within(scale.unwrap_or(1.0), SIZES).at("scale"),
        Body::Camera { aspect, shake, .. } => {
            within(*aspect, Body::ASPECTS).at("aspect")?;
            shake.as_ref().map_or(Ok(()), Shake::validate).at("shake")
        }
        Body::Plane { length } => within(*length, SIZES).at("length"),
        Body::Empty {} => Ok(()),
    }
}

fn spline_segment(segment: &SplineSegment) -> Result<()> {
    range(segment.frames).at("frames")?;
    if segment.frames[1] - segment.frames[0] < 1e-6 {
        return Err(Error::new("it ends on the frame on which it starts")
            .with_remedy("Give it some time")
            .at("frames"));
    }
    not_empty(&segment.points, "a point").and_then(|()| each(&segment.points, |point| numbers(point))).at("points")
}
