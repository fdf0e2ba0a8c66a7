//! Takes in the bodies that were inserted, changed or removed since the last step.

use super::actor::Actor;
use super::pair::Role;
use super::{Engine, NONE};
use crate::bodies::{BodyKind, Links, Traits};
use crate::math::{Bound, Vec2};
use crate::pair::faces::TOUCH;
use crate::shape::{Core, FigureRef, Obb, Outline};

/// What the world knows of a body. The engine's own numbers are more exact, so a part that has not
/// changed is left out.
pub(in crate::step) struct Edit<'a> {
    pub generation: u32,
    /// For a character, the velocity is its own affair.
    pub traits: Traits<f64>,
    pub has_new_velocity: bool,
    pub pose: Option<(Obb, &'a Outline)>,
    /// Whether it was placed by a move that has allowed for this step already.
    pub is_ahead: bool,
}

impl Engine {
    pub(in crate::step) fn make_room(&mut self, slots: usize) {
        self.actors.resize(slots, Actor::VACANT);
        self.marks.resize(slots, 0);
        self.links.make_room(slots);
    }

    /// Its contacts have been ended by the world.
    pub(in crate::step) fn remove(&mut self, index: u32) {
        if !self.actors[index as usize].is_live {
            return;
        }
        self.wake(index);
        self.wake_neighbours(index, false);
        let mut cursor = self.links.start(index);
        while let Some((id, _)) = self.links.next(&mut cursor) {
            self.set_touching(id, false);
            self.drop_pair(id);
        }
        self.tree.remove(index);
        // It stays in the list of the awake until the step ends.
        self.actors[index as usize] = Actor {
            is_awake: true,
            ..Actor::VACANT
        };
    }

    pub(in crate::step) fn apply(&mut self, index: u32, edit: &Edit<'_>) {
        let old = self.actors[index as usize].clone();
        let old_core = (old.is_live && edit.pose.is_some()).then(|| self.core_at(index, 0.0));
        let traits = &edit.traits;
        let is_walking = traits.kind == BodyKind::Character && old.kind == traits.kind;
        let has_new_partners =
            (old.layers, old.kind) != (traits.layers, traits.kind) || !old.is_live;
        let has_new_role =
            has_new_partners || (old.is_sensor, old.one_way) != (traits.sensor, traits.one_way);
        if old.is_live && (edit.pose.is_some() || has_new_role) {
            self.wake_neighbours(index, is_walking && !has_new_role);
        }
        let has_new_outline = self.take(index, edit);
        let new = &self.actors[index as usize];
        let rules = |it: &Actor| {
            (
                it.half,
                it.axis,
                it.omega == 0.0,
                it.restitution,
                it.friction,
            )
        };
        let has_new_rules = has_new_role || has_new_outline || rules(&old) != rules(new);
        if new.is_dynamic() || new.is_driver() || old.is_dynamic() {
            self.wake(index);
            self.actors[index as usize].calm = 0.0;
        }
        if has_new_partners {
            self.drop_strangers(index);
        }
        if has_new_rules || (edit.pose.is_some() && self.stops_at_bounds()) {
            self.refresh(index, 0.0);
        }
        match has_new_partners {
            true => self.refit(index, 0.0),
            false => self.cover(index, 0.0),
        }
        if (edit.pose.is_some() || has_new_role) && !edit.is_ahead {
            self.placed.push(index);
            if let Some(core) = old_core {
                self.lock_overlaps(index, old.center, &core);
            }
        } else if edit.pose.is_some() {
            self.ahead.push(index);
        }
    }

    /// Copies an edit into its actor, and returns whether the outline is another.
    fn take(&mut self, index: u32, edit: &Edit<'_>) -> bool {
        let (actor, traits) = (&mut self.actors[index as usize], &edit.traits);
        let moves = matches!(traits.kind, BodyKind::Dynamic | BodyKind::Kinematic);
        if edit.has_new_velocity || actor.kind != traits.kind || !actor.is_live {
            actor.velocity = if moves { traits.velocity } else { Vec2::ZERO };
            actor.peak = 0.0;
        }
        (actor.is_live, actor.generation, actor.kind) = (true, edit.generation, traits.kind);
        actor.omega = if moves { traits.omega } else { 0.0 };
        actor.gravity_scale = if actor.is_dynamic() {
            traits.gravity_scale
        } else {
            0.0
        };
        (actor.spin, actor.mass, actor.layers) = (actor.omega, traits.mass, traits.layers);
        (actor.restitution, actor.friction) = (traits.restitution, traits.friction);
        (actor.is_sensor, actor.one_way) = (traits.sensor, traits.one_way);
        (actor.ground, actor.foreseen) = (NONE, 0.0);
        let mut has_new_outline = false;
        if let Some((frame, outline)) = edit.pose {
            (actor.center, actor.stored_center) = (frame.center, frame.center);
            (actor.half, actor.axis) = (frame.half, frame.axis);
            actor.thickness = 2.0 * frame.half.x.at_most(frame.half.y);
            let was_outlined =
                core::mem::replace(&mut actor.is_outlined, *outline != Outline::Full);
            has_new_outline = was_outlined != actor.is_outlined;
            if actor.is_outlined {
                let slots = self.outlines.len().max(index as usize + 1);
                self.outlines.resize(slots, Outline::Full);
                has_new_outline |=
                    core::mem::replace(&mut self.outlines[index as usize], *outline) != *outline;
                actor.thickness = Core::new(FigureRef::new(frame.into(), outline)).least_width();
            }
        }
        let is_circle = actor.is_outlined
            && self.outlines[index as usize] == Outline::Round
            && actor.half.x == actor.half.y;
        actor.turns = actor.omega != 0.0 && !is_circle;
        has_new_outline
    }

