//! Keeps the energy from rising: when an island is solved, at a bounce, and when the step ends.
//!
//! A step changes the velocity first and then moves by it, so a body in flight loses `(g·dt)²/2` of
//! energy in each, for every unit of mass. It is owed that, and a bounce pays it back, but no more.
//! So a perfect bounce goes on for ever, and never has more energy than it began with.

use super::Engine;
use super::group::{Freedom, State};
use super::solver::WALL;
use crate::math::{Bound, Vec2};

/// A gain below this share of the energies that were summed is rounding.
const ROUNDING: f64 = 1e-13;

/// An island that had to be slowed leaves its overlaps alone for this many steps.
const SPENT_STEPS: u64 = 8;

/// The share of its thickness by which a jam may lift a body for nothing.
const UNPAID_LIFT: f64 = 0.005;

/// The gain of energy if some bodies' velocities are scaled towards a frame by s: `a·s² + b·s + c`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gain {
    terms: [f64; 3],
    scale: f64,
}

impl Gain {
    /// `had` is the energy for each unit of mass that the body may have at the frame's velocity,
    /// and `pull` what gravity adds to its velocity while it moves at the scaled one.
    fn add(&mut self, mass: f64, [frame, velocity]: [Vec2; 2], had: f64, pull: Vec2) {
        let own = velocity - frame;
        self.terms[0] += mass * 0.5 * own.dot(own);
        self.terms[1] += mass * own.dot(frame - pull);
        self.terms[2] += mass * (frame.dot(frame * 0.5 - pull) - had);
        self.scale += mass * (had.abs() + velocity.dot(velocity) + pull.dot(pull));
    }

    /// The largest s up to 1 that gains no more than `allowed`, if there is one.
    fn largest_scale(&self, allowed: f64) -> Option<f64> {
        let ([a, b, c], allowed) = (self.terms, allowed + ROUNDING * self.scale);
        if a + b + c <= allowed {
            return Some(1.0);
        }
        let square = b * b - 4.0 * a * (c - allowed);
        let root = (libm::sqrt(square) - b) / (2.0 * a);
        (0.0..=1.0).contains(&root).then_some(root)
    }
}

impl Engine {
    /// Scales the solver's velocities towards the island's frame. That breaks no contact.
    pub(super) fn guard_island(&mut self, freedom: Freedom) {
        let (members, velocities) = (&self.solver.members, &self.solver.velocities);
        let first = members[1].actor;
        let (mut mass, mut momentum) = (0.0, Vec2::ZERO);
        for (member, &velocity) in members.iter().zip(velocities) {
            mass += member.mass;
            momentum += velocity * member.mass;
        }
        // All is seen from the carrier, in whose eyes the other walls move and may do work.
        let carrier = self.group_of(first).carrier;
        let eye = carrier.unwrap_or(Vec2::ZERO);
        let frame = carrier.map_or(freedom.of(momentum / mass), |_| Vec2::ZERO);
        let mut work = 0.0;
        for row in self
            .solver
            .rows
            .iter()
            .filter(|row| row.b == WALL && carrier.is_some())
        {
            let across = row.impulse * (row.target + row.normal.dot(eye));
            work +=
                across.at_least(0.0) + (row.rub * (row.grip + row.normal.cross(eye))).at_least(0.0);
        }
        let mut gain = Gain::default();
        for (member, &velocity) in self
            .solver
            .members
            .iter()
            .zip(&self.solver.velocities)
            .skip(1)
        {
            let before = self.actors[member.actor as usize].before;
            let had = 0.5 * (before - eye).dot(before - eye);
            gain.add(
                member.mass,
                [frame, velocity - eye],
                had,
                member.wanted - before,
            );
        }
        // Moving as one, along what is free, the bodies are as they were. So this is also the
        // answer to a solve that has overflowed.
        let (scale, frame) = match gain.largest_scale(work) {
            Some(1.0) => return,
            Some(scale) => (scale, frame + eye),
            None => (0.0, self.group_of(first).frame()),
        };
        for (member, velocity) in self
            .solver
            .members
            .iter()
            .zip(&mut self.solver.velocities)
            .skip(1)
        {
            self.actors[member.actor as usize].spent_until = self.tick + SPENT_STEPS;
            *velocity = if scale > 0.0 {
                frame + (*velocity - frame) * scale
            } else {
                frame
            };
        }
    }

    /// In a crowd's solution one body may sink and lever another up. If a jam stops only the first,
    /// step after step, the second climbs for nothing. So that one is lifted no more.
    pub(super) fn withhold_unpaid_lifts(&mut self) {
        let solver = &mut self.solver;
        for (member, velocity) in solver.members.iter().zip(&mut solver.velocities).skip(1) {
            let actor = &self.actors[member.actor as usize];
            let pull = self.gravity * actor.gravity_scale;
            if actor.unpaid > UNPAID_LIFT * actor.thickness * pull.taxicab() {
                let down = pull.direction().unwrap_or(Vec2::ZERO);
                *velocity -= down * down.dot(*velocity).at_most(0.0);
            }
        }
    }

