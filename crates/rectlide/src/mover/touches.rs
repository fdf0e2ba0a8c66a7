//! The list of what a move touches, which seldom needs the heap.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use crate::bodies::Handle;
use crate::math::{Scalar, Vec2};

/// A body that the box touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touching<T = f64> {
    /// The body.
    pub body: Handle,
    /// A unit vector from the box towards it.
    pub normal: Vec2<T>,
    /// The length along which their faces lie against each other: zero at a corner or a curve.
    pub length: T,
}

/// A list of [`Touching`], to be used as a slice.
#[derive(Clone)]
pub struct TouchingList<T = f64>(Kept<T>);

/// A walk along a floor touches one tile or two.
#[derive(Clone)]
enum Kept<T> {
    None,
    One([Touching<T>; 1]),
    Two([Touching<T>; 2]),
    Many(Vec<Touching<T>>),
}

impl<T: Scalar> TouchingList<T> {
    pub(super) const NONE: Self = Self(Kept::None);

    #[inline(always)]
    pub(super) fn push(&mut self, touching: Touching<T>) {
        match self.0 {
            Kept::None => self.0 = Kept::One([touching]),
            Kept::One([first]) => self.0 = Kept::Two([first, touching]),
            _ => self.push_on_heap(touching),
        }
    }

    #[inline(never)]
    fn push_on_heap(&mut self, touching: Touching<T>) {
        match &mut self.0 {
            Kept::Many(list) => list.push(touching),
            _ => self.0 = Kept::Many(self.iter().copied().chain([touching]).collect()),
        }
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        match &mut self.0 {
            Kept::Many(list) => list.clear(),
            kept => *kept = Kept::None,
        }
    }
}

impl<T> Deref for TouchingList<T> {
    type Target = [Touching<T>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Kept::None => &[],
            Kept::One(list) => list,
            Kept::Two(list) => list,
            Kept::Many(list) => list,
        }
    }
}

impl<'a, T> IntoIterator for &'a TouchingList<T> {
    type Item = &'a Touching<T>;
    type IntoIter = core::slice::Iter<'a, Touching<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: PartialEq> PartialEq for TouchingList<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for TouchingList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
