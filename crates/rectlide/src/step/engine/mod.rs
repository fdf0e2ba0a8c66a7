//! The step itself, compiled once: in `f64`, whatever the world stores.
//!
//! A solver advises good velocities (`island`, `solver`, `energy`). A sweep then moves the bodies
//! from impact to impact (`sweep`, `impact`, `shove`), and it alone keeps them out of one another.

mod actor;
mod budget;
mod contact;
mod edit;
mod energy;
mod group;
mod impact;
mod island;
mod near;
mod pair;
mod ride;
mod sampling;
mod saved;
mod screen;
mod shove;
mod slabs;
mod sleep;
mod solver;
mod sweep;
mod touch;
mod turning;
mod untangle;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use actor::Actor;
pub(super) use budget::Budget;
pub(super) use edit::Edit;
use energy::Gain;
use group::Part;
use pair::Pair;
use solver::Solver;
use sweep::Due;

use super::{Detection, StepReport};
use crate::bodies::{Links, Meeting};
use crate::index::Tree;
use crate::math::Vec2;
use crate::response::planes::Plane;
use crate::shape::Outline;

const NONE: u32 = u32::MAX;
/// A shorter step moves nothing: dividing by it would overflow.
const SHORTEST_STEP: f64 = 1e-100;

/// An event, with the bodies' slots. Times are seconds from the start of the step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Happening {
    Begin {
        bodies: [u32; 2],
        meeting: Meeting,
        time: f64,
    },
    End {
        bodies: [u32; 2],
        time: f64,
    },
    Crush {
        bodies: [u32; 2],
        against: Option<u32>,
        normal: Vec2,
        time: f64,
    },
}

/// The options of a step, and the precision of what the world stores.
pub(super) struct Settings {
    pub dt: f64,
    pub gravity: Vec2,
    pub detection: Detection,
    pub max_substeps: u32,
    pub max_impacts: u32,
    pub epsilon: f64,
    pub tiny: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    /// By slot.
    pub actors: Vec<Actor>,
    outlines: Vec<Outline>,
    /// Of the fat bounds.
    tree: Tree<f64>,
    /// By their numbers in `links`.
    pairs: Vec<Pair>,
    links: Links,
    awake: Vec<u32>,
    tangled: Vec<u32>,
    /// Counts steps, and searches.
    tick: u64,
    stamp: u64,

    dt: f64,
    gravity: Vec2,
    detection: Detection,
    max_substeps: u32,
    max_impacts: u32,
    epsilon: f64,
    tiny: f64,
    /// No limit, except while it runs.
    budget: Budget,
    has_given_up: bool,
    is_untangling: bool,
    is_solving: bool,
    /// Whether the queue may hold a prediction that a new one has to void.
    has_impacts: bool,
    /// The greatest speed along an axis as the sweep began.
    fastest: f64,

    pub happenings: Vec<Happening>,
    /// The actors that took part in the last step.
    pub moved: Vec<u32>,
    report: StepReport,

    // What one step needs, kept for its memory.
    parts: Vec<Part>,
    solver: Solver,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    dues: Vec<(f64, Due)>,
    ranks: u32,
    /// Actors: placed by hand, placed by a move, characters, and in need of a new prediction.
    placed: Vec<u32>,
    ahead: Vec<u32>,
    walkers: Vec<u32>,
    changed: Vec<u32>,
    /// Actors whose islands wait for the crowds.
    seeds: Vec<u32>,
    /// Pairs: to be looked at when the step ends, with an impact that the mode did not see, and at hand.
    watched: Vec<u32>,
    unseen: Vec<u32>,
    sifted: Vec<u32>,
    found: Vec<u32>,
    marks: Vec<u64>,
    planes: Vec<Plane>,
    plane_owners: Vec<u32>,
    gains: Vec<[Gain; 2]>,
    beds: Vec<(bool, u32)>,
    motions: Vec<(Vec2, u8)>,
}

