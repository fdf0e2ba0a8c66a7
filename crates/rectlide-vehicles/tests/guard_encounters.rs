//! Seeded encounters under the guard alone, with a drive model and a judge of their own.

mod oracle;

use std::collections::VecDeque;
use std::f64::consts::PI;

use oracle::{Corners, Random, corners, gap};
use rectlide_vehicles::guard::{Guard, GuardOptions, Mode, Vehicle};
use rectlide_vehicles::{Move, Pose, VehicleType};

const TICK: f64 = 0.1;
const SUBSTEPS: usize = 20;
const TICKS: usize = 160;
/// Free running before the meeting point, beyond the stopping distance.
const RUN_UP: f64 = 6.0;

struct Driver {
    kind: VehicleType,
    /// The pivot and the heading.
    at: Pose,
    speed: f64,
    turn_rate: f64,
    path: VecDeque<Move>,
    /// Speed limits and permissions to spin that have not reached the drive yet.
    pending: VecDeque<(f64, bool)>,
    /// The tick at which it stops dead, harder than any brake.
    breaks_down: usize,
}

fn advance(at: Pose, distance: f64, turn: f64) -> Pose {
    let heading = at.heading + turn;
    if turn.abs() < 1e-9 {
        return Pose::new(
            at.x + distance * heading.cos(),
            at.y + distance * heading.sin(),
            heading,
        );
    }
    let radius = distance / turn;
    Pose::new(
        at.x + radius * (heading.sin() - at.heading.sin()),
        at.y - radius * (heading.cos() - at.heading.cos()),
        heading,
    )
}

impl Driver {
    fn random_kind(random: &mut Random) -> VehicleType {
        let mut kind = VehicleType::default();
        (kind.length, kind.width) = (random.between(0.6, 3.5), random.between(0.4, 1.6));
        kind.pivot = random.between(-0.45, 0.3) * kind.length;
        (kind.top_speed, kind.acceleration) = (random.between(0.8, 3.0), random.between(0.3, 2.0));
        kind.braking = random.between(0.4, 3.0);
        kind.reaction_time = TICK * random.between(0.0, 6.0).floor();
        kind
    }

    /// Drives `approach` at full speed to reach `meeting`, then goes straight on.
    fn arriving(kind: VehicleType, meeting: Pose, approach: &[Move]) -> Self {
        let at = approach
            .iter()
            .rev()
            .fold(meeting, |at, part| advance(at, -part.distance, -part.turn));
        let path = approach
            .iter()
            .copied()
            .chain([Move::straight(60f64.copysign(approach[0].distance))])
            .collect();
        let speed = if approach[0].distance == 0.0 {
            0.0
        } else {
            kind.top_speed
        };
        let pending = vec![(speed, false); (kind.reaction_time / TICK).round() as usize].into();
        Self {
            kind,
            at,
            speed,
            turn_rate: 0.0,
            path,
            pending,
            breaks_down: usize::MAX,
        }
    }

    fn pose(&self) -> Pose {
        advance(self.at, -self.kind.pivot, 0.0)
    }

    fn corners(&self) -> Corners {
        corners(self.pose(), self.kind.length, self.kind.width)
    }

    fn report(&self, id: u32) -> Vehicle {
        let mut vehicle = Vehicle::new(id, self.kind, self.pose());
        vehicle.speed = self
            .speed
            .copysign(self.path.front().map_or(1.0, |part| part.distance));
        (vehicle.turn_rate, vehicle.path) =
            (self.turn_rate, Some(self.path.iter().copied().collect()));
        vehicle
    }

    fn drive(&mut self, (limit, may_spin): (f64, bool), dt: f64) {
        let Some(part) = self.path.front_mut() else {
            return;
        };
        let share = if part.distance == 0.0 {
            self.turn_rate = if may_spin { self.kind.turn_rate } else { 0.0 };
            self.turn_rate * dt / part.turn.abs()
        } else {
            let before = self.speed;
            self.speed = limit.clamp(
                before - self.kind.braking * dt,
                before + self.kind.acceleration * dt,
            );
            self.turn_rate = 0.0;
            (before + self.speed) / 2.0 * dt / part.distance.abs()
        };
        let share = share.min(1.0);
        self.at = advance(self.at, part.distance * share, part.turn * share);
        *part = Move::arc(part.distance * (1.0 - share), part.turn * (1.0 - share));
        if share == 1.0 {
            self.path.pop_front();
        }
    }
}

