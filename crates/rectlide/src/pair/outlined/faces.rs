//! A core's faces where they stand, one to a SIMD lane, and the same for code that goes one by one.

use fearless_simd::{Simd, SimdFloat};

use super::solid::{Pair, Solid};
use crate::math::eight::Eight;
use crate::math::simd::{Register, Vector};
use crate::math::{Lanes, Scalar, Vec2, baseline, root};
use crate::shape::MAX_VERTICES;

/// Each face starts at a vertex, and runs for its length a quarter turn from its outward normal.
#[derive(Clone, Copy)]
pub(super) struct Faces<S: Simd> {
    simd: S,
    start: Vec2<Eight<S>>,
    normal: Vec2<Eight<S>>,
    length: Eight<S>,
}

/// From a point on one core's face to a vertex of another.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub length: f64,
    pub from: Vec2,
    /// Exactly the face's normal, if the vertex is over the face.
    pub direction: Vec2,
}

#[inline(always)]
pub(super) fn dot<L: Lanes>(a: Vec2<L>, b: Vec2<L>) -> L {
    a.x * b.x + a.y * b.y
}

#[inline(always)]
fn cross<L: Lanes>(a: Vec2<L>, b: Vec2<L>) -> L {
    a.x * b.y - a.y * b.x
}

#[inline(always)]
pub(super) fn seen_from<L: Lanes>(axis: Vec2<L>, v: Vec2<L>) -> Vec2<L> {
    Vec2::new(dot(axis, v), cross(axis, v))
}

#[inline(always)]
pub(super) fn rotated<L: Lanes>(v: Vec2<L>, by: Vec2<L>) -> Vec2<L> {
    Vec2::new(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x)
}

#[inline(always)]
pub(super) fn splat<S: Simd, V: SimdFloat<S, Element: Scalar>>(
    simd: S,
    v: Vec2<V::Element>,
) -> Vec2<Register<S, V>> {
    Vec2::new(Register::splat(simd, v.x), Register::splat(simd, v.y))
}

#[inline(always)]
pub(super) fn load<S: Simd, V: SimdFloat<S, Element: Scalar>>(
    simd: S,
    x: &[V::Element],
    y: &[V::Element],
) -> Vec2<Register<S, V>> {
    Vec2::new(Register::load(simd, x), Register::load(simd, y))
}

#[inline(always)]
fn lane<S: Simd>(v: Vec2<Eight<S>>, k: usize) -> Vec2 {
    Vec2::new(v.x.lanes()[k % MAX_VERTICES], v.y.lanes()[k % MAX_VERTICES])
}

impl<S: Simd> Faces<S> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(simd: S, solid: &Solid, center: Vec2) -> Self {
        let (rim, square, shrink) = (solid.rim, solid.axis.dot(solid.axis), solid.shrink());
        let (scale, origin) = (splat(simd, solid.scale()), splat(simd, rim.origin));
        let (from, to) = (
            load(simd, &rim.x, &rim.y),
            load(simd, &rim.x[1..], &rim.y[1..]),
        );
        let normal: Vec2<Eight<S>> = load(simd, &rim.normal_x, &rim.normal_y);
        let own = Vec2::new((from.x - origin.x) * scale.x, (from.y - origin.y) * scale.y);
        let edge = Vec2::new((to.x - from.x) * scale.x, (to.y - from.y) * scale.y);
        let turned = Self {
            simd,
            start: rotated(own, splat(simd, solid.axis)),
            normal: rotated(normal, splat(simd, solid.axis * shrink)),
            length: cross(normal, edge) * Eight::splat(simd, square * shrink),
        };
        turned.moved(center)
    }

    #[inline(always)]
    pub fn moved(mut self, by: Vec2) -> Self {
        let by = splat(self.simd, by);
        self.start = Vec2::new(self.start.x + by.x, self.start.y + by.y);
        self
    }

    #[inline(always)]
    pub fn normal(&self, face: usize) -> Vec2 {
        lane(self.normal, face) + Vec2::ZERO
    }

    /// `direction` along each normal.
    #[inline(always)]
    pub fn outward(&self, direction: Vec2) -> Eight<S> {
        dot(self.normal, splat(self.simd, direction))
    }

    /// Each vertex along `direction`.
    #[inline(always)]
    pub fn along(&self, direction: Vec2) -> Eight<S> {
        dot(self.start, splat(self.simd, direction))
    }

    /// How far the other core reaches behind each face; negative by the gap in front of it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn depths(&self, other: &Self) -> Eight<S> {
        let (x, y) = (other.start.x.lanes(), other.start.y.lanes());
        let mut lowest = self.outward(Vec2::new(x[0], y[0]));
        for k in 1..MAX_VERTICES {
            lowest = lowest.lesser(self.outward(Vec2::new(x[k], y[k])));
        }
        dot(self.normal, self.start) - lowest
    }

    /// The shortest span from these faces to a vertex of the other core.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn span_to(&self, other: &Self, solid: &Solid) -> Span {
        let zero = Eight::splat(self.simd, 0.0);
        let (mut least, mut place) = (zero.constant(f64::INFINITY), Vec2::new(zero, zero));
        for corner in solid.corners() {
            let vertex = splat(self.simd, lane(other.start, corner));
            let apart = Vec2::new(vertex.x - self.start.x, vertex.y - self.start.y);
            let (height, along) = (dot(self.normal, apart), cross(self.normal, apart));
            let past = along - along.greater(zero).lesser(self.length);
            let squared = height * height + past * past;
            place = Vec2::choose(squared.below(least), Vec2::new(height, along), place);
            least = least.lesser(squared);
        }
        let squared = least.lowest();
        let face = least.up_to(squared).trailing_zeros() as usize % MAX_VERTICES;
        let (
            Vec2 {
                x: height,
                y: along,
            },
            normal,
        ) = (lane(place, face), self.normal(face));
        let foot = along.greater(0.0).lesser(self.length.lanes()[face]);
        let length = root(squared);
        let heading = Vec2::new(height, along - foot) / length;
        Span {
            length,
            from: lane(self.start, face) + normal.perp() * foot,
            direction: Vec2::choose(length > SHORTEST_SPAN, heading, Vec2::X).rotated(normal),
        }
    }

    /// How far the core reaches along `normal`, and the range across it of the vertices that are
    /// within `slack` of that.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn front(&self, normal: Vec2, across: Vec2, slack: f64) -> (f64, [f64; 2]) {
        let (heights, places) = (self.along(normal), self.along(across));
        let (reach, far) = (heights.highest(), heights.constant(f64::INFINITY));
        let behind = heights.below(heights.constant(reach - slack));
        let low = Eight::choose(behind, far, places).lowest();
        let high = Eight::choose(behind, far.constant(f64::NEG_INFINITY), places).highest();
        (reach, [low, high])
    }
}

