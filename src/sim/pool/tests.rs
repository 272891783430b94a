//! The solver's promises, on seeded random strokes and on the layouts that are known to be hard.

use super::leg::{Course, Leg, Mode};
use super::solve::PoolSetup;
use super::stroke::{direction, heading};
use super::*;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;
use std::f64::consts::TAU;

const R: f64 = 0.028575;
const PHYSICS: Physics = Physics {
    slide: 0.2,
    roll: 0.01,
    spin: 0.0127,
    ball_restitution: 0.95,
    ball_friction: None,
    cushion_restitution: 0.85,
    cushion_friction: 0.2,
    cushion_height: 0.036576,
};
const HORIZON: f64 = 600.0;

fn table(pockets: bool, physics: Physics) -> TableGeometry {
    TableGeometry::new(dvec2(2.54, 1.27), pockets.then_some([0.1143, 0.127]), R, 9.81, physics)
}

fn setup(table: TableGeometry, places: &[DVec2], plays: Vec<Play>) -> PoolSetup {
    let stay = |place: &DVec2| Stay {
        from: 0.0,
        until: f64::INFINITY,
        ball: BallState::resting(dvec3(place.x, R, place.y)),
        entry: Entry::Placed,
    };
    PoolSetup { table, origin: DVec3::ZERO, stays: places.iter().map(stay).collect(), plays, horizon: HORIZON }
}

fn set(ball: usize, velocity: DVec3, spin: DVec3) -> Play {
    Play { time: 0.0, ball, action: Action::Set { velocity, spin } }
}

/// Solves a game, and checks it at every event and between them.
fn keeps_its_promises(setup: &PoolSetup) -> Result<Outcome, String> {
    let outcome =
        setup.solve(&crate::sim::search::Effort::new(&crate::Cancel::new())).map_err(|busy| format!("{busy:?}"))?;
    let (table, courses): (_, Vec<&Course>) = (&outcome.table, outcome.courses.iter().flatten().collect());
    if courses.len() < setup.stays.len() {
        return Err("a ball could not be placed".to_owned());
    }
    let events = crate::curve::search::sorted(courses.iter().flat_map(|course| &course.legs).map(|leg| leg.start));
    if events[events.len() - 1] >= HORIZON {
        return Err("the balls never stop".to_owned());
    }
    let between = events.windows(2).flat_map(|pair| [0.0, 0.3, 0.7].map(|share| pair[0] + share * (pair[1] - pair[0])));
    let start: Vec<DVec3> = courses.iter().map(|course| course.ball(0.0).position).collect();
    let (mut least_energy, mut earlier) = (f64::INFINITY, 0.0);
    for time in between.chain([HORIZON]) {
        let balls: Vec<BallState> = courses.iter().map(|course| course.ball(time)).collect();
        for (index, (ball, course)) in balls.iter().zip(&courses).enumerate() {
            let (place, height) = (ball.position.xz(), ball.position.y);
            let is_inside = if course.is_on_cloth(time) {
                height == R
                    && (table.holds(place, 1e-9)
                        || table
                            .pockets
                            .iter()
                            .any(|pocket| (place.distance(pocket.centre) - table.brink(pocket)).abs() < 1e-9))
            } else {
                let room = |pocket: &Pocket| pocket.radius - if height < 0.0 { 0.9 * R } else { -0.1 * R };
                let is_down = time < HORIZON || height < -R;
                is_down
                    && height > 0.9 * R - table.pocket_depth
                    && table.pockets.iter().any(|it| place.distance(it.centre) < room(it))
            };
            if !is_inside {
                return Err(format!("ball {index} escapes to {} at {time}", ball.position));
            }
            for other in 0..index {
                let allowed = start[index].distance(start[other]).min(2.0 * R) - 1e-9;
                if ball.position.distance(balls[other].position) < allowed {
                    return Err(format!("balls {other} and {index} overlap at {time}"));
                }
            }
        }
        let energy: f64 = balls.iter().map(|ball| ball.kinetic_energy(R) + 9.81 * (ball.position.y - R)).sum();
        if setup.plays.iter().any(|play| earlier < play.time && play.time <= time) {
            least_energy = energy;
        }
        // Balls that jostle in a pocket are the one exception, and may lift each other by a hair.
        let potted: Vec<_> = balls.iter().zip(&courses).filter(|(_, course)| !course.is_on_cloth(time)).collect();
        let is_jostling = potted.len() > 1 && potted.iter().any(|(ball, _)| ball.velocity != DVec3::ZERO);
        if energy > least_energy + if is_jostling { 9.81 * 2e-4 } else { 1e-9 } {
            return Err(format!("the energy rises from {least_energy} to {energy} at {time}"));
        }
        (least_energy, earlier) = (if is_jostling { energy } else { least_energy.min(energy) }, time);
    }
    Ok(outcome)
}

