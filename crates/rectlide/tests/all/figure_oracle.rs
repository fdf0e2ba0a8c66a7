//! Figures of every kind, and answers about them that take another road than the library's: the
//! convex hull of all differences between two cores, in big integers and in floats.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use num_bigint::BigInt;
use num_traits::Signed;
use rectlide::{
    Figure, Hull, Obb, Outline, Rect, Relation, Scalar, Shape, Vec2, closest_points, contact,
};

use crate::oracle::{Point, SCALE, corners, point, whole};
use crate::random::{Random, vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Circle,
    Capsule,
    Segment,
    Polygon,
}

pub const KINDS: [Kind; 5] = [
    Kind::Box,
    Kind::Circle,
    Kind::Capsule,
    Kind::Segment,
    Kind::Polygon,
];

/// Every mix in turn.
pub fn mix(case: usize) -> [Kind; 2] {
    [KINDS[case % 5], KINDS[case / 5 % 5]]
}

pub fn wide<T: Scalar>(v: Vec2<T>) -> Vec2 {
    Vec2::new(v.x.to_f64(), v.y.to_f64())
}

impl Random {
    /// On an ellipse, with up to eight vertices.
    fn convex(&mut self) -> Vec<Vec2> {
        let (count, size) = (
            3 + self.below(6),
            [self.range(0.2, 1.5), self.range(0.2, 1.5)],
        );
        let mut at =
            |k: usize| Vec2::from_angle((k as f64 + self.range(0.0, 0.9)) * TAU / count as f64);
        (0..count)
            .map(&mut at)
            .map(|v| Vec2::new(v.x * size[0], v.y * size[1]))
            .collect()
    }

    pub fn figure<T: Scalar>(&mut self, kind: Kind, reach: f64) -> Figure<T> {
        let frame = self.obb::<T>(reach);
        let (center, angle) = (frame.center(), frame.angle());
        match kind {
            Kind::Box => Ok(frame.into()),
            Kind::Circle => Figure::circle(center, frame.half_extents().x),
            Kind::Capsule => Figure::new(frame, Outline::Round),
            Kind::Segment => Figure::segment(center + self.vector(2.0), center + self.vector(2.0)),
            Kind::Polygon => {
                let points: Vec<_> = self
                    .convex()
                    .iter()
                    .map(|v| center + vector(v.x, v.y))
                    .collect();
                Figure::polygon(&points).unwrap().rotated(angle)
            }
        }
        .unwrap()
    }

    /// Often of no size, on a grid, a sliver, quarter-turned, or turned by next to nothing.
    pub fn awkward_figure<T: Scalar>(&mut self, kind: Kind, around: f64) -> Figure<T> {
        let frame = self.awkward::<T>(around);
        let (center, step) = (frame.center(), self.pick(&[1.0, 1.0, 0.5, 0.1, 1e-7]));
        let squash = self.pick(&[1.0, 1.0, 1.0, 1e-9, 1e-200]);
        let snapped = |v: Vec2| {
            vector::<T>(
                (v.x * 1.5 / step).round() * step,
                (v.y * 1.5 / step).round() * step * squash,
            )
        };
        let points: Vec<_> = self.convex().into_iter().map(snapped).collect();
        let points = &points[..if kind == Kind::Segment {
            2
        } else {
            points.len()
        }];
        let placed: Vec<_> = points.iter().map(|&offset| center + offset).collect();
        let in_frame = |hull| {
            Figure::new(
                Obb::from_axis(center, vector(6.0, 6.0), frame.axis())?,
                Outline::Hull(hull),
            )
        };
        let round = |size| Figure::new(Obb::from_axis(center, size, frame.axis())?, Outline::Round);
        let made = match kind {
            Kind::Box => Ok(frame.into()),
            Kind::Circle => round([frame.size().x; 2]),
            Kind::Capsule => round(frame.size().into()),
            _ if self.below(2) == 0 => Hull::new(points).and_then(in_frame),
            Kind::Segment => Figure::segment(placed[0], placed[1]),
            Kind::Polygon => Figure::polygon(&placed),
        };
        made.unwrap_or_else(|_| self.awkward_figure(kind, around))
    }