/// The square of a shorter span has lost digits, so it gives no direction.
const SHORTEST_SPAN: f64 = 1e-150;

/// [`Faces`] in arrays, with the places past the last face repeating the first.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub vertices: [Vec2; MAX_VERTICES],
    pub normals: [Vec2; MAX_VERTICES],
    pub faces: usize,
    pub radius: f64,
}

impl Placed {
    #[inline(never)]
    pub fn new(solid: &Solid, center: Vec2) -> Self {
        let Faces { start, normal, .. } = Faces::new(baseline(), solid, center);
        let [x, y, normal_x, normal_y] = [start.x, start.y, normal.x, normal.y].map(Eight::lanes);
        Self {
            vertices: core::array::from_fn(|k| Vec2::new(x[k], y[k])),
            normals: core::array::from_fn(|k| Vec2::new(normal_x[k], normal_y[k]) + Vec2::ZERO),
            faces: solid.faces(),
            radius: solid.radius,
        }
    }

    pub fn edge(&self, face: usize) -> [Vec2; 2] {
        [
            self.vertices[face],
            self.vertices[(face + 1) % MAX_VERTICES],
        ]
    }

    /// The greatest `direction · vertex`.
    pub fn support(&self, direction: Vec2) -> f64 {
        let along = self.vertices.iter().map(|vertex| vertex.dot(direction));
        along.fold(f64::NEG_INFINITY, Lanes::greater)
    }

    /// Whether a point is in the core, or within `slack` of it.
    pub fn holds(&self, point: Vec2, slack: f64) -> bool {
        let heights = (0..MAX_VERTICES).map(|k| self.normals[k].dot(point - self.vertices[k]));
        let height = heights.fold(f64::NEG_INFINITY, Lanes::greater);
        // Far beyond the tip of a sliver, a point is still next to the line of each face.
        let is_near = |face| (point - nearest_on(self.edge(face), point)).length() <= slack;
        height < -slack * 0.5 || (height <= slack && (0..self.faces).any(is_near))
    }
}

impl Pair<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn faces<S: Simd>(&self, simd: S) -> [Faces<S>; 2] {
        [
            Faces::new(simd, &self.a, Vec2::ZERO),
            Faces::new(simd, &self.b, self.offset),
        ]
    }

    pub fn placed(&self) -> [Placed; 2] {
        [
            Placed::new(&self.a, Vec2::ZERO),
            Placed::new(&self.b, self.offset),
        ]
    }

    /// The shortest span from A's core to B's, which are apart.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn span<S: Simd>(&self, a: &Faces<S>, b: &Faces<S>) -> Span {
        let mut best = Span {
            length: f64::INFINITY,
            from: Vec2::ZERO,
            direction: Vec2::X,
        };
        if !self.a.is_point() || self.b.is_point() {
            best = a.span_to(b, &self.b);
        }
        if !self.b.is_point() {
            let back = b.span_to(a, &self.a);
            if back.length < best.length {
                best.length = back.length;
                best.from = back.from + back.direction * back.length;
                best.direction = -back.direction;
            }
        }
        best
    }
}

/// The point of a segment that is nearest to `point`.
pub(super) fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    let share = (point - from).dot(to - from) / (to - from).dot(to - from);
    from + (to - from) * if share > 0.0 { share.lesser(1.0) } else { 0.0 }
}
