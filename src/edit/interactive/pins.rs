//! The moments of a thrown ball's trail that can be pinned, and changes to their pins.

use super::throws::is_unaimed;
use crate::bake::{Bake, BakedObject};
use crate::curve::search::{after, before};
use crate::motion::top;
use crate::readable::round_to;
use crate::shot::{BallisticSegment, Pin, PinKind, Segment, Shot};
use glam::DVec3;

/// No more of a throw's bounces than this are offered.
const MOST_BOUNCES: usize = 200;

/// A throw, by its object's name and its place in that one's path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ThrowSite {
    pub object: String,
    pub segment: usize,
}

impl ThrowSite {
    pub fn get<'a>(&self, shot: &'a Shot) -> Option<&'a BallisticSegment> {
        shot.object(&self.object)?.path.get(self.segment)?.throw()
    }

    pub fn get_mut<'a>(&self, shot: &'a mut Shot) -> Option<&'a mut BallisticSegment> {
        shot.object_mut(&self.object)?.path.get_mut(self.segment)?.throw_mut()
    }

    /// The throw whose launch decides this one's motion: itself, or for a ball that waits, the one that sets it going.
    pub fn director(self, bake: &Bake) -> Self {
        let blows = std::iter::successors(Some(self.clone()), |site| site.striker(bake));
        // Balls that wait for each other have no first cause.
        blows.take(bake.objects.len()).find(|site| site.striker(bake).is_none()).unwrap_or(self)
    }

    fn striker(&self, bake: &Bake) -> Option<Self> {
        let motion = &bake.unwarped(&self.object)?.motion;
        let (throw, [start, _]) = (motion.source.path.get(self.segment)?.throw()?, *motion.spans.get(self.segment)?);
        let blow = motion.impacts_of(self.segment).next()?;
        let [from, to] = [after(start), before(blow.time)].map(|time| motion.path.state(time).position);
        let waits = is_unaimed(throw) && throw.pins.is_empty() && from.distance(to) < 1e-3;
        let other = bake.unwarped(&blow.with).filter(|_| waits)?;
        throw_at(other, before(blow.time)).filter(|_| other.motion.source.is_thrown_ball())
    }
}

/// The throw that an object is on at a time.
pub(crate) fn throw_at(baked: &BakedObject, time: f64) -> Option<ThrowSite> {
    let segment = baked.motion.spans.iter().rposition(|[start, _]| *start < time)?;
    baked.motion.source.path[segment].throw().map(|_| ThrowSite { object: baked.name.clone(), segment })
}

/// Where a pin is kept, and what it is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PinSite {
    pub throw: ThrowSite,
    /// The ball that it is about, if that is not the one that is thrown.
    pub ball: Option<String>,
    pub kind: PinKind,
    /// Pins on frames differ only in this. The other kinds have none.
    pub frame: Option<f64>,
    /// And pins on the first impact with something, only in this.
    pub on: Option<String>,
}

impl PinSite {
    /// For a moment of a ball's `own` throw.
    pub fn new(bake: &Bake, own: ThrowSite, kind: PinKind) -> Self {
        let throw = own.clone().director(bake);
        Self { ball: (throw.object != own.object).then_some(own.object), throw, kind, frame: None, on: None }
    }

    /// For one of a throw's pins.
    pub fn of(throw: ThrowSite, pin: &Pin) -> Self {
        let frame = pin.frame.filter(|_| pin.kind == PinKind::Frame);
        Self {
            throw,
            ball: pin.ball.clone(),
            kind: pin.kind,
            frame,
            on: pin.on.clone().filter(|_| pin.kind == PinKind::Impact),
        }
    }

    /// As in "bounce 2".
    pub fn moment_label(&self) -> String {
        self.on.as_ref().map_or_else(|| self.kind.label(self.frame), |on| format!("impact with {on}"))
    }

    /// As in "Ball bounce 2".
    pub fn label(&self) -> String {
        format!("{} {}", self.ball.as_ref().unwrap_or(&self.throw.object), self.moment_label())
    }

    fn holds(&self, pin: &Pin) -> bool {
        pin.kind == self.kind && Self::of(self.throw.clone(), pin) == *self
    }

    pub fn pin<'a>(&self, shot: &'a Shot) -> Option<&'a Pin> {
        self.throw.get(shot)?.pins.iter().find(|pin| self.holds(pin))
    }

    /// Changes its pin, or makes one. That goes last, since the last pin is the first to give way.
    pub fn change(&self, shot: &mut Shot, change: impl FnOnce(&mut Pin)) {
        let Some(throw) = self.throw.get_mut(shot) else { return };
        let old = throw.pins.extract_if(.., |pin| self.holds(pin)).last();
        let mut pin = old.unwrap_or_else(|| Pin {
            ball: self.ball.clone(),
            kind: self.kind,
            frame: self.frame,
            on: self.on.clone(),
            ..Pin::default()
        });
        change(&mut pin);
        let is_empty = pin.is_empty();
        throw.pins.push(pin);
        free_where(throw, |pin| is_empty && self.holds(pin));
    }

    pub fn free(&self, shot: &mut Shot) {
        self.throw.get_mut(shot).into_iter().for_each(|throw| free_where(throw, |pin| self.holds(pin)));
    }
}