    /// Half of these pairs are moved to within rounding of touching.
    pub fn awkward_figures<T: Scalar>(&mut self, kinds: [Kind; 2]) -> [Figure<T>; 2] {
        let around = self.pick(&[0.0, 0.0, 0.0, 0.0, 1e3, 4e6, T::LIMIT.to_f64() * 1e-3]);
        let [a, b] = kinds.map(|kind| self.awkward_figure::<T>(kind, around));
        let shift = match contact(&a, &b) {
            _ if self.below(2) == 0 => Vec2::ZERO,
            Some(found) => found.mtv_for_b(),
            None => closest_points(&a, &b).on_a - closest_points(&a, &b).on_b,
        };
        [a, b.translated(shift).unwrap()]
    }
}

/// The vertices of the core and the radius, at the scale of a product of two floats.
fn exact_core<T: Scalar>(figure: &Figure<T>) -> (Vec<Point>, BigInt) {
    let Rect::Oriented(obb) = figure.frame() else {
        return (corners(figure.frame()), BigInt::ZERO);
    };
    let ([cx, cy], ux, uy) = (
        point(obb.center()),
        whole(obb.axis().x),
        whole(obb.axis().y),
    );
    let place = |x: BigInt, y: BigInt| [&cx + &x * &ux - &y * &uy, &cy + &x * &uy + &y * &ux];
    match figure.outline() {
        Outline::Round => {
            let (x, y) = (whole(obb.half_extents().x), whole(obb.half_extents().y));
            let radius = x.clone().min(y.clone());
            let ends = [1, -1].map(|side| place((&x - &radius) * side, (&y - &radius) * side));
            (ends.into(), radius << SCALE)
        }
        Outline::Hull(hull) => {
            let from = hull.origin();
            let placed =
                |at: Vec2<T>| place(whole(at.x) - whole(from.x), whole(at.y) - whole(from.y));
            (hull.points().map(placed).collect(), BigInt::ZERO)
        }
        _ => (corners(figure.frame()), BigInt::ZERO),
    }
}

fn minus(a: &Point, b: &Point) -> Point {
    [&a[0] - &b[0], &a[1] - &b[1]]
}

fn dot(a: &Point, b: &Point) -> BigInt {
    &a[0] * &b[0] + &a[1] * &b[1]
}

fn cross(a: &Point, b: &Point) -> BigInt {
    &a[0] * &b[1] - &a[1] * &b[0]
}

/// The strictly convex hull, counter-clockwise, of points that are sorted and differ.
fn hull<P: Clone>(sorted: &[P], turns_left: impl Fn(&P, &P, &P) -> bool) -> Vec<P> {
    let mut all: Vec<P> = Vec::new();
    for half in [
        sorted.iter().collect::<Vec<_>>(),
        sorted.iter().rev().collect(),
    ] {
        let start = all.len();
        for next in half {
            while all.len() >= start + 2
                && !turns_left(&all[all.len() - 2], &all[all.len() - 1], next)
            {
                all.pop();
            }
            all.push(next.clone());
        }
        all.pop();
    }
    if all.is_empty() { sorted.to_vec() } else { all }
}

/// How the origin lies to everything within `radius` of the hull of `points`. With a negative
/// radius, to everything that deep inside it.
fn origin_relation(mut points: Vec<Point>, radius: BigInt) -> Relation {
    // Most of the digits are trailing zeros.
    let all = points.iter().flatten().chain([&radius]);
    let unused = all.filter_map(BigInt::trailing_zeros).min().unwrap_or(0);
    points
        .iter_mut()
        .flatten()
        .for_each(|number| *number >>= unused);
    let radius = radius >> unused;
    points.sort();
    points.dedup();
    let ring = hull(&points, |a, b, c| {
        cross(&minus(b, a), &minus(c, a)).is_positive()
    });
    let edges = || (0..ring.len()).map(|k| (&ring[k], &ring[(k + 1) % ring.len()]));
    let inside = ring.len() > 2 && edges().all(|(a, b)| cross(a, b).is_positive());
    let against_radius = |(a, b): (&Point, &Point)| {
        let side = minus(b, a);
        match (dot(a, &side).is_negative(), dot(b, &side).is_positive()) {
            (false, _) => dot(a, a).cmp(&radius.pow(2)),
            (_, false) => dot(b, b).cmp(&radius.pow(2)),
            _ => cross(a, b).pow(2).cmp(&(radius.pow(2) * dot(&side, &side))),
        }
    };
    match (
        inside,
        radius.is_negative(),
        edges().map(against_radius).min().unwrap(),
    ) {
        (true, false, _) | (false, false, Ordering::Less) | (true, true, Ordering::Greater) => {
            Relation::Overlapping
        }
        (false, false, Ordering::Equal) | (true, true, Ordering::Equal) => Relation::Touching,
        _ => Relation::Separated,
    }
}

