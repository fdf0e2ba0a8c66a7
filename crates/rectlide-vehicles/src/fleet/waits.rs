//! Where vehicles wait, and the reports of those that wait too long.

use std::collections::HashMap;

use rectlide::{Ordered, Vec2};

use super::{EventKind, Simulation, Wait, Work};
use crate::guard::Verdict;

/// Seconds of waiting after which a vehicle is starved.
const STARVED_AFTER: f64 = 180.0;
/// Seconds after which a ring of waiting vehicles is a deadlock. On tasks it is given time to
/// dissolve: a detour may only be waiting for room.
const DEADLOCK_ON_ROUTES: f64 = 10.0;
const DEADLOCK_ON_TASKS: f64 = 60.0;
/// On fixed routes, waiting is added up in squares of this side.
const SQUARE: f64 = 1.0;

/// Ticks of waiting, by the bits of a square's centre.
pub(super) type Waiting = HashMap<[u64; 2], u64>;

impl Simulation {
    /// Where vehicles have waited so far. On a map the squares are its cells.
    pub fn waits(&self) -> Vec<Wait> {
        let side = match &self.work {
            Work::Tasks(dispatcher) => dispatcher.lanes.cell,
            Work::Routes(_) => SQUARE,
        };
        let square = |(bits, &ticks): (&[u64; 2], &u64)| Wait {
            center: bits.map(f64::from_bits),
            side,
            seconds: self.time_after(ticks as f64),
        };
        let mut waits = Vec::from_iter(self.waiting.iter().map(square));
        waits.order_by_key(|it| it.center.map(f64::to_bits));
        waits
    }

    pub(super) fn watch_waits(&mut self) {
        self.report_deadlocks();
        let limit = (STARVED_AFTER / self.options.tick - 1e-6).ceil() as u32;
        for index in 0..self.agents.len() {
            let agent = &self.agents[index];
            if agent.waited == 0 {
                continue;
            }
            let pivot = agent.frame().pivot;
            let center = match &self.work {
                Work::Tasks(dispatcher) => dispatcher.lanes.snap(pivot),
                Work::Routes(_) => {
                    Vec2::new((pivot.x / SQUARE).round(), (pivot.y / SQUARE).round()) * SQUARE
                }
            };
            *self
                .waiting
                .entry([center.x, center.y].map(|it| (it + 0.0).to_bits()))
                .or_default() += 1;
            // A contact or a deadlock has been reported as that.
            if agent.waited == limit
                && agent.verdict != Verdict::Contact
                && !self.deadlocks.names(index)
            {
                self.summary.starved += 1;
                self.report(
                    EventKind::Starved,
                    [index].into_iter().chain(self.blocker(index)).collect(),
                );
            }
        }
    }

    fn report_deadlocks(&mut self) {
        let patience = match self.work {
            Work::Routes(_) => DEADLOCK_ON_ROUTES,
            Work::Tasks(_) => DEADLOCK_ON_TASKS,
        };
        let mut deadlocks = std::mem::take(&mut self.deadlocks);
        for vehicles in deadlocks.end(&self.agents) {
            self.report(EventKind::DeadlockEnd, vehicles);
        }
        for vehicles in deadlocks.find(&self.agents, patience / self.options.tick, |index| {
            self.blocker(index)
        }) {
            self.summary.deadlocks += 1;
            self.report(EventKind::Deadlock, vehicles);
        }
        self.deadlocks = deadlocks;
    }
}
