//! What two bodies do at an impact, when no kinematic body is behind it.
//!
//! Each impact costs a body more than the last, so a step ends: it bounces, or is solved exactly
//! with what it touches; then it takes a few impulses; then it only loses its approach; then it
//! moves with its group; and at last it stops.

use super::Engine;
use super::contact::Contact;
use super::group::State;
use super::pair::Pair;
use crate::math::{Bound, Vec2};

/// In a crowd: the impulses after which a body only loses its approach, and is then held.
const IMPULSES: u32 = 4;
const CLIPS: u32 = 12;
/// How often a held body takes up its group's new velocity before it stops.
const REHOLDS: u32 = 3;
/// Bodies that lose energy at each bounce can bounce without end in a finite time. After this many
/// bounces each, two such bodies stay together.
const COLLAPSE: u32 = 32;
/// After this many bounces in a step a body is rattling, and a kinematic one gives it no more speed.
const RATTLES: u32 = 4;
/// Turning impacts in quick succession after which a spin is jammed.
const MAX_STALLS: u32 = 6;
/// How often a body's turning pairs are searched in a step without a result.
pub(super) const MAX_LOOKS: u32 = 256;

impl Engine {
    pub(super) fn collide(&mut self, id: u32, contact: Contact, time: f64) {
        let pair = &self.pairs[id as usize];
        let (bodies, normal) = ([pair.a, pair.b], contact.face.normal);
        let is_turning = self.is_turning(pair);
        if self.check_ride(bodies[0], normal, time) || self.check_ride(bodies[1], -normal, time) {
            return;
        }
        let push = self.push_in(id, &contact, time);
        if self.actors[bodies[0] as usize].is_dynamic() {
            self.note_press(bodies[0], bodies[1], normal);
        }
        if is_turning && self.count_stall(id, time) {
            return;
        }
        let has_bounced = self.bounce(id, &contact, time, push.is_some());
        match push {
            _ if has_bounced => {}
            Some(push) => self.shove(id, push, contact, time),
            None if !bodies.iter().any(|&body| self.yields(body)) => self.rehold(bodies, time),
            None if is_turning => self.deflect_spinner(id, contact, time),
            None => self.absorb(id, contact, time),
        }
    }

    /// Counts a turning impact, and jams the pair's spinners if they get nowhere. Returns whether so.
    pub(super) fn count_stall(&mut self, id: u32, time: f64) -> bool {
        let pair = &self.pairs[id as usize];
        let (bodies, quick) = ([pair.a, pair.b], self.clear_time(pair) / 8.0);
        let mut is_jammed = false;
        for index in bodies {
            let actor = &self.actors[index as usize];
            if actor.is_dynamic() && actor.turns && actor.spin != 0.0 {
                let part = self.part_of(index);
                let part = &mut self.parts[part];
                part.stalls = if time - part.stalled_at < quick {
                    part.stalls + 1
                } else {
                    0
                };
                (part.stalled_at, part.solves) = (time, part.solves + 1);
                is_jammed |= part.stalls > MAX_STALLS
                    || part.solves > self.max_impacts.min(MAX_LOOKS)
                    || part.state != State::Loose;
            }
        }
        if is_jammed {
            bodies
                .into_iter()
                .for_each(|index| self.jam_spin(index, time));
        }
        is_jammed
    }

    pub(super) fn jam_spin(&mut self, index: u32, time: f64) {
        let actor = &mut self.actors[index as usize];
        if actor.is_dynamic() && actor.turns && actor.spin != 0.0 {
            let part = self.part_of(index);
            let actor = &mut self.actors[index as usize];
            actor.advance(time);
            (
                actor.spin,
                self.parts[part].was_held,
                self.parts[part].stalls,
            ) = (0.0, true, 0);
            self.changed.push(index);
        }
    }

