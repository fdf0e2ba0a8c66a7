//! Puts groups that have come to rest to sleep, and wakes them.

use super::group::Freedom;
use super::pair::Role;
use super::{Engine, NONE};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};

/// A group sleeps when each of its bodies has been slow for this many steps, or has not moved at all
/// for a few.
const SLOW_STEPS: f64 = 30.0;
const STILL_STEPS: f64 = 3.0;
/// Slow is less than this share of the speed of a fall by half its own thickness,
const OF_A_FALL: f64 = 0.016;
/// and, unless it is in a crowd, less than this share of its greatest speed among other dynamic
/// bodies. So what drifts slowly of its own accord goes on, and what is left of a tumble does not.
const OF_THE_PEAK: f64 = 0.02;
/// A move of this share of its size in a step is only rounding.
const NO_MOVE: f64 = 1e-10;

impl Engine {
    /// Wakes an actor, and all that fell asleep with it.
    pub(super) fn wake(&mut self, first: u32) {
        let mut index = first;
        while index != NONE && !self.actors[index as usize].is_awake {
            let actor = &mut self.actors[index as usize];
            (actor.is_awake, actor.calm, actor.before) = (true, 0.0, actor.velocity);
            let next = core::mem::replace(&mut actor.next_in_bed, NONE);
            self.awake.push(index);
            if actor.is_tangled {
                self.tangled.push(index);
            }
            // Once the sweep has begun, it is too late for this step's gravity.
            if self.is_solving {
                self.fall(index);
            }
            index = next;
        }
    }

    /// Wakes the dynamic bodies that touch an actor, or only those that press on it.
    pub(super) fn wake_neighbours(&mut self, index: u32, only_pressing: bool) {
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            let pair = &self.pairs[id as usize];
            let matters = match only_pressing {
                true => pair.is_touching && pair.impulse > 0.0,
                false => pair.is_touching || (pair.impulse > 0.0 && self.is_soft(pair)),
            };
            if matters && pair.role == Role::Blocks && self.actors[other as usize].is_dynamic() {
                self.wake(other);
                self.actors[other as usize].calm = 0.0;
            }
        }
    }

    /// Counts the slow steps of the bodies that met something, and beds the groups that are at rest.
    pub(super) fn bed_groups(&mut self) {
        let gravity = self.gravity.length();
        // For each group: whether it is restless, and the first of its ring.
        self.beds.clear();
        self.beds.resize(self.parts.len(), (false, NONE));
        for at in 0..self.parts.len() {
            let root = self.root(at);
            let (part, group) = (&self.parts[at], &self.parts[root].group);
            let actor = &mut self.actors[part.actor as usize];
            let (speed, pull) = (actor.velocity.length(), gravity * actor.gravity_scale.abs());
            actor.peak = if part.has_company {
                actor.peak.at_least(speed).at_least(actor.before.largest())
            } else {
                actor.peak
            };
            let fall = libm::sqrt(pull * actor.thickness);
            let leftover = if actor.crowded != 0 {
                f64::INFINITY
            } else {
                OF_THE_PEAK * actor.peak
            };
            let slow = (OF_A_FALL * fall)
                .at_most(leftover)
                .at_least(NO_MOVE * actor.size() / self.dt);
            let is_supported = pull == 0.0 || group.freedom != Freedom::Any;
            // Very short steps count for less, or the start of a slide would pass for rest.
            let weight = if fall > 0.0 {
                (SLOW_STEPS * self.dt * pull / fall).at_most(1.0)
            } else {
                1.0
            };
            let is_slow = speed <= slow && is_supported && actor.omega == 0.0 && !group.is_powered;
            // Exactly at rest and exactly solved, it would only do the same again.
            let is_still =
                speed == 0.0 && actor.center == part.start && actor.crowded == 0 && !part.was_held;
            let weight = if is_still {
                SLOW_STEPS / STILL_STEPS
            } else {
                weight
            };
            actor.calm = if is_slow { actor.calm + weight } else { 0.0 };
            // In a crowd, the solver holds a body back before its gap has closed.
            let hovers = pull > 0.0 && actor.touches == 0;
            self.beds[root].0 |= actor.calm < SLOW_STEPS || hovers;
        }
        for at in 0..self.parts.len() {
            let (root, index) = (self.root(at), self.parts[at].actor);
            let (is_restless, first) = &mut self.beds[root];
            if *is_restless {
                continue;
            }
            let next = match *first {
                NONE => {
                    *first = index;
                    index
                }
                first => core::mem::replace(&mut self.actors[first as usize].next_in_bed, index),
            };
            let actor = &mut self.actors[index as usize];
            (actor.is_awake, actor.next_in_bed) = (false, next);
            (actor.velocity, actor.before, actor.peak) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        }
    }

    /// Whether an actor that has met nothing needs the next step.
    #[inline]
    pub(super) fn stays_awake(&self, index: u32) -> bool {
        let actor = &self.actors[index as usize];
        let moves = actor.velocity != Vec2::ZERO || actor.omega != 0.0;
        match actor.kind {
            BodyKind::Dynamic => {
                moves || actor.part != NONE || self.gravity * actor.gravity_scale != Vec2::ZERO
            }
            BodyKind::Kinematic => moves,
            BodyKind::Static | BodyKind::Character => false,
        }
    }
}
