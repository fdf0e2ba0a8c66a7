//! Keeps a pair for every two bodies that may meet.
//!
//! A body's path up to its horizon is inside its fat bounds, and bodies whose fat bounds meet have
//! a pair. So only a body that leaves its fat bounds costs a search.

use core::ops::ControlFlow;

use super::actor::Actor;
use super::{Engine, NONE};
use crate::bodies::BodyKind;
use crate::layers::Layers;
use crate::math::{Bound, Vec2};
use crate::shape::Aabb;

/// How far from a body a contact is foreseen in a crowd, as a share of its thickness.
pub(super) const FORESIGHT: f64 = 0.01;
/// What fat bounds add on every side, as a share of the thickness.
const FAT: f64 = 0.1;
/// They also add this many steps' travel; but no more than `SIZES_AHEAD`, except in open space.
const STEPS_AHEAD: f64 = 10.0;
const SIZES_AHEAD: f64 = 2.0;
/// A path longer than `LONG` sizes whose bounds meet more than `MANY` bodies is taken in pieces.
/// None is shorter than the time since its last impact, within these shares of the step.
const LONG: f64 = 4.0;
const MANY: usize = 32;
const SHORTEST_PIECES: [f64; 2] = [1.0 / 65536.0, 1.0 / 16.0];
/// Skins and touches add up to fewer `EPSILON`s of the coordinates than this.
const ROUNDINGS: f64 = 64.0;
/// More than any least skin times `TOUCH`, as a share of the size.
const TOUCHING: f64 = 1e-5;

#[inline(always)]
pub(super) fn around(from: Vec2, to: Vec2, reach: Vec2) -> Aabb {
    Aabb {
        min: from.min(to) - reach,
        max: from.max(to) + reach,
    }
}

/// What decides whether two bodies have a pair.
pub(in crate::step) type Party = (Layers, BodyKind);

pub(super) fn can_meet(a: Party, b: Party) -> bool {
    a.0.meets(b.0) && !(a.1 == BodyKind::Static && b.1 == BodyKind::Static)
}

impl Actor {
    pub(super) fn party(&self) -> Party {
        (self.layers, self.kind)
    }
}

impl Engine {
    /// Sets an actor's `reach`, for its present angle and a step's turn.
    pub(super) fn measure(&mut self, index: u32) {
        let actor = &mut self.actors[index as usize];
        let mut reach = actor.frame_at(actor.since).reach();
        if actor.turns {
            let radius = actor.half.length();
            let arc = radius * (actor.omega * self.dt).abs();
            reach = (reach + Vec2::splat(arc)).min(Vec2::splat(radius));
        }
        let rounding = (actor.center.abs() + reach) * (ROUNDINGS * self.epsilon);
        let margin = FORESIGHT * actor.thickness + TOUCHING * actor.size() + ROUNDINGS * self.tiny;
        actor.reach = reach + rounding + Vec2::splat(margin);
    }

    /// Restores the rule for an actor's path from `time` on.
    #[inline(always)]
    pub(super) fn cover(&mut self, index: u32, time: f64) {
        let actor = &mut self.actors[index as usize];
        let (from, to) = (actor.at(time), actor.at(self.dt));
        actor.horizon = f64::INFINITY;
        if !actor.fat.encloses(&around(from, to, actor.reach)) {
            self.refit(index, time);
        }
    }