/// A route that was there to hold the pins goes with the last of them. One that an aim goes by stays.
fn free_where(throw: &mut BallisticSegment, is_freed: impl Fn(&Pin) -> bool) {
    if throw.pins.extract_if(.., |pin| is_freed(pin)).count() > 0 && throw.pins.is_empty() && throw.aim.is_none() {
        throw.route.clear();
    }
}

/// A bounce, an apex, a rest or a pinned frame, as it is baked.
#[derive(Clone, Debug)]
pub(crate) struct TrailMoment {
    pub site: PinSite,
    /// Of the scene.
    pub frame: f64,
    pub place: DVec3,
}

/// Those of an object's throws: first its rests and pinned frames, then its bounces, and then its apexes.
pub(crate) fn moments(shot: &Shot, bake: &Bake, name: &str) -> Vec<TrailMoment> {
    let Some(baked) = bake.unwarped(name) else { return Vec::new() };
    let (path, mut moments) = (&*baked.motion.path, Vec::new());
    for (segment, [start, end]) in baked.motion.spans.iter().copied().enumerate() {
        let own = ThrowSite { object: name.to_owned(), segment };
        if own.get(shot).is_none() || baked.motion.source.path[segment].throw().is_none() {
            continue;
        }
        let site = PinSite::new(bake, own, PinKind::Rest);
        let pins = site.throw.get(shot).into_iter().flat_map(|throw| &throw.pins).filter(|pin| pin.ball == site.ball);
        let on_things: Vec<&Pin> = pins.clone().filter(|pin| pin.kind == PinKind::Impact).collect();
        let on_frames = pins.filter(|pin| pin.kind == PinKind::Frame).filter_map(|pin| pin.frame);
        let on_frames = on_frames.map(|frame| (PinKind::Frame, Some(frame), shot.fps.seconds(frame)));
        let rests = end > start && path.velocity(before(end)).length() < 0.01;
        let bounces: Vec<f64> = baked.motion.impacts_of(segment).map(|event| event.time).take(MOST_BOUNCES).collect();
        let arcs = [start].into_iter().chain(bounces.iter().copied()).zip(bounces.iter().copied());
        let apexes = (1..).zip(arcs).filter_map(|(count, (from, to))| {
            let time = top(|time| path.velocity(time), [from, to]);
            (path.velocity(after(from)).y > 0.01 && time < before(to)).then_some((PinKind::Apex(count), None, time))
        });
        let bounces = (1..).zip(&bounces).map(|(count, time)| (PinKind::Bounce(count), None, *time));
        let all = rests
            .then_some((PinKind::Rest, None, before(end)))
            .into_iter()
            .chain(on_frames)
            .chain(bounces)
            .chain(apexes);
        // A bounce that is pinned by what it is with goes by that.
        let first_with =
            |pin: &&Pin| baked.motion.impacts_of(segment).position(|it| Some(&*it.with) == pin.on.as_deref());
        let site_of = |kind: PinKind, frame| {
            let is_it = |pin: &&&Pin| first_with(pin).is_some_and(|place| kind == PinKind::Bounce(place as u32 + 1));
            let own = || PinSite { kind, frame, ..site.clone() };
            on_things.iter().find(is_it).map_or_else(own, |pin| PinSite::of(site.throw.clone(), pin))
        };
        moments.extend(all.map(|(kind, frame, time)| TrailMoment {
            site: site_of(kind, frame),
            frame: shot.fps.frame(time),
            place: path.state(time).position,
        }));
    }
    moments
}

/// Where an object is on a frame of the scene, if it is on a throw then.
pub(crate) fn on_frame(bake: &Bake, name: &str, frame: f64) -> Option<TrailMoment> {
    let (baked, time) = (bake.unwarped(name)?, bake.fps.seconds(frame));
    let site = PinSite { frame: Some(frame), ..PinSite::new(bake, throw_at(baked, time)?, PinKind::Frame) };
    let launch = bake.unwarped(&site.throw.object)?.motion.spans[site.throw.segment][0];
    (launch < time).then(|| TrailMoment { site, frame, place: baked.motion.path.state(time).position })
}

/// A place as a pin holds it: to a tenth of what a pin may miss by.
pub(crate) fn pinned_place(place: DVec3) -> [Option<f64>; 3] {
    place.to_array().map(|metres| Some(round_to(metres, 4)))
}

/// Whether any pin is on this object's throws, or about it.
pub(crate) fn has_pins(shot: &Shot, name: &str) -> bool {
    shot.objects.iter().any(|object| {
        let mut pins = object.path.iter().filter_map(Segment::throw).flat_map(|throw| &throw.pins);
        pins.any(|pin| object.name == name || pin.ball.as_deref() == Some(name))
    })
}

/// Removes those pins.
pub(crate) fn free_all(shot: &mut Shot, name: &str) {
    for object in &mut shot.objects {
        for throw in object.path.iter_mut().filter_map(Segment::throw_mut) {
            free_where(throw, |pin| object.name == name || pin.ball.as_deref() == Some(name));
        }
    }
}
