//! Any figure as a convex core and a radius, in `f64`, for code that is compiled once.

use super::hull::MAX_VERTICES;
use super::{Aabb, FigureRef, Outline, Rim, corner_offsets};
use crate::math::{Bound, Scalar, Vec2, widen};

/// The points within `radius` of a convex polygon, a segment or a point.
///
/// A box has four vertices even when it is flat, a segment or a capsule two, and a circle one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core {
    /// From the frame's centre along the world's axes, turning from +x towards +y. The places past
    /// `count` repeat the first.
    pub vertices: [Vec2; MAX_VERTICES],
    /// Outward and of unit length, for the edge from each vertex to the next. A circle's means
    /// nothing. The places past `count` repeat the first.
    pub normals: [Vec2; MAX_VERTICES],
    pub count: usize,
    pub radius: f64,
}

impl Core {
    pub fn new<T: Scalar>(figure: FigureRef<'_, T>) -> Self {
        let obb = figure.frame.to_obb();
        Self::in_frame(figure.outline, widen(obb.half), widen(obb.axis))
    }

    /// An outline in a frame of these half extents and this axis.
    #[inline]
    pub fn in_frame<T: Scalar>(outline: &Outline<T>, half: Vec2, axis: Vec2) -> Self {
        match outline {
            Outline::Full => Self::of_box(half, axis),
            Outline::Round => Self::of_round(half, axis),
            Outline::Hull(hull) => Self::of_hull(hull.rim.widened(&mut None), axis),
        }
    }

    fn of_box(half: Vec2, axis: Vec2) -> Self {
        let [a, b, c, d] = corner_offsets(half, axis);
        let along = unit(axis);
        let down = -along.perp();
        Self {
            vertices: [a, b, c, d, a, a, a, a],
            normals: [down, along, -down, -along, down, down, down, down],
            count: 4,
            radius: 0.0,
        }
    }

    fn of_round(half: Vec2, axis: Vec2) -> Self {
        let along = if half.x < half.y { axis.perp() } else { axis };
        let (end, side) = (along * (half.x - half.y).abs(), unit(along).perp());
        let (mut vertices, mut normals) = ([-end; MAX_VERTICES], [-side; MAX_VERTICES]);
        (vertices[1], normals[1]) = (end, side);
        Self {
            vertices,
            normals,
            count: 1 + usize::from(half.x != half.y),
            radius: half.x.at_most(half.y),
        }
    }

    fn of_hull(rim: &Rim, axis: Vec2) -> Self {
        let along = unit(axis);
        let mut vertices = [(rim.point(0) - rim.origin).rotated(axis); MAX_VERTICES];
        let mut normals = [rim.normal(0).rotated(along) + Vec2::ZERO; MAX_VERTICES];
        for (k, place) in rim.places().enumerate() {
            vertices[k] = (rim.point(place) - rim.origin).rotated(axis);
            normals[k] = rim.normal(place).rotated(along) + Vec2::ZERO;
        }
        Self {
            vertices,
            normals,
            count: rim.corners.into(),
            radius: 0.0,
        }
    }

    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices[..self.count]
    }

    /// The greatest `direction · vertex`. The radius is not in it.
    #[inline]
    pub fn support(&self, direction: Vec2) -> f64 {
        let along = self.vertices().iter().map(|vertex| vertex.dot(direction));
        along.fold(f64::NEG_INFINITY, crate::math::Lanes::greater)
    }

    /// The width of the narrowest slot that the figure passes through.
    pub fn least_width(&self) -> f64 {
        let across =
            |k: usize| self.vertices[k].dot(self.normals[k]) + self.support(-self.normals[k]);
        let least = (0..self.count)
            .map(across)
            .fold(f64::INFINITY, f64::at_most);
        // Rounding would give a segment a width.
        2.0 * self.radius
            + if self.count > 2 {
                least.at_least(0.0)
            } else {
                0.0
            }
    }

    /// Relative to the frame's centre, to rounding.
    pub fn bounds(&self) -> Aabb {
        let around = |bounds: Aabb, &vertex| bounds.union(&Aabb::point(vertex));
        let Aabb { min, max } =
            (self.vertices().iter()).fold(Aabb::point(self.vertices[0]), around);
        Aabb {
            min: min - Vec2::splat(self.radius),
            max: max + Vec2::splat(self.radius),
        }
    }
}

/// The direction of a vector that is not zero.
#[inline]
pub(crate) fn unit(vector: Vec2) -> Vec2 {
    /// Below this length, the square has lost digits to underflow.
    const SHORTEST: f64 = 1e-140;
    match vector.length() {
        length if length > SHORTEST => vector / length + Vec2::ZERO,
        _ => vector.direction().unwrap_or(Vec2::X),
    }
}
