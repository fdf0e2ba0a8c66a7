//! The guard on old states, lost messages, people and outlines, with a drive model and a judge
//! of their own.

mod oracle;

use std::collections::VecDeque;
use std::f64::consts::{FRAC_PI_2, PI};

use oracle::{Corners, Random, assert_near, corners, gap};
use rectlide::{Figure, Shape};
use rectlide_vehicles::guard::{Advice, Guard, GuardOptions, Party, Vehicle, Verdict};
use rectlide_vehicles::{Move, Pose, VehicleOutline, VehicleType};

const TICK: f64 = 0.1;
const SUBSTEPS: usize = 5;
const OLDEST_TICKS: usize = 20;
/// A vehicle has arrived this far past the origin.
const GOAL: f64 = 14.0;

struct Mover {
    kind: VehicleType,
    is_person: bool,
    pose: Pose,
    speed: f64,
    /// Its states, newest first, and how many ticks old the one is that the guard gets.
    past: VecDeque<Vehicle>,
    age: usize,
    delay: usize,
    /// Limits on their way to the drive.
    limits: VecDeque<f64>,
}

impl Mover {
    fn new(kind: VehicleType, is_person: bool, pose: Pose, random: &mut Random) -> Self {
        let lag = random.between(0.0, kind.reaction_time / TICK + 1.0) as usize;
        Self {
            kind,
            is_person,
            pose,
            speed: 0.0,
            past: VecDeque::new(),
            age: 0,
            delay: random.between(0.0, OLDEST_TICKS as f64 + 1.0) as usize,
            limits: vec![0.0; lag].into(),
        }
    }

    /// From the origin, along its heading.
    fn along(&self) -> f64 {
        self.pose.x * self.pose.heading.cos() + self.pose.y * self.pose.heading.sin()
    }

    fn corners(&self) -> Corners {
        corners(self.pose, self.kind.length, self.kind.width)
    }

    /// What reaches the guard: a late state, an earlier one again, a broken one, or none.
    fn report(&mut self, id: u32, tells_age: bool, random: &mut Random) -> Option<Vehicle> {
        let mut state = Vehicle::new(id, self.kind, self.pose);
        (state.speed, state.controlled) = (self.speed, !self.is_person);
        let (sin, cos) = (self.pose.heading + random.between(-1e-4, 1e-4)).sin_cos();
        state.points = Some(vec![[self.pose.x + 50.0 * cos, self.pose.y + 50.0 * sin]]);
        self.past.push_front(state);
        let is_first = self.past.len() == 1;
        let age = if random.chance(0.3) {
            self.age + 1 + usize::from(random.chance(0.1))
        } else {
            self.delay
        };
        self.age = age.min(OLDEST_TICKS).min(self.past.len() - 1);
        let mut state = self.past[self.age].clone();
        state.age = if tells_age {
            self.age as f64 * TICK
        } else {
            0.0
        };
        if !is_first && random.chance(0.01) {
            state.pose.x = f64::NAN;
        }
        (is_first || !random.chance(0.02)).then_some(state)
    }

    fn advance(&mut self, limit: f64, dt: f64) {
        let before = self.speed;
        self.speed = match self.is_person {
            true => self.kind.top_speed,
            false => limit.clamp(
                before - self.kind.braking * dt,
                before + self.kind.acceleration * dt,
            ),
        };
        let distance = (before + self.speed) / 2.0 * dt;
        self.pose.x += distance * self.pose.heading.cos();
        self.pose.y += distance * self.pose.heading.sin();
    }
}

/// Two vehicles that cross or follow each other, and up to two people.
fn encounter(seed: u64, random: &mut Random) -> Vec<Mover> {
    let mut movers = Vec::new();
    for (heading, start) in [
        (0.0, 9.0),
        if seed.is_multiple_of(4) {
            (0.0, 13.0)
        } else {
            (FRAC_PI_2, 9.0)
        },
    ] {
        let mut kind = VehicleType::default();
        (kind.length, kind.width) = (random.between(0.8, 2.5), random.between(0.5, 1.4));
        (kind.top_speed, kind.acceleration) = (random.between(1.2, 2.0), random.between(0.4, 1.2));
        (kind.braking, kind.reaction_time) = (
            random.between(0.5, 2.0),
            TICK * random.between(0.0, 5.0).floor(),
        );
        let start = start + random.between(-0.5, 0.5);
        movers.push(Mover::new(
            kind,
            false,
            Pose::new(-start * heading.cos(), -start * heading.sin(), heading),
            random,
        ));
    }
    for _ in 0..seed % 3 {
        let mut kind = VehicleType::default();
        (kind.length, kind.width, kind.top_speed) = (0.4, 0.6, random.between(0.8, 2.0));
        let pose = Pose::new(random.between(0.0, 8.0), random.between(2.0, 8.0), PI);
        movers.push(Mover::new(kind, true, pose, random));
    }
    movers
}

#[derive(Default)]
struct Outcome {
    moving_contact: bool,
    person_touches: bool,
    arrived: bool,
}

