//! The store behind a world: bodies by generational handle, and a tree that is never stale.

mod body;
mod census;
mod contacts;
mod event;
mod handle;
mod index_set;
mod links;
mod pose;
mod precise;
mod saved;

use alloc::vec::Vec;
use core::ops::ControlFlow;

pub(crate) use body::Traits;
pub use body::{Body, BodyKind, Face};
pub(crate) use contacts::Contacts;
pub(crate) use event::Meeting;
pub use event::{Event, EventKind};
pub use handle::Handle;
use index_set::IndexSet;
pub(crate) use links::Links;
use pose::Pose;
pub(crate) use pose::{ALIGNED, CHOOSY, STATIC};
pub(crate) use precise::{widen_outline, widen_shape};

use crate::error::Error;
use crate::index::{ITEM, MAX_BOXES, Store, Tree};
use crate::math::simd::prefetch;
use crate::math::{Scalar, Vec2};
use crate::pair::Policy;
use crate::shape::{Aabb, Figure, FigureRef, Outline, Rect, Shape};

/// Few enough for a JavaScript number to hold a handle exactly.
const GENERATIONS: u32 = 1 << 29;

/// Columns with a row for each slot. A slot is in use while its generation is odd.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies<T> {
    poses: Vec<Pose<T>>,
    pub traits: Vec<Traits<T>>,
    /// Ends after the last body that has had an outline.
    outlines: Vec<Outline<T>>,
    /// Counts insertions. Of equal answers, the earlier body wins.
    pub order: Vec<u64>,
    /// The count at which a body was brought to the front, or zero. It ends after the last such.
    fronts: Vec<u64>,
    generations: Vec<u32>,
    vacant: Vec<u32>,
    pub inserted: u64,
    pub len: usize,
    pub tree: Tree<T>,
    /// Changed since contacts were last updated.
    pub moved: IndexSet,
    /// Given a shape, and given other traits or removed, since the stepper last looked.
    pub placed: IndexSet,
    pub edited: IndexSet,
    /// No point of a kinematic body is faster than this along x or y.
    pub platform_speed: T,
    /// No body's width or height has been greater.
    pub largest_size: T,
}

impl<T: Scalar> Bodies<T> {
    #[inline(always)]
    pub fn handle(&self, index: u32) -> Handle {
        let generation = self.generations[index as usize];
        Handle { index, generation }
    }

    /// Starts fetching the handle of a body that may be a query's answer.
    #[inline(always)]
    pub fn expect_handle(&self, index: u32) {
        prefetch(&self.generations[index as usize]);
    }

    #[inline(always)]
    pub fn index(&self, handle: Handle) -> Result<u32, Error> {
        let current = self.generations.get(handle.index as usize) == Some(&handle.generation);
        if current && handle.generation % 2 == 1 {
            Ok(handle.index)
        } else {
            Err(Error::StaleHandle)
        }
    }

    #[inline(always)]
    pub fn is_live(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.generations.len() as u32).filter(|&index| self.is_live(index))
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> &Traits<T> {
        &self.traits[index as usize]
    }

    #[inline(always)]
    pub fn shape(&self, index: u32) -> Rect<T> {
        self.poses[index as usize].shape()
    }

    #[inline]
    pub fn body(&self, index: u32) -> Body<T> {
        self.get(index).with_figure(self.figure(index))
    }

    #[inline(always)]
    pub fn outline(&self, index: u32) -> &Outline<T> {
        self.outlines.get(index as usize).unwrap_or(&Outline::Full)
    }

    #[inline(always)]
    pub fn is_outlined(&self, index: u32) -> bool {
        !matches!(
            self.outlines.get(index as usize),
            None | Some(Outline::Full)
        )
    }