    /// A body that has grown or been nudged into another has to leave by the side that it was on.
    fn lock_overlaps(&mut self, index: u32, old_center: Vec2, old_core: &Core) {
        let (core, center) = (self.core_at(index, 0.0), self.actors[index as usize].center);
        let mut is_nudge = None;
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            let pair = &self.pairs[id as usize];
            let face = self.nearest(pair, 0.0);
            let is_deep = face.depth > TOUCH * face.skin + self.slop(pair);
            if !(is_deep && pair.role == Role::Blocks && self.actors[pair.a as usize].is_dynamic())
            {
                continue;
            }
            let overlaps_old = || {
                self.envelope(pair, [old_core, &core], 0.0)
                    .nearest(center - old_center)
                    .depth
                    > 0.0
            };
            if !*is_nudge.get_or_insert_with(overlaps_old) {
                self.lock(id, None, 0.0);
                continue;
            }
            let envelope = self.envelope(pair, [old_core, &self.core_at(other, 0.0)], 0.0);
            let mut before = envelope.nearest(self.actors[other as usize].center - old_center);
            before.normal = if pair.a == index {
                before.normal
            } else {
                -before.normal
            };
            let was_outside = before.depth <= TOUCH * before.skin + self.slop(pair);
            let is_two_way = self
                .actors_of(pair)
                .iter()
                .all(|actor| actor.one_way.is_none());
            let has_grown = core.bounds().size() != old_core.bounds().size();
            if was_outside
                && !pair.is_locked
                && (is_two_way || (has_grown && self.blocks(pair, &before, 0.0)))
            {
                self.lock(id, Some(before.normal), 0.0);
            }
        }
    }

    /// Begins and ends the contacts of the bodies that were placed, and lists the overlaps.
    pub(in crate::step) fn notice_placements(&mut self) {
        for at in 0..self.placed.len() {
            self.watch_all(self.placed[at]);
        }
        self.update_touches(0.0, 0.0);
        while let Some(index) = self.placed.pop() {
            let mut cursor = self.links.start(index);
            while let Some((id, _)) = self.links.next(&mut cursor) {
                let pair = &self.pairs[id as usize];
                let a = pair.a;
                if pair.is_touching
                    && pair.role == Role::Blocks
                    && self.actors[a as usize].is_dynamic()
                    && !self.actors[a as usize].is_tangled
                    && self.is_tangle(pair, &self.nearest(pair, 0.0))
                {
                    self.wake(a);
                    self.actors[a as usize].is_tangled = true;
                    self.tangled.push(a);
                }
            }
        }
    }

    /// Takes over the contacts that something else has found, and looks at every pair again.
    pub(in crate::step) fn adopt(&mut self, contacts: &Links) {
        for index in 0..self.actors.len() as u32 {
            self.stamp += 1;
            for (_, other) in contacts.of(index) {
                self.marks[other as usize] = self.stamp;
            }
            let mut cursor = self.links.start(index);
            while let Some((id, other)) = self.links.next(&mut cursor) {
                let is_known = core::mem::take(&mut self.marks[other as usize]) == self.stamp;
                self.set_touching(id, is_known);
                self.watch(id);
            }
            for (_, other) in contacts.of(index) {
                if self.marks[other as usize] == self.stamp && other > index {
                    let bodies = [index, other];
                    self.happenings
                        .push(super::Happening::End { bodies, time: 0.0 });
                }
            }
        }
    }

    /// Says that a kinematic body is inside a character, whose way out others have to make.
    pub(in crate::step) fn note_trap(&mut self, bodies: [u32; 2], normal: Vec2) {
        if let Some(id) = self.links.between(bodies) {
            self.lock(id, Some(normal), 0.0);
            self.pairs[id as usize].is_crushed = true;
        }
    }

    /// Says what a character stands on, and for how long its move has allowed for kinematic bodies.
    pub(in crate::step) fn note_walk(&mut self, index: u32, ground: Option<u32>, foreseen: f64) {
        let actor = &mut self.actors[index as usize];
        (actor.ground, actor.foreseen) = (ground.unwrap_or(NONE), foreseen);
        self.walkers.push(index);
        // Its own move has found whether it is still crushed.
        let mut cursor = self.links.start(index);
        while let Some((id, _)) = self.links.next(&mut cursor) {
            let pair = &self.pairs[id as usize];
            if pair.is_locked && pair.a == index {
                self.lock(id, None, 0.0);
            }
        }
    }
}
