//! How far apart two figures are, or how deep in each other, and in which direction.

use fearless_simd::Simd;

use super::faces::Span;
use super::solid::Pair;
use crate::math::eight::{Eight, widest};
use crate::math::{Lanes, Vec2};
use crate::pair::{Contact, Relation};
use crate::shape::MAX_VERTICES;

#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    /// Negative by the depth.
    pub width: f64,
    /// From A towards B.
    pub normal: Vec2,
    /// The face that the other core is least far behind. B's are numbered on from eight.
    pub face: usize,
}

impl Pair<'_> {
    /// The widest gap on a face's normal. Between round figures, it is the true distance.
    #[inline(never)]
    pub fn gap(&self) -> Gap {
        self.gap_within(f64::INFINITY).unwrap_or_default()
    }

    /// The [`gap`](Self::gap), unless some face shows that it is wider than `near`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gap_within(&self, near: f64) -> Option<Gap> {
        let radius = self.radius();
        let (depth, face) = self.core_depth(-(radius + near))?;
        let (mut width, mut normal) = (-depth - radius, self.normal_of(face));
        if radius > 0.0 && depth < 0.0 {
            let span = self.shortest_span();
            width = span.length - radius;
            // Over a face, its own normal is free of the span's rounding.
            if span.length + depth > self.error(Vec2::ZERO) * 0.125 {
                normal = span.direction + Vec2::ZERO;
            }
        }
        Some(Gap {
            width,
            normal,
            face,
        })
    }

    /// The least depth of one core behind a face of the other, and that face, if it is over `floor`.
    #[inline(never)]
    fn core_depth(&self, floor: f64) -> Option<(f64, usize)> {
        widest!(simd => self.core_depth_with(simd, floor))
    }

    #[inline(always)]
    fn core_depth_with<S: Simd>(&self, simd: S, floor: f64) -> Option<(f64, usize)> {
        let [a, b] = self.faces(simd);
        let on_a = a.depths(&b);
        if on_a.up_to(floor) != 0 {
            return None;
        }
        let on_b = b.depths(&a);
        if on_b.up_to(floor) != 0 {
            return None;
        }
        Some(self.least([on_a, on_b]))
    }

    /// The shortest span between cores that are apart.
    #[inline(never)]
    pub fn shortest_span(&self) -> Span {
        widest!(simd => {
            let [a, b] = self.faces(simd);
            self.span(&a, &b)
        })
    }

    /// The normal of a face of either core, from A towards B.
    #[inline(always)]
    pub fn normal_of(&self, face: usize) -> Vec2 {
        let (owner, side) =
            core::hint::select_unpredictable(face < MAX_VERTICES, (&self.a, 1.0), (&self.b, -1.0));
        owner.normal(face) * side + Vec2::ZERO
    }

    /// The least of the values for A's faces and for B's, and its face.
    #[inline(always)]
    pub fn least<S: Simd>(&self, [on_a, on_b]: [Eight<S>; 2]) -> (f64, usize) {
        let least = on_a.lesser(on_b).lowest();
        let real = ((1 << self.a.faces()) - 1) | ((1 << self.b.faces()) - 1) << MAX_VERTICES;
        let tied = (on_a.up_to(least) | on_b.up_to(least) << MAX_VERTICES) & real;
        match tied.is_power_of_two() {
            true => (least, tied.trailing_zeros() as usize),
            false => (least, self.break_tie(tied)),
        }
    }

    /// As for boxes: A before B, a frame's y axis before its x axis, and then the negative.
    #[inline(never)]
    fn break_tie(&self, tied: u32) -> usize {
        let (first, solid, side) = match tied.trailing_zeros() as usize {
            ..MAX_VERTICES => (0, &self.a, 1.0),
            _ => (MAX_VERTICES, &self.b, -1.0),
        };
        let mut best = (first, (-1.0, 0.0));
        for face in (0..solid.faces()).filter(|face| tied >> (first + face) & 1 == 1) {
            let normal = solid.rim.normal(face) * side;
            let merit = (normal.y.abs(), -normal.y - normal.x * 0.5);
            if merit > best.1 {
                best = (first + face, merit);
            }
        }
        best.0
    }

    #[inline]
    pub fn relation(&self) -> Relation {
        let slack = self.slack(Vec2::ZERO);
        (self.gap_within(slack)).map_or(Relation::Separated, |gap| self.settle(gap.width, slack))
    }

    #[inline(always)]
    fn settle(&self, width: f64, slack: f64) -> Relation {
        match width.abs() > slack {
            true => Relation::from_clear_depth(-width),
            false => self.close_relation([Vec2::ZERO; 2]),
        }
    }

    /// The contact, if the figures collide, and its face. An overlap's depth may have rounded to
    /// zero or less.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contact(&self) -> Option<(Contact, usize)> {
        let slack = self.slack(Vec2::ZERO);
        let gap = self.gap_within(slack)?;
        let contact = Contact {
            relation: self.settle(gap.width, slack),
            depth: -gap.width,
            normal: gap.normal,
        };
        self.counts(contact.relation).then_some((contact, gap.face))
    }
}
