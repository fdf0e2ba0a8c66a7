//! Two figures in `f64`, exactly, as the code that is compiled once takes them.

use crate::math::{Scalar, Vec2, widen};
use crate::pair::{Policy, Relation, Touch};
use crate::shape::{FigureRef, MAX_VERTICES, Outline, Rect, Rim};

/// A computed depth or distance is off by less than this many `EPSILON`s of the pair's half
/// extents, offset and travel.
///
/// In roundings of half an `EPSILON`: a placed vertex is off by 8 of them, and a normal by 12 in
/// length and direction. A height over a face is a dot product, which adds 3, of a normal and two
/// vertices: 31 in all. A distance joins a height with a position along the face, which has that
/// error and 10 more from the face's length, so it is off by 52.
pub(super) const ERROR_BOUND: f64 = 32.0;
/// Below this length, squares underflow.
const ERROR_FLOOR: f64 = 1e-150;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An `Aabb`, whose centre and half extents are rounded.
    Bounds,
    /// An oriented box, a capsule or a circle.
    Centered,
    Hull,
}

/// The points within `radius` of a core, which is `rim` scaled, turned by `axis` and moved.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub rim: &'a Rim,
    /// The bounds of an `Aabb`; otherwise, the centre twice.
    pub ends: [Vec2; 2],
    /// Of the frame.
    pub half: Vec2,
    pub axis: Vec2,
    pub radius: f64,
    pub kind: Kind,
}

impl<'a> Solid<'a> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<T: Scalar>(figure: FigureRef<'a, T>, room: &'a mut Option<Rim>) -> Self {
        let (ends, half, axis, kind) = match figure.frame {
            Rect::Aligned(aabb) => {
                let (min, max) = (widen(aabb.min), widen(aabb.max));
                ([min, max], (max - min) * 0.5, Vec2::X, Kind::Bounds)
            }
            Rect::Oriented(obb) => {
                let center = widen(obb.center);
                (
                    [center; 2],
                    widen(obb.half),
                    widen(obb.axis),
                    Kind::Centered,
                )
            }
        };
        let (rim, kind) = match figure.outline {
            Outline::Hull(hull) => (hull.rim.widened(room), Kind::Hull),
            _ => (&Rim::<f64>::SQUARE, kind),
        };
        Self {
            rim,
            ends,
            half,
            axis,
            radius: figure.radius().to_f64(),
            kind,
        }
    }

    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        (self.ends[0] + self.ends[1]) * 0.5
    }

    #[inline(always)]
    pub fn scale(&self) -> Vec2 {
        let core = self.half - Vec2::splat(self.radius);
        core::hint::select_unpredictable(self.kind == Kind::Hull, Vec2::splat(1.0), core)
    }

    /// One over the length of the axis, which is 1 only to the rounding of an `f32`. The series is
    /// exact in `f64` after three terms.
    #[inline(always)]
    pub fn shrink(&self) -> f64 {
        let excess = self.axis.dot(self.axis) - 1.0;
        1.0 - excess * (0.5 - 0.375 * excess)
    }

    /// Outward, in the world.
    #[inline(always)]
    pub fn normal(&self, face: usize) -> Vec2 {
        (self.rim.normal(face % MAX_VERTICES)).rotated(self.axis * self.shrink()) + Vec2::ZERO
    }

    /// Whether the core is a point.
    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.scale() == Vec2::ZERO
    }

    #[inline(always)]
    pub fn faces(&self) -> usize {
        self.rim.faces.into()
    }

    /// The place in the rim of each vertex of the core that differs.
    #[inline(always)]
    pub fn corners(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let (count, stride) = self.count_and_stride();
        (0..count).map(move |k| k * stride)
    }

    /// The places of the ends of each edge that differs. A point is an edge of no length.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> + Clone + use<> {
        let (count, stride) = self.count_and_stride();
        let edges = if count == 2 { 1 } else { count };
        (0..edges).map(move |k| [k, (k + 1) % count * stride])
    }

    #[inline(always)]
    fn count_and_stride(&self) -> (usize, usize) {
        let Vec2 { x, y } = self.scale();
        match usize::from(self.rim.corners) >> (u8::from(x == 0.0) + u8::from(y == 0.0)) {
            2 => (2, 2),
            count => (count, 1),
        }
    }
}

/// For the rims of a pair that is stored in `f32`.
pub(super) type Room = [Option<Rim>; 2];

/// Positions are relative to A's centre, so that far coordinates cost no accuracy.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub a: Solid<'a>,
    pub b: Solid<'a>,
    /// From A's centre to B's.
    pub offset: Vec2,
    pub touch: Touch,
    pub tolerance: f64,
}

impl<'a> Pair<'a> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<T: Scalar>(
        a: FigureRef<'a, T>,
        b: FigureRef<'a, T>,
        policy: Policy<T>,
        [first, second]: &'a mut Room,
    ) -> Self {
        let tolerance = policy.slack(a.frame, b.frame).to_f64();
        let (a, b) = (Solid::new(a, first), Solid::new(b, second));
        Self {
            a,
            b,
            offset: ((b.ends[0] - a.ends[0]) + (b.ends[1] - a.ends[1])) * 0.5,
            touch: policy.touch,
            tolerance,
        }
    }

    /// The distance between the cores at which the figures touch.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        self.a.radius + self.b.radius
    }

    #[inline(always)]
    pub fn error(&self, travel: Vec2) -> f64 {
        self.size(travel) * (ERROR_BOUND * f64::EPSILON) + ERROR_FLOOR
    }

    /// The size of the numbers involved.
    #[inline(always)]
    pub fn size(&self, travel: Vec2) -> f64 {
        (self.a.half + self.b.half + self.offset.abs() + travel.abs()).taxicab()
    }

    /// A gap further than this from zero settles the relation.
    #[inline(always)]
    pub fn slack(&self, travel: Vec2) -> f64 {
        self.error(travel) + self.tolerance
    }

    #[inline(always)]
    pub fn counts(&self, relation: Relation) -> bool {
        Policy::<f64>::new(self.touch).counts(relation)
    }
}
