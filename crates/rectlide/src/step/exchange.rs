//! Gives the engine what has changed in the world, and the world what the engine has done.

use super::Stage;
use super::engine::{Budget, Edit, Happening};
use crate::bodies::{BodyKind, widen_outline};
use crate::math::{Scalar, Vec2, narrow, widen};
use crate::shape::{Aabb, Outline};

/// Keeps a velocity within what a body may store.
#[inline(always)]
pub(super) fn storable<T: Scalar>(velocity: Vec2) -> Vec2<T> {
    let limit = Vec2::splat(T::LIMIT);
    narrow(velocity).max(-limit).min(limit)
}

impl<T: Scalar> Stage<'_, T> {
    /// False if the pairs outgrow `budget`. The other edits are then left for another time.
    pub(super) fn hand_over_edits(&mut self, mut budget: Budget) -> bool {
        let (bodies, stepper) = (&mut *self.bodies, &mut *self.stepper);
        stepper.engine.make_room(bodies.traits.len());
        stepper.slots.clear();
        stepper.slots.extend(&bodies.edited.list);
        let only_placed = |index: &&u32| !bodies.edited.contains(**index);
        (stepper.slots).extend(bodies.placed.list.iter().filter(only_placed));
        // Removals come first, so that no pair is made with a body that has gone.
        for &index in &stepper.slots {
            let actor = &stepper.engine.actors[index as usize];
            let (was, is) = (actor.kind, bodies.get(index).kind);
            let is_gone = actor.generation != bodies.handle(index).generation();
            let walks = was == BodyKind::Character || is == BodyKind::Character;
            stepper.are_characters_stale |= walks && (is_gone || was != is);
            if is == BodyKind::Character && (is_gone || was != is) {
                stepper.characters.push(index);
            }
            if is_gone {
                stepper.engine.remove(index);
            }
        }
        let mut all = bodies.live().map(|index| {
            let (bounds, traits) = (bodies.shape(index).loose_bounds(), bodies.get(index));
            let (min, max) = (widen(bounds.min), widen(bounds.max));
            (Aabb { min, max }, (traits.layers, traits.kind))
        });
        for &index in stepper.slots.iter().filter(|&&index| bodies.is_live(index)) {
            if !budget.allows(stepper.engine.near_pairs(), &mut all) {
                return false;
            }
            let (actor, traits) = (&stepper.engine.actors[index as usize], bodies.get(index));
            let outline = bodies
                .is_outlined(index)
                .then(|| widen_outline(bodies.outline(index)));
            let is_placed = bodies.placed.contains(index);
            let edit = Edit {
                generation: bodies.handle(index).generation(),
                traits: traits.widened(),
                has_new_velocity: storable(actor.velocity) != traits.velocity,
                pose: is_placed.then(|| {
                    (
                        bodies.frame(index),
                        outline.as_ref().unwrap_or(&Outline::Full),
                    )
                }),
                is_ahead: self.walkers.is_ahead(index),
            };
            stepper.engine.apply(index, &edit);
        }
        drop(all);
        bodies.edited.clear();
        bodies.placed.clear();
        true
    }

    /// Returns the number of bodies that could not be stored, as they would leave the range of
    /// coordinates. Those stay where they were.
    pub(super) fn store_bodies(&mut self) -> usize {
        let (bodies, stepper) = (&mut *self.bodies, &mut *self.stepper);
        let (engine, mut refused) = (&mut stepper.engine, 0);
        stepper.slots.clear();
        bodies.platform_speed = T::ZERO;
        for &index in &engine.moved {
            let actor = &mut engine.actors[index as usize];
            match actor.kind {
                BodyKind::Static => continue,
                BodyKind::Dynamic => {
                    bodies.traits[index as usize].velocity = storable(actor.velocity);
                    if actor.velocity.largest() > T::LIMIT.to_f64() {
                        actor.velocity = widen(storable::<T>(actor.velocity));
                    }
                }
                BodyKind::Kinematic => bodies.note_speed(index, narrow(actor.half * 2.0)),
                BodyKind::Character => {}
            }
            let from = core::mem::replace(&mut actor.stored_center, actor.center);
            if from == actor.center && actor.omega == 0.0 {
                continue;
            }
            let axis = (actor.omega != 0.0).then_some(actor.axis);
            if bodies.store(index, [from, actor.center], axis).is_err() {
                bodies.placed.insert(index);
                refused += 1;
            } else if actor.kind == BodyKind::Character {
                (self.walkers).note_shove(index, bodies.shape(index), actor.center - from);
            }
            stepper.slots.push(index);
        }
        bodies.sync_many(&stepper.slots);
        refused
    }

    pub(super) fn store_events(&mut self) {
        let (bodies, contacts) = (&*self.bodies, &mut *self.contacts);
        let dt = self.stepper.engine.dt();
        for happening in self.stepper.engine.happenings.drain(..) {
            match happening {
                Happening::Begin {
                    bodies: pair,
                    meeting,
                    time,
                } => contacts.begin(bodies, pair, meeting, T::from_f64(time)),
                Happening::End { bodies: pair, time } => {
                    contacts.end(bodies, pair, T::from_f64(time))
                }
                Happening::Crush {
                    bodies: pair,
                    against,
                    normal,
                    time,
                } => {
                    contacts.crush(bodies, pair, against, T::from_f64(time));
                    (self.walkers).note_crush(bodies, pair, against, normal, time / dt);
                }
            }
        }
    }
}
