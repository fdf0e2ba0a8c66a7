//! Stepping: gravity, characters, and then the dynamic bodies, an island of contacts at a time.

mod actor;
mod continuous;
mod discrete;
mod island;
mod options;
mod solver;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;

use actor::Actor;
use continuous::Due;
pub use options::{Detection, StepOptions, StepReport};
use solver::Solver;

use crate::bodies::{Bodies, BodyKind, Contacts, narrow};
use crate::error::{Error, check, check_vector};
use crate::math::{Scalar, Vec2, widen};
use crate::mover::{MoveOptions, Mover, Response};
use crate::pair::{Policy, Touch};
use crate::shape::{Obb, Shape};

const NO_ACTOR: u32 = u32::MAX;
const MAX_SECONDS: f64 = 1e6;

/// The buffers of a step, kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    actors: Vec<Actor>,
    actor_of_body: Vec<u32>,
    /// The bodies that the step began with, and at its end those that it moved.
    indices: Vec<u32>,
    found: Vec<u32>,
    /// The dynamic actors of the island in hand.
    members: Vec<usize>,
    seeds: Vec<usize>,
    /// The actors whose paths have to be predicted again.
    changed: Vec<usize>,
    island: u64,
    solver: Solver,
    queue: BinaryHeap<Due>,
    had_gravity: bool,
}

/// One step in progress. Times are seconds from its start.
struct Stage<'a, T: Scalar> {
    bodies: &'a mut Bodies<T>,
    contacts: &'a mut Contacts<T>,
    buffers: &'a mut Stepper,
    options: &'a StepOptions<T>,
    dt: f64,
    report: StepReport,
}

impl Stepper {
    pub fn run<T: Scalar>(
        &mut self,
        bodies: &mut Bodies<T>,
        contacts: &mut Contacts<T>,
        mover: &mut Mover<T>,
        dt: T,
        options: &StepOptions<T>,
    ) -> Result<StepReport, Error> {
        check("dt", dt, T::ZERO, T::from_f64(MAX_SECONDS))?;
        check_vector("gravity", options.gravity)?;
        options.character.rules()?;
        // Resting bodies are apart or sunk by the rounding of their last move.
        let touching = Policy {
            relative: T::EPSILON * T::from_f64(16.0),
            ..Policy::new(Touch::Include)
        };
        contacts.open(bodies);
        contacts.update(bodies, touching, T::ZERO);
        let mut stage = Stage {
            bodies,
            contacts,
            buffers: self,
            options,
            dt: dt.to_f64(),
            report: StepReport::default(),
        };
        stage.wake();
        stage.move_characters(mover);
        stage.cast_awake_bodies();
        match options.detection {
            Detection::Discrete | Detection::Substeps => stage.run_in_parts(),
            Detection::Swept | Detection::Continuous => stage.run_by_impacts(),
        }
        let report = stage.write_back();
        contacts.update(bodies, touching, dt);
        contacts.close();
        Ok(report)
    }
}

/// Keeps a velocity within what a body may store.
fn storable<T: Scalar>(velocity: Vec2) -> Vec2<T> {
    let limit = Vec2::splat(T::LIMIT);
    narrow(velocity).max(-limit).min(limit)
}

