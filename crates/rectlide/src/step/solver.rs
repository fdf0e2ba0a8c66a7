//! Solves an island's contacts together, for velocities or for pushes.

use alloc::vec::Vec;

use super::actor::Actor;

use crate::math::Vec2;
use crate::response::planes::{Plane, nearest_allowed};

const MAX_SWEEPS: u32 = 64;
/// A body is settled again when a later one presses on it, but not for ever.
const MAX_VISITS: u8 = 4;

/// Asks that `b`'s value, less `a`'s, is at least `target` along `normal`. `a` always yields.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub a: usize,
    pub b: usize,
    pub normal: Vec2,
    /// The overlap beyond rounding, if any.
    pub depth: f64,
    pub skin: f64,
    pub target: f64,
    /// A shortfall that does not matter.
    pub slack: f64,
    pub impulse: f64,
}

impl Constraint {
    pub fn shortfall(&self, actors: &[Actor]) -> f64 {
        self.target - self.normal.dot(actors[self.b].value - actors[self.a].value)
    }

    pub fn is_broken(&self, actors: &[Actor]) -> bool {
        self.shortfall(actors) > self.slack
    }

    /// Parts the pair by `amount`, shared by inverse mass.
    pub fn part(&self, actors: &mut [Actor], amount: f64) {
        let [a, b] = [self.a, self.b].map(|actor| actors[actor].inverse_mass());
        actors[self.a].value -= self.normal * (amount * (a / (a + b)));
        actors[self.b].value += self.normal * (amount * (b / (a + b)));
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    queued: bool,
    visits: u8,
    /// Its place in `order` when it was last settled.
    settled_at: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    pub constraints: Vec<Constraint>,
    /// Each yielding actor with each of its constraints, sorted.
    links: Vec<(usize, usize)>,
    order: Vec<usize>,
    /// By turn in the island.
    progress: Vec<Progress>,
    ranked: Vec<((u8, usize), Plane)>,
    planes: Vec<Plane>,
}

impl Solver {
    /// Changes the members' values as little as it can. Returns whether every constraint holds.
    pub fn solve(&mut self, actors: &mut [Actor], members: &[usize]) -> bool {
        self.constraints
            .iter_mut()
            .for_each(|constraint| constraint.impulse = 0.0);
        for sweep in 0..MAX_SWEEPS {
            let mut largest = 0.0f64;
            for constraint in &mut self.constraints {
                // A contact can take back what it has given, but never pull.
                let change = constraint.shortfall(actors).max(-constraint.impulse);
                constraint.impulse += change;
                constraint.part(actors, change);
                largest = largest.max(change.abs() / constraint.slack);
            }
            if largest == 0.0 || (sweep == 0 && self.constraints.len() == 1) {
                return true;
            }
            if largest < 1e-3 {
                break;
            }
        }
        self.settle_outward(actors, members);
        !self
            .constraints
            .iter()
            .any(|constraint| constraint.is_broken(actors))
    }

    /// Sweeps converge slowly on stacks and trains. So what is left is put right exactly, one
    /// body at a time, outward from what bears the load; each body gives way to those before it.
    fn settle_outward(&mut self, actors: &mut [Actor], members: &[usize]) {
        let momentum = |actors: &[Actor]| {
            let each = members
                .iter()
                .map(|&member| actors[member].value / actors[member].inverse_mass());
            each.fold(Vec2::ZERO, |sum, momentum| sum + momentum)
        };
        let before = momentum(actors);
        self.links.clear();
        self.order.clear();
        self.progress.clear();
        self.progress.resize(members.len(), Progress::default());
        for at in 0..self.constraints.len() {
            let constraint = self.constraints[at];
            self.links.push((constraint.a, at));
            if actors[constraint.b].yields() {
                self.links.push((constraint.b, at));
            } else if constraint.impulse > 0.0 {
                self.enqueue(actors, constraint.a);
            }
        }
        self.links.sort_unstable();
        let mut next = 0;
        for &member in members {
            if next == self.order.len() && self.progress[actors[member].turn].visits == 0 {
                self.enqueue(actors, member);
            }
            while next < self.order.len() {
                self.settle(actors, next);
                next += 1;
            }
        }
        // The same change for all breaks no contact among them, and gives back the momentum
        // along whatever is immovable.
        let mass: f64 = members
            .iter()
            .map(|&member| 1.0 / actors[member].inverse_mass())
            .sum();
        let mut lost = (before - momentum(actors)) / mass;
        let mut fixed = self
            .constraints
            .iter()
            .filter(|constraint| !actors[constraint.b].yields());
        if let Some(first) = fixed.next() {
            let along = first.normal.perp();
            let free = fixed.all(|other| other.normal.dot(along).abs() < 1e-12);
            lost = along * if free { lost.dot(along) } else { 0.0 };
        }
        members
            .iter()
            .for_each(|&member| actors[member].value += lost);
    }

    fn enqueue(&mut self, actors: &[Actor], actor: usize) {
        let progress = &mut self.progress[actors[actor].turn];
        if !progress.queued && progress.visits < MAX_VISITS {
            progress.queued = true;
            self.order.push(actor);
        }
    }

    /// A constraint of `actor`, the other body, and the normal towards it.
    fn link(&self, link: usize) -> (Constraint, usize, Vec2) {
        let (actor, constraint) = (self.links[link].0, self.constraints[self.links[link].1]);
        match constraint.a == actor {
            true => (constraint, constraint.b, constraint.normal),
            false => (constraint, constraint.a, -constraint.normal),
        }
    }

    fn settle(&mut self, actors: &mut [Actor], place: usize) {
        let actor = self.order[place];
        let links = self.links.partition_point(|link| link.0 < actor)
            ..self.links.partition_point(|link| link.0 <= actor);
        let visits = self.progress[actors[actor].turn].visits;
        self.ranked.clear();
        for link in links.clone() {
            let (constraint, other, normal) = self.link(link);
            let partner = &actors[other];
            // In a conflict a wall wins, then the body settled last. A platform gets its way once;
            // if that comes back refused, it is a crush, and the bodies stay out of each other.
            let rank = match partner.yields() {
                false if partner.is_platform() => (if visits == 0 { 1 } else { 3 }, 0),
                false => (0, 0),
                _ if self.progress[partner.turn].visits == 0 => continue,
                _ => (2, place - self.progress[partner.turn].settled_at),
            };
            let limit = normal.dot(partner.value) - constraint.target;
            let at = self.ranked.partition_point(|other| other.0 <= rank);
            self.ranked.insert(at, (rank, Plane { normal, limit }));
        }
        self.planes.clear();
        self.planes
            .extend(self.ranked.iter().map(|(_, plane)| plane));
        let allowed = nearest_allowed(actors[actor].value, &self.planes);
        actors[actor].value = allowed.unwrap_or_else(|conflict| conflict.velocity);
        self.progress[actors[actor].turn] = Progress {
            queued: false,
            visits: visits + 1,
            settled_at: place,
        };
        for link in links {
            let (constraint, other, _) = self.link(link);
            if actors[other].yields() {
                let is_new = self.progress[actors[other].turn].visits == 0;
                if (is_new && constraint.impulse > 0.0) || constraint.is_broken(actors) {
                    self.enqueue(actors, other);
                }
            }
        }
    }
}
