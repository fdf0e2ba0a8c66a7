//! Finds vehicles that will wait for ever.

use super::agent::Agent;
use crate::guard::Verdict;

#[derive(Debug, Default)]
pub(super) struct Deadlocks {
    /// The vehicles that are in, or queue behind, a deadlock that was reported.
    known: Vec<bool>,
    /// Those that were reported, and have not ended.
    open: Vec<Vec<usize>>,
}

impl Deadlocks {
    /// New deadlocks, each a ring of vehicles that wait for one another, or a vehicle and the
    /// parked one in its way. `blocker` names the vehicle that one waits for, and `patience`
    /// is the ticks that each must have stood.
    pub fn find(
        &mut self,
        agents: &[Agent],
        patience: f64,
        blocker: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Vec<usize>> {
        // A vehicle held by a contact has been reported as that.
        let is_stuck = |i: usize| {
            f64::from(agents[i].waited) >= patience && agents[i].verdict != Verdict::Contact
        };
        self.known.resize(agents.len(), false);
        self.known
            .iter_mut()
            .enumerate()
            .for_each(|(i, known)| *known &= is_stuck(i));

        let mut found = Vec::new();
        for first in (0..agents.len()).filter(|&i| is_stuck(i)) {
            let (mut queue, mut last) = (vec![first], first);
            let is_dead = loop {
                let Some(next) = blocker(last).filter(|_| !self.known[last]) else {
                    break self.known[last];
                };
                if let Some(start) = queue.iter().position(|&i| i == next) {
                    let mut ring = queue[start..].to_vec();
                    ring.sort_unstable();
                    found.push(ring);
                    break true;
                }
                if agents[next].route.steps.is_empty() {
                    found.push(vec![last, next]);
                    break true;
                }
                if !is_stuck(next) {
                    break false;
                }
                queue.push(next);
                last = next;
            };
            queue.into_iter().for_each(|i| self.known[i] |= is_dead);
        }
        self.open.extend_from_slice(&found);
        found
    }

    /// The reported deadlocks in which a vehicle has just moved.
    pub fn end(&mut self, agents: &[Agent]) -> Vec<Vec<usize>> {
        let has_moved =
            |&index: &usize| agents[index].waited == 0 && !agents[index].route.steps.is_empty();
        let ended = Vec::from_iter(
            self.open
                .extract_if(.., |vehicles| vehicles.iter().any(has_moved)),
        );
        ended
            .iter()
            .flatten()
            .for_each(|&index| self.known[index] = false);
        ended
    }

    pub fn names(&self, vehicle: usize) -> bool {
        self.open.iter().flatten().any(|&it| it == vehicle)
    }
}
