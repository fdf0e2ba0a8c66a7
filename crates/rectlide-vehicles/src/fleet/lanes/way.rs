//! The search for a cheap way along the lanes: A*, where a turn costs as well as a cell.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};

use super::{DIRECTIONS, Lanes, Place};

/// Stopping to turn takes about as long as driving three cells.
const CELL_COST: u32 = 4;
const TURN_COST: u32 = 12;
/// Overestimating the cost to go keeps the search narrow; routes cost at most a quarter more.
const ESTIMATED_CELL_COST: u32 = 5;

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

impl Lanes {
    /// The places after `from`, up to `goal`.
    pub fn find_way(&self, from: Place, goal: usize) -> Vec<Place> {
        // The least cost of each place so far, and the place before it.
        let mut reached = HashMap::from([(from, (0, from))]);
        let mut leads = BinaryHeap::new();
        let (mut place, mut cost) = (from, 0);
        while place.0 != goal {
            let ((index, facing), is_current) = (place, reached[&place].0 == cost);
            for direction in DIRECTIONS.filter(|&it| is_current && self.leads(index, it)) {
                let next = (self.neighbour(index, direction), direction);
                let cost = cost + CELL_COST + TURN_COST * u32::from(direction != facing);
                let known = reached.entry(next).or_insert((u32::MAX, place));
                if cost < known.0 {
                    *known = (cost, place);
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
            place = reached[&place].1;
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
