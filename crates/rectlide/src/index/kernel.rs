//! The SIMD tests of one box against a block of others.

use fearless_simd::Simd;

use crate::math::simd::{BLOCK, Vector};
use crate::math::{Lanes, Scalar, Vec2};
use crate::pair::WideFrame;
use crate::shape::Aabb;

/// A bit for each box of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Verdicts {
    /// The pair may be wanted.
    pub maybe: u16,
    /// It is, with no need for the exact test.
    pub surely: u16,
}

/// A test on boxes that are described by `N` numbers.
pub(super) trait Kernel<T: Scalar, const N: usize>: Copy {
    /// Lanes from `len` on may be left out.
    fn test<S: Simd>(self, simd: S, one: [T; N], block: [&[T]; N], len: usize) -> Verdicts;
}

/// Compares bounds: `min_x`, `min_y`, `max_x` and `max_y`.
#[derive(Clone, Copy)]
pub(super) struct Bounds<const STRICT: bool> {
    /// All bits if the bounds are the boxes themselves, and none if they only enclose them.
    pub decisive: u16,
}

impl<T: Scalar, const STRICT: bool> Kernel<T, 4> for Bounds<STRICT> {
    #[inline(always)]
    fn test<S: Simd>(
        self,
        simd: S,
        [min_x, min_y, max_x, max_y]: [T; 4],
        block: [&[T]; 4],
        _: usize,
    ) -> Verdicts {
        let (min, max) = (Vec2::new(min_x, min_y), Vec2::new(max_x, max_y));
        Verdicts {
            maybe: meeting::<S, T, STRICT>(simd, block, &Aabb { min, max }) as u16,
            surely: self.decisive,
        }
    }
}

/// A bit for each of a block of bounds that overlaps `query`, or touches it unless `STRICT`.
#[inline(always)]
pub(super) fn meeting<S: Simd, T: Scalar, const STRICT: bool>(
    simd: S,
    columns: [&[T]; 4],
    query: &Aabb<T>,
) -> u32 {
    #[inline(always)]
    fn ordered<S, T, V: Vector<S, T>, const STRICT: bool>(low: V, high: V) -> V::Mask {
        if STRICT {
            low.below(high)
        } else {
            low.at_most(high)
        }
    }
    let mut bits = 0;
    for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
        let min_x = T::Vector::<S>::load(simd, &columns[0][lane..]);
        let min_y = T::Vector::<S>::load(simd, &columns[1][lane..]);
        let max_x = T::Vector::<S>::load(simd, &columns[2][lane..]);
        let max_y = T::Vector::<S>::load(simd, &columns[3][lane..]);
        let in_x = T::Vector::<S>::both(
            ordered::<S, T, _, STRICT>(min_x, Vector::splat(simd, query.max.x)),
            ordered::<S, T, _, STRICT>(Vector::splat(simd, query.min.x), max_x),
        );
        let in_y = T::Vector::<S>::both(
            ordered::<S, T, _, STRICT>(min_y, Vector::splat(simd, query.max.y)),
            ordered::<S, T, _, STRICT>(Vector::splat(simd, query.min.y), max_y),
        );
        bits |= T::Vector::<S>::bits(T::Vector::<S>::both(in_x, in_y)) << lane;
    }
    bits
}

/// The separating-axis filter on centre, half extents and axis. On a whole block it costs less
/// than comparing the bounds and then testing the survivors one by one.
#[derive(Clone, Copy)]
pub(super) struct Oriented;

impl<T: Scalar> Kernel<T, 6> for Oriented {
    #[inline(always)]
    fn test<S: Simd>(self, simd: S, one: [T; 6], block: [&[T]; 6], len: usize) -> Verdicts {
        let (mut maybe, mut surely) = (0, 0);
        for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
            let (x, y) = (
                T::Vector::<S>::load(simd, &block[0][lane..]),
                T::Vector::<S>::load(simd, &block[1][lane..]),
            );
            let frame = WideFrame {
                offset: Vec2::new(
                    x - Vector::splat(simd, one[0]),
                    y - Vector::splat(simd, one[1]),
                ),
                half_a: Vec2::new(Vector::splat(simd, one[2]), Vector::splat(simd, one[3])),
                axis_a: Vec2::new(Vector::splat(simd, one[4]), Vector::splat(simd, one[5])),
                half_b: Vec2::new(
                    Vector::load(simd, &block[2][lane..]),
                    Vector::load(simd, &block[3][lane..]),
                ),
                axis_b: Vec2::new(
                    Vector::load(simd, &block[4][lane..]),
                    Vector::load(simd, &block[5][lane..]),
                ),
            };
            let (depth, bound) = (frame.least_depth(), frame.error_bound::<T>());
            maybe |= T::Vector::<S>::bits((depth.constant(0.0) - bound).at_most(depth)) << lane;
            surely |= T::Vector::<S>::bits(bound.below(depth)) << lane;
            if len <= lane + T::Vector::<S>::LEN {
                break;
            }
        }
        Verdicts {
            maybe: maybe as u16,
            surely: surely as u16,
        }
    }
}

/// Compares the distance between two centres with the sum of the radii, squared.
#[derive(Clone, Copy)]
pub(super) struct Circles;

impl<T: Scalar> Kernel<T, 3> for Circles {
    #[inline(always)]
    fn test<S: Simd>(self, simd: S, one: [T; 3], block: [&[T]; 3], len: usize) -> Verdicts {
        let (mut maybe, mut surely) = (0, 0);
        for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
            let x = T::Vector::<S>::load(simd, &block[0][lane..]) - Vector::splat(simd, one[0]);
            let y = T::Vector::<S>::load(simd, &block[1][lane..]) - Vector::splat(simd, one[1]);
            let radius =
                T::Vector::<S>::load(simd, &block[2][lane..]) + Vector::splat(simd, one[2]);
            let (apart, reach) = (x * x + y * y, radius * radius);
            // The two sides are off by four roundings and by three, or by what underflow loses.
            let error = reach * Vector::splat(simd, T::EPSILON * T::from_f64(8.0))
                + Vector::splat(simd, T::TINY);
            maybe |= T::Vector::<S>::bits(apart.at_most(reach + error)) << lane;
            surely |= T::Vector::<S>::bits((apart + error).below(reach)) << lane;
            if len <= lane + T::Vector::<S>::LEN {
                break;
            }
        }
        Verdicts {
            maybe: maybe as u16,
            surely: surely as u16,
        }
    }
}
