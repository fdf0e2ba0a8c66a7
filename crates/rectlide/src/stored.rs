//! Values as little-endian bytes, for saved worlds. Reading gives `None` for what makes no sense.

use alloc::vec::Vec;

use crate::math::{Scalar, Vec2};
use crate::shape::{Aabb, Hull, Obb, Outline, Rect};

pub(crate) trait Stored: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(from: &mut &[u8]) -> Option<Self>;
}

#[inline(always)]
pub(crate) fn take<S: Stored>(from: &mut &[u8]) -> Option<S> {
    S::take(from)
}

#[inline(always)]
pub(crate) fn ensure(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// A number of things that each take a byte or more, so it cannot ask for much memory.
#[inline]
pub(crate) fn take_count(from: &mut &[u8]) -> Option<usize> {
    Some(take::<u32>(from)? as usize).filter(|&count| count <= from.len())
}

pub(crate) fn put_all<S: Stored>(list: &[S], out: &mut Vec<u8>) {
    (list.len() as u32).put(out);
    list.iter().for_each(|it| it.put(out));
}

pub(crate) fn take_all<S: Stored>(list: &mut Vec<S>, from: &mut &[u8]) -> Option<()> {
    list.clear();
    (0..take_count(from)?).try_for_each(|_| take(from).map(|it| list.push(it)))
}

/// Reads a list of slots, which have to be below `slots`.
pub(crate) fn take_slots(list: &mut Vec<u32>, slots: usize, from: &mut &[u8]) -> Option<()> {
    take_all(list, from)?;
    ensure(list.iter().all(|&index| (index as usize) < slots))
}

/// One round of a hash. For any `word` it loses nothing of `hash`, and the other way round.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash ^ word.wrapping_mul(ODD))
        .rotate_left(31)
        .wrapping_mul(ODD)
}

/// Four hashes take the words in turn, so that the processor can overlap them.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let (blocks, rest) = bytes.as_chunks::<32>();
    let mut last = [0; 32];
    last[..rest.len()].copy_from_slice(rest);
    let mut lanes = [1, 2, 3, 4];
    for block in blocks.iter().chain([&last]) {
        for (lane, &word) in lanes.iter_mut().zip(block.as_chunks().0) {
            *lane = mix(*lane, u64::from_le_bytes(word));
        }
    }
    lanes.into_iter().fold(bytes.len() as u64, mix)
}

/// Stores the fields of a struct in the order given. It does not compile if one is left out,
/// unless there is a value to take the others from.
macro_rules! fields {
    ($name:ident $(<$scalar:ident>)?: $($field:ident),+ $(; ..$rest:expr)?) => {
        impl $(<$scalar: $crate::math::Scalar>)? $crate::stored::Stored for $name $(<$scalar>)? {
            #[inline]
            fn put(&self, out: &mut alloc::vec::Vec<u8>) {
                $($crate::stored::Stored::put(&self.$field, out);)+
            }

            #[inline]
            fn take(from: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::stored::take(from)?,)+ $(..$rest)? })
            }
        }
    };
}

