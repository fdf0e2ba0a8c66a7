//! Predicts each pair's next impact, and takes the impacts in order of time.
//!
//! Whenever a body's path changes, its pairs are predicted again. So no pair gets past an impact
//! that has not been handled, whatever the solver advised.

use core::cmp::Reverse;

use super::contact::Contact;
use super::group::State;
use super::pair::{Pair, Role};
use super::slabs::{Course, Crossing};
use super::turning::Outlook;
use super::{Engine, NONE};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::pair::faces::Nearest;

/// A hit at a corner waits for this many skins, so that a neighbour's face that buries it is first.
const CORNER_DELAY: f64 = 0.5;

/// The bodies whose pairs are sifted together, and so stay in the cache.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Due {
    /// A pair meets on this face.
    Impact(u32, Nearest),
    /// A turning pair has to be looked at again; it has met, if true.
    Turning(u32, bool),
    /// An actor reaches its horizon.
    Horizon(u32),
}

impl Engine {
    pub(super) fn sweep(&mut self) {
        self.dues.clear();
        self.has_impacts = false;
        let speeds = (self.awake.iter()).map(|&it| self.actors[it as usize].velocity.largest());
        self.fastest = speeds.fold(0.0, f64::at_least);
        self.stamp += 1;
        let search = self.stamp;
        for at in 0..self.parts.len() {
            self.cover(self.parts[at].actor, 0.0);
        }
        let mut at = 0;
        while at < self.awake.len() {
            self.sifted.clear();
            for _ in 0..BATCH.min(self.awake.len() - at) {
                self.look_out(self.awake[at]);
                self.list_pairs(self.awake[at], search);
                at += 1;
            }
            self.sift_events();
            (0..self.sifted.len()).for_each(|at| self.predict(self.sifted[at], 0.0));
        }
        let mut now = 0f64;
        self.has_impacts = true;
        while let Some(Reverse((_, number))) = self.queue.pop()
            && !self.has_given_up
        {
            let (time, due) = self.dues[number as usize];
            match due {
                Due::Horizon(index) if self.actors[index as usize].horizon == time => {
                    now = now.at_least(time);
                    self.cover(index, now);
                    self.changed.push(index);
                }
                Due::Impact(id, face) if self.pairs[id as usize].due == number => {
                    now = now.at_least(time);
                    self.handle(id, face.into(), now);
                }
                Due::Turning(id, has_met) if self.pairs[id as usize].due == number => {
                    now = now.at_least(time);
                    self.handle_turning(id, has_met, now);
                }
                _ => continue,
            }
            self.stamp += 1;
            let search = self.stamp;
            for at in 0..self.changed.len() {
                self.predict_all(self.changed[at], now, search);
            }
            self.changed.clear();
        }
    }

    /// Gives an actor a new velocity from `time` on.
    pub(super) fn redirect(&mut self, index: u32, velocity: Vec2, time: f64) {
        self.part_of(index);
        let actor = &mut self.actors[index as usize];
        actor.advance(time);
        actor.velocity = velocity;
        self.cover(index, time);
        self.changed.push(index);
    }

    fn schedule(&mut self, due: Due, time: f64, delay: f64) -> u32 {
        let number = self.dues.len() as u32;
        self.dues.push((time.at_most(self.dt), due));
        // The bits of floats that are not negative are in their order.
        self.queue
            .push(Reverse(((time + delay + 0.0).to_bits(), number)));
        number
    }

    #[inline(always)]
    fn look_out(&mut self, index: u32) {
        let horizon = self.actors[index as usize].horizon;
        if horizon < self.dt {
            self.schedule(Due::Horizon(index), horizon, 0.0);
        }
        if self.counts_substeps() {
            self.count_substeps(index);
        }
    }