/// How `a` lies to everything that `b` covers, relative to it, during the moves.
pub fn path_relation<T: Scalar>(a: &Figure<T>, b: &Figure<T>, moves: [Vec2<T>; 2]) -> Relation {
    let ((a, first), (b, second)) = (exact_core(a), exact_core(b));
    let mut points: Vec<_> = a
        .iter()
        .flat_map(|p| b.iter().map(|q| minus(p, q)))
        .collect();
    if moves[0] != moves[1] {
        let travel = minus(&point(moves[1]), &point(moves[0]));
        points.extend(points.clone().iter().map(|at| minus(at, &travel)));
    }
    origin_relation(points, first + second)
}

pub fn relation<T: Scalar>(a: &Figure<T>, b: &Figure<T>) -> Relation {
    path_relation(a, b, [Vec2::ZERO; 2])
}

pub fn contains<T: Scalar>(outer: &Figure<T>, inner: &Figure<T>) -> bool {
    let ((outer, first), (inner, second)) = (exact_core(outer), exact_core(inner));
    inner.iter().all(|vertex| {
        let points = outer.iter().map(|at| minus(at, vertex)).collect();
        origin_relation(points, &first - &second) != Relation::Separated
    })
}

/// A figure as plain `f64` numbers, for dense sampling.
#[derive(Clone, Debug)]
pub struct Plain {
    pub vertices: Vec<Vec2>,
    pub radius: f64,
}

impl Plain {
    pub fn of<T: Scalar>(figure: &Figure<T>) -> Self {
        Self {
            vertices: figure.vertices().map(wide).collect(),
            radius: figure.radius().to_f64(),
        }
    }

    pub fn point(at: Vec2) -> Self {
        let vertices = vec![at];
        Self {
            vertices,
            radius: 0.0,
        }
    }

    pub fn moved(&self, pivot: Vec2, angle: f64, by: Vec2) -> Self {
        let turn = Vec2::new(angle.cos(), angle.sin());
        let vertices = self
            .vertices
            .iter()
            .map(|&at| pivot + (at - pivot).rotated(turn) + by);
        Self {
            vertices: vertices.collect(),
            ..*self
        }
    }

    /// How far `other` has to move along `direction` to be clear.
    pub fn way_out(&self, other: &Self, direction: Vec2) -> f64 {
        let reach = |side: &Self, sign: f64| {
            (side.vertices.iter()).fold(f64::MIN, |most, at| most.max(sign * at.dot(direction)))
                + side.radius
        };
        reach(self, 1.0) + reach(other, -1.0)
    }

    /// The distance, or the negative of the depth.
    pub fn gap(&self, other: &Self) -> f64 {
        let differences = self
            .vertices
            .iter()
            .flat_map(|&p| other.vertices.iter().map(move |&q| p - q));
        let mut points: Vec<_> = differences.collect();
        points.sort_by(|a, b| (a.x, a.y).partial_cmp(&(b.x, b.y)).unwrap());
        points.dedup();
        let ring = hull(&points, |&a, &b, &c| (b - a).cross(c - a) > 0.0);
        let (mut nearest, mut crossings) = (f64::MAX, 0);
        for (k, &from) in ring.iter().enumerate() {
            let to = ring[(k + 1) % ring.len()];
            let share = -from.dot(to - from) / (to - from).dot(to - from).max(1e-300);
            nearest = nearest.min((from + (to - from) * share.clamp(0.0, 1.0)).length());
            let straddles = (from.y > 0.0) != (to.y > 0.0);
            crossings +=
                usize::from(straddles && from.x > from.y / (to.y - from.y) * (to.x - from.x));
        }
        (if crossings % 2 == 1 {
            -nearest
        } else {
            nearest
        }) - self.radius
            - other.radius
    }

    pub fn gap_to(&self, point: Vec2) -> f64 {
        self.gap(&Self::point(point))
    }
}