    /// Whether an impact's solution lifts more, in the `rest` of the step, than its energy pays for:
    /// what was resting feels no gravity until the next. If so, the members now want to fall again.
    pub(super) fn lifts_for_free(&mut self, rest: f64) -> bool {
        let pull = |index: u32| self.gravity * (self.actors[index as usize].gravity_scale * rest);
        let (mut had, mut needs) = (0.0, 0.0);
        for (member, &velocity) in self
            .solver
            .members
            .iter()
            .zip(&self.solver.velocities)
            .skip(1)
        {
            let (wanted, pull) = (member.wanted, pull(member.actor));
            had += member.mass * (0.5 * wanted.dot(wanted) + (-pull.dot(wanted)).at_least(0.0));
            needs += member.mass * (0.5 * velocity.dot(velocity) - pull.dot(velocity));
        }
        let is_driven = self.solver.rows.iter().any(|row| row.limit.is_finite());
        let is_free = needs > had * (1.0 + ROUNDING) && !is_driven;
        for member in self.solver.members[1..].iter_mut().filter(|_| is_free) {
            member.wanted += pull(member.actor);
        }
        is_free
    }

    /// The change of speed with which a body bounces off something immovable, along `normal`.
    pub(super) fn rebound_from_wall(
        &mut self,
        index: u32,
        normal: Vec2,
        closing: f64,
        restitution: f64,
        time: f64,
    ) -> f64 {
        let actor = &self.actors[index as usize];
        let part = &mut self.parts[actor.part as usize];
        let pull = normal.dot(self.gravity) * actor.gravity_scale;
        // The speed that a true fall has at this very time, on the path that the steps sample.
        let falling = closing + pull * (time - 0.5 * self.dt);
        let (unspent, owed) = (closing - pull * (self.dt - time), actor.owed - part.repaid);
        let most = unspent + libm::sqrt(unspent * unspent + 2.0 * owed.at_least(0.0));
        let change = match pull {
            0.0 => closing * (1.0 + restitution),
            _ => (falling * (1.0 + restitution))
                .at_most(most)
                .at_least(closing),
        };
        part.repaid += (0.5 * change * pull * self.dt).at_most(owed);
        change
    }

    /// Gives the bodies that met something the velocities that they keep, once they have moved.
    pub(super) fn settle_accounts(&mut self) {
        self.gains.clear();
        self.gains.resize(self.parts.len(), Default::default());
        for at in 0..self.parts.len() {
            let root = self.root(at);
            let (part, frame) = (&self.parts[at], self.parts[root].group.frame());
            let actor = &mut self.actors[part.actor as usize];
            match part.state {
                State::Paused(velocity) => actor.velocity = velocity,
                State::Driven(_) if actor.velocity.length() > part.speed_limit => {
                    actor.velocity = actor.velocity * (part.speed_limit / actor.velocity.length());
                }
                _ => {}
            }
            let gravity = self.gravity * actor.gravity_scale;
            let flight = 0.5 * gravity.dot(gravity) * self.dt * self.dt;
            let repaid = if part.is_damped {
                (part.repaid - flight).at_least(0.0)
            } else {
                part.repaid - flight
            };
            actor.owed = if part.is_damped {
                0.0
            } else {
                actor.owed - part.repaid
            };
            let fallen = gravity.dot(actor.center - part.start);
            let had = 0.5 * actor.before.dot(actor.before) + fallen + repaid;
            let gains = &mut self.gains[root];
            gains[0].add(actor.mass, [frame, actor.velocity], had, Vec2::ZERO);
            gains[1].add(actor.mass, [Vec2::ZERO, actor.velocity], had, Vec2::ZERO);
            // Heights are only as good as the coordinates.
            let rounding = gravity.abs().dot(actor.center.abs()) * (4.0 * f64::EPSILON / ROUNDING);
            gains
                .iter_mut()
                .for_each(|gain| gain.scale += actor.mass * rounding);
        }
        for at in 0..self.parts.len() {
            let root = self.root(at);
            let (group, [relative, absolute]) = (&self.parts[root].group, &self.gains[root]);
            let slowing = match relative.largest_scale(0.0) {
                scale if group.is_powered || scale == Some(1.0) => Some((1.0, Vec2::ZERO)),
                Some(scale) => Some((scale, group.frame())),
                None => absolute.largest_scale(0.0).map(|it| (it, Vec2::ZERO)),
            };
            let part = &self.parts[at];
            let actor = &mut self.actors[part.actor as usize];
            let lifted = actor.gravity_scale * self.gravity.dot(part.start - actor.center);
            actor.unpaid = match slowing {
                _ if group.is_powered || actor.crowded == 0 => 0.0,
                Some(_) => actor.unpaid + lifted.at_most(0.0),
                None => actor.unpaid + lifted,
            }
            .at_least(0.0);
            actor.velocity = match slowing {
                Some((1.0, _)) => actor.velocity,
                Some((scale, frame)) => frame + (actor.velocity - frame) * scale,
                None => Vec2::ZERO,
            };
        }
    }
}