    #[inline(always)]
    fn predict_all(&mut self, index: u32, time: f64, search: u64) {
        self.look_out(index);
        self.marks[index as usize] = search;
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            if self.marks[other as usize] != search {
                self.predict(id, time);
            }
        }
    }

    #[inline(always)]
    fn predict(&mut self, id: u32, time: f64) {
        if self.has_impacts {
            self.pairs[id as usize].due = NONE;
        }
        let pair = &self.pairs[id as usize];
        if !pair.is_plain {
            return self.predict_special(id, time);
        }
        let path = self.path(pair, time);
        let creep = || self.creep(pair, path.1);
        match (self.slabs(pair)).course(path, self.dt - time, self.slop(pair), creep, false) {
            Course::Clear if !pair.is_touching => {}
            Course::Touches if pair.is_touching => {}
            Course::Hit(hit) if pair.can_meet() => self.expect(id, time, hit),
            _ => self.watch(id),
        }
    }

    #[inline(never)]
    fn predict_special(&mut self, id: u32, mut time: f64) {
        let pair = &self.pairs[id as usize];
        let is_foreseen = self.is_foreseen(pair, time);
        let is_clear = || match pair.spins && !pair.by_bounds {
            true => self.stays_clear(pair, time),
            false => {
                self.slabs(pair)
                    .passes(self.path(pair, time), self.dt - time, 0.0)
                    == (true, true)
            }
        };
        if !(pair.is_touching || is_foreseen) && is_clear() {
            return;
        }
        self.watch(id);
        let pair = &self.pairs[id as usize];
        let [a, b] = self.actors_of(pair);
        if is_foreseen {
            if a.velocity != Vec2::ZERO
                && let Some(hit) = self.straight_hit(pair, time, a.foreseen.at_most(self.dt))
            {
                return self.expect(id, time, hit);
            }
            time = a.foreseen;
        }
        let is_still = a.kind == BodyKind::Character && b.velocity == a.velocity;
        if time >= self.dt || !pair.can_meet() || (is_still && !pair.turns) {
            return;
        }
        if pair.is_locked {
            let rate = self.path(pair, time).1;
            let face = self.touch(pair, time).map(|contact| contact.face);
            let goes_deeper = -pair.normal.dot(rate) * self.dt > self.creep(pair, rate);
            // A crush is tried once in a step, whether or not it gets worse.
            let is_jammed = self.state(pair.a) == State::Jammed;
            let is_due = match pair.is_crushed {
                true => !is_jammed && (goes_deeper || pair.pressed != self.tick),
                false => goes_deeper,
            };
            if let Some(face) = face.filter(|_| is_due) {
                self.pairs[id as usize].due = self.schedule(Due::Impact(id, face), time, 0.0);
            }
        } else if self.is_turning(pair) {
            let (time, has_met) = match self.turning_outlook(pair, time) {
                Outlook::Clear => return,
                Outlook::Hit(time) => (time, true),
                Outlook::Unknown(time) => (time, false),
            };
            self.pairs[id as usize].due = self.schedule(Due::Turning(id, has_met), time, 0.0);
        } else if let Some(hit) = self.straight_hit(pair, time, self.dt) {
            self.expect(id, time, hit);
        }
    }

    /// What a pair that is not turning meets between two times.
    fn straight_hit(&self, pair: &Pair, from: f64, to: f64) -> Option<Crossing> {
        let path = self.path(pair, from);
        let leeway = [self.slop(pair), self.creep(pair, path.1)];
        let course =
            (self.form(pair, from, &mut None)).course(path, to - from, leeway, pair.by_bounds);
        let Course::Hit(hit) = course else {
            return None;
        };
        (pair.role == Role::Senses || self.blocks(pair, &hit.face, from)).then_some(hit)
    }

    fn expect(&mut self, id: u32, now: f64, Crossing { time, face }: Crossing) {
        self.watch(id);
        let (pair, time, mut room) = (&self.pairs[id as usize], now + time, None);
        if !self.is_seen(pair, &face, now, time) {
            return self.unseen.push(id);
        }
        let ((offset, rate), form) = (self.path(pair, time), self.form(pair, time, &mut room));
        let at_corner = form.is_corner(offset, face.normal, 0.0) || form.is_round_at(offset);
        // A pair that is deep already would get deeper with every wait.
        let delay = match at_corner && face.depth <= face.skin {
            true => (CORNER_DELAY * face.skin / face.normal.dot(rate).abs()).at_most(self.dt),
            false => 0.0,
        };
        self.pairs[id as usize].due = self.schedule(Due::Impact(id, face), time, delay);
    }

    fn handle_turning(&mut self, id: u32, has_met: bool, time: f64) {
        let pair = &self.pairs[id as usize];
        if !has_met {
            self.count_stall(id, time);
            return self.predict_if_loose(id, time);
        }
        let contact = self.turning_contact(pair, time, self.nearest(pair, time));
        if pair.role == Role::Senses || self.blocks(pair, &contact.face, time) {
            self.handle(id, contact, time);
        }
    }

    /// A search that cannot finish stops the spin, and in the end the bodies. Then only kinematic
    /// ones are left to turn, and they go on whatever is found.
    fn predict_if_loose(&mut self, id: u32, time: f64) {
        let pair = &self.pairs[id as usize];
        let (a, role) = (pair.a, pair.role);
        let part = self.part_of(a);
        self.parts[part].solves += 1;
        if self.parts[part].solves <= super::impact::MAX_LOOKS {
            self.predict(id, time);
        } else if role == Role::Blocks && self.actors[a as usize].velocity != Vec2::ZERO {
            self.stop(a, time);
        }
    }

    fn handle(&mut self, id: u32, contact: Contact, time: f64) {
        self.meet(id, &contact.face, time);
        let pair = &mut self.pairs[id as usize];
        pair.due = NONE;
        if pair.role == Role::Blocks {
            (pair.normal, pair.pressed) = (contact.face.normal, self.tick);
            self.collide(id, contact, time);
        }
    }
}
