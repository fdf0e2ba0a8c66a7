//! Right of way: vehicles claim the blocks ahead, and never stop where they would be in the way.

use std::num::NonZeroU32;

use super::agent::Agent;
use super::route::{NEGLIGIBLE, Route};

/// Who holds which block.
#[derive(Debug)]
pub(super) struct Traffic {
    /// For each key, its holder and how often that vehicle's claim passes over it.
    holders: Vec<Option<(u32, NonZeroU32)>>,
    /// For each key, the other keys that share ground with it. Empty on a grid.
    rivals: Vec<Vec<usize>>,
    /// For this tick: ground that is left to drain for a vehicle that has waited long.
    bookings: Vec<Booking>,
}

#[derive(Debug)]
struct Booking {
    vehicle: usize,
    keys: Vec<usize>,
    /// The vehicles on that ground, and perhaps those they wait for, which may go on so that it empties.
    occupants: Vec<usize>,
    is_urgent: bool,
}

impl Traffic {
    pub fn new(keys: usize, rivals: Vec<Vec<usize>>) -> Self {
        Self {
            holders: vec![None; keys],
            rivals,
            bookings: Vec::new(),
        }
    }

    fn sharing(&self, key: usize) -> impl Iterator<Item = usize> {
        self.rivals
            .get(key)
            .into_iter()
            .flatten()
            .copied()
            .chain([key])
    }

    /// The vehicles other than `me` on the ground of `key`, each with the key it holds.
    fn occupants(&self, key: usize, me: usize) -> impl Iterator<Item = (usize, usize)> {
        let held = |key: usize| Some((self.holders[key]?.0 as usize, key));
        self.sharing(key)
            .filter_map(held)
            .filter(move |it| it.0 != me)
    }

    pub fn is_free(&self, key: usize) -> bool {
        self.holders[key].is_none()
    }

    /// Gives the route's next block to `me`.
    pub fn take(&mut self, me: usize, route: &mut Route) {
        let holder = &mut self.holders[route.blocks[route.held].key];
        let again = |(vehicle, count): (u32, NonZeroU32)| (vehicle, count.saturating_add(1));
        *holder = Some(holder.map_or((me as u32, NonZeroU32::MIN), again));
        route.hold(route.held + 1);
    }

    pub fn release_passed(&mut self, route: &mut Route, progress: f64) {
        while progress > route.leaves_first {
            let holder = &mut self.holders[route.blocks[0].key];
            *holder = holder
                .and_then(|(vehicle, count)| Some((vehicle, NonZeroU32::new(count.get() - 1)?)));
            route.blocks.pop_front();
            route.hold(route.held - 1);
        }
    }

    /// Claims blocks for `me` up to `wanted`, each time through to the next place to wait.
    /// Returns the vehicle it has to give way to, if any.
    pub fn claim(&mut self, agents: &mut [Agent], me: usize, wanted: f64) -> Option<usize> {
        while agents[me].route.cleared + NEGLIGIBLE < wanted {
            let route = &agents[me].route;
            let refuge = route.next_refuge(route.held)?;
            let occupant =
                (route.held..=refuge).find_map(|i| self.occupants(route.blocks[i].key, me).next());
            let keys = route
                .blocks
                .range(route.held..=refuge)
                .map(|block| block.key);
            let booker = || {
                // One that an urgent booking waits for goes before all that came later.
                let earlier = (self.bookings.iter()).take_while(|it| {
                    !(it.is_urgent && (it.vehicle == me || it.occupants.contains(&me)))
                });
                let bars = |booking: &&Booking| {
                    !booking.occupants.contains(&me)
                        && keys.clone().any(|key| booking.keys.contains(&key))
                };
                earlier
                    .into_iter()
                    .find(bars)
                    .map(|booking| booking.vehicle)
            };
            if let Some(other) = occupant
                .map(|found| found.0)
                .or_else(booker)
                .or_else(|| self.closes_ring(agents, me, refuge))
            {
                return Some(other);
            }
            while agents[me].route.held <= refuge {
                self.take(me, &mut agents[me].route);
            }
        }
        None
    }

    pub fn clear_bookings(&mut self) {
        self.bookings.clear();
    }

    /// Keeps newcomers off the ground that `me` waits for, which a steady stream would otherwise
    /// deny it for ever. It does so only while that ground is draining, so it causes no deadlock.
    ///
    /// An urgent booking also holds while those on the ground wait, and lets through whoever they wait for.
    pub fn book(&mut self, agents: &[Agent], me: usize, is_urgent: bool) {
        let route = &agents[me].route;
        let Some(refuge) = route.next_refuge(route.held) else {
            return;
        };
        let own = route
            .blocks
            .range(route.held..=refuge)
            .map(|block| block.key);
        let mut occupants: Vec<usize> = own
            .clone()
            .flat_map(|key| self.occupants(key, me))
            .map(|found| found.0)
            .collect();
        let is_leaving = |&other: &usize| {
            agents[other].yields_to.is_none() && !agents[other].route.steps.is_empty()
        };
        let is_draining = occupants.iter().all(is_leaving);
        let mut done = 0;
        while let Some(&other) = occupants.get(done).filter(|_| is_urgent) {
            done += 1;
            let next = agents[other]
                .yields_to
                .filter(|it| *it != me && !occupants.contains(it));
            occupants.extend(next);
        }
        if !occupants.is_empty() && (is_urgent || is_draining) {
            let keys = own.flat_map(|key| self.sharing(key)).collect();
            self.bookings.push(Booking {
                vehicle: me,
                keys,
                occupants,
                is_urgent,
            });
        }
    }

    /// If waiting at `refuge` would complete a ring of vehicles that each need the place of the
    /// next, the ring's member that needs this one.
    fn closes_ring(&self, agents: &[Agent], me: usize, refuge: usize) -> Option<usize> {
        let place = agents[me].route.blocks[refuge].key;
        let (mut vehicle, mut waits_at) = (me, refuge);
        for _ in 0..agents.len() {
            let route = &agents[vehicle].route;
            let needed = route.blocks[route.next_refuge(waits_at + 1)?].key;
            if vehicle != me && self.sharing(needed).any(|key| key == place) {
                return Some(vehicle);
            }
            let stays = |&(other, key): &(usize, usize)| {
                other != me && agents[other].route.head().key == key
            };
            vehicle = self.occupants(needed, vehicle).find(stays)?.0;
            waits_at = agents[vehicle].route.held - 1;
        }
        None
    }
}
