use alloc::vec::Vec;

use super::limits::Limits;
use super::options::Side;
use super::{Response, TouchingList};
use crate::bodies::Handle;
use crate::math::{Scalar, Vec2, narrow, widen};
use crate::response::bounce;
use crate::shape::{Aabb, Rect, Shape};

/// What became of a move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move<T = f64> {
    /// The box at the end.
    pub shape: Rect<T>,
    /// Its centre.
    pub position: Vec2<T>,
    /// How far it went in all.
    pub offset: Vec2<T>,
    /// The part of `offset` that first took it out of solids; usually zero.
    pub escape: Vec2<T>,
    /// What it met, in order. A floor of many tiles is met once.
    pub contacts: Vec<MoveContact<T>>,
    /// Every solid that it touches at the end, in the order of insertion.
    pub touching: TouchingList<T>,
    /// Of the ground that it touches at the end, that which shares most with it. Steep faces that
    /// together hold it up are ground, and so is a riser that it is climbing.
    pub ground: Option<Surface<T>>,
    /// A wall, or a slope too steep to stand on, that it touches at the end. One that blocked it
    /// comes before one that did not.
    pub wall: Option<Surface<T>>,
    /// A ceiling that it touches at the end.
    pub ceiling: Option<Surface<T>>,
    /// Set if a platform left it no room. The move ends there; what follows is up to the caller.
    pub crush: Option<Crush<T>>,
    /// Whether it ends inside a solid, because it can reach no free position.
    pub stuck: bool,
    /// Whether the move was cut short after 64 changes of direction.
    pub unfinished: bool,
    pub(super) limits: Limits,
}

impl<T: Scalar> Move<T> {
    /// What is left of `velocity` after this move's contacts and bounces: the velocity to keep.
    ///
    /// The ground's own motion is not in it. To leave a platform at its speed, add
    /// [`Surface::velocity`].
    pub fn slide(&self, velocity: impl Into<Vec2<T>>) -> Vec2<T> {
        let respond = |velocity, contact: &MoveContact<T>| match contact.response {
            Response::Bounce => bounce(velocity, contact.normal, T::ONE),
            Response::Stop => Vec2::ZERO,
            _ => velocity,
        };
        let velocity = self.contacts.iter().fold(velocity.into(), respond);
        match self.stuck || self.crush.is_some() {
            true => Vec2::ZERO,
            false => narrow(self.limits.apply(widen(velocity))),
        }
    }

    /// A move that is still to be made. It is filled where it lies, since it is too large to pass on.
    #[inline(always)]
    pub(crate) fn blank() -> Self {
        Self {
            shape: Rect::Aligned(Aabb::point(Vec2::ZERO)),
            position: Vec2::ZERO,
            offset: Vec2::ZERO,
            escape: Vec2::ZERO,
            contacts: Vec::new(),
            touching: TouchingList::NONE,
            ground: None,
            wall: None,
            ceiling: None,
            crush: None,
            stuck: false,
            unfinished: false,
            limits: Limits::default(),
        }
    }

    /// A blank move with the memory of this one.
    pub(crate) fn erased(mut self) -> Self {
        self.contacts.clear();
        self.touching.clear();
        Self {
            contacts: self.contacts,
            touching: self.touching,
            ..Self::blank()
        }
    }

    #[inline(always)]
    pub(super) fn end_at(&mut self, shape: Rect<T>, offset: Vec2) {
        (self.shape, self.position, self.offset) = (shape, shape.center(), narrow(offset));
    }

    #[inline(always)]
    pub(super) fn meet(&mut self, contact: MoveContact<T>) {
        if self.contacts.capacity() == 0 {
            // Growing an empty list takes twice as long as this.
            self.contacts = Vec::with_capacity(4);
        }
        self.contacts.push(contact);
    }

    #[inline(always)]
    pub(super) fn surface_mut(&mut self, side: Side) -> &mut Option<Surface<T>> {
        match side {
            Side::Ground => &mut self.ground,
            Side::Wall => &mut self.wall,
            Side::Ceiling => &mut self.ceiling,
        }
    }
}

/// A move is a plain value in the bindings, which keep these numbers with it to slide by later.
#[doc(hidden)]
impl Move {
    #[inline]
    pub fn append_slide_numbers(&self, numbers: &mut Vec<f64>) {
        let with = |response| (self.contacts.iter()).filter(move |it| it.response == response);
        if self.stuck || self.crush.is_some() || with(Response::Stop).next().is_some() {
            return;
        }
        let rows = self.limits.numbers();
        (rows[..Limits::used_rows(&rows)].iter()).for_each(|row| numbers.extend(row));
        with(Response::Bounce).for_each(|it| numbers.extend([it.normal.x, it.normal.y, 0.0]));
    }

    pub fn slide_by_numbers(numbers: &[f64], velocity: Vec2) -> Vec2 {
        let rows = numbers.as_chunks().0;
        let (used, bounces) = rows.split_at(Limits::used_rows(rows));
        if used.is_empty() {
            return Vec2::ZERO;
        }
        let limits = core::array::from_fn(|row| used.get(row).copied().unwrap_or_default());
        let reflect = |velocity, &[x, y, _]: &[f64; 3]| bounce(velocity, Vec2::new(x, y), 1.0);
        Limits::from_numbers(limits).apply(bounces.iter().fold(velocity, reflect))
    }
}

/// One thing that a move met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveContact<T = f64> {
    /// The obstacle.
    pub body: Handle,
    /// What was done about it.
    pub response: Response,
    /// The fraction of the move, from 0 to 1.
    pub time: T,
    /// A unit vector from the moving box towards the obstacle.
    pub normal: Vec2<T>,
    /// The moving box's centre at that time.
    pub position: Vec2<T>,
}

/// A face that the box touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface<T = f64> {
    /// The body that has the face.
    pub body: Handle,
    /// A unit vector from the box towards the face: downward, for ground.
    pub normal: Vec2<T>,
    /// How fast the face moves there, turning included.
    pub velocity: Vec2<T>,
}

/// A box was squeezed between two bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crush<T = f64> {
    /// The fraction of the move at which the room ran out.
    pub time: T,
    /// The body that pushes.
    pub by: Handle,
    /// The body on the far side.
    pub against: Handle,
}
