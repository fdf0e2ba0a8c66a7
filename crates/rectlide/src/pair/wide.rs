//! The formulas of [`Frame`](super::frame::Frame) with a whole pair in each SIMD lane.
//!
//! Every operation has its twin there, on the same operands, so both give the same bits. The twin
//! is worth its keep: in the benchmarks, `overlap-batch` is five times as fast as `overlap`.

use super::frame::FILTER_BOUND;
use crate::math::{Lanes, Scalar, Vec2};

#[derive(Clone, Copy)]
pub(crate) struct WideFrame<L> {
    pub offset: Vec2<L>,
    pub half_a: Vec2<L>,
    pub half_b: Vec2<L>,
    pub axis_a: Vec2<L>,
    pub axis_b: Vec2<L>,
}

#[inline(always)]
fn seen_from<L: Lanes>(axis: Vec2<L>, v: Vec2<L>) -> (L, L) {
    (
        (axis.x * v.x + axis.y * v.y).magnitude(),
        (axis.x * v.y - axis.y * v.x).magnitude(),
    )
}

impl<L: Lanes> WideFrame<L> {
    #[inline(always)]
    fn depths(&self) -> [L; 4] {
        let (cosine, sine) = seen_from(self.axis_a, self.axis_b);
        let (on_a, on_b) = (
            seen_from(self.axis_a, self.offset),
            seen_from(self.axis_b, self.offset),
        );
        let (a, b) = (self.half_a, self.half_b);
        [
            a.x + (b.x * cosine + b.y * sine) - on_a.0,
            a.y + (b.y * cosine + b.x * sine) - on_a.1,
            b.x + (a.x * cosine + a.y * sine) - on_b.0,
            b.y + (a.y * cosine + a.x * sine) - on_b.1,
        ]
    }

    #[inline(always)]
    pub fn least_depth(&self) -> L {
        let [a_x, a_y, b_x, b_y] = self.depths();
        b_x.lesser(b_y).lesser(a_x.lesser(a_y))
    }

    #[inline(always)]
    pub fn normal(&self) -> Vec2<L> {
        let [a_x, a_y, b_x, b_y] = self.depths();
        let zero = a_x.constant(0.0);
        let on_b = b_x.lesser(b_y).below(a_x.lesser(a_y));
        let u = Vec2::choose(on_b, self.axis_b, self.axis_a);
        let on_x = L::choose(on_b, b_x, a_x).below(L::choose(on_b, b_y, a_y));
        let axis = Vec2::choose(on_x, u, Vec2::new(zero - u.y, u.x));
        let ahead = zero.below(axis.x * self.offset.x + axis.y * self.offset.y);
        Vec2::choose(ahead, axis, Vec2::new(zero - axis.x, zero - axis.y))
    }

    #[inline(always)]
    pub fn extent(&self) -> L {
        (self.half_a.x + self.half_b.x) + (self.half_a.y + self.half_b.y)
    }

    #[inline(always)]
    pub fn error_bound<T: Scalar>(&self) -> L {
        rounding_bound::<T, L>(self.extent())
    }

    /// When A's centre, going `way`, enters a B that is wider by twice the cast's rounding bound;
    /// infinite if it does not. So it is never later than a raycast says. This has no twin.
    #[inline(always)]
    pub fn earliest_entry<T: Scalar>(&self, way: Vec2<L>) -> L {
        let (offset, axis, zero) = (self.offset, self.axis_b, way.x.constant(0.0));
        let size =
            (offset.x.magnitude() + offset.y.magnitude()) + (way.x.magnitude() + way.y.magnitude());
        let slack = rounding_bound::<T, L>(self.extent() + size);
        let (mut entry, mut exit) = (zero, zero.constant(f64::INFINITY));
        for (axis, half) in [
            (axis, self.half_b.x),
            (Vec2::new(zero - axis.y, axis.x), self.half_b.y),
        ] {
            let (lead, speed) = (
                axis.x * offset.x + axis.y * offset.y,
                axis.x * way.x + axis.y * way.y,
            );
            let (lead, reach) = (
                L::choose(speed.below(zero), zero - lead, lead),
                half + (slack + slack),
            );
            let speed = speed.magnitude().greater(zero.constant(T::TINY.to_f64()));
            (entry, exit) = (
                entry.greater((lead - reach) / speed),
                exit.lesser((lead + reach) / speed),
            );
        }
        L::choose(exit.below(entry), zero.constant(f64::INFINITY), entry)
    }
}

#[inline(always)]
fn rounding_bound<T: Scalar, L: Lanes>(size: L) -> L {
    size * size.constant(T::EPSILON.to_f64() * FILTER_BOUND) + size.constant(T::TINY.to_f64())
}