/// A rack or a scatter, with balls frozen to each other and to cushions, and one to three strokes.
fn random_setup(seed: u64) -> PoolSetup {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let mut unit = || random.random_range(0.0..1.0_f64);
    let physics = if unit() < 0.75 {
        PHYSICS
    } else {
        let mut extreme = || [0.0, 1.0, unit(), unit()][(4.0 * unit()) as usize];
        let (ball_restitution, cushion_restitution, cushion_friction) = (extreme(), extreme(), extreme());
        Physics { ball_restitution, cushion_restitution, cushion_friction, ball_friction: Some(extreme()), ..PHYSICS }
    };
    let table = table(unit() < 0.8, physics);
    let gaps = [0.0, 0.0, -0.9e-6, 1e-12, 1e-9, 1e-7, 1e-5, 1e-3];
    let mut places: Vec<DVec2> = Vec::new();
    if unit() < 0.25 {
        let rack = if unit() < 0.5 { Rack::EightBall } else { Rack::NineBall };
        let scale = (2.0 * R + gaps[(8.0 * unit()) as usize]) / (2.0 * R);
        places.extend(rack.places(2.54, R).into_iter().map(|(_, place)| place * scale));
    }
    let (count, limit) = (1 + (16.0 * unit()) as usize, table.half_size - R);
    while places.len() < count {
        let anywhere = (dvec2(unit(), unit()) * 2.0 - 1.0) * limit;
        let place = match ((6.0 * unit()) as u32, &places[..]) {
            (0, _) => anywhere.with_y(limit.y.copysign(anywhere.y)),
            (1, _) => anywhere.signum() * (limit - dvec2(unit(), unit()) * 3.0 * R),
            (2, [.., a, b]) => *b + (*b - *a).normalize() * 2.0 * R,
            (3 | 4, [.., last]) => *last + direction(TAU * unit()).xz() * (2.0 * R + gaps[(8.0 * unit()) as usize]),
            _ => anywhere,
        };
        if table.holds(place, 1e-12) && places.iter().all(|other| other.distance(place) > 2.0 * R - 0.95e-6) {
            places.push(place);
        }
    }
    let mut plays = Vec::new();
    for shot in 0..[1, 1, 2, 3][(4.0 * unit()) as usize] {
        let ball = if shot == 0 && unit() < 0.7 { 0 } else { (places.len() as f64 * unit()) as usize };
        let line = places[(places.len() as f64 * unit()) as usize] - places[ball];
        let at_ball = heading(dvec3(line.x, 0.0, line.y));
        let stroke = Stroke {
            speed: if unit() < 0.2 { libm::exp10(-4.0 * unit()) } else { 12.0 * unit() },
            heading: [at_ball, at_ball + 0.05 * unit(), TAU * unit(), TAU * (8.0 * unit()).floor() / 8.0]
                [(4.0 * unit()) as usize],
            tip: direction(TAU * (16.0 * unit()).floor() / 16.0).xz() * (unit() - 0.3).max(0.0),
            elevation: if unit() < 0.15 { 1.3 * unit() } else { 0.0 },
        };
        plays.push(Play { time: f64::from(shot) * unit(), ball, action: Action::Strike(stroke) });
    }
    setup(table, &places, plays)
}