/// Two vehicles that would meet near the origin, each starting beyond its stopping distance.
fn encounter(seed: u64) -> [Driver; 2] {
    let random = &mut Random::new(seed);
    let [a, b] = [(); 2].map(|()| Driver::random_kind(random));
    let seconds = [a, b].map(|it| {
        it.reaction_time + TICK + it.top_speed / (2.0 * it.braking) + RUN_UP / it.top_speed
    });
    let seconds = seconds[0].max(seconds[1]);
    let mut first = Driver::arriving(a, Pose::default(), &[Move::straight(a.top_speed * seconds)]);
    let run = b.top_speed * (seconds + random.between(-0.5, 0.5));
    let side = if random.chance(0.5) { 1.0 } else { -1.0 };
    let meeting = |random: &mut Random, heading| Pose::new(0.0, random.between(-0.8, 0.8), heading);
    let angle = side * random.between(0.25, 0.75) * PI;
    let second = match seed % 6 {
        0 => Driver::arriving(b, meeting(random, angle), &[Move::straight(run)]),
        1 => Driver::arriving(b, meeting(random, PI), &[Move::straight(run)]),
        2 => {
            let mut leader = Driver::arriving(b, meeting(random, 0.0), &[Move::straight(0.01)]);
            leader.breaks_down = random.between(0.0, 30.0) as usize;
            leader
        }
        3 => {
            let bend = Move::arc(random.between(1.0, 3.0), side * random.between(0.3, 1.2));
            Driver::arriving(
                b,
                meeting(random, side * PI / 2.0 + bend.turn),
                &[Move::straight(run - bend.distance), bend],
            )
        }
        4 => Driver::arriving(b, meeting(random, angle), &[Move::straight(-run)]),
        _ => {
            // It swings its ends through the other's lane, slowly, and stays there.
            let beside = Pose::new(0.0, side * (a.width + b.width + 0.3) / 2.0, angle);
            let mut turning = Driver::arriving(b, beside, &[Move::spin(angle)]);
            turning.kind.turn_rate = angle.abs() / seconds;
            turning.path.pop_back();
            turning
        }
    };
    if random.chance(0.2) {
        first.breaks_down = random.between(20.0, 100.0) as usize;
    }
    if random.chance(0.5) {
        [first, second]
    } else {
        [second, first]
    }
}

fn least_gap(seed: u64, mode: Mode) -> f64 {
    let mut options = GuardOptions::default();
    options.mode = mode;
    let mut guard = Guard::new(&[], options).unwrap();
    let mut drivers = encounter(seed);
    let mut least = f64::INFINITY;
    for tick in 0..TICKS {
        let advice = guard
            .tick(&[drivers[0].report(0), drivers[1].report(1)])
            .unwrap();
        let orders = [0, 1].map(|i| {
            let driver = &mut drivers[i];
            if tick == driver.breaks_down {
                (driver.speed, driver.turn_rate, driver.path) = (0.0, 0.0, VecDeque::new());
            }
            driver
                .pending
                .push_back((advice[i].safe_speed, advice[i].may_spin));
            driver.pending.pop_front().unwrap()
        });
        for _ in 0..SUBSTEPS {
            drivers
                .iter_mut()
                .zip(orders)
                .for_each(|(driver, order)| driver.drive(order, TICK / SUBSTEPS as f64));
            if (drivers[0].at.x - drivers[1].at.x).hypot(drivers[0].at.y - drivers[1].at.y) < 8.0 {
                least = least.min(gap(&drivers[0].corners(), &drivers[1].corners()));
            }
        }
    }
    least
}

fn check(encounters: u64) {
    let guarded: Vec<f64> = (0..encounters)
        .map(|seed| least_gap(seed, Mode::Predictive))
        .collect();
    let touched: Vec<_> = guarded
        .iter()
        .enumerate()
        .filter(|(_, gap)| **gap <= 0.0)
        .collect();
    assert_eq!(touched, [], "seeds and depths");
    let crashes = (0..encounters)
        .filter(|&seed| least_gap(seed, Mode::Off) < 0.0)
        .count() as u64;
    let close = guarded.iter().filter(|&&gap| gap < 0.5).count() as u64;
    println!("of {encounters}: {crashes} collide unguarded; guarded, {close} come within 0.5");
    assert!(
        2 * crashes > encounters,
        "only {crashes} collide without the guard"
    );
    assert!(
        2 * close > encounters,
        "the guard keeps needless room: only {close} come close"
    );
}

#[test]
fn a_thousand_encounters_end_without_contact() {
    check(1000);
}

#[test]
#[ignore = "long"]
fn soak_encounters() {
    check(10_000);
}
