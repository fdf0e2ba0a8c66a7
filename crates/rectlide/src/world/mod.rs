//! The public face of the store, the queries, the mover and stepping.

mod asking;
mod motion;
mod query;
mod saved;

use alloc::vec::Vec;

pub use query::{Matching, Query};

pub(crate) use saved::HEADER;
#[cfg(test)]
pub(crate) use saved::PINNED;

use crate::bodies::{Bodies, Body, BodyKind, Contacts, Event, Handle};
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, widen};
use crate::mover::{Mover, Walkers};
use crate::ordered::Ordered;
use crate::pair::Policy;
use crate::shape::{Rect, Shape};
use crate::step::Stepper;

/// Bodies with a value of type `D` each: move them, ask about them, and step them.
///
/// Queries always see the latest shapes. A frame's work follows the bodies that moved, and a
/// steady frame allocates nothing. A clone continues bit for bit, and so does a [saved](Self::to_bytes) one.
///
/// ```
/// use rectlide::{Aabb, Body, Query, World};
/// let mut world = World::new();
/// let panel = world.insert(Body::new(Aabb::new([0.0, 0.0], [200.0, 100.0])?), "panel")?;
/// let button = world.insert(Body::new(Aabb::new([10.0, 10.0], [90.0, 34.0])?), "button")?;
/// assert_eq!(world.at_point([20.0, 20.0], &Query::default()), [button, panel]);
///
/// assert_eq!(world.remove(button)?, "button");
/// assert!(world.body(button).is_err());
/// # Ok::<(), rectlide::Error>(())
/// ```
///
/// # Errors
/// A call with a removed body's handle gives [`Error::StaleHandle`], and one with a number out
/// of range gives [`Error::OutOfRange`].
#[derive(Clone, Debug)]
pub struct World<T: Scalar = f64, D = ()> {
    bodies: Bodies<T>,
    data: Vec<Option<D>>,
    contacts: Contacts<T>,
    mover: Mover<T>,
    walkers: Walkers<T>,
    stepper: Stepper,
    changed: Vec<u32>,
    spare: saved::Spare<T>,
}

impl<T: Scalar, D> Default for World<T, D> {
    fn default() -> Self {
        Self {
            bodies: Bodies::default(),
            data: Vec::new(),
            contacts: Contacts::default(),
            mover: Mover::default(),
            walkers: Walkers::default(),
            stepper: Stepper::default(),
            changed: Vec::new(),
            spare: saved::Spare::default(),
        }
    }
}

