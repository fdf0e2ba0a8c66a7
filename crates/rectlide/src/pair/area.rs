use super::frame::Frame;
use super::outlined::if_outlined;
use super::overlaps;
use crate::math::{Scalar, Vec2};
use crate::shape::{Convex, Framed, Rect, Shape};

/// Each cut adds at most one vertex to a convex outline.
const MAX_VERTICES: usize = 8;

/// The convex common part of two boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon<T = f64> {
    vertices: [Vec2<T>; MAX_VERTICES],
    count: usize,
    area: T,
}

impl<T: Scalar> Polygon<T> {
    const EMPTY: Self = Self {
        vertices: [Vec2::ZERO; MAX_VERTICES],
        count: 0,
        area: T::ZERO,
    };

    /// Up to eight world positions, turning from +x towards +y.
    pub fn vertices(&self) -> &[Vec2<T>] {
        &self.vertices[..self.count]
    }

    /// The area. It is as accurate far from the origin as near it.
    pub fn area(&self) -> T {
        self.area
    }

    #[inline(always)]
    fn push(&mut self, vertex: Vec2<T>) {
        // Only rounding on an outline with no area could make a ninth.
        if self.count < MAX_VERTICES {
            self.vertices[self.count] = vertex;
            self.count += 1;
        }
    }

    /// Keeps the part with `x <= limit`, and gives it a quarter turn, ready for the next side.
    #[inline(always)]
    fn cut_and_turn(&self, limit: T) -> Self {
        let mut kept = Self::EMPTY;
        let Some(&(mut from)) = self.vertices().last() else {
            return kept;
        };
        for &to in self.vertices() {
            if from.x.lesser(to.x) < limit && limit < from.x.greater(to.x) {
                let share = (limit - from.x) / (to.x - from.x);
                kept.push(Vec2::new(limit, from.y + (to.y - from.y) * share).perp());
            }
            if to.x <= limit {
                kept.push(to.perp());
            }
            from = to;
        }
        kept
    }
}

/// The part of B inside A, in A's own frame.
pub(super) fn clipped<T: Scalar>(frame: &Frame<T>) -> Polygon<T> {
    let mut polygon = Polygon::EMPTY;
    for corner in frame.corners_of_b() {
        polygon.push(corner);
    }
    let half = frame.half_a;
    for limit in [half.x, half.y, half.x, half.y] {
        polygon = polygon.cut_and_turn(limit);
    }
    let first = polygon.vertices[0];
    let fan = polygon.vertices().windows(2);
    let doubled = fan.fold(T::ZERO, |sum, edge| {
        sum + (edge[0] - first).cross(edge[1] - first)
    });
    polygon.area = (doubled * T::HALF).greater(T::ZERO);
    polygon
}

fn area<T: Scalar>(size: Vec2<T>) -> T {
    size.x * size.y
}

/// The common part of two boxes. It is empty unless they overlap.
pub fn intersection<T: Scalar>(a: &impl Shape<T>, b: &impl Shape<T>) -> Polygon<T> {
    if !overlaps(a, b) {
        return Polygon::EMPTY;
    }
    // Relative to the smaller box, the vertices keep the most digits.
    let (a, b) = if b.size().taxicab() < a.size().taxicab() {
        (b.rect(), a.rect())
    } else {
        (a.rect(), b.rect())
    };
    if let (Rect::Aligned(a), Rect::Aligned(b)) = (a, b) {
        let common = a.intersection(&b).unwrap_or(a);
        let mut polygon = Polygon::EMPTY;
        common.corners().into_iter().for_each(|at| polygon.push(at));
        polygon.area = area(common.size());
        return polygon;
    }
    let frame = Frame::new(a, b);
    let mut polygon = clipped(&frame);
    for vertex in &mut polygon.vertices[..polygon.count] {
        *vertex = a.center() + vertex.rotated(frame.axis_a);
    }
    polygon.area = polygon.area.lesser(area(a.size()).lesser(area(b.size())));
    polygon
}

/// The area that two shapes share: for boxes, that of their [`intersection`]. Arcs are integrated
/// in closed form.
#[inline]
pub fn intersection_area<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> T {
    if_outlined(a, b, |figures| figures.common_area())
        .unwrap_or_else(|| intersection(&a.frame(), &b.frame()).area)
}

/// Intersection over union, from 0 to 1. It is 0 when either shape has no area.
///
/// ```
/// use rectlide::{Obb, iou};
/// let detected = Obb::new([4e6, 5e5], [4.5, 1.8], 0.7)?;
/// assert_eq!(iou(&detected, &detected), 1.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn iou<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> T {
    let common = intersection_area(a, b);
    if common == T::ZERO {
        return T::ZERO;
    }
    (common / (a.figure_ref().area() + b.figure_ref().area() - common)).lesser(T::ONE)
}
