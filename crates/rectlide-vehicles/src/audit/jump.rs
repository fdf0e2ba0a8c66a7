//! Tells a stride that is motion from one that is a fault of the log.
//!
//! Speed alone never makes a jump. A stride has to go further than anything could from rest to
//! rest in its time, and to stand out from the strides around it.

use std::f64::consts::PI;

use rectlide::Vec2;

use super::stride::Stride;
use super::{BreakKind, Sample, greater, lesser};
use crate::vehicle::shorter_arc;

/// A stride is judged by this many on each side of it.
pub(super) const NEIGHBOURS: usize = 2;

/// In m/s², about what tyres can do.
const GRIP: f64 = 8.0;
/// A hop shorter than this, or than half the vehicle's width, is tracking noise.
const LEAST_HOP: f64 = 0.1;
/// Between two samples a vehicle may be this much faster than at either.
const SPEED_ROOM: f64 = 1.5;
/// Without the log's speeds, how many times a stride must exceed 0, 1, 2, 3 or 4 others. Each
/// ratio, to the power of that count, is the same: fewer witnesses have to be surer.
const RATIOS: [f64; 5] = [f64::INFINITY, 4096.0, 64.0, 16.0, 8.0];
/// Or it is this many m/s, and this many times, faster than all of them.
const SURGE: (f64, f64) = (20.0, 3.0);
/// Under this many radians a stride is straight, and as near to half a turn it may be a flip.
const STRAIGHT: f64 = PI / 12.0;
/// In rad/s. Half a turn any quicker is a flip, whatever else the vehicle does.
const FASTEST_SPIN: f64 = 2.0 * PI;
/// Turning round on the spot takes more seconds than this.
const TIME_TO_TURN: f64 = 1.01;
/// A vehicle drives on while its velocity changes by less than this share.
const STEADY: f64 = 0.25;

/// What two successive samples say of the time between them.
#[derive(Clone, Copy)]
struct Step<'a> {
    from: &'a Sample,
    to: &'a Sample,
}

impl Step<'_> {
    fn seconds(self) -> f64 {
        (self.to.time - self.from.time).max(f64::EPSILON)
    }

    fn travel(self) -> Vec2 {
        self.to.pose.center() - self.from.pose.center()
    }

    fn drift(self) -> Vec2 {
        self.travel() * self.seconds().recip()
    }

    fn speed(self) -> f64 {
        self.drift().length()
    }

    fn turn(self) -> f64 {
        shorter_arc(self.to.pose.heading - self.from.pose.heading).abs()
    }

    /// How far the body's axis turns, which a flip leaves as it is.
    fn is_straight(self) -> bool {
        self.turn().min(PI - self.turn()) < STRAIGHT
    }

    /// The greater of the log's own two speeds.
    fn stated_speed(self) -> Option<f64> {
        let [from, to] = [self.from, self.to].map(|it| it.velocity.map(|v| Vec2::from(v).length()));
        Some(from?.max(to?))
    }

    /// The speed across the body that no heading between the two samples explains.
    fn sideways(self) -> f64 {
        let [first, last] = [self.from, self.to].map(|it| Vec2::from_angle(it.pose.heading));
        let last = last * first.dot(last).signum();
        let [a, b] = [first, last].map(|axis| axis.cross(self.drift()));
        if a * b <= 0.0 {
            0.0
        } else {
            a.abs().min(b.abs())
        }
    }

    /// The same of the log's own velocities, as of a vehicle that can crab.
    fn stated_sideways(self) -> f64 {
        let across = |it: &Sample| {
            let velocity = it.velocity.map_or(Vec2::ZERO, Vec2::from);
            Vec2::from_angle(it.pose.heading).cross(velocity).abs()
        };
        across(self.from).max(across(self.to))
    }

    fn is_forward(self) -> bool {
        Vec2::from_angle(self.from.pose.heading).dot(self.drift()) >= 0.0
    }

    /// The speed that needs no explaining.
    fn allowance(self) -> f64 {
        let hop = greater(lesser(self.from.length, self.from.width) / 2.0, LEAST_HOP);
        greater(hop / self.seconds(), GRIP / 4.0 * self.seconds())
    }
}

/// Picks out the strides that are so like the one before and the one after that they need no judging.
#[derive(Debug, Default)]
pub(super) struct Screen {
    /// The last stride's drift, and how far a like one may be from that.
    drift: Option<Vec2>,
    squared_room: f64,
    /// Whether it is plain as far as is known.
    is_calm: bool,
    /// A bit for each stride, with the last one lowest.
    plain: u8,
}

