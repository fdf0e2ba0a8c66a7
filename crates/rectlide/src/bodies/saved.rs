//! The store and its contacts in a saved world.

use alloc::vec::Vec;

use super::pose::Pose;
use super::{
    Bodies, BodyKind, Contacts, Event, EventKind, Face, GENERATIONS, Handle, IndexSet, Traits,
};
use crate::error::check;
use crate::index::MAX_BOXES;
use crate::layers::Layers;
use crate::math::{Scalar, Vec2};
use crate::pair::{Policy, Touch};
use crate::shape::{FigureRef, Outline, Rect, Shape};
use crate::stored::{
    Stored, ensure, fields, put_all, take, take_all, take_count, take_slots, variants,
};

variants!(BodyKind: Static = 0, Kinematic = 1, Dynamic = 2, Character = 3);
variants!(Face: MinX = 0, MaxX = 1, MinY = 2, MaxY = 3);
variants!(EventKind: Begin = 0, Crushed = 1, End = 2);
variants!(Touch: Exclude = 0, Include = 1);
fields!(Handle: index, generation);
fields!(Layers: layer, mask);
fields!(Policy<T>: touch, absolute, relative);
fields!(Event<T>: kind, a, b, against, time, normal, point, speed);
fields!(Traits<T>: kind, velocity, omega, mass, restitution, friction, gravity_scale, layers, sensor, one_way);

/// More insertions than a world can live to see, and few enough to go on counting.
const INSERTIONS: u64 = 1 << 62;

impl IndexSet {
    fn reset(&mut self, slots: usize) {
        self.clear();
        self.member.resize(slots, false);
    }

    fn load(&mut self, from: &mut &[u8]) -> Option<()> {
        self.clear();
        (0..take_count(from)?).try_for_each(|_| {
            let index = take(from).filter(|&it: &u32| (it as usize) < self.member.len());
            index.map(|index| self.insert(index))
        })
    }
}

impl<T: Scalar> Bodies<T> {
    pub fn save(&self, out: &mut Vec<u8>) {
        self.inserted.put(out);
        put_all(&self.generations, out);
        put_all(&self.vacant, out);
        for index in self.live() {
            let front = self.fronts.get(index as usize).copied().unwrap_or(0);
            [self.order[index as usize], front].put(out);
            let shape = self.shape(index);
            shape.put(out);
            if let Rect::Aligned(_) = shape {
                self.poses[index as usize].size().put(out);
            }
            self.outline(index).put(out);
            self.get(index).put(out);
        }
    }

    /// Every body counts as new, until [`load_progress`](Self::load_progress).
    pub fn load(&mut self, from: &mut &[u8]) -> Option<()> {
        self.inserted = take(from).filter(|&count| count < INSERTIONS)?;
        take_all(&mut self.generations, from)?;
        let slots = self.generations.len();
        ensure(slots <= MAX_BOXES && self.generations.iter().all(|&it| it <= GENERATIONS))?;
        [&mut self.moved, &mut self.placed, &mut self.edited]
            .into_iter()
            .for_each(|set| set.reset(slots));
        take_slots(&mut self.vacant, slots, from)?;
        for &index in &self.vacant {
            let is_usable = self.generations[index as usize] < GENERATIONS && !self.is_live(index);
            ensure(is_usable && !self.edited.contains(index))?;
            self.edited.insert(index);
        }
        self.poses.resize(slots, Pose::UNSET);
        self.traits.resize(
            slots,
            super::Body::new(super::Aabb::point(Vec2::ZERO)).traits(),
        );
        self.order.resize(slots, 0);
        self.outlines.clear();
        self.fronts.clear();
        (self.len, self.platform_speed, self.largest_size) = (0, T::ZERO, T::ZERO);
        for index in 0..slots as u32 {
            if self.is_live(index) {
                self.load_body(index, from)?;
            }
        }
        let mut tree = core::mem::take(&mut self.tree);
        tree.load(
            slots,
            &mut self
                .live()
                .map(|it| (self.shape(it).loose_bounds(), self.item(it))),
        );
        self.tree = tree;
        Some(())
    }

    fn load_body(&mut self, index: u32, from: &mut &[u8]) -> Option<()> {
        let ([order, front], shape) = (take::<[u64; 2]>(from)?, take::<Rect<T>>(from)?);
        ensure(order.max(front) < self.inserted)?;
        let size = if let Rect::Aligned(_) = shape {
            take(from)?
        } else {
            shape.size()
        };
        for side in [size.x, size.y] {
            check("size", side, T::ZERO, T::LIMIT * T::TWO).ok()?;
        }
        let (outline, traits) = (take::<Outline<T>>(from)?, take::<Traits<T>>(from)?);
        let body = traits.with_figure(FigureRef::new(shape, &outline));
        ensure(body.checked_shape().ok()? == shape)?;
        self.write(index, &body);
        self.write_shape(index, shape);
        self.note_shape(index);
        self.poses[index as usize].set(shape, size);
        self.order[index as usize] = order;
        if front != 0 {
            self.fronts.resize(index as usize, 0);
            self.fronts.push(front);
        }
        self.len += 1;
        Some(())
    }

    pub fn save_progress(&self, out: &mut Vec<u8>) {
        [self.platform_speed, self.largest_size].put(out);
        [&self.moved, &self.placed, &self.edited]
            .into_iter()
            .for_each(|set| put_all(&set.list, out));
    }

    pub fn load_progress(&mut self, from: &mut &[u8]) -> Option<()> {
        [self.platform_speed, self.largest_size] = take(from)?;
        check(
            "speed",
            self.platform_speed,
            T::ZERO,
            T::LIMIT * T::LIMIT * T::from_f64(4.0),
        )
        .ok()?;
        check("size", self.largest_size, T::ZERO, T::LIMIT * T::TWO).ok()?;
        [&mut self.moved, &mut self.placed, &mut self.edited]
            .into_iter()
            .try_for_each(|set| set.load(from))
    }
}

impl<T: Scalar> Contacts<T> {
    pub fn save(&self, bodies: &Bodies<T>, out: &mut Vec<u8>) {
        self.links.save(&mut bodies.live(), out);
        put_all(&self.events, out);
        put_all(&self.orphaned, out);
    }

    /// The contacts count as found by hand, so that a step takes them over.
    pub fn load(&mut self, bodies: &Bodies<T>, from: &mut &[u8]) -> Option<()> {
        self.links
            .load(bodies.traits.len(), &mut bodies.live(), from)?;
        self.policy = Some(Policy::new(Touch::Exclude));
        take_all(&mut self.events, from)?;
        take_all(&mut self.orphaned, from)
    }

    pub fn save_progress(&self, out: &mut Vec<u8>) {
        self.policy.put(out);
    }

    /// The rule is only ever compared with the next one.
    pub fn load_progress(&mut self, from: &mut &[u8]) -> Option<()> {
        take(from).map(|policy| self.policy = policy)
    }
}
