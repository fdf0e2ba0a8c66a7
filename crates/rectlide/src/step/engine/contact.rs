//! Chooses the face, if any, on which a pair is solved.

use super::Engine;
use super::near::FORESIGHT;
use super::pair::{Form, Pair, Role};
use super::slabs::Course;
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::pair::faces::{Nearest, TOUCH};

/// An impact slower than this many steps of gravity does not bounce.
const RESTING_STEPS: f64 = 2.5;
/// The cosine within which a face is the one that was pressed before.
const SAME_FACE: f64 = 0.999;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub face: Nearest,
    /// How fast the two have to part, so that turning does not carry them into each other.
    pub turning: f64,
}

impl From<Nearest> for Contact {
    fn from(face: Nearest) -> Self {
        Self { face, turning: 0.0 }
    }
}

impl Engine {
    /// The closing speed above which a pair bounces.
    #[inline(always)]
    pub(super) fn bounce_threshold(&self, pair: &Pair, face: &Nearest) -> f64 {
        if !pair.is_bouncy || self.is_untangling {
            return f64::INFINITY;
        }
        let [a, b] = self.actors_of(pair);
        // In a crowd, gravity presses in every direction.
        let pull = match self.is_soft(pair) {
            true => self.gravity.length(),
            false => self.gravity.dot(face.normal).abs(),
        };
        let scale = a.gravity_scale.abs().at_least(b.gravity_scale.abs());
        RESTING_STEPS * pull * scale * self.dt + 0.25 * face.skin / self.dt
    }

    /// Whether they pressed on each other in this step or the last.
    #[inline]
    pub(super) fn bears_load(&self, pair: &Pair) -> bool {
        pair.pressed + 1 >= self.tick
    }

    /// Whether a character's own move has seen to this pair, up to `time`. It is ahead of the
    /// kinematic body then, and sees that standing where it will be.
    #[inline]
    pub(super) fn is_foreseen(&self, pair: &Pair, time: f64) -> bool {
        let [a, b] = self.actors_of(pair);
        let is_blocked = !pair.is_plain && pair.role == Role::Blocks;
        is_blocked && a.kind == BodyKind::Character && b.is_driver() && time < a.foreseen
    }

    /// The face on which a pair is touching at `time`, unless it may be buried in a seam.
    #[inline]
    pub(super) fn touch(&self, pair: &Pair, time: f64) -> Option<Contact> {
        if pair.role != Role::Blocks {
            return None;
        }
        if !pair.is_plain && pair.is_locked {
            let (normal, skin) = (pair.normal, self.nearest(pair, time).skin);
            let depth = self.depth_along(pair, normal, time);
            let face = Nearest {
                normal,
                depth,
                skin,
            };
            return Some(face.into());
        }
        let mut room = None;
        let (offset, form) = (self.path(pair, time).0, self.form(pair, time, &mut room));
        let mut face = form.nearest(offset);
        if face.depth < -TOUCH * face.skin {
            return None;
        }
        if form.is_corner(offset, face.normal, self.slop(pair)) {
            face = self.pressed_face(pair, &form, offset)?;
        } else if self.may_be_round_seam(pair, &form, offset) {
            return None;
        }
        let contact = match !pair.is_plain && pair.turns {
            true => self.turning_contact(pair, time, face),
            false => face.into(),
        };
        (pair.is_plain || self.blocks(pair, &contact.face, time)).then_some(contact)
    }

    /// A ball that nears a seam is within a skin of the next tile's corner well before it is over it.
    #[inline(always)]
    fn may_be_round_seam(&self, pair: &Pair, form: &Form<'_>, offset: Vec2) -> bool {
        !pair.is_plain
            && !self.bears_load(pair)
            && !self.actors[pair.b as usize].is_dynamic()
            && form.is_round_at(offset)
    }

    /// At a corner, the face that has borne the load so far.
    fn pressed_face(&self, pair: &Pair, form: &Form<'_>, offset: Vec2) -> Option<Nearest> {
        let likeness = |face: &Nearest| face.normal.dot(pair.normal);
        let face = form.best_shallow_face(offset, self.slop(pair), &likeness)?;
        (self.bears_load(pair) && likeness(&face) > SAME_FACE).then_some(face)
    }

    /// In a crowd: the face that a pair is touching, or may reach in this step.
    #[inline(always)]
    pub(super) fn foreseen_touch(&self, pair: &Pair) -> Option<Contact> {
        if pair.role != Role::Blocks || (!pair.is_plain && (pair.is_locked || pair.turns)) {
            return self.touch(pair, 0.0);
        }
        let [a, b] = self.actors_of(pair);
        let mut room = None;
        let (offset, form) = (b.center - a.center, self.form(pair, 0.0, &mut room));
        let mut face = form.nearest(offset);
        let margin = 2.0 * FORESIGHT * pair.thickness() + TOUCH * face.skin;
        let approach =
            face.normal.dot(a.velocity).at_least(0.0) - face.normal.dot(b.velocity).at_most(0.0);
        let reach = if pair.is_bouncy {
            0.0
        } else {
            approach * self.dt
        };
        if -face.depth > margin + reach || self.may_be_round_seam(pair, &form, offset) {
            return None;
        }
        if form.is_corner(offset, face.normal, self.crowd_slop(pair)) {
            face = self.face_near_corner(pair, &form, face)?;
        }
        (pair.is_plain || self.blocks(pair, &face, 0.0)).then_some(face.into())
    }

    /// Gravity is left out of the choice: it would aim a body at the side of the next tile.
    fn face_near_corner(&self, pair: &Pair, form: &Form<'_>, nearest: Nearest) -> Option<Nearest> {
        let [a, b] = self.actors_of(pair);
        if !b.is_dynamic() && !self.bears_load(pair) {
            return None;
        }
        let (offset, rate) = (b.center - a.center, b.before - a.before);
        let leeway = [0.0, self.creep(pair, rate)];
        if let Course::Hit(hit) = form.course((offset, rate), self.dt, leeway, false) {
            let likeness = |face: &Nearest| face.normal.dot(hit.face.normal);
            return form.best_shallow_face(offset, nearest.depth.at_least(0.0), &likeness);
        }
        let gap_at_end = |face: &Nearest| face.normal.dot(rate) * self.dt - face.depth;
        form.best_shallow_face(offset, nearest.depth.at_least(0.0), &gap_at_end)
    }
}