impl Screen {
    #[inline(always)]
    pub fn add(&mut self, from: &Sample, to: &Sample, stride: &Stride) {
        let (step, drift) = (Step { from, to }, stride.drift);
        let change = (self.drift).map_or(f64::INFINITY, |it| (drift - it).dot(drift - it));
        let was_plain = self.is_calm & (change <= self.squared_room);
        let room = step.allowance() / 2.0;
        *self = Self {
            drift: Some(drift),
            squared_room: room * room,
            is_calm: (change <= room * room) & (step.turn() < PI - 2.0 * STRAIGHT),
            plain: (self.plain | u8::from(was_plain)) << 1,
        };
    }

    /// Of the stride that has this many `later` ones.
    #[inline]
    pub fn is_plain(&self, later: usize) -> bool {
        self.plain >> later & 1 == 1
    }
}

/// Judges the stride from `run[at]` to the next sample, by the rest of `run`.
pub(super) fn judge(run: &[&Sample], at: usize) -> Option<BreakKind> {
    let step_at = |index: usize| Step {
        from: run[index],
        to: run[index + 1],
    };
    let step = step_at(at);
    let all = Vec::from_iter((0..run.len() - 1).filter(|&it| it != at).map(step_at));
    // One wrong position spoils two strides, and neither is a witness for the other.
    let undoes = |other: &Step| {
        (other.from.time == step.to.time || other.to.time == step.from.time)
            && (other.travel() + step.travel()).length() < step.travel().length() / 2.0
    };
    let others = Vec::from_iter(all.iter().copied().filter(|it| !undoes(it)));
    if is_sidestep(step, &others) {
        Some(BreakKind::Sidestep)
    } else if is_teleport(step, &others) {
        Some(BreakKind::Teleport)
    } else {
        is_flip(step, &all).then_some(BreakKind::Flip)
    }
}

/// Whether `holds` for all of `others`, or for all but one of several, which may be a jump too.
fn nearly_all(others: &[Step], holds: impl Fn(Step) -> bool) -> bool {
    others.iter().filter(|&&it| !holds(it)).count() <= usize::from(others.len() > 1)
}

fn is_teleport(step: Step, others: &[Step]) -> bool {
    let (speed, allowance) = (step.speed(), step.allowance());
    let exceeds = |other: f64| speed > SPEED_ROOM * other + allowance;
    if let Some(stated) = step.stated_speed() {
        // A column of zeros is no evidence by itself.
        let is_witnessed = stated > 0.0 || !others.is_empty();
        return is_witnessed && exceeds(stated) && nearly_all(others, |it| exceeds(it.speed()));
    }
    let Some(usual) = others.iter().map(|it| it.speed()).reduce(f64::max) else {
        return false;
    };
    let is_surge = speed - usual > SURGE.0 && speed > SURGE.1 * usual;
    let sum = others.iter().fold(Vec2::ZERO, |sum, it| sum + it.drift());
    let mean = sum * (others.len() as f64).recip();
    let scatter = others.iter().map(|it| (it.drift() - mean).length());
    // Their mean takes one witness.
    let breaks_steady_motion = others.len() > 1
        && (step.drift() - mean).length() > RATIOS[others.len() - 1] * scatter.fold(0.0, f64::max);
    exceeds(usual) && (is_surge || speed > RATIOS[others.len()] * usual || breaks_steady_motion)
}

fn is_sidestep(step: Step, others: &[Step]) -> bool {
    let sideways = step.sideways();
    if sideways <= SPEED_ROOM * step.stated_sideways() + step.allowance() {
        return false;
    }
    let is_quiet = |other: Step, witnesses: usize| sideways > RATIOS[witnesses] * other.sideways();
    match step.stated_speed() {
        Some(_) => !others.is_empty() && nearly_all(others, |it| is_quiet(it, 2 * NEIGHBOURS)),
        None => {
            let drives_on =
                |&it: &Step| is_quiet(it, others.len()) && it.is_straight() && it.is_forward();
            !others.is_empty() && step.is_straight() && others.iter().all(drives_on)
        }
    }
}

fn is_flip(step: Step, others: &[Step]) -> bool {
    if step.turn() < PI - 2.0 * STRAIGHT {
        return false;
    }
    if step.turn() > FASTEST_SPIN * step.seconds() {
        return nearly_all(others, |it| it.is_straight());
    }
    // In a long stride there is time to turn round, but not while driving on.
    let is_steady = |it: &Step| {
        it.is_straight()
            && (it.drift() - step.drift()).length() <= STEADY * step.speed() + LEAST_HOP
    };
    let could_turn = step.seconds() > TIME_TO_TURN && step.speed() <= LEAST_HOP;
    step.is_straight() && !could_turn && !others.is_empty() && others.iter().all(is_steady)
}
