//! What is remembered of the bodies that are moved by move and slide.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Crush, Move, MoveOptions};
use crate::bodies::{Bodies, Handle};
use crate::index::Vicinity;
use crate::math::{Scalar, Vec2, narrow};
use crate::pair::overlaps;
use crate::shape::{Rect, Shape};

/// A solid that has come into the body, and has to be left on the side where it was met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Intruder {
    pub body: Handle,
    /// From the moving body towards it.
    pub normal: Vec2,
    /// In a crush, the body on the far side.
    pub against: Option<Handle>,
}

#[derive(Clone, Debug)]
pub(crate) struct Walker<T> {
    pub options: Option<MoveOptions<T>>,
    pub last_move: Option<Move<T>>,
    /// Its last free pose, or where it was put.
    pub free: Rect<T>,
    /// The bodies that were inserted before this count are known to have been outside that pose.
    pub clear_of: u64,
    pub intruders: Vec<Intruder>,
    /// Of its last move: the velocity asked for, and the share that allowed for kinematic bodies.
    pub velocity: Vec2,
    pub foreseen: f64,
    /// Whether a move by hand has taken the place of its move in the next step.
    pub is_ahead: bool,
    pub vicinity: Vicinity<T>,
}

/// By slot, up to the last that has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walkers<T> {
    slots: Vec<Option<Box<Walker<T>>>>,
    ahead: Vec<u32>,
}

impl<T: Scalar> Walkers<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&Walker<T>> {
        self.slots.get(index as usize)?.as_deref()
    }

    #[inline(always)]
    fn get_mut(&mut self, index: u32) -> Option<&mut Walker<T>> {
        self.slots.get_mut(index as usize)?.as_deref_mut()
    }

    /// A body's entry. A new one takes `shape` as the place where the body was put.
    #[inline(always)]
    pub fn enrol(&mut self, index: u32, shape: Rect<T>) -> &mut Walker<T> {
        if self.slots.len() <= index as usize {
            self.slots.resize_with(index as usize + 1, || None);
        }
        self.slots[index as usize].get_or_insert_with(|| Walker::boxed(shape))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Walker<T>)> {
        (0..)
            .zip(&self.slots)
            .filter_map(|(index, it)| Some((index, it.as_deref()?)))
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.ahead.clear();
    }

    pub fn forget(&mut self, index: u32) {
        if let Some(slot) = self.slots.get_mut(index as usize) {
            *slot = None;
        }
    }

    /// A body that is put clear of its last free pose starts afresh. `old` gives where it was.
    #[inline(always)]
    pub fn note_placement(&mut self, index: u32, old: impl FnOnce() -> Rect<T>, shape: Rect<T>) {
        if let Some(walker) = self.get_mut(index) {
            walker.place(old(), shape);
        }
    }

    pub fn is_ahead(&self, index: u32) -> bool {
        self.get(index).is_some_and(|walker| walker.is_ahead)
    }

    pub fn set_ahead(&mut self, index: u32) {
        if self
            .get_mut(index)
            .is_some_and(|it| !core::mem::replace(&mut it.is_ahead, true))
        {
            self.ahead.push(index);
        }
    }

    /// The step for which bodies were moved ahead has come.
    pub fn catch_up(&mut self) {
        while let Some(index) = self.ahead.pop() {
            if let Some(walker) = self.get_mut(index) {
                walker.is_ahead = false;
            }
        }
    }

    /// A character has been pushed or carried, after its own move.
    pub fn note_shove(&mut self, index: u32, shape: Rect<T>, by: Vec2) {
        let Some(walker) = self.get_mut(index) else {
            return;
        };
        if walker.intruders.is_empty() {
            walker.free = shape;
        }
        if let Some(moved) = &mut walker.last_move {
            (moved.shape, moved.position) = (shape, shape.center());
            moved.offset += narrow(by);
        }
    }

    /// The second of the pair has pushed the first until the room ran out, at the share `time`.
    pub fn note_crush(
        &mut self,
        bodies: &Bodies<T>,
        pair: [u32; 2],
        against: Option<u32>,
        normal: Vec2,
        time: f64,
    ) {
        let Some(walker) = self.get_mut(pair[0]) else {
            return;
        };
        let (by, against) = (
            bodies.handle(pair[1]),
            bodies.handle(against.unwrap_or(pair[1])),
        );
        walker.intruders.retain(|intruder| intruder.body != by);
        walker.intruders.push(Intruder {
            body: by,
            normal,
            against: Some(against),
        });
        if let Some(moved) = &mut walker.last_move {
            let time = T::from_f64(time);
            moved.crush = Some(Crush { time, by, against });
        }
    }
}

impl<T: Scalar> Walker<T> {
    #[cold]
    fn boxed(free: Rect<T>) -> Box<Self> {
        Box::new(Self::new(free))
    }

    pub(super) fn new(free: Rect<T>) -> Self {
        Self {
            options: None,
            last_move: None,
            free,
            clear_of: 0,
            intruders: Vec::new(),
            velocity: Vec2::ZERO,
            foreseen: 1.0,
            is_ahead: false,
            vicinity: Vicinity::new(),
        }
    }

    #[inline(never)]
    fn place(&mut self, old: Rect<T>, shape: Rect<T>) {
        // While it is stuck, it may be pushed far from that pose.
        let is_still_stuck = !self.intruders.is_empty() && overlaps(&old, &shape);
        if !(shape == old || is_still_stuck || overlaps(&self.free, &shape)) {
            (self.free, self.clear_of) = (shape, 0);
            self.intruders.clear();
        }
    }
}
