//! Moves the characters that have not been moved by hand, and tells the engine of all their moves.

use core::f64::consts::FRAC_PI_2;

use super::exchange::storable;
use super::{Stage, StepOptions};
use crate::bodies::{BodyKind, Meeting};
use crate::math::{Bound, Scalar, Vec2, widen};
use crate::mover::{Intruder, Move, MoveOptions, Request};
use crate::ordered::Ordered;
use crate::pair::faces::Skin;
use crate::shape::{Core, Shape};

impl<T: Scalar> Stage<'_, T> {
    /// Returns how many went less far than they should, or none if they make too many pairs.
    pub(super) fn move_characters(&mut self, dt: T, options: &StepOptions<T>) -> Option<usize> {
        let (bodies, characters) = (&*self.bodies, &mut self.stepper.characters);
        if core::mem::take(&mut self.stepper.are_characters_stale) {
            let walks = |&index: &u32| {
                bodies.is_live(index) && bodies.get(index).kind == BodyKind::Character
            };
            characters.retain(walks);
            characters.order_by_key(|&index| bodies.order[index as usize]);
            characters.dedup();
        }
        let mut unfinished = 0;
        for at in 0..characters.len() {
            let index = self.stepper.characters[at];
            if !self.walkers.is_ahead(index) {
                unfinished += usize::from(!self.move_character(index, dt, options));
                self.walkers.set_ahead(index);
            }
        }
        if !self.hand_over_edits(self.budget(options.max_pairs)) {
            return None;
        }
        self.stepper.engine.notice_placements();
        for at in 0..self.stepper.characters.len() {
            self.report_move(self.stepper.characters[at], dt);
        }
        Some(unfinished)
    }

    /// Returns whether the move was made to its end.
    fn move_character(&mut self, index: u32, dt: T, step: &StepOptions<T>) -> bool {
        let body = *self.bodies.get(index);
        let walker = self.walkers.enrol(index, self.bodies.shape(index));
        let mut options = MoveOptions {
            dt,
            ..walker.options.unwrap_or(step.character)
        };
        match step.gravity == Vec2::ZERO {
            true => options.max_slope = T::from_f64(FRAC_PI_2),
            false if body.gravity_scale < T::ZERO => options.up = step.gravity,
            false => options.up = -step.gravity,
        }
        let mut moved = (walker.last_move.take()).map_or_else(Move::blank, Move::erased);
        let pull = widen(step.gravity) * (body.gravity_scale.to_f64() * dt.to_f64());
        let velocity = storable::<T>(widen(body.velocity) + pull);
        let request = Request {
            index,
            way: velocity * dt,
            options: &options,
            respond: None,
            is_stepped: true,
        };
        let outcome = (self.mover).make(self.bodies, self.walkers, &request, &mut moved);
        if outcome.is_err() {
            return false;
        }
        self.bodies.traits[index as usize].velocity = storable(widen(moved.slide(velocity)));
        let is_finished = !moved.unfinished;
        let walker = self.walkers.enrol(index, moved.shape);
        walker.last_move = Some(moved);
        is_finished
    }

    fn report_move(&mut self, index: u32, dt: T) {
        let (bodies, engine) = (&*self.bodies, &mut self.stepper.engine);
        let Some(walker) = self.walkers.get(index) else {
            return;
        };
        let Some(moved) = &walker.last_move else {
            return;
        };
        // A move by hand may name a body that has been removed since.
        let slot = |handle| bodies.index(handle).ok();
        for contact in &moved.contacts {
            let Some(other) =
                slot(contact.body).filter(|&other| !engine.are_touching([index, other]))
            else {
                continue;
            };
            let (normal, time) = (widen(contact.normal), (contact.time * dt).to_f64());
            let center = widen(bodies.shape(other).center());
            let foreseen = match bodies.get(other).kind {
                BodyKind::Kinematic => widen(bodies.get(other).velocity) * time,
                _ => Vec2::ZERO,
            };
            let cores = [index, other].map(|index| Core::new(bodies.figure(index)));
            let (from, skin) = (
                widen(contact.position),
                Skin::OF_MOVER * widen(moved.shape.size()).largest(),
            );
            let offset = center + foreseen - from;
            let (arm, _) =
                crate::pair::envelope::meeting([&cores[0], &cores[1]], offset, normal, skin);
            let closing = walker.velocity - bodies.velocity_at(other, || arm - offset);
            let meeting = Meeting {
                normal,
                point: from + arm,
                speed: normal.dot(closing).at_least(0.0),
            };
            engine.note_meeting([index, other], meeting, time);
        }
        let ground = moved.ground.and_then(|ground| slot(ground.body));
        engine.note_walk(index, ground, walker.foreseen * dt.to_f64());
        if let Some((crush, by)) = moved.crush.and_then(|crush| Some((crush, slot(crush.by)?))) {
            if walker.foreseen >= 1.0 {
                (self.contacts).crush(bodies, [index, by], slot(crush.against), crush.time * dt);
            } else if moved.stuck {
                // Getting away from one is no escape while another is still inside.
                let presses = |it: &&Intruder| it.body == crush.by || it.against.is_some();
                for intruder in walker.intruders.iter().filter(presses) {
                    if let Some(by) = slot(intruder.body) {
                        engine.note_trap([index, by], intruder.normal);
                    }
                }
            }
        }
    }
}
