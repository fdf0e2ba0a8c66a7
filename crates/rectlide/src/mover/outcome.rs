use alloc::vec::Vec;

use super::Response;
use crate::bodies::Handle;
use crate::math::{Scalar, Vec2};
use crate::shape::{Rect, Shape};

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
    /// The ground that it touches at the end.
    pub ground: Option<Surface<T>>,
    /// A wall, or a slope too steep to stand on, that it touches at the end.
    pub wall: Option<Surface<T>>,
    /// A ceiling that it touches at the end.
    pub ceiling: Option<Surface<T>>,
    /// Set if a platform left it no room. The move ends there; what follows is up to the caller.
    pub crush: Option<Crush<T>>,
    /// Whether it ends inside a solid, because no free position was found.
    pub stuck: bool,
    /// Whether the move was cut short after 64 changes of direction.
    pub unfinished: bool,
}

impl<T: Scalar> Move<T> {
    /// A move in which nothing went wrong.
    #[inline(always)]
    pub(super) fn new(
        shape: Rect<T>,
        offset: Vec2<T>,
        contacts: Vec<MoveContact<T>>,
        [ground, wall, ceiling]: [Option<Surface<T>>; 3],
    ) -> Self {
        Self {
            shape,
            position: shape.center(),
            offset,
            escape: Vec2::ZERO,
            contacts,
            ground,
            wall,
            ceiling,
            crush: None,
            stuck: false,
            unfinished: false,
        }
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