impl<T: Scalar> Stage<'_, T> {
    /// Lists the bodies that may move, and applies gravity.
    fn wake(&mut self) {
        let (bodies, gravity) = (&mut *self.bodies, widen(self.options.gravity));
        let has_gravity = gravity != Vec2::ZERO;
        if !core::mem::replace(&mut self.buffers.had_gravity, has_gravity) && has_gravity {
            (0..bodies.traits.len() as u32).for_each(|index| bodies.awake.insert(index));
        }
        let indices = &mut self.buffers.indices;
        indices.clear();
        indices.extend(
            bodies
                .awake
                .list
                .iter()
                .filter(|&&index| bodies.is_live(index)),
        );
        indices.sort_unstable_by_key(|&index| bodies.order[index as usize]);
        bodies.awake.clear();
        bodies.platform_speed = T::ZERO;
        for &index in indices.iter() {
            let body = &mut bodies.traits[index as usize];
            match body.kind {
                BodyKind::Static => continue,
                BodyKind::Kinematic => {
                    bodies.platform_speed = bodies.platform_speed.greater(body.velocity.largest())
                }
                _ => body.velocity = storable(widen(body.velocity) + gravity * self.dt),
            }
            // A character at rest still has to notice a platform coming.
            let falls = has_gravity && body.kind == BodyKind::Dynamic;
            if falls
                || body.kind == BodyKind::Character
                || body.velocity != Vec2::ZERO
                || body.omega != T::ZERO
            {
                bodies.awake.insert(index);
            }
        }
    }

    fn move_characters(&mut self, mover: &mut Mover<T>) {
        let mut options = MoveOptions {
            dt: T::from_f64(self.dt),
            up: -self.options.gravity,
            ..self.options.character
        };
        if options.up == Vec2::ZERO {
            (options.up, options.max_slope) = (self.options.character.up, T::from_f64(FRAC_PI_2));
        }
        for &index in &self.buffers.indices {
            let body = self.bodies.body(index);
            if body.kind != BodyKind::Character {
                continue;
            }
            let Ok(moved) = mover.run(
                self.bodies,
                index,
                body.velocity * options.dt,
                &options,
                &|_| Response::Slide,
            ) else {
                self.report.held_back += 1;
                continue;
            };
            self.report.held_back += usize::from(moved.unfinished);
            for contact in &moved.contacts {
                self.contacts.note_impact(
                    self.bodies,
                    [index, contact.body.index],
                    contact.time * options.dt,
                );
            }
            if let Some(crush) = moved.crush {
                let crushed = self.bodies.handle(index);
                self.contacts.note_crush(
                    crushed,
                    crush.by,
                    Some(crush.against),
                    crush.time * options.dt,
                );
            }
            let down = widen(-options.up).direction().filter(|_| options.grip);
            self.bodies.traits[index as usize].velocity =
                storable(mover.remaining_velocity(widen(body.velocity), self.dt, down));
            if moved.shape != body.shape {
                self.bodies.write_pose(index, moved.shape);
                self.bodies.sync(index);
            }
            mover.spare_contacts = moved.contacts;
        }
    }

    fn cast_awake_bodies(&mut self) {
        self.buffers
            .actor_of_body
            .resize(self.bodies.traits.len(), NO_ACTOR);
        for at in 0..self.buffers.indices.len() {
            self.actor_for(self.buffers.indices[at]);
        }
    }

    /// A body joins the step when something comes near it.
    fn actor_for(&mut self, index: u32) -> usize {
        let actor = &mut self.buffers.actor_of_body[index as usize];
        if *actor == NO_ACTOR {
            *actor = self.buffers.actors.len() as u32;
            self.buffers
                .actors
                .push(Actor::new(index, &self.bodies.body(index), self.dt));
        }
        *actor as usize
    }

    fn write_back(mut self) -> StepReport {
        let (bodies, buffers) = (self.bodies, self.buffers);
        buffers.indices.clear();
        for mut actor in buffers.actors.drain(..) {
            let index = actor.index;
            buffers.actor_of_body[index as usize] = NO_ACTOR;
            actor.advance(self.dt);
            if actor.kind == BodyKind::Dynamic {
                bodies.traits[index as usize].velocity = storable(actor.own_velocity());
            }
            let mut held = actor.was_held;
            if actor.offset != Vec2::ZERO || actor.turned != 0.0 {
                let shape = bodies.displaced(index, actor.offset).and_then(|shape| {
                    if actor.turned == 0.0 {
                        return Ok(shape);
                    }
                    let axis = narrow(actor.pose(self.dt).axis());
                    Obb::from_axis(shape.center(), shape.size(), axis).map(Into::into)
                });
                match shape {
                    Ok(shape) => bodies.write_pose(index, shape),
                    Err(_) => held = true,
                }
            }
            if actor.own_velocity() != Vec2::ZERO {
                bodies.awake.insert(index);
            }
            if actor.stretched {
                buffers.indices.push(index);
            }
            self.report.held_back += usize::from(held);
        }
        bodies.sync_many(&buffers.indices);
        self.report
    }
}
