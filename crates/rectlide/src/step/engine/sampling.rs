//! What the detection modes see. All four handle an impact alike, at its own time.

use super::Engine;
use super::pair::{Pair, Role};
use crate::math::{Bound, Vec2};
use crate::pair::faces::{Nearest, TOUCH};
use crate::pair::{Motion, Substeps, substeps};
use crate::shape::FigureRef;
use crate::step::Detection;

impl Engine {
    pub(super) fn stops_at_bounds(&self) -> bool {
        self.detection == Detection::Swept
    }

    #[inline(always)]
    pub(super) fn counts_substeps(&self) -> bool {
        self.detection == Detection::Substeps && !self.is_untangling
    }

    fn substeps_of(&self, index: u32) -> Substeps {
        let actor = &self.actors[index as usize];
        let motion = Motion {
            translation: actor.velocity * self.dt,
            angle: actor.spin * self.dt,
            pivot: None,
        };

        let figure = FigureRef::new(actor.frame_at(actor.since).into(), self.outline(index));
        substeps(&figure, &motion, self.max_substeps)
    }

    pub(super) fn count_substeps(&mut self, index: u32) {
        let needed = self.substeps_of(index);
        self.report.substeps = self.report.substeps.max(needed.count);
        self.report.substeps_capped |= needed.capped;
    }

    /// Whether an impact at `time` is noticed. A discrete mode has to find the two still meeting
    /// at the end of a part. A pair has as many parts as its own bodies need.
    pub(super) fn is_seen(&self, pair: &Pair, face: &Nearest, now: f64, time: f64) -> bool {
        let parts = match self.detection {
            Detection::Continuous | Detection::Swept => return true,
            _ if self.is_untangling || self.is_driven(pair) => return true,

            Detection::Discrete => 1,
            Detection::Substeps => self
                .substeps_of(pair.a)
                .count
                .max(self.substeps_of(pair.b).count),
        };
        let part = self.dt / f64::from(parts);
        let sample = ((libm::floor(time / part) + 1.0) * part).at_most(self.dt);
        let later = self.nearest(pair, sample);
        // Past the middle of a wall, the nearest way out is on its far side.
        let is_past =
            later.normal.dot(face.normal) < 0.0 && !self.actors[pair.b as usize].is_dynamic();
        let is_inside = self.nearest(pair, now).depth > TOUCH * face.skin;
        is_inside || (later.depth >= 0.0 && !(is_past && pair.role == Role::Blocks))
    }

    /// Whether a push is being passed along, which no mode may lose.
    fn is_driven(&self, pair: &Pair) -> bool {
        !self.yields(pair.a) && pair.role == Role::Blocks
    }

    /// Moves the bodies that ended inside a wall unseen out of it, if there is room.
    pub(super) fn push_out_unseen(&mut self) {
        while let Some(id) = self.unseen.pop() {
            let pair = &self.pairs[id as usize];
            if !pair.is_watched
                || pair.role != Role::Blocks
                || self.actors[pair.b as usize].is_dynamic()
            {
                continue;
            }
            let (index, face) = (pair.a, self.nearest(pair, self.dt));
            if face.depth > TOUCH * face.skin
                && !pair.is_locked
                && self.actors[index as usize].one_way.is_none()
            {
                self.part_of(index);
                self.shift_if_free(id, -face.normal * face.depth);
            }
        }
    }

    fn shift_if_free(&mut self, id: u32, by: Vec2) {
        let index = self.pairs[id as usize].a;
        if self.actors[self.pairs[id as usize].b as usize]
            .one_way
            .is_some()
        {
            return;
        }
        let actor = &mut self.actors[index as usize];
        actor.advance(self.dt);
        let from = actor.center;
        actor.center += by;
        self.cover(index, self.dt);
        let is_inside = |(id, _): (u32, u32)| {
            let pair = &self.pairs[id as usize];
            let face = self.nearest(pair, self.dt);
            pair.role == Role::Blocks && face.depth > TOUCH * face.skin
        };
        if self.links.of(index).any(is_inside) {
            self.actors[index as usize].center = from;
            self.cover(index, self.dt);
        }
        self.watch_all(index);
    }
}
