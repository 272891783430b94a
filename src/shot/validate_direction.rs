//! Checks a throw's pins, its route and its hit against the rest of the shot.

use super::PinKind;
use super::check::{each, no_more_than};
use super::ground::Ground;
use super::object::Object;
use super::pins::Pin;
use super::throw::BallisticSegment;
use super::whole::Shot;
use crate::error::{Error, Locate, Result};
use crate::limits;
use crate::names::suggest;

fn agrees_with_route(pin: &Pin, throw: &BallisticSegment) -> Result<()> {
    let (PinKind::Bounce(count), Some(on), None) = (pin.kind, &pin.on, &pin.ball) else { return Ok(()) };
    let step = throw.route.iter().take_while(|step| !step.repeats).nth(count as usize - 1);
    step.filter(|step| step.on != *on).map_or(Ok(()), |step| {
        let error = Error::new(format!("the route has impact {count} with \"{}\", and not with \"{on}\"", step.on));
        Err(error.with_remedy("Change the route, or the pin's bounce").at("on"))
    })
}

impl Shot {
    pub(super) fn validate_direction(&self, owner: &Object, throw: &BallisticSegment) -> Result<()> {
        let too_many = |error: Error| error.with_remedy("Remove some");
        no_more_than(&throw.pins, limits::PINS, "pins").map_err(too_many).at("pins")?;
        each(&throw.pins, |pin| self.validate_pin(owner, pin)).at("pins")?;
        no_more_than(&throw.route, limits::DIRECTED_IMPACTS, "steps").map_err(too_many).at("route")?;
        each(&throw.route, |step| self.can_be_hit(owner, &step.on)).at("route")?;
        throw.hit.iter().try_for_each(|hit| self.validate_hit(owner, hit)).at("hit")?;
        each(&throw.pins, |pin| agrees_with_route(pin, throw)).at("pins")?;
        let Some(index) = throw.route.windows(2).position(|it| it[0].repeats && it[0].on == it[1].on) else {
            return Ok(());
        };
        let error = Error::new(format!("\"{}\" follows several impacts with itself", throw.route[index].on));
        Err(error.with_remedy("Remove this step, or put it before those").at(index + 1).at("route"))
    }

    fn validate_pin(&self, owner: &Object, pin: &Pin) -> Result<()> {
        pin.validate()?;
        let mut subject = owner;
        if let Some(name) = &pin.ball {
            self.other_object(owner, name).at("ball")?;
            let meets = |object: &&Object| object.collide && object.is_thrown_ball();
            subject = self.object(name).filter(meets).filter(|_| meets(&owner)).ok_or_else(|| {
                let error = Error::new(format!("this throw cannot move \"{name}\""));
                error.with_remedy("Make both thrown balls with \"collide\"").at("ball")
            })?;
        }
        pin.on.iter().try_for_each(|name| self.can_be_hit(subject, name)).at("on")
    }

    /// Whether an impact of `thrown` could be with something of this name.
    fn can_be_hit(&self, thrown: &Object, name: &str) -> Result<()> {
        let has = |ground: Ground| thrown.ground.contains(&ground);
        let refuse = |cause: &str, remedy: &str| {
            Err(Error::new(format!("\"{}\" cannot hit \"{name}\", {cause}", thrown.name)).with_remedy(remedy))
        };
        let not_its_ground =
            || refuse("which is not a part of its ground", "Add that to its ground, or make that solid");
        if let Some(set) = self.set(name) {
            return if thrown.is_grounded_on(set) { Ok(()) } else { not_its_ground() };
        }
        if let Some(other) = self.object(name) {
            return match other.name != thrown.name {
                true if other.collide && thrown.collide => Ok(()),
                true => refuse("as they do not both collide", "Turn on collide for both"),
                false => refuse("which is itself", "Name something else"),
            };
        }
        let is_ground = match name {
            _ if self.table(name).is_some() => has(Ground::All),
            "floor" => has(Ground::Floor) || has(Ground::All) && self.has_floor(),
            "ground" => thrown.ground.iter().any(|ground| matches!(ground, Ground::Plane(_))),
            _ => {
                let others = self.names().filter(|other| *other != thrown.name).chain(["floor"]);
                return Err(Error::new(format!("nothing is named \"{name:.60}\"")).with_remedy(suggest(name, others)));
            }
        };
        if is_ground { Ok(()) } else { not_its_ground() }
    }
}
