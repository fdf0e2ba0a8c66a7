//! What the engine carries from one step to the next, in a saved world.
//!
//! What can be worked out again is left out, and the rest is checked as far as a step relies on it.

use alloc::vec::Vec;

use super::actor::Actor;
use super::pair::Pair;
use super::{Engine, Happening, NONE};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::shape::Outline;
use crate::step::Detection;
use crate::stored::{
    Stored, ensure, fields, is_unit, put_all, take, take_count, take_slots, variants,
};

/// More than any length, speed or rate in a step, and small enough to multiply.
const HUGE: f64 = 1e60;
/// More steps than a world can live to see.
const TICKS: u64 = 1 << 62;

variants!(Detection: Discrete = 0, Substeps = 1, Swept = 2, Continuous = 3);
fields!(Actor: generation, kind, center, stored_center, half, axis, velocity, before, omega, mass,
    restitution, friction, gravity_scale, layers, one_way, is_sensor, is_outlined, turns, thickness,
    reach, fat, horizon, magnitude, crowded, shaken, is_tangled, owed, unpaid, calm, peak, spent_until,
    next_in_bed, foreseen, ground; ..Actor::VACANT);
fields!(Pair: a, b, widths, is_plain, by_bounds, is_touching, is_locked, is_crushed, normal, impulse, rub,
    pressed; ..Pair::default());

impl Actor {
    fn is_sound(&self, slots: usize) -> bool {
        let Self {
            center,
            stored_center,
            velocity,
            before,
            half,
            reach,
            fat,
            ..
        } = *self;
        let vectors = [center, stored_center, velocity, before, fat.min, fat.max];
        let lengths = [
            half.x,
            half.y,
            reach.x,
            reach.y,
            self.thickness,
            self.friction,
            self.horizon.at_most(0.0),
        ];
        let is_fixed = matches!(self.kind, BodyKind::Static | BodyKind::Character);
        vectors.iter().all(|it| it.largest() < HUGE)
            && lengths.iter().all(|it| (0.0..HUGE).contains(it))
            && Vec2::new(self.omega, self.gravity_scale).largest() < HUGE
            && (1.0 / HUGE..HUGE).contains(&self.mass)
            && (0.0..=1.0).contains(&self.restitution)
            && (0.0..HUGE).contains(&self.foreseen)
            && !(is_fixed && (velocity != Vec2::ZERO || self.omega != 0.0))
            && fat.min.min(fat.max) == fat.min
            && is_unit(self.axis)
            && self.generation % 2 == 1
            && (self.next_in_bed == NONE || (self.next_in_bed as usize) < slots)
    }
}

impl Engine {
    fn live(&self) -> impl Iterator<Item = u32> {
        live(&self.actors)
    }

    pub(in crate::step) fn save(&self, out: &mut Vec<u8>) {
        self.tick.put(out);
        self.gravity.put(out);
        self.detection.put(out);
        (self.actors.len() as u32).put(out);
        for (actor, index) in self.actors.iter().zip(0..) {
            actor.is_live.put(out);
            if actor.is_live {
                actor.put(out);
                self.outline(index).put(out);
            }
        }
        for id in self.links.save(&mut self.live(), out) {
            self.pairs[id as usize].put(out);
        }
        [&self.awake, &self.tangled, &self.placed, &self.ahead]
            .into_iter()
            .for_each(|it| put_all(it, out));
        // Only a refused step leaves any.
        let ends = self.happenings.iter().flat_map(|it| match *it {
            Happening::End { bodies, .. } => Some(bodies),
            _ => None,
        });
        ends.collect::<Vec<_>>().put(out);
    }

    /// Forgets every body, and keeps the memory.
    pub(in crate::step) fn clear(&mut self) {
        (self.tick, self.gravity, self.detection) = Default::default();
        self.actors.clear();
        self.outlines.clear();
        self.pairs.clear();
        self.links.clear();
        self.happenings.clear();
        self.tree.load(0, &mut core::iter::empty());
        [
            &mut self.awake,
            &mut self.tangled,
            &mut self.placed,
            &mut self.ahead,
        ]
        .into_iter()
        .for_each(Vec::clear);
    }

    /// Fills an engine that has been cleared, for a world of `most` slots.
    pub(in crate::step) fn load(&mut self, most: usize, from: &mut &[u8]) -> Option<()> {
        (self.tick, self.gravity, self.detection) = (take(from)?, take(from)?, take(from)?);
        let slots = take_count(from).filter(|&count| count <= most && self.tick < TICKS)?;
        (0..slots).try_for_each(|_| self.load_actor(slots, from))?;
        self.marks.resize(slots, 0);
        self.links.load(slots, &mut live(&self.actors), from)?;
        let mut bounds = live(&self.actors).map(|it| (self.actors[it as usize].fat, it));
        self.tree.load(slots, &mut bounds);
        drop(bounds);
        (0..self.links.len() as u32).try_for_each(|id| self.load_pair(id, from))?;
        for list in [
            &mut self.awake,
            &mut self.tangled,
            &mut self.placed,
            &mut self.ahead,
        ] {
            take_slots(list, slots, from)?;
        }
        for &index in &self.awake {
            ensure(!core::mem::replace(
                &mut self.actors[index as usize].is_awake,
                true,
            ))?;
        }
        for bodies in take::<Vec<[u32; 2]>>(from)? {
            ensure(bodies.iter().all(|&it| (it as usize) < slots))?;
            self.happenings.push(Happening::End { bodies, time: 0.0 });
        }
        Some(())
    }

    fn load_actor(&mut self, slots: usize, from: &mut &[u8]) -> Option<()> {
        let mut actor = Actor::VACANT;
        if take(from)? {
            actor = take(from).filter(|it: &Actor| it.is_sound(slots))?;
            (actor.is_live, actor.spin) = (true, actor.omega);
            let outline = take(from)?;
            ensure(actor.is_outlined != matches!(outline, Outline::Full))?;
            if actor.is_outlined {
                self.outlines.resize(self.actors.len(), Outline::Full);
                self.outlines.push(outline);
            }
        }
        self.actors.push(actor);
        Some(())
    }

    fn load_pair(&mut self, id: u32, from: &mut &[u8]) -> Option<()> {
        let (pair, [p, q]) = (take::<Pair>(from)?, self.links.ends(id));
        let Pair {
            a,
            b,
            is_plain,
            is_touching,
            ..
        } = pair;
        let is_bounded = Vec2::new(pair.impulse, pair.rub).largest() < f64::INFINITY;
        ensure(([a, b] == [p, q] || [a, b] == [q, p]) && pair.pressed <= self.tick)?;
        ensure(
            is_bounded
                && pair.impulse >= 0.0
                && pair.normal.length() < 2.0
                && pair.widths.is_sound(),
        )?;
        self.pairs.push(Pair {
            due: NONE,
            is_touching: false,
            ..pair
        });
        self.classify(id, [a, b]);
        self.pairs[id as usize].is_plain = is_plain;
        self.set_touching(id, is_touching);
        Some(())
    }
}

fn live(actors: &[Actor]) -> impl Iterator<Item = u32> {
    actors
        .iter()
        .zip(0..)
        .filter(|it| it.0.is_live)
        .map(|it| it.1)
}
