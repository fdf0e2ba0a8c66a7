//! Exact answers from the corners, in big integers. Every float is a whole multiple of 2⁻¹⁰⁷⁴.

use num_bigint::BigInt;
use num_traits::{Float, Zero};
use rectlide::{Rect, Relation, Scalar, Vec2};

pub type Point = [BigInt; 2];

pub const SCALE: usize = 1075;

pub fn whole<T: Scalar>(value: T) -> BigInt {
    let (mantissa, exponent, sign) = value.to_f64().integer_decode();
    (BigInt::from(mantissa) * sign) << (i32::from(exponent) + SCALE as i32) as usize
}

/// At the scale of a product of two floats.
pub fn point<T: Scalar>(v: Vec2<T>) -> Point {
    [whole(v.x) << SCALE, whole(v.y) << SCALE]
}

pub fn corners<T: Scalar>(rect: Rect<T>) -> Vec<Point> {
    let signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)];
    match rect {
        Rect::Aligned(aabb) => {
            let (min, max) = (aabb.min(), aabb.max());
            let end = |sign| if sign < 0 { min } else { max };
            signs
                .map(|(s, t)| point(Vec2::new(end(s).x, end(t).y)))
                .into()
        }
        Rect::Oriented(obb) => {
            let [cx, cy] = point(obb.center());
            let (hx, hy) = (whole(obb.half_extents().x), whole(obb.half_extents().y));
            let (ux, uy) = (whole(obb.axis().x), whole(obb.axis().y));
            let corner = |(s, t): (i32, i32)| {
                [
                    &cx + &hx * &ux * s - &hy * &uy * t,
                    &cy + &hx * &uy * s + &hy * &ux * t,
                ]
            };
            signs.map(corner).into()
        }
        _ => unreachable!(),
    }
}

fn normals<T: Scalar>(rect: Rect<T>) -> Vec<Point> {
    let u = rectlide::Shape::axis(&rect);
    vec![[whole(u.x), whole(u.y)], [-whole(u.y), whole(u.x)]]
}

fn shadow(points: &[Point], [x, y]: &Point) -> (BigInt, BigInt) {
    let mut along: Vec<_> = points.iter().map(|[px, py]| px * x + py * y).collect();
    along.sort();
    (along[0].clone(), along.pop().unwrap())
}

/// How `a` lies to everything that `b` covers, relative to it, during the moves.
pub fn path_relation<T: Scalar>(a: Rect<T>, b: Rect<T>, moves: [Vec2<T>; 2]) -> Relation {
    let (x, y) = (
        whole(moves[1].x) - whole(moves[0].x),
        whole(moves[1].y) - whole(moves[0].y),
    );
    let (mut covered, mut axes) = (corners(b), [normals(a), normals(b)].concat());
    if !(x.is_zero() && y.is_zero()) {
        let ends = corners(b).into_iter();
        covered.extend(ends.map(|[px, py]| [px + (&x << SCALE), py + (&y << SCALE)]));
        axes.push([-y, x]);
    }
    let still = corners(a);
    let depth = |axis| {
        let (p, q) = (shadow(&still, axis), shadow(&covered, axis));
        (p.1 - q.0).min(q.1 - p.0)
    };
    match axes.iter().map(depth).min().unwrap().cmp(&BigInt::ZERO) {
        std::cmp::Ordering::Less => Relation::Separated,
        std::cmp::Ordering::Equal => Relation::Touching,
        std::cmp::Ordering::Greater => Relation::Overlapping,
    }
}

pub fn relation<T: Scalar>(a: Rect<T>, b: Rect<T>) -> Relation {
    path_relation(a, b, [Vec2::ZERO; 2])
}

pub fn contains<T: Scalar>(outer: Rect<T>, inner: Rect<T>) -> bool {
    normals(outer).iter().all(|axis| {
        let (p, q) = (shadow(&corners(outer), axis), shadow(&corners(inner), axis));
        p.0 <= q.0 && q.1 <= p.1
    })
}

/// A box as plain `f64` numbers, with formulas of its own, for dense sampling.
#[derive(Clone, Copy, Debug)]
pub struct Outline(pub [Vec2; 4], pub Vec2);

impl Outline {
    pub fn of<T: Scalar>(shape: &impl rectlide::Shape<T>) -> Self {
        let wide = |v: Vec2<T>| Vec2::new(v.x.to_f64(), v.y.to_f64());
        let (center, half, u) = (
            wide(shape.center()),
            wide(shape.size()) * 0.5,
            wide(shape.axis()),
        );
        let corner = |(s, t): (f64, f64)| center + u * (half.x * s) + u.perp() * (half.y * t);
        Self(
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner),
            u,
        )
    }

    pub fn moved(self, pivot: Vec2, angle: f64, by: Vec2) -> Self {
        let turn = Vec2::new(angle.cos(), angle.sin());
        let corners = self
            .0
            .map(|corner| pivot + (corner - pivot).rotated(turn) + by);
        Self(corners, self.1.rotated(turn))
    }

    /// How far `other` has to move along `direction` to be clear.
    pub fn way_out(&self, other: &Self, direction: Vec2) -> f64 {
        let along = |outline: &Self| outline.0.map(|corner| corner.dot(direction)).into_iter();
        along(self).fold(f64::MIN, f64::max) - along(other).fold(f64::MAX, f64::min)
    }

    /// Negative when apart.
    pub fn depth(&self, other: &Self) -> f64 {
        let axes = [self.1, self.1.perp(), other.1, other.1.perp()].into_iter();
        let ways = axes.map(|axis| self.way_out(other, axis).min(self.way_out(other, -axis)));
        ways.fold(f64::MAX, f64::min)
    }

    /// From a point to the nearest edge.
    pub fn edge_distance(&self, point: Vec2) -> f64 {
        let to_edge = |k: usize| {
            let (from, edge) = (self.0[k], self.0[(k + 1) % 4] - self.0[k]);
            let share = (point - from).dot(edge) / edge.dot(edge).max(1e-300);
            (from + edge * share.clamp(0.0, 1.0) - point).length()
        };
        (0..4).map(to_edge).fold(f64::MAX, f64::min)
    }

    pub fn holds(&self, point: Vec2, slack: f64) -> bool {
        self.depth(&Self([point; 4], self.1)) >= -slack
    }
}