    #[inline(always)]
    pub fn figure(&self, index: u32) -> FigureRef<'_, T> {
        FigureRef::new(self.shape(index), self.outline(index))
    }

    /// `shape` as the frame of a body's outline, unless a hull would stick out of it.
    #[inline(always)]
    pub fn framed(&self, index: u32, shape: Rect<T>) -> Result<Rect<T>, Error> {
        match self.outline(index) {
            Outline::Full => Ok(shape),
            outline => Figure::new(shape, *outline).map(|figure| figure.frame()),
        }
    }

    /// A body as the tree holds it: its index with its flags.
    #[inline(always)]
    pub fn item(&self, index: u32) -> u32 {
        index | self.poses[index as usize].flags()
    }

    pub fn insert(&mut self, body: &Body<T>) -> Result<u32, Error> {
        let shape = body.checked_shape()?;
        let index = match self.vacant.pop() {
            Some(index) => index,
            None => self.add_slot(body)?,
        };
        self.generations[index as usize] += 1;
        self.order[index as usize] = self.inserted;
        self.inserted += 1;
        self.len += 1;
        if let Some(front) = self.fronts.get_mut(index as usize) {
            *front = 0;
        }
        self.write(index, body);
        self.write_shape(index, shape);
        self.note_shape(index);
        self.tree.insert(self.item(index), shape.loose_bounds());
        Ok(index)
    }

    fn add_slot(&mut self, body: &Body<T>) -> Result<u32, Error> {
        if self.traits.len() == MAX_BOXES {
            return Err(Error::TooManyBoxes { limit: MAX_BOXES });
        }
        self.poses.push(Pose::UNSET);
        self.traits.push(body.traits());
        self.order.push(0);
        self.generations.push(0);
        self.moved.add_slot();
        self.placed.add_slot();
        self.edited.add_slot();
        Ok(self.traits.len() as u32 - 1)
    }

    pub fn remove(&mut self, index: u32) {
        self.tree.remove(index);
        self.edited.insert(index);
        self.len -= 1;
        let generation = &mut self.generations[index as usize];
        *generation += 1;
        // A slot whose generations are used up is retired, or old handles would come true again.
        if *generation < GENERATIONS {
            self.vacant.push(index);
        }
    }

    fn write(&mut self, index: u32, body: &Body<T>) {
        if body.outline != *self.outline(index) {
            let slots = self.outlines.len().max(index as usize + 1);
            self.outlines.resize(slots, Outline::Full);
            self.outlines[index as usize] = body.outline;
        }
        self.traits[index as usize] = body.traits();
        self.poses[index as usize].set_traits(&body.traits());
        self.note_speed(index, body.shape.size());
        self.edited.insert(index);
    }

    /// Raises `platform_speed` to that of a body of this size, if it is kinematic.
    #[inline]
    pub fn note_speed(&mut self, index: u32, size: Vec2<T>) {
        let body = &self.traits[index as usize];
        if body.kind == BodyKind::Kinematic {
            let turning = body.omega.magnitude() * size.taxicab() * T::HALF;
            self.platform_speed = (self.platform_speed).greater(body.velocity.largest() + turning);
        }
    }

    pub fn replace(&mut self, index: u32, body: &Body<T>) -> Result<(), Error> {
        let (old, shape) = (self.body(index), body.checked_shape()?);
        self.write(index, body);
        if shape != old.shape || body.outline != old.outline {
            self.write_shape(index, shape);
            self.sync_shape(index);
        } else if (body.layers, body.kind) != (old.layers, old.kind) {
            self.moved.insert(index);
            self.sync(index);
        }
        Ok(())
    }

    /// A new shape, of any size. Nothing else knows of it until [`sync_shape`](Self::sync_shape).
    #[inline(always)]
    pub fn write_shape(&mut self, index: u32, shape: Rect<T>) {
        if shape.size().largest() > self.largest_size {
            self.largest_size = shape.size().largest();
        }
        self.poses[index as usize].set(shape, shape.size());
    }

    /// Writes and lists shapes up to one that is not for a plain box, and returns that. They go
    /// in runs, so that the inner loop has no call in it.
    #[inline(never)]
    pub fn write_plain_shapes(
        &mut self,
        shapes: &mut impl Iterator<Item = (Handle, Rect<T>)>,
        walks: impl Fn(u32) -> bool,
        written: &mut Vec<u32>,
    ) -> Option<(Handle, Rect<T>)> {
        let mut run = [0; 64];
        loop {
            let (mut count, mut other, mut largest) = (0, None, Vec2::splat(self.largest_size));
            for (slot, (handle, shape)) in run.iter_mut().zip(&mut *shapes) {
                let plain = self
                    .index(handle)
                    .ok()
                    .filter(|&it| !(self.is_outlined(it) || walks(it)));
                let Some(index) = plain else {
                    other = Some((handle, shape));
                    break;
                };
                largest = largest.max(shape.size());
                self.poses[index as usize].set(shape, shape.size());
                (*slot, count) = (index, count + 1);
            }
            self.largest_size = largest.largest();
            written.extend_from_slice(&run[..count]);
            if count < run.len() {
                return other;
            }
        }
    }

    #[inline(always)]
    fn note_shape(&mut self, index: u32) {
        self.moved.insert(index);
        self.placed.insert(index);
    }

    /// The same shape elsewhere.
    #[inline]
    pub fn move_to(&mut self, index: u32, shape: Rect<T>) {
        let pose = &mut self.poses[index as usize];
        pose.set(shape, pose.size());
        self.note_shape(index);
        self.tree.update(self.item(index), shape.loose_bounds());
    }

    #[inline]
    pub fn sync_shape(&mut self, index: u32) {
        self.note_shape(index);
        self.sync(index);
    }

    pub fn sync_shapes(&mut self, indices: &[u32]) {
        self.moved.extend(indices);
        self.placed.extend(indices);
        self.sync_many(indices);
    }

    #[inline]
    pub fn sync(&mut self, index: u32) {
        self.tree
            .update(self.item(index), self.shape(index).loose_bounds());
    }

    pub fn sync_many(&mut self, indices: &[u32]) {
        if indices.len() > self.len / 4 {
            return self.tree.refit(
                |index| self.poses[index as usize].prefetch(),
                |index| {
                    let pose = &self.poses[index as usize];
                    (index | pose.flags(), pose.shape().loose_bounds())
                },
            );
        }
        indices.iter().for_each(|&index| self.sync(index));
    }

    pub fn bring_to_front(&mut self, index: u32) {
        let slots = self.fronts.len().max(index as usize + 1);
        self.fronts.resize(slots, 0);
        self.fronts[index as usize] = self.inserted;
        self.inserted += 1;
    }

    /// From the bottom up: by insertion, or by when a body was brought to the front.
    pub fn sort_for_drawing(&self, handles: &mut [Handle]) {
        handles.sort_unstable_by_key(|handle| {
            let front = self.fronts.get(handle.index as usize);
            self.order[handle.index as usize].max(front.copied().unwrap_or(0))
        });
    }

    /// So that the next step or update looks at every slot again.
    pub fn mark_all_as_new(&mut self) {
        for index in 0..self.traits.len() as u32 {
            self.edited.insert(index);
            if self.is_live(index) {
                self.note_shape(index);
            }
        }
    }

    pub fn optimize(&mut self) {
        self.tree.rebuild();
        self.tree.mirror(|index| self.poses[index as usize].shape());
    }

    /// An item's shape, from its place in the tree if that has it: it is in the cache already.
    #[inline(always)]
    pub fn shape_at(&self, item: u32, place: u32) -> Rect<T> {
        let shape = match item & ALIGNED {
            0 => self.tree.mirrored_at(place).map(Rect::Oriented),
            _ => Some(Rect::Aligned(self.tree.bounds_at(place))),
        };
        shape.unwrap_or_else(|| self.shape(item & ITEM))
    }

    /// Bounds that meet those of every body that can collide with `shape` under `policy`.
    #[inline(always)]
    pub fn search_bounds(&self, shape: &impl Shape<T>, policy: Policy<T>) -> Aabb<T> {
        let bounds = shape.rect().loose_bounds();
        if policy.is_exact() {
            return bounds;
        }
        // A body that reaches the shape has its centre within its own extents of it.
        let scales = (shape.rect().scale() + self.largest_size) * T::from_f64(2.5);
        bounds.grown(policy.absolute * T::from_f64(1.01) + policy.relative * scales)
    }

    /// Visits the bodies whose bounds meet `region`.
    #[inline]
    pub fn near(&self, region: &Aabb<T>, mut visit: impl FnMut(u32)) {
        self.tree.in_region(region, |item| {
            visit(item & ITEM);
            ControlFlow::Continue(())
        });
    }
}

impl<T: Scalar> Store for Bodies<T> {
    #[inline(always)]
    fn expect(&self, item: u32) {
        if item & ALIGNED == 0 {
            self.poses[(item & ITEM) as usize].prefetch();
        }
    }
}
