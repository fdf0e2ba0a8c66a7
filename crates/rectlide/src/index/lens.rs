use alloc::vec::Vec;

use crate::math::{Scalar, Vec2};
use crate::pair::Policy;
use crate::shape::{Aabb, Convex, Framed, Obb, Rect, Shape};

/// How a search sees a box: as bounds, widened by the tolerance, in the search's own axes.
#[derive(Clone, Copy)]
pub(super) struct Lens<T> {
    /// Whether the bounds need no margin and no turn.
    plain: bool,
    margin: T,
    margin_per_scale: T,
    /// The search's x axis.
    axis: Vec2<T>,
    /// Whether x and y are exchanged.
    pub transposed: bool,
}

impl<T: Scalar> Lens<T> {
    /// A lens through which boxes that collide, or are `within` of each other, have bounds that meet.
    pub fn new(policy: Policy<T>, within: Option<T>) -> Self {
        // The extra covers the rounding of the turn, and of the distance that is compared.
        let margin = (policy.absolute + within.unwrap_or(T::ZERO)) * T::from_f64(0.501);
        Self {
            plain: policy.is_exact() && within.is_none(),
            margin,
            margin_per_scale: policy.relative + T::EPSILON * T::from_f64(16.0),
            axis: Vec2::X,
            transposed: false,
        }
    }

    /// Turns to lie along the boxes, if that halves a sample's bounds. Long parallel diagonals
    /// have bounds that all meet although the boxes do not.
    #[inline(never)]
    pub fn aligned_with(self, shapes: &[Rect<T>; 32]) -> Self {
        let area = |lens: &Self, shape: &Rect<T>| {
            let size = lens.bounds_of_sample(*shape).size();
            size.x * size.y
        };
        let (mut total, mut own, mut largest) = (T::ZERO, T::ZERO, (T::ZERO, &shapes[0]));
        for shape in shapes {
            let (area, size) = (area(&self, shape), shape.size());
            (total, own) = (total + area, own + size.x * size.y);
            if area > largest.0 {
                largest = (area, shape);
            }
        }
        let turned = Self {
            plain: false,
            axis: largest.1.axis(),
            ..self
        };
        let turned_total = || (shapes.iter()).fold(T::ZERO, |sum, it| sum + area(&turned, it));
        if own * T::TWO < total && turned_total() * T::TWO < total {
            turned
        } else {
            self
        }
    }

    pub fn transpose(self) -> Self {
        Self {
            transposed: !self.transposed,
            ..self
        }
    }

    /// Extends `out` with `map` of each shape's bounds. The usual lens gets a loop without branches.
    #[inline(always)]
    pub fn extend<V>(
        &self,
        out: &mut Vec<V>,
        shapes: impl Iterator<Item = impl Convex<T>>,
        mut map: impl FnMut(Aabb<T>) -> V,
    ) {
        if self.plain && !self.transposed {
            out.extend(shapes.map(|shape| map(shape.frame().loose_bounds())));
        } else {
            out.extend(shapes.map(|shape| map(self.bounds(&shape))));
        }
    }

    #[inline(never)]
    pub fn bounds_of_sample(&self, shape: Rect<T>) -> Aabb<T> {
        self.bounds(&shape)
    }

    #[inline(always)]
    fn bounds(&self, shape: &impl Convex<T>) -> Aabb<T> {
        let mut rect = shape.frame();
        let bounds = if self.plain {
            rect.loose_bounds()
        } else {
            let margin = self.margin + self.margin_per_scale * rect.scale();
            if self.axis != Vec2::X {
                let obb = rect.to_obb();
                rect = Rect::Oriented(Obb {
                    center: obb.center.seen_from(self.axis),
                    axis: obb.axis.seen_from(self.axis),
                    ..obb
                });
            }
            rect.loose_bounds().grown(margin)
        };
        if !self.transposed {
            return bounds;
        }
        Aabb {
            min: bounds.min.swapped(),
            max: bounds.max.swapped(),
        }
    }
}

/// Divides a range into equal cells. A larger value never gets a smaller cell, which is all that
/// correctness needs; values outside the range go to the end cells.
#[derive(Clone, Copy)]
pub(super) struct Ruler<T> {
    low: T,
    scale: T,
    last: T,
}

impl<T: Scalar> Ruler<T> {
    pub fn new(low: T, high: T, cells: usize) -> Self {
        let last = T::from_f64((cells - 1) as f64);
        let scale = (last / (high - low).greater(T::TINY)).lesser(T::ONE / T::TINY);
        Self { low, scale, last }
    }

    #[inline(always)]
    pub fn cell(&self, value: T) -> usize {
        let position = (value - self.low) * self.scale;
        position.between(T::ZERO, self.last).small_index() as usize
    }
}