impl<T: Scalar, D> World<T, D> {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.bodies.len
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.bodies.len == 0
    }

    /// Adds a body, on top of the others.
    pub fn insert(&mut self, body: Body<T>, data: D) -> Result<Handle, Error> {
        let index = self.bodies.insert(&body)?;
        self.data.resize_with(self.bodies.traits.len(), || None);
        self.data[index as usize] = Some(data);
        if body.kind == BodyKind::Character {
            self.walkers.enrol(index, self.bodies.shape(index));
        }
        Ok(self.bodies.handle(index))
    }

    /// Removes a body and gives back its data. Its contacts end in the next update or step.
    pub fn remove(&mut self, handle: Handle) -> Result<D, Error> {
        let index = self.bodies.index(handle)?;
        self.contacts.forget(&self.bodies, index);
        self.bodies.remove(index);
        self.walkers.forget(index);
        self.data[index as usize].take().ok_or(Error::StaleHandle)
    }

    /// A body as it is now.
    #[inline]
    pub fn body(&self, handle: Handle) -> Result<Body<T>, Error> {
        Ok(self.bodies.body(self.bodies.index(handle)?))
    }

    /// The value that was inserted with a body.
    #[inline]
    pub fn data(&self, handle: Handle) -> Result<&D, Error> {
        let index = self.bodies.index(handle)?;
        self.data[index as usize].as_ref().ok_or(Error::StaleHandle)
    }

    /// The same, to change.
    pub fn data_mut(&mut self, handle: Handle) -> Result<&mut D, Error> {
        let index = self.bodies.index(handle)?;
        self.data[index as usize].as_mut().ok_or(Error::StaleHandle)
    }

    /// Every body, in an order that is repeatable but unspecified.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, Body<T>, &D)> {
        self.data.iter().zip(0..).filter_map(|(data, index)| {
            Some((
                self.bodies.handle(index),
                self.bodies.body(index),
                data.as_ref()?,
            ))
        })
    }

    /// Every body's handle, in the order of insertion.
    pub fn handles(&self) -> Vec<Handle> {
        let mut indices: Vec<u32> = self.bodies.live().collect();
        indices.order_by_key(|&index| self.bodies.order[index as usize]);
        (indices.into_iter().map(|index| self.bodies.handle(index))).collect()
    }

    /// Changes any of a body's fields. If the result is invalid, the body stays as it was.
    pub fn edit(&mut self, handle: Handle, change: impl FnOnce(&mut Body<T>)) -> Result<(), Error> {
        let mut body = self.body(handle)?;
        let old = body.shape;
        change(&mut body);
        self.bodies.replace(handle.index, &body)?;
        if body.kind == BodyKind::Character || body.shape.size() != old.size() {
            self.walkers.enrol(handle.index, old);
        }
        self.walkers
            .note_placement(handle.index, || old, body.shape);
        Ok(())
    }

    /// Moves, turns or resizes a body, whatever is in the way.
    ///
    /// An outline stays, and `shape` is its new frame. A hull has to fit that.
    #[inline]
    pub fn set_shape(&mut self, handle: Handle, shape: impl Shape<T>) -> Result<(), Error> {
        let index = self.bodies.index(handle)?;
        self.place(index, shape.rect())?;
        self.bodies.sync_shape(index);
        Ok(())
    }

    /// [`set_shape`](Self::set_shape) for many bodies, and faster when they are most of the world.
    ///
    /// It stops at the first error, and keeps the changes before it.
    pub fn set_shapes<S: Shape<T>>(
        &mut self,
        shapes: impl IntoIterator<Item = (Handle, S)>,
    ) -> Result<(), Error> {
        self.changed.clear();
        let mut shapes = shapes.into_iter().map(|it| (it.0, it.1.rect()));
        let mut outcome = Ok(());
        while outcome.is_ok() {
            let walks = |index| self.walkers.get(index).is_some();
            let other = (self.bodies).write_plain_shapes(&mut shapes, walks, &mut self.changed);
            let Some((handle, shape)) = other else { break };
            outcome = self.bodies.index(handle).and_then(|index| {
                self.place_with_care(index, shape)?;
                self.changed.push(index);
                Ok(())
            });
        }
        self.bodies.sync_shapes(&self.changed);
        outcome
    }

    #[inline(always)]
    fn place(&mut self, index: u32, shape: Rect<T>) -> Result<(), Error> {
        if self.bodies.is_outlined(index) || self.walkers.get(index).is_some() {
            return self.place_with_care(index, shape);
        }
        self.bodies.write_shape(index, shape);
        Ok(())
    }

    #[cold]
    fn place_with_care(&mut self, index: u32, shape: Rect<T>) -> Result<(), Error> {
        let shape = self.bodies.framed(index, shape)?;
        self.walkers
            .note_placement(index, || self.bodies.shape(index), shape);
        self.bodies.write_shape(index, shape);
        Ok(())
    }

    /// Puts a body on top of the others, for [`at_point`](Self::at_point) and
    /// [`in_region`](Self::in_region). Its handle, its events and its motion are as they were.
    pub fn bring_to_front(&mut self, handle: Handle) -> Result<(), Error> {
        self.bodies.bring_to_front(self.bodies.index(handle)?);
        Ok(())
    }

    /// Moves a body by `offset`, whatever is in the way. Its size does not drift with rounding.
    #[inline]
    pub fn translate(&mut self, handle: Handle, offset: impl Into<Vec2<T>>) -> Result<(), Error> {
        let index = self.bodies.index(handle)?;
        let shape = self
            .bodies
            .displaced(index, widen(check_vector("offset", offset)?))?;
        self.walkers
            .note_placement(index, || self.bodies.shape(index), shape);
        self.bodies.move_to(index, shape);
        Ok(())
    }

    /// Rebuilds the index for the fastest queries: worth a call after loading a level.
    ///
    /// It changes no answer. The world rebuilds by itself once enough has changed, but only this
    /// call also lays out the oriented boxes for the fastest rays, until they or their neighbours move.
    pub fn optimize(&mut self) {
        self.bodies.optimize();
    }

    /// Calls `visit` with every pair that collides now, in a repeatable but unspecified order.
    ///
    /// Pairs whose layers do not meet, and pairs of static bodies, are left out.
    pub fn for_each_pair(
        &mut self,
        policy: impl Into<Policy<T>>,
        mut visit: impl FnMut(Handle, Handle),
    ) {
        let bodies = &self.bodies;
        self.contacts.find_all(bodies, policy.into(), |[a, b]| {
            visit(bodies.handle(a), bodies.handle(b))
        });
    }

    /// Finds which of those pairs have begun or ended since the last update, for a world that
    /// is moved by hand. [`step`](Self::step) does this itself.
    ///
    /// ```
    /// use rectlide::{Aabb, Body, EventKind, Touch, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Aabb::new([0.0, 0.0], [4.0, 4.0])?), ())?;
    /// let icon = world.insert(Body::new(Aabb::new([9.0, 0.0], [10.0, 1.0])?), ())?;
    /// assert!(world.update_contacts(Touch::Exclude).is_empty());
    /// world.translate(icon, [-7.0, 0.0])?;
    /// assert_eq!(world.update_contacts(Touch::Exclude)[0].kind, EventKind::Begin);
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    pub fn update_contacts(&mut self, policy: impl Into<Policy<T>>) -> &[Event<T>] {
        self.contacts.open(&self.bodies);
        self.contacts.update(&mut self.bodies, policy.into());
        self.contacts.close();
        self.events()
    }

    /// The events of the last update or step, in order of time.
    pub fn events(&self) -> &[Event<T>] {
        &self.contacts.events
    }

    /// The bodies that were in contact with this one at the last update or step.
    pub fn contacts_of(&self, handle: Handle) -> Result<impl Iterator<Item = Handle>, Error> {
        let partners = self.contacts.partners(self.bodies.index(handle)?);
        Ok(partners.map(|index| self.bodies.handle(index)))
    }
}