fn run(seed: u64, tells_age: bool) -> Outcome {
    let random = &mut Random::new(seed);
    let (mut movers, mut outcome) = (encounter(seed, random), Outcome::default());
    let mut guard = fail_safe();
    for tick in 0..1800 {
        let states = Vec::from_iter(
            (movers.iter_mut().zip(0..)).filter_map(|(it, id)| it.report(id, tells_age, random)),
        );
        let advice = guard.tick(&states).unwrap();
        let target = movers[tick / 50 % 2].pose;
        let limits = Vec::from_iter(movers.iter_mut().zip(0..).map(|(mover, id)| {
            if mover.is_person {
                // People make for a vehicle, and then leave.
                let towards = (target.y - mover.pose.y).atan2(target.x - mover.pose.x);
                mover.pose.heading =
                    if tick < 120 { towards } else { -0.8 } + random.between(-0.5, 0.5);
            }
            // No answer means stop.
            let own = states.iter().position(|it| it.id == id);
            mover
                .limits
                .push_back(own.map_or(0.0, |it| advice[it].safe_speed));
            mover.limits.pop_front().unwrap()
        }));
        for _ in 0..SUBSTEPS {
            (movers.iter_mut().zip(&limits))
                .for_each(|(it, &limit)| it.advance(limit, TICK / SUBSTEPS as f64));
            for (index, vehicle) in movers[..2].iter().enumerate() {
                let is_near = |it: &&Mover| {
                    (it.pose.x - vehicle.pose.x).hypot(it.pose.y - vehicle.pose.y) < 3.0
                };
                for other in movers[index + 1..].iter().filter(is_near) {
                    if gap(&vehicle.corners(), &other.corners()) <= 0.0 {
                        outcome.moving_contact |= vehicle.speed > 0.0 || !other.is_person;
                        outcome.person_touches |= other.is_person;
                    }
                }
            }
        }
        outcome.arrived = movers[..2].iter().all(|it| it.along() > GOAL);
        if outcome.arrived || outcome.moving_contact {
            break;
        }
    }
    outcome
}

fn check(encounters: u64) {
    let outcomes = Vec::from_iter((0..encounters).map(|seed| run(seed, true)));
    let seeds = |is: fn(&Outcome) -> bool| {
        Vec::from_iter((0..).zip(&outcomes).filter(|it| is(it.1)).map(|it| it.0))
    };
    assert_eq!(seeds(|it| it.moving_contact), [0; 0], "contacts");
    assert_eq!(seeds(|it| !it.arrived), [0; 0], "not arrived");
    let touched = seeds(|it| it.person_touches).len() as u64;
    let blind = (0..encounters / 10)
        .filter(|&seed| run(seed, false).moving_contact)
        .count() as u64;
    println!(
        "a person reaches a standing vehicle in {touched}; without ages, {blind} of {} have a contact",
        encounters / 10
    );
    assert!(touched > encounters / 4 && blind > encounters / 40);
}

#[test]
fn a_thousand_encounters_on_live_data_end_well() {
    check(1000);
}

#[test]
#[ignore = "long"]
fn soak_live_encounters() {
    check(10_000);
}

fn fail_safe() -> Guard {
    let mut options = GuardOptions::default();
    options.fail_safe = true;
    Guard::new(&[], options).unwrap()
}

fn cart(id: u32, x: f64, y: f64) -> Vehicle {
    Vehicle::new(id, VehicleType::default(), Pose::new(x, y, 0.0))
}

fn first(vehicles: &[Vehicle], layout: &[Figure]) -> Advice {
    Guard::with_figures(layout, GuardOptions::default())
        .unwrap()
        .tick(vehicles)
        .unwrap()[0]
}

#[test]
fn the_zone_covers_the_way_since_the_measurement() {
    let front = |age: f64| {
        let (mut guard, mut vehicle) = (fail_safe(), cart(1, 0.0, 0.0));
        (vehicle.speed, vehicle.age) = (1.5, age);
        guard.tick(&[vehicle]).unwrap();
        guard
            .zone(0)
            .iter()
            .map(|it| it.bounds().max().x)
            .fold(0.0, f64::max)
    };
    assert_near(front(2.0) - front(0.0), 3.0, 1e-9);
}

#[test]
fn an_old_state_keeps_the_turn_that_was_allowed_since() {
    let mut guard = fail_safe();
    let mut turning = cart(1, 0.0, 0.0);
    turning.path = Some(vec![Move::spin(FRAC_PI_2)]);
    assert!(guard.tick(&[turning.clone()]).unwrap()[0].may_spin);
    (0..10).for_each(|_| _ = guard.tick(&[]).unwrap());
    turning.age = 1.1;
    // It would pass the vehicle as it was measured.
    let mut passing = cart(2, -1.6, 0.95);
    passing.path = Some(vec![Move::straight(9.0)]);
    let advice = guard.tick(&[passing, turning]).unwrap()[0];
    assert_eq!(advice.conflict.map(|it| it.other), Some(Party::Vehicle(1)));
}

