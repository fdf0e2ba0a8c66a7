//! Parts the bodies that were put inside one another.
//!
//! It is a step of its own, one second long, in which nothing moves but to get out. So the sweep
//! keeps a body from being pushed through a third, and the way out gives it no speed.

use super::Engine;
use super::pair::{Pair, Role};
use crate::math::Vec2;
use crate::pair::faces::Nearest;

/// Pushing bodies apart can be cut short by others. What is left after this waits for the next step.
const MAX_ROUNDS: u32 = 8;
/// A round that leaves more than this share of the overlap is the last.
const STALLED: f64 = 0.99;

impl Engine {
    /// Whether a pair overlaps by more than rounding, and more than a crowd may.
    pub(super) fn is_tangle(&self, pair: &Pair, face: &Nearest) -> bool {
        face.depth > 2.0 * face.skin + self.slop(pair) && !pair.is_crushed
    }

    /// Keeps the listed bodies that are still inside something, and returns how deep in all.
    fn tangled_depth(&mut self) -> f64 {
        let mut tangled = core::mem::take(&mut self.tangled);
        tangled.sort_unstable();
        tangled.dedup();
        let mut total = 0.0;
        tangled.retain(|&index| {
            let depth = |(id, _): (u32, u32)| {
                let pair = &self.pairs[id as usize];
                let is_near = pair.is_touching && pair.role == Role::Blocks;
                let face = is_near.then(|| self.touch(pair, 0.0)).flatten()?.face;
                self.is_tangle(pair, &face).then_some(face.depth)
            };
            let own: f64 = self.links.of(index).filter_map(depth).sum();
            let actor = &mut self.actors[index as usize];
            actor.is_tangled = own > 0.0 && actor.is_dynamic();
            total += own;
            actor.is_tangled && actor.is_awake
        });
        self.tangled = tangled;
        total
    }

    pub(super) fn untangle(&mut self) {
        let mut depth = self.tangled_depth();
        if self.tangled.is_empty() {
            return;
        }
        let (dt, gravity) = (self.dt, self.gravity);
        (self.dt, self.gravity, self.is_untangling) = (1.0, Vec2::ZERO, true);
        self.motions.clear();
        for &index in &self.awake {
            let actor = &mut self.actors[index as usize];
            self.motions.push((actor.velocity, actor.crowded));
            (actor.velocity, actor.before, actor.spin) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        }
        for _ in 0..MAX_ROUNDS {
            self.push_apart();
            let left = self.tangled_depth();
            if self.tangled.is_empty() || left > STALLED * core::mem::replace(&mut depth, left) {
                break;
            }
        }
        for (&index, &(velocity, crowded)) in self.awake.iter().zip(&self.motions) {
            let actor = &mut self.actors[index as usize];
            (actor.velocity, actor.spin) = (velocity, actor.omega);
            actor.crowded = actor.crowded.max(crowded);
        }
        (self.dt, self.gravity, self.is_untangling) = (dt, gravity, false);
    }

    fn push_apart(&mut self) {
        self.stamp += 1;
        for at in 0..self.tangled.len() {
            self.solve_island(self.tangled[at]);
        }
        self.sweep();
        self.update_touches(self.dt, 0.0);
        for at in 0..self.parts.len() {
            let actor = &mut self.actors[self.parts[at].actor as usize];
            actor.advance(self.dt);
            let is_moved = actor.center != self.parts[at].start;
            (actor.velocity, actor.since, actor.part) = (Vec2::ZERO, 0.0, super::NONE);
            actor.calm = if is_moved { 0.0 } else { actor.calm };
        }
        self.parts.clear();
    }
}