fn random_strokes(seeds: std::ops::Range<u64>) {
    let legs = |outcome: Outcome| outcome.courses.iter().flatten().map(|course| course.legs.len()).sum::<usize>();
    let results: Vec<_> =
        seeds.into_par_iter().map(|seed| (seed, keeps_its_promises(&random_setup(seed)).map(legs))).collect();
    let broken: Vec<_> = results.iter().filter(|(_, result)| result.is_err()).collect();
    assert!(broken.is_empty(), "{} games broke a promise: {:#?}", broken.len(), &broken[..broken.len().min(12)]);
    let busiest = results.iter().max_by_key(|(_, legs)| legs.clone().unwrap_or_default());
    println!("{} games kept every promise. The seed and the legs of the busiest: {busiest:?}", results.len());
}

#[test]
fn random_strokes_end_at_rest_with_no_overlap_escape_or_gain() {
    random_strokes(0..300);
}

#[test]
#[ignore = "slow: cargo test --lib ten_thousand -- --ignored --nocapture"]
fn ten_thousand_random_strokes() {
    random_strokes(0..10_000);
}

#[test]
fn a_row_jammed_from_cushion_to_cushion_comes_to_rest() {
    for (slack, restitution) in [(0.0, 0.95), (0.0, 1.0), (1e-8, 0.95), (-1e-12, 0.0)] {
        let physics = Physics { ball_restitution: restitution, cushion_restitution: restitution, ..PHYSICS };
        let narrow = TableGeometry::new(dvec2(2.0, 8.0 * R + slack), None, R, 9.81, physics);
        let places = [-3.0, -1.0, 1.0, 3.0].map(|z| dvec2(0.0, z * R));
        keeps_its_promises(&setup(narrow, &places, vec![set(0, dvec3(0.0, 0.0, 3.0), dvec3(200.0, 0.0, 0.0))]))
            .unwrap();
    }
}

#[test]
fn a_ball_that_spins_against_another_pushes_it_along() {
    let places = [DVec2::ZERO, dvec2(2.0 * R, 0.0)];
    let physics = Physics { ball_friction: Some(0.0), ..PHYSICS };
    let pushing = setup(table(true, physics), &places, vec![set(0, DVec3::ZERO, dvec3(0.0, 0.0, -100.0))]);
    let outcome = keeps_its_promises(&pushing).unwrap();
    // The cloth drives one ball with 0.2 g. That moves two, and turns the second: 1 + 7/5 of a mass.
    let pushed = outcome.courses[1].as_ref().unwrap().ball(0.2).velocity.x;
    assert!((pushed - 0.2 * (0.2 - 0.014) * 9.81 / 2.4).abs() < 0.01, "{pushed}");
}

#[test]
fn a_whole_set_fits_in_one_pocket() {
    let places: Vec<DVec2> = (0..16).map(|ball| dvec2(0.0, 0.5 - 0.07 * f64::from(ball))).collect();
    for interval in [0.0, 0.1, 1.5] {
        let roll = |ball: usize| Play { time: interval * ball as f64, ..set(ball, DVec3::Z * 1.2, DVec3::X * 1.2 / R) };
        let outcome = keeps_its_promises(&setup(table(true, PHYSICS), &places, (0..16).map(roll).collect())).unwrap();
        let last_legs = outcome.courses.iter().flatten().filter_map(|course| course.legs.last());
        let potted = last_legs.filter(|leg: &&Leg| leg.mode == Mode::Settled).count();
        assert!(potted == 16 || interval < 1.0, "{potted} went down, {interval} s apart");
    }
}