#[test]
fn a_lost_vehicle_keeps_its_ground_until_it_is_removed() {
    let (behind, mut ahead) = (cart(1, 0.0, 0.0), cart(2, 1.4, 0.0));
    ahead.path = Some(Vec::new());
    let mut broken = ahead.clone();
    broken.speed = f64::NAN;
    for (rest, problem) in [
        (vec![], "missing"),
        (vec![broken.clone()], "speed is NaN"),
        (vec![ahead.clone(); 2], "twice"),
    ] {
        let mut guard = fail_safe();
        guard.tick(&[behind.clone(), ahead.clone()]).unwrap();
        for _ in 0..30 {
            let list = [vec![behind.clone(), cart(3, 0.0, 9.0)], rest.clone()].concat();
            let limits = Vec::from_iter(guard.tick(&list).unwrap().iter().map(|it| it.safe_speed));
            assert_eq!(limits, [0.0, 1.5, 0.0, 0.0][..list.len()]);
            assert!(guard.faults()[0].id == 2 && guard.faults()[0].problem.contains(problem));
        }
        assert!(guard.remove(2) && guard.remove(3));
        assert_eq!(
            guard.tick(std::slice::from_ref(&behind)).unwrap()[0].safe_speed,
            1.5
        );
        assert_eq!(guard.faults(), []);
    }
    assert_eq!(
        fail_safe().tick(&[behind, broken]).unwrap()[0].safe_speed,
        0.0
    );
}

#[test]
fn a_person_stops_a_turn_on_the_spot() {
    let (mut turning, mut person) = (cart(1, 0.0, 0.0), cart(2, 0.0, 3.0));
    turning.path = Some(vec![Move::spin(1.0)]);
    assert!(first(&[turning.clone(), person.clone()], &[]).may_spin);
    person.controlled = false;
    let advice = first(&[turning, person], &[]);
    assert_eq!((advice.may_spin, advice.verdict), (false, Verdict::Braking));
}

#[test]
fn outlines_meet_where_they_are() {
    let post = [Figure::circle([2.0, 0.8], 0.5).unwrap()];
    let free = |outline: VehicleOutline, layout: &[Figure]| {
        let mut vehicle = cart(1, 0.0, 0.0);
        (vehicle.kind.length, vehicle.kind.width, vehicle.outline) = (1.0, 1.0, outline);
        vehicle.speed = 1.5;
        first(&[vehicle], layout).conflict.map(|it| it.distance)
    };
    // The centres are then the two radii and the margin apart.
    assert_near(
        free(VehicleOutline::Round, &post).unwrap(),
        2.0 - (1.05f64.powi(2) - 0.64).sqrt(),
        1e-6,
    );
    let forks = vec![
        [-0.5, -0.5],
        [1.0, -0.5],
        [1.0, -0.3],
        [0.0, -0.3],
        [0.0, 0.3],
        [1.0, 0.3],
        [1.0, 0.5],
        [-0.5, 0.5],
    ];
    let between = [Figure::circle([2.0, 0.0], 0.1).unwrap()];
    assert_near(
        free(VehicleOutline::Polygon(forks), &between).unwrap(),
        2.0 - 0.1 - 0.05,
        1e-6,
    );

    // Two round vehicles turn side by side, where their squares could not.
    let turning = [0, 1].map(|id| {
        let mut vehicle = cart(id, 1.1 * f64::from(id), 0.0);
        (vehicle.kind.length, vehicle.kind.width, vehicle.outline) =
            (1.0, 1.0, VehicleOutline::Round);
        vehicle.path = Some(vec![Move::spin(PI)]);
        vehicle
    });
    assert!(
        fail_safe()
            .tick(&turning)
            .unwrap()
            .iter()
            .all(|it| it.may_spin)
    );
}

#[test]
fn points_are_driven_through_small_errors_and_turned_to_otherwise() {
    let advice = |heading: f64, points: &[[f64; 2]], layout: &[Figure]| {
        let mut vehicle = cart(1, 0.0, 0.0);
        (vehicle.pose.heading, vehicle.points) = (heading, Some(points.to_vec()));
        first(&[vehicle], layout)
    };
    for (heading, points) in [
        (0.05, [[9.0, 0.0]; 2]),
        (0.0, [[0.1, 0.03], [9.0, 0.0]]),
        (0.0, [[-0.02, 0.0], [9.0, 0.0]]),
    ] {
        let it = advice(heading, &points, &[]);
        assert_eq!((it.safe_speed, it.may_spin), (1.5, false));
    }
    let it = advice(0.5, &[[9.0, 0.0]], &[]);
    assert_eq!((it.safe_speed, it.may_spin), (0.0, true));
    assert_eq!(advice(0.0, &[], &[]).safe_speed, 0.0);
    // It stops at the corner, so what lies straight beyond is not in its way.
    let beyond = [Figure::circle([1.5, 0.0], 0.2).unwrap()];
    assert!(
        advice(0.0, &[[0.5, 0.0], [0.5, 9.0]], &beyond)
            .conflict
            .is_none()
    );
    assert!(
        advice(0.0, &[[0.5, 0.0], [9.0, 0.1]], &beyond)
            .conflict
            .is_some()
    );
}
