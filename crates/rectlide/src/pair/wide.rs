//! The formulas of [`Frame`](super::frame::Frame) with a whole pair in each SIMD lane.
//!
//! Every operation has its twin there, on the same operands, so both give the same bits.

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

#[inline(always)]
fn choose<L: Lanes>(mask: L::Mask, yes: Vec2<L>, no: Vec2<L>) -> Vec2<L> {
    Vec2::new(L::choose(mask, yes.x, no.x), L::choose(mask, yes.y, no.y))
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
        let u = choose(on_b, self.axis_b, self.axis_a);
        let on_x = L::choose(on_b, b_x, a_x).below(L::choose(on_b, b_y, a_y));
        let axis = choose(on_x, u, Vec2::new(zero - u.y, u.x));
        let ahead = zero.below(axis.x * self.offset.x + axis.y * self.offset.y);
        choose(ahead, axis, Vec2::new(zero - axis.x, zero - axis.y))
    }

    #[inline(always)]
    pub fn extent(&self) -> L {
        (self.half_a.x + self.half_b.x) + (self.half_a.y + self.half_b.y)
    }

    #[inline(always)]
    pub fn error_bound<T: Scalar>(&self) -> L {
        let extent = self.extent();
        extent * extent.constant(T::EPSILON.to_f64() * FILTER_BOUND)
            + extent.constant(T::TINY.to_f64())
    }
}
