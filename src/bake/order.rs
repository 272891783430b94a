//! The order in which objects are baked, so that each comes after those that it follows or aims at.

use crate::error::Error;
use crate::shot::{Segment, Shot};
use std::collections::HashMap;

/// Objects by their place in the shot's list.
pub(super) struct Order {
    /// Each wave needs only those before it.
    pub waves: Vec<Vec<usize>>,
    /// The objects that wait, directly or not, on a circle.
    pub cycles: Vec<(usize, Error)>,
}

impl Order {
    pub fn of(shot: &Shot) -> Self {
        let places: HashMap<&str, usize> = shot.objects.iter().map(|object| object.name.as_str()).zip(0..).collect();
        let needs: Vec<Vec<usize>> = (shot.objects.iter())
            .map(|object| {
                object.path.iter().filter_map(Segment::target).filter_map(|name| places.get(name).copied()).collect()
            })
            .collect();
        let (mut waves, mut done) = (Vec::new(), vec![false; needs.len()]);
        let mut waiting: Vec<usize> = (0..needs.len()).collect();
        loop {
            let wave: Vec<usize> =
                waiting.extract_if(.., |index| needs[*index].iter().all(|need| done[*need])).collect();
            if wave.is_empty() {
                break;
            }
            wave.iter().for_each(|index| done[*index] = true);
            waves.push(wave);
        }
        let cycle = |index: usize| {
            const MOST_NAMED: usize = 12;
            let mut chain = vec![index];
            while let Some(&next) = needs[chain[chain.len() - 1]].iter().find(|need| !done[**need]) {
                let closes = chain.contains(&next);
                chain.push(next);
                if closes || chain.len() > MOST_NAMED {
                    break;
                }
            }
            let names: Vec<String> = chain.iter().map(|index| format!("\"{}\"", shot.objects[*index].name)).collect();
            let cause = format!("the paths depend on each other in a circle: {}", names.join(" needs "));
            (index, Error::new(cause).with_remedy("Give one of them a path of its own").at("path"))
        };
        Self { waves, cycles: waiting.into_iter().map(cycle).collect() }
    }
}
