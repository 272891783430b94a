//! Impacts of balls that are nudged.

use crate::sim::contact::{Contact, Nudge, strike};
use crate::sim::world::World;
use crate::sim::world::island::Island;
use crate::tuning::{HARD_IMPACT, LEAST_BOUNCE};

impl World {
    fn next_nudge(&self, index: usize) -> Option<&Nudge> {
        let nudges = self.balls[index].nudges.as_ref()?;
        nudges.get(self.recorders[index].as_ref()?.so_far().hits.len()).filter(|nudge| !nudge.is_none())
    }

    /// As [`strike`], with each ball's next nudge on those of its contacts that are hard enough to count as an impact.
    pub(super) fn strike_nudged(&self, contacts: &[Contact], island: &mut Island) -> Vec<f64> {
        if island.members.iter().all(|index| self.next_nudge(*index).is_none()) {
            return strike(contacts, &mut island.states, LEAST_BOUNCE);
        }
        let closings: Vec<f64> = contacts.iter().map(|contact| contact.closing(&island.states)).collect();
        let mut bent = contacts.to_vec();
        for (contact, _) in bent.iter_mut().zip(&closings).filter(|(_, closing)| **closing > HARD_IMPACT) {
            let of = |place: usize, side: f64| Some((self.next_nudge(island.members[place])?, side));
            let nudge = of(contact.ball(), 1.0).or_else(|| of(contact.other_ball()?, -1.0));
            nudge.into_iter().for_each(|(nudge, side)| nudge.bend(contact, side));
        }
        let first = strike(&bent, &mut island.states, LEAST_BOUNCE);
        // A glancing impact that is bent may still close on the true surface. A bumper has had its kick.
        let mut straight = contacts.to_vec();
        straight.iter_mut().zip(&first).filter(|(_, it)| **it > 0.0).for_each(|(it, _)| it.material.kick = 0.0);
        let second = strike(&straight, &mut island.states, LEAST_BOUNCE);
        let speed = |(place, closing): (usize, f64)| match closing > HARD_IMPACT {
            true => closing,
            false => [&first, &second].into_iter().filter_map(|it| it.get(place).copied()).fold(0.0, f64::max),
        };
        closings.into_iter().enumerate().map(speed).collect()
    }
}