    /// Gives an actor new fat bounds, and the pairs that go with them.
    #[inline(never)]
    pub(super) fn refit(&mut self, index: u32, time: f64) {
        if self.is_over_budget() {
            return;
        }
        let actor = &self.actors[index as usize];
        let has_travelled = actor.center.largest() > 2.0 * actor.magnitude + actor.size();
        if has_travelled {
            self.refresh(index, time);
        }
        let was_listed = self.actors[index as usize].fat.min.x != f64::INFINITY;
        let (fat, horizon) = self.search_ahead(index, time);
        let actor = &mut self.actors[index as usize];
        (actor.fat, actor.horizon) = (fat, horizon);
        match was_listed {
            true => self.tree.update(index, fat),
            false => self.tree.insert(index, fat),
        }
        self.stamp += 1;
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            self.marks[other as usize] = self.stamp;
            let pair = &self.pairs[id as usize];
            if !(self.actors[other as usize].fat.meets(&fat) || pair.is_touching || pair.is_watched)
            {
                self.drop_pair(id);
            }
        }
        let (marks, stamp, actors) = (&self.marks, self.stamp, &self.actors);
        self.found.retain(|&other| {
            marks[other as usize] != stamp
                && can_meet(
                    actors[index as usize].party(),
                    actors[other as usize].party(),
                )
        });
        // So that the tree's shape decides nothing.
        self.found.sort_unstable();
        for at in 0..self.found.len() {
            self.add_pair([index, self.found[at]], time);
        }
    }

    /// Fat bounds and their horizon. The other bodies that they meet are left in `found`.
    fn search_ahead(&mut self, index: u32, time: f64) -> (Aabb, f64) {
        let actor = &self.actors[index as usize];
        let (from, speed, size) = (actor.at(time), actor.velocity.largest(), actor.size());
        let fat = if actor.kind == BodyKind::Static {
            0.0
        } else {
            FAT * actor.thickness
        };
        // In a crowd, every pair costs more than a search now and then.
        let share = if actor.crowded != 0 { 0.5 } else { 1.0 };
        let reach = actor.reach + Vec2::splat(share * fat);
        let neighbours = self.links.of(index).take(MANY).count() as f64;
        let in_the_open = STEPS_AHEAD * self.dt / ((1.0 + neighbours) * (1.0 + neighbours));
        let ahead = share * (SIZES_AHEAD * size / speed).at_most(STEPS_AHEAD * self.dt);
        let [least, most] = SHORTEST_PIECES.map(|share| share * self.dt);
        let (rest, shortest) = (
            self.dt - time,
            (time - actor.since).at_least(least).at_most(most),
        );
        let mut span = rest + ahead.at_least(in_the_open);
        loop {
            let bounds = around(from, from + actor.velocity * span, reach).grown(0.0);
            let can_shorten = span > shortest && speed * span > LONG * size;
            let (found, most) = (&mut self.found, if can_shorten { MANY } else { usize::MAX });
            found.clear();
            self.tree.in_region(&bounds, |other| {
                if other != index {
                    found.push(other);
                }
                match found.len() > most {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            if found.len() <= most {
                return (
                    bounds,
                    if span < rest {
                        time + span
                    } else {
                        f64::INFINITY
                    },
                );
            }
            span = if span > rest {
                rest
            } else {
                (span / 4.0).at_least(shortest)
            };
        }
    }

    /// Brings an actor's pairs up to date with its shape, its traits and its place.
    pub(super) fn refresh(&mut self, index: u32, time: f64) {
        let actor = &mut self.actors[index as usize];
        actor.magnitude = actor.center.largest();
        self.measure(index);
        let mut cursor = self.links.start(index);
        while let Some((id, _)) = self.links.next(&mut cursor) {
            let pair = &self.pairs[id as usize];
            self.describe(id, [pair.a, pair.b], time);
        }
    }

    /// Drops an actor's pairs that its layers or its kind rule out now.
    pub(super) fn drop_strangers(&mut self, index: u32) {
        let party = self.actors[index as usize].party();
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            if !can_meet(party, self.actors[other as usize].party()) {
                self.part_pair(id, 0.0);
                self.drop_pair(id);
            }
        }
    }

    pub(super) fn drop_pair(&mut self, id: u32) {
        let pair = &mut self.pairs[id as usize];
        (pair.due, pair.is_watched) = (NONE, false);
        self.links.part(id);
    }
}