impl Engine {
    pub fn configure(&mut self, settings: &Settings) {
        let (old_gravity, stopped_at_bounds) = (self.gravity, self.stops_at_bounds());
        (self.dt, self.gravity, self.detection) =
            (settings.dt, settings.gravity, settings.detection);
        (self.max_substeps, self.max_impacts) = (settings.max_substeps, settings.max_impacts);
        (self.epsilon, self.tiny) = (settings.epsilon, settings.tiny);
        let has_new_faces = stopped_at_bounds != self.stops_at_bounds();
        if old_gravity == self.gravity && !has_new_faces {
            return;
        }
        for index in 0..self.actors.len() as u32 {
            if self.actors[index as usize].is_dynamic() {
                self.wake(index);
                self.actors[index as usize].calm = 0.0;
                if has_new_faces {
                    self.refresh(index, 0.0);
                    self.placed.push(index);
                }
            }
        }
    }

    pub fn dt(&self) -> f64 {
        self.dt
    }

    pub fn are_touching(&self, bodies: [u32; 2]) -> bool {
        (self.links.between(bodies)).is_some_and(|id| self.pairs[id as usize].is_touching)
    }

    /// The number of pairs that are near each other.
    pub fn near_pairs(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    fn fall(&mut self, index: u32) {
        let actor = &mut self.actors[index as usize];
        let pull = self.gravity * (actor.gravity_scale * self.dt);
        actor.before = actor.velocity;
        actor.velocity += pull;
        actor.owed += 0.5 * pull.dot(pull);
    }

    /// None if the pairs outgrow `budget`. The engine is then of no more use.
    pub fn run(&mut self, budget: Budget) -> Option<StepReport> {
        self.budget = budget;
        self.tick += 1;
        self.report = StepReport {
            substeps: 1,
            ..StepReport::default()
        };
        self.untangle();
        while let Some(index) = self.ahead.pop() {
            self.watch_all(index);
        }
        if self.dt >= SHORTEST_STEP {
            self.start();
            if self.has_given_up {
                return None;
            }
            self.solve_islands();
            self.carry_riders();
            self.is_solving = false;
            self.sweep();
            self.push_out_unseen();
        }
        if self.has_given_up {
            return None;
        }
        self.budget = Budget::default();
        self.update_touches(self.dt, self.dt);
        self.finish();
        Some(self.report)
    }

    fn start(&mut self) {
        let count = self.awake.len();
        (self.is_solving, self.ranks) = (true, 0);
        for at in 0..count {
            let index = self.awake[at];
            self.fall(index);
            let actor = &self.actors[index as usize];
            let (is_driver, turns) = (actor.is_driver(), actor.turns);
            if is_driver {
                self.wake_neighbours(index, false);
            }
            if turns {
                self.measure(index);
            }
            if self.actors[index as usize].is_live {
                self.cover(index, 0.0);
            }
        }
    }

    fn finish(&mut self) {
        for part in &self.parts {
            self.actors[part.actor as usize].advance(self.dt);
            self.report.held_back += usize::from(part.was_held);
        }
        self.settle_accounts();
        self.bed_groups();
        core::mem::swap(&mut self.awake, &mut self.moved);
        self.awake.clear();
        for at in 0..self.moved.len() {
            let index = self.moved[at];
            let stays_awake = self.stays_awake(index);
            let actor = &mut self.actors[index as usize];
            actor.advance(self.dt);
            if actor.omega != 0.0 {
                actor.axis = actor.axis.rotated(actor.turn_at(self.dt));
                actor.axis = actor.axis / actor.axis.length();
            }
            actor.calm = if actor.part == NONE { 0.0 } else { actor.calm };
            (actor.since, actor.turned, actor.spin, actor.part) = (0.0, 0.0, actor.omega, NONE);
            actor.is_awake &= stays_awake;
            if actor.is_awake {
                actor.crowded = actor.crowded.saturating_sub(1);
                actor.shaken = actor.shaken.saturating_sub(1);
                self.awake.push(index);
                self.report.awake += usize::from(actor.is_dynamic());
            } else {
                actor.velocity = Vec2::ZERO;
            }
        }
        self.parts.clear();
        self.walkers.clear();
    }
}
