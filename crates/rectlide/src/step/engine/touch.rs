//! Which pairs are touching, and the events when that changes.

use super::group::State;
use super::pair::{Pair, Role};
use super::{Engine, Happening};
use crate::bodies::Meeting;
use crate::math::{Bound, Vec2};
use crate::pair::envelope::meeting;
use crate::pair::faces::{Nearest, TOUCH};

impl Engine {
    /// Lists a pair to be looked at by `update_touches`.
    #[inline(always)]
    pub(super) fn watch(&mut self, id: u32) {
        if !core::mem::replace(&mut self.pairs[id as usize].is_watched, true) {
            self.watched.push(id);
        }
    }

    pub(super) fn watch_all(&mut self, index: u32) {
        let mut cursor = self.links.start(index);
        while let Some((id, _)) = self.links.next(&mut cursor) {
            self.watch(id);
        }
    }

    pub(super) fn contact_point(&self, pair: &Pair, face: &Nearest, time: f64) -> Vec2 {
        let [a, b] = self.cores(pair, time);
        let (point, _) = meeting([&a, &b], self.path(pair, time).0, face.normal, face.skin);
        self.actors[pair.a as usize].at(time) + point
    }

    /// Records that a pair has met, unless it was touching already.
    pub(super) fn meet(&mut self, id: u32, face: &Nearest, time: f64) {
        let pair = &self.pairs[id as usize];
        if pair.is_touching {
            return;
        }
        let [a, b] = self.actors_of(pair);
        let point = self.contact_point(pair, face, time);
        let [from_a, from_b] =
            [a, b].map(|it| it.velocity + (point - it.at(time)).perp() * it.spin);
        let meeting = Meeting {
            normal: face.normal,
            point,
            speed: if self.is_untangling {
                0.0
            } else {
                face.normal.dot(from_a - from_b).at_least(0.0)
            },
        };
        self.begin(id, meeting, if self.is_untangling { 0.0 } else { time });
    }

    /// Records the meeting of a pair that the solver has slowed before its gap has closed.
    pub(super) fn meet_ahead(&mut self, id: u32, now: f64) {
        let pair = &self.pairs[id as usize];
        let face = Nearest {
            normal: pair.normal,
            ..self.nearest(pair, now)
        };
        let closing = -face.normal.dot(self.path(pair, now).1);
        let wait = match face.depth < 0.0 {
            true if -face.depth < closing * (self.dt - now) => -face.depth / closing,
            // Only another body's blow brings them together, so the sweep or the end will tell.
            true => return self.watch(id),
            false => 0.0,
        };
        self.meet(id, &face, now + wait);
    }

    fn begin(&mut self, id: u32, meeting: Meeting, time: f64) {
        self.set_touching(id, true);
        self.watch(id);
        let Pair { a, b, .. } = self.pairs[id as usize];
        self.happenings.push(Happening::Begin {
            bodies: [a, b],
            meeting,
            time,
        });
    }

    /// Records what a character met on its way, which it may have left far behind since.
    pub(in crate::step) fn note_meeting(
        &mut self,
        bodies: [u32; 2],
        mut meeting: Meeting,
        time: f64,
    ) {
        let known = self.links.between(bodies);
        let id = known.unwrap_or_else(|| self.add_pair(bodies, 0.0));
        let pair = &self.pairs[id as usize];
        let is_touching = pair.is_touching;
        if pair.a != bodies[0] {
            meeting.normal = -meeting.normal;
        }
        if !is_touching {
            self.begin(id, meeting, time);
        }
    }

    pub(super) fn part_pair(&mut self, id: u32, time: f64) {
        let pair = &self.pairs[id as usize];
        if pair.is_touching {
            let bodies = [pair.a, pair.b];
            self.set_touching(id, false);
            self.happenings.push(Happening::End { bodies, time });
        }
    }

    pub(super) fn set_touching(&mut self, id: u32, is_touching: bool) {
        let pair = &mut self.pairs[id as usize];
        if core::mem::replace(&mut pair.is_touching, is_touching) != is_touching {
            for index in [pair.a, pair.b] {
                let touches = &mut self.actors[index as usize].touches;
                *touches = if is_touching {
                    *touches + 1
                } else {
                    *touches - 1
                };
            }
        }
    }

    /// Whether a pair is touching. One that bears a load stays so across the gaps that a crowd, a
    /// blow or a turn leaves.
    #[inline]
    pub(super) fn is_touching(&self, pair: &Pair, face: &Nearest) -> bool {
        let stays = pair.is_touching && pair.role == Role::Blocks;
        let is_loose =
            || self.is_soft(pair) || self.is_shaken(pair) || (pair.turns && self.bears_load(pair));
        let gap = match stays && is_loose() {
            true => super::near::FORESIGHT * pair.thickness(),
            false => 0.0,
        };
        face.depth >= -TOUCH * face.skin - gap
    }

    /// Begins and ends the contacts of the watched pairs, as they are at `now`, giving the `time`.
    pub(super) fn update_touches(&mut self, now: f64, time: f64) {
        let mut at = 0;
        while let Some(&id) = self.watched.get(at) {
            at += 1;
            let pair = &self.pairs[id as usize];
            if !pair.is_watched {
                continue;
            }
            let face = self.nearest(pair, now);
            let (was_touching, is_touching) = (pair.is_touching, self.is_touching(pair, &face));
            let is_free = pair.is_locked && face.depth <= TOUCH * face.skin;
            let are_bounds_stale = self.stops_at_bounds() && !pair.by_bounds;
            // It has found room, but not in time to get out.
            let is_inside = pair.is_crushed && face.depth > TOUCH * face.skin;
            if is_inside && now > 0.0 && !self.is_untangling && self.state(pair.a) != State::Jammed
            {
                self.crush(id, now);
            }
            if is_touching && !was_touching {
                self.meet(id, &face, now);
                if let Some(Happening::Begin { time: noted, .. }) = self.happenings.last_mut() {
                    *noted = time;
                }
            } else if !is_touching && !self.is_untangling {
                self.part_pair(id, time);
            }
            if is_free || (are_bounds_stale && !is_touching) {
                self.lock(id, None, now);
            }
            self.pairs[id as usize].is_watched = false;
        }
        self.watched.clear();
    }
}
