//! The outlines in a level, and which of them are rectangles.

use rectlide::{Aabb, Obb, Rect, Vec2};

/// Editors save about six digits, so a rectangle's corners are off by up to this part of its size.
const SAVED_PRECISION: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) enum Figure {
    /// Four corners in order around the outline.
    Quad([Vec2; 4]),
    /// Any other shape, by its name.
    Other(&'static str),
}

fn is_straight(before: Vec2, at: Vec2, after: Vec2) -> bool {
    let (first, second) = (at - before, after - at);
    first.dot(second) >= 0.0
        && first.cross(second).abs() <= SAVED_PRECISION * first.length() * second.length()
}

impl Figure {
    /// From the origin to `size`.
    pub fn rectangle(size: Vec2) -> Self {
        Self::Quad([[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]].map(Vec2::from))
    }

    /// Repeated points, and points along a side, do not count as corners.
    pub fn polygon(mut points: Vec<Vec2>) -> Self {
        points.dedup();
        if points.first() == points.last() {
            points.pop();
        }
        let around = |index: usize| points[index % points.len()];
        let corners: Vec<Vec2> = (1..=points.len())
            .filter(|&at| !is_straight(around(at - 1), around(at), around(at + 1)))
            .map(around)
            .collect();
        (corners.try_into()).map_or(Self::Other("polygon"), Self::Quad)
    }

    pub fn map(self, transform: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Quad(corners) => Self::Quad(corners.map(transform)),
            other => other,
        }
    }

    /// The box, or else the name of the shape. A box's x axis is its side nearest the level's.
    pub fn to_box(self) -> Result<Result<Rect, rectlide::Error>, &'static str> {
        let [a, b, c, d] = match self {
            Self::Quad(corners) => corners,
            Self::Other(name) => return Err(name),
        };
        let is_aligned = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x
        };
        if is_aligned(a, b, c, d) || is_aligned(a, d, c, b) {
            return Ok(Aabb::from_corners(a, c).map(Rect::from));
        }
        // A rectangle's diagonals are equally long and halve each other.
        let slack = SAVED_PRECISION * (c - a).length();
        let skew = ((c - a).length() - (d - b).length()).abs();
        if skew > slack || ((a + c) - (b + d)).length() > slack {
            return Err("polygon");
        }
        let (mut long, mut short) = ((b - a + (c - d)) * 0.5, (d - a + (c - b)) * 0.5);
        if long.length() < short.length() {
            (long, short) = (short, long);
        }
        let (axis, size) = match long.x.abs() >= long.y.abs() {
            true => (long, [long.length(), short.length()]),
            false => (long.perp(), [short.length(), long.length()]),
        };
        let axis = axis * (axis.x.signum() / axis.length());
        Ok(Obb::from_axis((a + b + c + d) * 0.25, size, axis).map(Rect::from))
    }
}