/// Stores a variant as the byte given.
macro_rules! variants {
    ($name:ident: $($variant:ident = $code:literal),+) => {
        impl $crate::stored::Stored for $name {
            #[inline]
            fn put(&self, out: &mut alloc::vec::Vec<u8>) {
                out.push(match self { $(Self::$variant => $code),+ });
            }

            #[inline]
            fn take(from: &mut &[u8]) -> Option<Self> {
                match $crate::stored::take::<u8>(from)? {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use {fields, variants};

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Stored for $integer {
            #[inline(always)]
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn take(from: &mut &[u8]) -> Option<Self> {
                let (first, rest) = from.split_first_chunk()?;
                *from = rest;
                Some(Self::from_le_bytes(*first))
            }
        }
    )+};
}
integers!(u8, u32, u64);

impl Stored for bool {
    #[inline(always)]
    fn put(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    #[inline(always)]
    fn take(from: &mut &[u8]) -> Option<Self> {
        take::<u8>(from).filter(|&it| it < 2).map(|it| it == 1)
    }
}

impl<T: Scalar> Stored for T {
    #[inline(always)]
    fn put(&self, out: &mut Vec<u8>) {
        match size_of::<T>() {
            4 => (self.to_f64() as f32).to_bits().put(out),
            _ => self.to_f64().to_bits().put(out),
        }
    }

    #[inline(always)]
    fn take(from: &mut &[u8]) -> Option<Self> {
        let value = match size_of::<T>() {
            4 => f32::from_bits(take(from)?).into(),
            _ => f64::from_bits(take(from)?),
        };
        (!value.is_nan()).then(|| T::from_f64(value))
    }
}

impl<S: Stored> Stored for Option<S> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|it| it.put(out));
    }

    #[inline]
    fn take(from: &mut &[u8]) -> Option<Self> {
        match take(from)? {
            true => take(from).map(Some),
            false => Some(None),
        }
    }
}

impl<S: Stored> Stored for Vec<S> {
    fn put(&self, out: &mut Vec<u8>) {
        put_all(self, out);
    }

    fn take(from: &mut &[u8]) -> Option<Self> {
        let mut list = Vec::new();
        take_all(&mut list, from).map(|()| list)
    }
}

impl<S: Stored + Copy + Default, const N: usize> Stored for [S; N] {
    #[inline(always)]
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|it| it.put(out));
    }

    #[inline(always)]
    fn take(from: &mut &[u8]) -> Option<Self> {
        let mut all = [S::default(); N];
        for it in &mut all {
            *it = take(from)?;
        }
        Some(all)
    }
}

fields!(Vec2<T>: x, y);
fields!(Aabb<T>: min, max);

pub(crate) fn is_unit<T: Scalar>(axis: Vec2<T>) -> bool {
    (axis.dot(axis) - T::ONE).magnitude() <= T::EPSILON * T::from_f64(16.0)
}

impl<T: Scalar> Stored for Rect<T> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        matches!(self, Self::Oriented(_)).put(out);
        match *self {
            Self::Aligned(aabb) => aabb.put(out),
            Self::Oriented(obb) => [obb.center, obb.half, obb.axis].put(out),
        }
    }

    #[inline]
    fn take(from: &mut &[u8]) -> Option<Self> {
        if !take::<bool>(from)? {
            let Aabb { min, max } = take(from)?;
            return Aabb::new(min, max).ok().map(Self::Aligned);
        }
        let [center, half, axis] = take::<[Vec2<T>; 3]>(from)?;
        Obb::from_axis(center, half, Vec2::X).ok()?;
        is_unit(axis).then_some(Self::Oriented(Obb { center, half, axis }))
    }
}

impl<T: Scalar> Stored for Outline<T> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Full => out.push(0),
            Self::Round => out.push(1),
            Self::Hull(hull) => {
                out.push(hull.points().len() as u8);
                hull.origin().put(out);
                hull.points().for_each(|point| point.put(out));
            }
        }
    }

    #[inline]
    fn take(from: &mut &[u8]) -> Option<Self> {
        match take::<u8>(from)? {
            0 => Some(Self::Full),
            1 => Some(Self::Round),
            count => take_hull(count.into(), from).map(Self::Hull),
        }
    }
}

fn take_hull<T: Scalar>(count: usize, from: &mut &[u8]) -> Option<Hull<T>> {
    let (origin, mut points) = (take(from)?, [Vec2::ZERO; Hull::<f64>::MAX_VERTICES]);
    let points = points.get_mut(..count)?;
    for point in points.iter_mut() {
        *point = take(from)?;
    }
    // Checking may begin at another corner, and which one is first decides ties.
    let checked = Hull::with_origin(origin, points).ok()?;
    let onward = checked
        .points()
        .cycle()
        .skip(checked.points().position(|it| it == points[0])?);
    ensure(checked.points().len() == count && onward.take(count).eq(points.iter().copied()))?;
    Some(Hull::from_corners(origin, points))
}
