//! Characters that stand on dynamic bodies go with them, if those ride or are pushed.
//!
//! A ride pushes nothing. If the ground has to lift the rider's load, that comes as a push.

use super::group::State;
use super::{Engine, NONE};
use crate::bodies::BodyKind;
use crate::math::Vec2;

/// The obstacles that a rider slides along before it gives up its ride.
const SLIDES: u32 = 2;

impl Engine {
    pub(super) fn carry_riders(&mut self) {
        for at in 0..self.walkers.len() {
            let rider = self.walkers[at];
            let ground = self.actors[rider as usize].ground;
            let Some(actor) = self.actors.get(ground as usize) else {
                continue;
            };
            let velocity = actor.velocity;
            if actor.is_dynamic() && actor.part != NONE && self.group_of(ground).carrier.is_some() {
                self.part_of(rider);
                self.actors[rider as usize].velocity = velocity;
            }
        }
    }

    /// Takes from a rider what carries it along `normal`, and returns whether there was any.
    pub(super) fn check_ride(&mut self, index: u32, normal: Vec2, time: f64) -> bool {
        let actor = &self.actors[index as usize];
        let (velocity, into) = (actor.velocity, normal.dot(actor.velocity));
        if actor.kind != BodyKind::Character || into <= 0.0 || self.state(index) != State::Loose {
            return false;
        }
        let part = self.part_of(index);
        self.parts[part].hits += 1;
        let slides = self.parts[part].hits <= SLIDES;
        self.redirect(
            index,
            if slides {
                velocity - normal * into
            } else {
                Vec2::ZERO
            },
            time,
        );
        true
    }
}