    /// Bounces the pair, if it is fast enough and has bounces left. Returns whether it saw to it.
    fn bounce(&mut self, id: u32, contact: &Contact, time: f64, is_pushed: bool) -> bool {
        let pair = &self.pairs[id as usize];
        if !pair.is_bouncy {
            return false;
        }
        let (bodies, normal) = ([pair.a, pair.b], contact.face.normal);
        let [a, b] = self.actors_of(pair);
        let restitution = a.restitution.at_least(b.restitution);
        let approach = normal.dot(a.velocity - b.velocity);
        // A dynamic body's spin never runs down, so it must not feed the bounce.
        let turning = contact.turning;
        let closing = approach
            + if b.is_driver() && !a.turns {
                turning
            } else {
                0.0
            };
        let yielding = [self.yields(pair.a), self.yields(pair.b)];
        if closing <= self.bounce_threshold(pair, &contact.face)
            || pair.is_crushed
            || yielding == [false; 2]
        {
            return false;
        }
        let mut counts = [0; 2];
        for k in (0..2).filter(|&k| yielding[k]) {
            let part = self.part_of(bodies[k]);
            counts[k] = self.parts[part].bounces;
        }
        if restitution < 1.0 && counts[0].min(counts[1]) >= COLLAPSE {
            return false;
        }
        if counts[0].max(counts[1]) >= self.max_impacts {
            let most = self.max_impacts;
            for k in (0..2).filter(|&k| yielding[k] && counts[k] >= most && !is_pushed) {
                let velocity = self.actors[bodies[k] as usize].velocity;
                self.hold(bodies[k], State::Paused(velocity), Vec2::ZERO, time);
            }
            return !is_pushed;
        }
        let change = match yielding {
            [true, false] => self.rebound(bodies, normal, closing, restitution, time),
            [false, true] => {
                self.rebound([bodies[1], bodies[0]], -normal, closing, restitution, time)
            }
            _ => Some(closing * (1.0 + restitution)),
        };
        let Some(change) = change else { return false };
        for k in (0..2).filter(|&k| yielding[k]) {
            self.parts[self.actors[bodies[k] as usize].part as usize].bounces += 1;
        }
        self.exchange(id, contact, change.at_least(approach + turning), time);
        true
    }

    /// The change of speed of a body that bounces off one that does not yield, unless it is pushed.
    ///
    /// A wall that comes at it adds twice its own speed. Repeated, that would have no end, so only
    /// a kinematic body does it, and not to what rattles.
    fn rebound(
        &mut self,
        [index, wall]: [u32; 2],
        normal: Vec2,
        closing: f64,
        restitution: f64,
        time: f64,
    ) -> Option<f64> {
        let is_driver = self.actors[wall as usize].is_driver();
        let actor = &mut self.actors[index as usize];
        if self.parts[actor.part as usize].bounces >= RATTLES {
            actor.spent_until = actor.spent_until.max(self.tick + 1);
        }
        let own = normal.dot(actor.velocity);
        if own >= closing || (is_driver && actor.spent_until < self.tick) {
            return Some(self.rebound_from_wall(index, normal, closing, restitution, time));
        }
        Some(own * (1.0 + restitution)).filter(|&change| change >= closing)
    }

    /// Parts a pair by the speed `change`, shared by inverse mass, with the friction that goes with it.
    fn exchange(&mut self, id: u32, contact: &Contact, change: f64, time: f64) {
        let (pair, normal) = (&self.pairs[id as usize], contact.face.normal);
        let [a, b] = self.actors_of(pair);
        let mut change = normal * change;
        if pair.friction > 0.0 && !self.is_untangling {
            let slip = normal.cross(a.velocity - self.surface_velocity(pair, &contact.face, time));
            let most = pair.friction * change.dot(normal).at_least(0.0);
            change += normal.perp() * slip.clamp(-most, most);
        }
        let inverse = |index, mass: f64| if self.yields(index) { 1.0 / mass } else { 0.0 };
        let inverses = [inverse(pair.a, a.mass), inverse(pair.b, b.mass)];
        let shares = inverses.map(|inverse| inverse / (inverses[0] + inverses[1]));
        let velocities = [
            a.velocity - change * shares[0],
            b.velocity + change * shares[1],
        ];
        for (k, index) in [pair.a, pair.b].into_iter().enumerate() {
            if inverses[k] > 0.0 {
                self.redirect(index, velocities[k], time);
            }
        }
    }

