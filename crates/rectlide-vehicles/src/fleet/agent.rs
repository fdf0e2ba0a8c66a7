//! One simulated vehicle: its drive, and its place on its route.

use std::collections::VecDeque;

use super::VehicleState;
use super::route::{Action, NEGLIGIBLE, Route, Step};
use crate::guard::{Signal, Verdict};
use crate::path::Segment;
use crate::vehicle::Frame;
use crate::{Move, Pose, VehicleType};

/// What the drive is told. It takes effect after the reaction time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Order {
    pub speed: f64,
    /// The progress at which it must stand.
    pub until: f64,
}

#[derive(Debug)]
pub(super) struct Agent {
    pub kind: VehicleType,
    pub route: Route,
    pub progress: f64,
    pub speed: f64,
    pub turn_rate: f64,
    /// Orders on their way to the drive, oldest first.
    orders: VecDeque<Order>,
    /// Seconds spent at the present stop.
    stopped_for: f64,
    pub tasks_completed: u64,
    /// Ticks for which it has stood with somewhere to go.
    pub waited: u32,
    /// The vehicle that has right of way over it.
    pub yields_to: Option<usize>,
    pub yield_signal: Signal,
    pub verdict: Verdict,
}

impl Agent {
    pub fn new(kind: VehicleType, route: Route) -> Self {
        Self {
            kind,
            route,
            progress: 0.0,
            speed: 0.0,
            turn_rate: 0.0,
            orders: VecDeque::new(),
            stopped_for: 0.0,
            tasks_completed: 0,
            waited: 0,
            yields_to: None,
            yield_signal: Signal::default(),
            verdict: Verdict::Clear,
        }
    }

    /// The drive or turn it is on; `None` at a stop and after arrival.
    pub fn moving_step(&self) -> Option<&Step> {
        self.route
            .steps
            .front()
            .filter(|step| !matches!(step.action, Action::Stop { .. }))
    }

    /// The way from here to `progress`, within the present step.
    #[inline(always)]
    pub fn way_to(&self, progress: f64) -> Segment {
        match self.route.steps.front() {
            Some(step) => step.between(self.progress, progress),
            None => Segment {
                from: self.route.last,
                travel: Move::default(),
            },
        }
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame {
        self.way_to(self.progress).from
    }

    #[inline(always)]
    pub fn pose(&self) -> Pose {
        let center = self.frame().center(&self.kind);
        let heading = self
            .route
            .steps
            .front()
            .map_or(self.route.heading, |step| step.heading_at(self.progress));
        Pose::new(center.x, center.y, heading)
    }

    pub fn state(&self) -> VehicleState {
        VehicleState {
            pose: self.pose(),
            length: self.kind.length,
            width: self.kind.width,
            speed: self.speed,
            verdict: self.verdict,
            tasks_completed: self.tasks_completed,
            arrived: self.route.steps.is_empty(),
        }
    }

    /// Sends `order` to the drive, which obeys the one sent a reaction time ago. Sets the new
    /// speed and returns the progress at the end of the tick.
    pub fn drive(&mut self, order: Order, tick: f64) -> f64 {
        self.orders.push_back(order);
        let delay = (self.kind.reaction_time / tick + NEGLIGIBLE) as usize;
        let due = if self.orders.len() > delay {
            self.orders.pop_front()
        } else {
            None
        };
        let Order {
            speed: limit,
            until,
        } = due.unwrap_or_default();
        let Some(&Step { action, end, .. }) = self.moving_step() else {
            return self.progress;
        };
        let room = (until.min(end) - self.progress).max(0.0);
        let advance = if let Action::Spin(sign) = action {
            let turn = room.min(self.kind.turn_rate * tick);
            self.turn_rate = sign * turn / tick;
            turn
        } else {
            let (distance, speed) = roll(&self.kind, self.speed, limit, room, tick);
            self.speed = speed;
            distance
        };
        self.progress + advance
    }

    pub fn emergency_stop(&mut self) {
        (self.speed, self.turn_rate) = (0.0, 0.0);
        self.orders.clear();
    }

    /// Ends the tick at `progress`.
    pub fn arrive_at(&mut self, progress: f64, tick: f64) {
        let stood = progress == self.progress && self.moving_step().is_some();
        self.waited = if stood {
            self.waited.saturating_add(1)
        } else {
            0
        };
        self.progress = progress;
        let Some(&Step { action, end, .. }) = self.route.steps.front() else {
            return;
        };
        if let Action::Stop { seconds, is_task } = action {
            self.stopped_for += tick;
            if self.stopped_for + NEGLIGIBLE < seconds {
                return;
            }
            self.stopped_for = 0.0;
            self.tasks_completed += u64::from(is_task);
            self.route.tasks -= usize::from(is_task);
        } else if progress + NEGLIGIBLE < end {
            return;
        }
        (self.progress, self.speed, self.turn_rate) = (end, 0.0, 0.0);
        self.route.steps.pop_front();
    }
}

/// Distance and final speed of one tick spent approaching `limit`, able to stop within `room`.
fn roll(kind: &VehicleType, speed: f64, limit: f64, room: f64, tick: f64) -> (f64, f64) {
    let braking = kind.braking;
    let reached = limit
        .min(kind.top_speed)
        .clamp(speed - braking * tick, speed + kind.acceleration * tick);
    let change = reached - speed;
    let ramp_time = change.abs()
        / if change > 0.0 {
            kind.acceleration
        } else {
            braking
        };
    let distance = reached * tick - change * ramp_time / 2.0;
    if distance + reached * reached / (2.0 * braking) <= room {
        return (distance, reached);
    }
    // Change speed evenly, to end the tick on the curve that stops exactly at the end of the room.
    let beyond = room - speed * tick / 2.0;
    if beyond <= 0.0 {
        return (room.min(distance), 0.0);
    }
    let lost = braking * tick / 2.0;
    let on_curve = ((lost * lost + 2.0 * braking * beyond).sqrt() - lost).min(reached);
    (((speed + on_curve) * tick / 2.0).min(distance), on_curve)
}
