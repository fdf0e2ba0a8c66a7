//! Who claims ground first, and what becomes of those who wait.

use std::cmp::Reverse;

use rectlide::Ordered;

use super::agent::Agent;
use super::route::Action;
use super::{Simulation, Work};
use crate::guard::Stopping;

/// Seconds between a waiting vehicle's looks for a detour.
const DETOUR_AFTER: f64 = 2.0;
/// Seconds of waiting after which newcomers keep off the ground that a vehicle needs.
const BOOKING_AFTER: f64 = 10.0;
/// And after which they do so even while that ground is not emptying.
const URGENT_AFTER: f64 = 30.0;

impl Simulation {
    /// Whoever has waited longest claims first; then the order given decides.
    pub(super) fn settle_right_of_way(&mut self) {
        let (mut waiting, others): (Vec<usize>, Vec<usize>) =
            (0..self.agents.len()).partition(|&index| self.agents[index].waited > 0);
        waiting.order_by_key(|&index| Reverse(self.agents[index].waited));
        self.traffic.clear_bookings();
        for index in waiting.into_iter().chain(others) {
            let agent = &self.agents[index];
            let wanted = agent
                .moving_step()
                .map_or(agent.progress, |step| match step.action {
                    Action::Drive => {
                        let ahead =
                            self.braking_distance(agent) + agent.speed * self.options.warning_time;
                        step.end.min(agent.progress + ahead + self.options.standoff)
                    }
                    _ => step.end,
                });
            self.agents[index].yields_to = self.traffic.claim(&mut self.agents, index, wanted);
            self.break_ring(index);
            let agent = &self.agents[index];
            if agent.yields_to.is_some()
                && f64::from(agent.waited) * self.options.tick >= BOOKING_AFTER
            {
                // On fixed routes a ring has no way out, and a booking would only draw others into it.
                let is_urgent = matches!(self.work, Work::Tasks(_))
                    && f64::from(agent.waited) * self.options.tick >= URGENT_AFTER;
                self.traffic.book(&self.agents, index, is_urgent);
            }
        }
    }

    /// Where vehicles on tasks wait for each other in a ring, those in it or queueing behind it
    /// go round another way if they can.
    fn break_ring(&mut self, index: usize) {
        let Work::Tasks(dispatcher) = &mut self.work else {
            return;
        };
        let (waited, patience) = (
            self.agents[index].waited,
            (DETOUR_AFTER / self.options.tick).ceil() as u32,
        );
        if waited == 0 || !waited.is_multiple_of(patience) {
            return;
        }
        // Only a ring makes the line of vehicles ahead longer than the fleet.
        let mut ahead = std::iter::successors(self.agents[index].yields_to, |&other| {
            self.agents[other].yields_to
        });
        if ahead.nth(self.agents.len()).is_some()
            && dispatcher.divert(index, &mut self.agents, &mut self.traffic)
        {
            self.agents[index].yields_to = None;
        }
    }

    /// The room a vehicle needs to drive on unhindered.
    pub(super) fn braking_distance(&self, agent: &Agent) -> f64 {
        Stopping::new(&agent.kind, self.options.tick, agent.speed, true)
            .usable(agent.kind.top_speed)
    }
}
