//! The contacts of the balls in an island of props. They come from the exact shapes, as a lone ball's do.

use super::company::Company;
use crate::collider::{Drift, Identity, Probe, Touch};
use crate::curve::search::after;
use crate::sim::contact::{Material, Other};
use crate::sim::world::World;
use crate::sim::world::island::Island;
use crate::tuning::{CROWD_SKIN, NET_CORD};
use glam::DVec3;

/// What a ball is in contact with. Props and balls are given by their numbers in the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Still,
    Moving,
    Prop(usize),
    Ball(usize),
}

pub(super) struct BallContact {
    /// By its number in the world.
    pub ball: usize,
    pub side: Side,
    pub with: Identity,
    /// It points into the ball.
    pub normal: DVec3,
    pub gap: f64,
    /// Of the other surface, if that is not simulated.
    pub drift: Drift,
    pub closing: f64,
    pub material: Material,
    /// Whether it is an impact in this step, and not a lasting contact.
    pub is_impact: bool,
}

impl World {
    /// Those within `travel` metres. `movers` is as a crowd's, and `length` is that of the step.
    pub(super) fn ball_contacts(
        &mut self,
        company: &Company,
        island: &Island,
        mut movers: &[(usize, u32, f64)],
        [travel, length]: [f64; 2],
    ) -> Vec<BallContact> {
        let (mut contacts, mut found, time) = (Vec::new(), Vec::new(), after(island.time));
        island.members.iter().enumerate().for_each(|(place, index)| self.places[*index] = place as u32);
        for (place, &index) in island.members.iter().enumerate() {
            let (state, radius) = (&island.states[place], island.inertias[place].radius);
            let own = movers.split_off(..movers.partition_point(|mover| mover.0 == place)).unwrap_or_default();
            let probe = Probe { centre: state.position, radius, margin: CROWD_SKIN * radius + travel, time };
            self.crowd_touches(index, &probe, own, length, &mut found);
            let ball = &self.balls[index];
            let contact = |side, with: &Identity, Touch { normal, gap, drift, .. }, material| {
                let closing = (drift.velocity - state.velocity).dot(normal);
                BallContact {
                    ball: index,
                    side,
                    with: with.clone(),
                    normal,
                    gap,
                    drift,
                    closing,
                    material,
                    is_impact: false,
                }
            };
            for found in &found {
                let (collider, side) =
                    (&self.obstacles[found.collider], found.piece.map_or(Side::Moving, |_| Side::Still));
                let mut material = ball.body.material.on(&collider.surface);
                material.restitution *= if collider.sheet.is_some() { NET_CORD } else { 1.0 };
                if ball.pockets.iter().all(|pocket| pocket.key != collider.identity.key) {
                    contacts.push(contact(side, &collider.identity, found.touch, material));
                }
            }
            for number in self.props_by_ball(index, company, travel) {
                let prop = &self.props.all[number];
                for (touch, surface) in prop.body.touches(&prop.stance(island.time), &probe) {
                    contacts.push(contact(
                        Side::Prop(number),
                        &prop.body.identity,
                        touch,
                        ball.body.material.on(&surface),
                    ));
                }
            }
            for other in self.broad_phase.neighbours(index).iter().map(|it| *it as usize) {
                if other > index && self.balls[other].island == company.stamp {
                    let theirs = self.places[other] as usize;
                    let pair = self.pair_contact(island, [place, theirs], &island.states, time);
                    let drift = Drift { velocity: island.states[theirs].velocity, spin: island.states[theirs].spin };
                    let touch =
                        Touch { gap: pair.gap, normal: pair.normal, form: crate::collider::Form::Curved(0), drift };
                    let with = self.identity_of(island, Other::Ball(theirs as u32));
                    contacts.extend(
                        (pair.gap <= probe.margin).then(|| contact(Side::Ball(other), with, touch, pair.material)),
                    );
                }
            }
        }
        contacts
    }
}
