//! What a saved world holds of the bodies that move and slide.

use alloc::vec::Vec;

use super::limits::Limits;
use super::walkers::{Intruder, Walker};
use super::{
    Crush, Move, MoveContact, MoveOptions, Response, Surface, Touching, TouchingList, Walkers,
};
use crate::bodies::Bodies;
use crate::math::{Scalar, Vec2};
use crate::shape::Aabb;
use crate::stored::{Stored, ensure, fields, put_all, take, take_count, variants};

variants!(Response: Slide = 0, Stop = 1, Bounce = 2, Cross = 3, Ignore = 4);
fields!(MoveOptions<T>: up, max_slope, grip, step_height, snap_distance, push_mass, corner_correction, drop_through, dt, skin);
fields!(MoveContact<T>: body, response, time, normal, position);
fields!(Surface<T>: body, normal, velocity);
fields!(Touching<T>: body, normal, length);
fields!(Crush<T>: time, by, against);
fields!(Move<T>: shape, position, offset, escape, contacts, touching, ground, wall, ceiling, crush, stuck, unfinished, limits);
fields!(Intruder: body, normal, against);
fields!(Walker<T>: options, last_move, free, clear_of, intruders, velocity, foreseen, is_ahead;
    ..Walker::new(Aabb::point(Vec2::ZERO).into()));

impl<T: Scalar> Stored for TouchingList<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_all(self, out);
    }

    fn take(from: &mut &[u8]) -> Option<Self> {
        let mut list = Self::NONE;
        for _ in 0..take_count(from)? {
            list.push(take(from)?);
        }
        Some(list)
    }
}

impl Stored for Limits {
    fn put(&self, out: &mut Vec<u8>) {
        self.numbers().put(out);
    }

    fn take(from: &mut &[u8]) -> Option<Self> {
        take(from).map(Self::from_numbers)
    }
}

fn take_slot<T: Scalar>(bodies: &Bodies<T>, from: &mut &[u8]) -> Option<u32> {
    take(from).filter(|&it: &u32| (it as usize) < bodies.traits.len() && bodies.is_live(it))
}

impl<T: Scalar> Walkers<T> {
    /// Only the options that the user gave them.
    pub fn save(&self, out: &mut Vec<u8>) {
        let own = || {
            self.iter()
                .filter_map(|(index, it)| Some((index, it.options?)))
        };
        (own().count() as u32).put(out);
        for (index, options) in own() {
            index.put(out);
            options.put(out);
        }
    }

    pub fn load(&mut self, bodies: &Bodies<T>, from: &mut &[u8]) -> Option<()> {
        self.clear();
        for _ in 0..take_count(from)? {
            let (index, options) = (take_slot(bodies, from)?, take::<MoveOptions<T>>(from)?);
            options.rules().ok()?;
            self.enrol(index, bodies.shape(index)).options = Some(options);
        }
        Some(())
    }

    pub fn save_progress(&self, out: &mut Vec<u8>) {
        (self.iter().count() as u32).put(out);
        for (index, walker) in self.iter() {
            index.put(out);
            walker.put(out);
        }
    }

    pub fn load_progress(&mut self, bodies: &Bodies<T>, from: &mut &[u8]) -> Option<()> {
        for _ in 0..take_count(from)? {
            let (index, walker) = (take_slot(bodies, from)?, take::<Walker<T>>(from)?);
            let mut normals = walker.intruders.iter().map(|it| it.normal.length());
            ensure((0.0..=1.0).contains(&walker.foreseen) && normals.all(|it| it < 2.0))?;
            self.enrol(index, walker.free);
            if walker.is_ahead {
                self.set_ahead(index);
            }
            *self.enrol(index, bodies.shape(index)) = walker;
        }
        Some(())
    }
}
