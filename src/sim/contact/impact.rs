//! An impact among things that touch. It spreads in rounds, which is how a row passes a blow on.

use super::constraint::{Contact, Load, relax};
use super::law::{self, SlowImpact};
use crate::motion::stepped::Kinematics;
use crate::tuning::{IMPACT_ACCURACY, IMPACT_ITERATIONS, IMPACT_ROUNDS, LEAST_BOUNCE};

/// Settles every contact that closes faster than `least_closing`, until none does, and gives the fastest that each closed.
///
/// The contacts that close in one round are stopped together, and each then gets back the same share of its impulse.
/// That is Poisson's restitution, which with one share for all cannot gain energy.
pub(in crate::sim) fn strike(contacts: &[Contact], states: &mut [Kinematics], least_closing: f64) -> Vec<f64> {
    if contacts.iter().all(|contact| contact.closing(states) <= least_closing) {
        return Vec::new();
    }
    let (mut speeds, mut round, mut closings) = (vec![0.0_f64; contacts.len()], Vec::new(), Vec::new());
    for _ in 0..IMPACT_ROUNDS {
        round.clear();
        closings.clear();
        for (contact, speed) in contacts.iter().zip(&mut speeds) {
            let closing = contact.closing(states);
            if closing > least_closing {
                let mut contact = *contact;
                contact.load = Load::default();
                // A bumper kicks once in an impact, or a ball between two would gain speed without end.
                if *speed > 0.0 || closing <= LEAST_BOUNCE {
                    contact.material.kick = 0.0;
                }
                *speed = speed.max(closing);
                round.push(contact);
                closings.push(closing);
            }
        }
        match &mut round[..] {
            [] => break,
            [only] => only.bounce(states, LEAST_BOUNCE),
            several => bounce_together(several, &closings, states),
        }
    }
    speeds
}

fn bounce_together(contacts: &mut [Contact], closings: &[f64], states: &mut [Kinematics]) {
    let fastest = closings.iter().copied().fold(0.0, f64::max);
    let restitution = contacts.iter().map(|contact| contact.material.restitution_at(fastest)).fold(1.0, f64::min);
    let tolerance = IMPACT_ACCURACY * fastest;
    relax(contacts, tolerance, IMPACT_ITERATIONS, |contact| contact.solve_normal(states));

    // In a wedge the impulses may not have converged, and then only so much can be given back without a gain of energy.
    let (mut work, mut stopped) = (0.0, 0.0);
    for (contact, closing) in contacts.iter().zip(closings) {
        work += contact.load.normal * closing;
        stopped += contact.load.normal * (closing - contact.closing(states));
    }
    let share = law::rebound(restitution, fastest, SlowImpact::StopsBelow(LEAST_BOUNCE)) / fastest;
    let share = share.min(2.0 * work / stopped - 1.0).max(0.0);
    for contact in contacts.iter_mut() {
        contact.push(states, contact.load.normal * share + contact.impulse_for(contact.material.kick));
    }
    relax(contacts, tolerance, IMPACT_ITERATIONS, |contact| contact.solve_friction(states));
}