    /// A spinner is pushed off all its walls at once, which shows a jam before it has been thrown.
    fn deflect_spinner(&mut self, id: u32, contact: Contact, time: f64) {
        let Pair { a, b, .. } = self.pairs[id as usize];
        if self.actors[b as usize].is_dynamic() {
            return self.absorb(id, contact, time);
        }
        match self.slide_along_walls(a, id, contact, time) {
            Some(velocity) => {
                self.redirect(a, velocity, time);
                self.count_hits([a, b], self.max_impacts, time);
            }
            None if self.actors[a as usize].spin != 0.0 => self.jam_spin(a, time),
            None => self.absorb(id, contact, time),
        }
    }

    /// An impact that does not bounce.
    fn absorb(&mut self, id: u32, contact: Contact, time: f64) {
        let pair = &self.pairs[id as usize];
        let (bodies, normal) = ([pair.a, pair.b], contact.face.normal);
        let is_turning = self.is_turning(pair);
        if !is_turning && !self.is_soft(pair) && self.solve_impact(id, contact, time) {
            return self.count_hits(bodies, self.max_impacts, time);
        }
        let frame = self.group_of(bodies[0]).frame();
        let [a, b] = bodies.map(|index| self.actors[index as usize].velocity);
        // A held body is a wall only while it moves with the group, or it would do work.
        let is_adrift = |index, velocity| {
            self.state(index) == State::Held && velocity != frame && velocity != Vec2::ZERO
        };
        if is_adrift(bodies[0], a) || is_adrift(bodies[1], b) {
            return self.rehold(bodies, time);
        }
        let closing = (normal.dot(a - b) + contact.turning).at_least(0.0);
        let hits = |index: u32| {
            let part = self.parts.get(self.actors[index as usize].part as usize);
            part.map_or(0, |part| part.hits)
        };
        let is_worn = hits(bodies[0]).max(hits(bodies[1])) >= IMPULSES;
        if is_worn && !is_turning && closing > 0.0 && bodies.iter().all(|&body| self.yields(body)) {
            let own = normal.dot(a - frame).clamp(0.0, closing);
            self.redirect(bodies[0], a - normal * own, time);
            self.redirect(bodies[1], b + normal * (closing - own), time);
        } else {
            self.exchange(id, &contact, closing, time);
        }
        let most = if is_turning {
            self.max_impacts
        } else {
            CLIPS.min(self.max_impacts)
        };
        self.count_hits(bodies, most, time);
    }

    fn count_hits(&mut self, bodies: [u32; 2], most: u32, time: f64) {
        for index in bodies {
            if self.yields(index) {
                let part = self.part_of(index);
                let part = &mut self.parts[part];
                (part.hits, part.is_damped) = (part.hits + 1, true);
                if part.hits > most {
                    part.hits = 0;
                    let frame = self.group_of(index).frame();
                    self.hold(index, State::Held, frame, time);
                }
            }
        }
    }

    /// Neither of two bodies gives way, so those that are held move with their group, or stop.
    fn rehold(&mut self, bodies: [u32; 2], time: f64) {
        let held = bodies.map(|index| self.state(index) == State::Held);
        let mut has_followed = false;
        for index in (0..2).filter(|&k| held[k]).map(|k| bodies[k]) {
            let (frame, actor) = (self.group_of(index).frame(), &self.actors[index as usize]);
            let part = &mut self.parts[actor.part as usize];
            if actor.velocity != frame && part.hits < REHOLDS {
                part.hits += 1;
                self.redirect(index, frame, time);
                has_followed = true;
            }
        }
        for index in (0..2)
            .filter(|&k| held[k] && !has_followed)
            .map(|k| bodies[k])
        {
            if self.actors[index as usize].velocity != Vec2::ZERO {
                self.stop(index, time);
            }
        }
    }

    /// Stops a body for the rest of the step, unless something pushes it.
    pub(super) fn stop(&mut self, index: u32, time: f64) {
        self.hold(index, State::Held, Vec2::ZERO, time);
        self.parts[self.actors[index as usize].part as usize].hits = REHOLDS;
    }

    pub(super) fn hold(&mut self, index: u32, state: State, velocity: Vec2, time: f64) {
        self.jam_spin(index, time);
        self.redirect(index, velocity, time);
        let part = &mut self.parts[self.actors[index as usize].part as usize];
        (part.state, part.was_held) = (state, true);
    }
}
