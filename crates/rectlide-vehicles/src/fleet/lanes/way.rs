//! The search for a cheap way along the lanes: A*, where a turn costs as well as a cell.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use hashbrown::HashTable;

use super::{DIRECTIONS, Lanes, Place};

/// Stopping to turn takes about as long as driving three cells.
const CELL_COST: u32 = 4;
const TURN_COST: u32 = 12;
/// Overestimating the cost to go keeps the search narrow; routes cost at most a quarter more.
const ESTIMATED_CELL_COST: u32 = 5;
/// Room for most searches, so that the table seldom grows.
const USUAL_VISITS: usize = 1500;

/// A place that the search has yet to go on from.
struct Lead {
    place: Place,
    cost: u32,
    estimate: u32,
}

/// The better lead has the lower estimate, or else has come farther.
impl Ord for Lead {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.estimate, self.cost).cmp(&(self.estimate, other.cost))
    }
}

impl PartialOrd for Lead {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Lead {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Lead {}

/// The cheapest way to a place so far.
struct Visit {
    place: Place,
    cost: u32,
    before: Place,
}

/// Nobody chooses these keys, so one multiplication spreads them well enough.
fn hash((cell, direction): Place) -> u64 {
    ((cell * DIRECTIONS.len() + direction) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A place that is new has no way to it yet.
fn visit(visits: &mut HashTable<Visit>, place: Place) -> &mut Visit {
    let entry = visits.entry(hash(place), |it| it.place == place, |it| hash(it.place));
    let unreached = Visit {
        place,
        cost: u32::MAX,
        before: place,
    };
    entry.or_insert(unreached).into_mut()
}

impl Lanes {
    /// The places after `from`, up to `goal`.
    pub fn find_way(&self, from: Place, goal: usize) -> Vec<Place> {
        let mut visits = HashTable::with_capacity(USUAL_VISITS);
        visit(&mut visits, from).cost = 0;
        let mut leads = BinaryHeap::new();
        let (mut place, mut cost) = (from, 0);
        while place.0 != goal {
            let ((index, facing), is_current) = (place, visit(&mut visits, place).cost == cost);
            for direction in DIRECTIONS.filter(|&it| is_current && self.leads(index, it)) {
                let next = (self.neighbour(index, direction), direction);
                let cost = cost + CELL_COST + TURN_COST * u32::from(direction != facing);
                let known = visit(&mut visits, next);
                if cost < known.cost {
                    (known.cost, known.before) = (cost, place);
                    leads.push(Lead {
                        place: next,
                        cost,
                        estimate: cost + self.estimated_cost(next.0, goal),
                    });
                }
            }
            let best = (leads.pop()).expect("the lanes lead from every free cell to every other");
            (place, cost) = (best.place, best.cost);
        }
        let mut way = Vec::new();
        while place != from {
            way.push(place);
            place = visit(&mut visits, place).before;
        }
        way.reverse();
        way
    }

    fn estimated_cost(&self, from: usize, to: usize) -> u32 {
        let across = (from % self.columns).abs_diff(to % self.columns);
        let along = (from / self.columns).abs_diff(to / self.columns);
        (across + along) as u32 * ESTIMATED_CELL_COST
            + TURN_COST * u32::from(across > 0 && along > 0)
    }
}
