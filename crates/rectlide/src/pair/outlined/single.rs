//! The short path for polygons and circles in `f32`, where all of a polygon's faces fit one register.
//!
//! It answers only what is clear of its rounding, and of every tie between faces, in about half
//! the time that widening the pair takes. For `f64` none of it is compiled.

use core::any::Any;
use core::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8};

use super::faces::{dot, load, rotated, splat};
use super::solid::ERROR_BOUND;
use super::track::{Track, Unclear};
use crate::math::eight::{NarrowEight, widest};
use crate::math::{Float, Lanes, Scalar, Vec2, narrow, widen};
use crate::pair::frame::Frame;
use crate::pair::{Contact, Impact, Policy, Relation};
use crate::shape::{Convex, FigureRef, Framed, MAX_VERTICES, Outline, Rim, Shape};

/// Covers what underflow loses.
const ERROR_FLOOR: f32 = 1e-30;
/// A product of four lengths in this range neither underflows nor overflows.
const SHORTEST: f32 = 1e-6;
const LONGEST: f32 = 1e6;

type Answer<Found> = Result<Option<Found>, Unclear>;

/// Returns what `$short` gives for the pair, or else `$long()`. The shapes are read and the answer
/// is written inside the SIMD function, since copies of them would cost a third of its time.
macro_rules! for_pair {
    ($a:ident, $b:ident, $policy:ident, |$simd:ident, $pair:ident| $short:expr, $long:ident) => {{
        if const { size_of::<T>() != size_of::<f32>() } {
            return $long();
        }
        widest!($simd => {
            if let Ok($pair) = Pair::new($a.figure_ref(), $b.figure_ref(), $policy)
                && let Ok(answer) = $short
            {
                answer
            } else {
                $long()
            }
        })
    }};
}

#[inline(always)]
pub(super) fn relation<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
    policy: Policy<T>,
    long: impl FnOnce() -> Relation,
) -> Relation {
    for_pair!(a, b, policy, |simd, pair| pair.relation(simd), long)
}

#[inline(always)]
pub(super) fn contact<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
    policy: Policy<T>,
    long: impl FnOnce() -> Option<Contact<T>>,
) -> Option<Contact<T>> {
    for_pair!(
        a,
        b,
        policy,
        |simd, pair| pair.contact(simd).map(|it| it.0),
        long
    )
}

/// The same, with the face that gives it.
#[inline(always)]
pub(super) fn contact_and_face<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
    policy: Policy<T>,
) -> Option<(Option<Contact<T>>, usize)> {
    let unclear = || None;
    for_pair!(
        a,
        b,
        policy,
        |simd, pair| pair.contact(simd).map(Some),
        unclear
    )
}

#[inline(always)]
pub(super) fn cast<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
    policy: Policy<T>,
    moves: [Vec2<T>; 2],
    long: impl FnOnce() -> Option<Impact<T>>,
) -> Option<Impact<T>> {
    for_pair!(
        a,
        b,
        policy,
        |simd, pair| pair.cast(simd, a.frame().center(), moves),
        long
    )
}

/// Between `T` and `f32`, which are one type here.
#[inline(always)]
fn same<T: Scalar, U: Scalar>(v: Vec2<T>) -> Vec2<U> {
    narrow(widen(v))
}

#[inline(always)]
fn same_number<T: Scalar, U: Scalar>(value: T) -> U {
    U::from_f64(value.to_f64())
}

/// A rim that is scaled and turned; or with a radius, a circle.
#[derive(Clone, Copy)]
struct Solid<'a> {
    rim: &'a Rim<f32>,
    scale: Vec2<f32>,
    axis: Vec2<f32>,
    radius: f32,
}

#[derive(Clone, Copy)]
struct Faces<S: Simd> {
    start: Vec2<NarrowEight<S>>,
    normal: Vec2<NarrowEight<S>>,
}

/// Positions are relative to A's centre.
struct Pair<'a> {
    a: Solid<'a>,
    b: Solid<'a>,
    offset: Vec2<f32>,
    size: f32,
    tolerance: f32,
}

impl<'a> Solid<'a> {
    #[inline(always)]
    fn new(outline: &'a dyn Any, half: Vec2<f32>, axis: Vec2<f32>) -> Result<Self, Unclear> {
        let square = &Rim::<f32>::SQUARE;
        let (rim, scale, radius) = match outline.downcast_ref::<Outline<f32>>() {
            Some(Outline::Hull(hull)) => (&hull.rim, Vec2::splat(1.0), 0.0),
            // A ray has no faces to lend an impact a normal.
            Some(Outline::Full) if half != Vec2::ZERO => (square, half, 0.0),
            Some(Outline::Round) if half.x == half.y && half.x > SHORTEST => (square, half, half.x),
            _ => return Err(Unclear),
        };
        Ok(Self {
            rim,
            scale,
            axis,
            radius,
        })
    }

    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S) -> Faces<S> {
        let (rim, axis) = (self.rim, splat::<S, f32x8<S>>(simd, self.axis));
        let (origin, scale) = (splat(simd, rim.origin), splat(simd, self.scale));
        let from = load::<S, f32x8<S>>(simd, &rim.x, &rim.y);
        let own = Vec2::new((from.x - origin.x) * scale.x, (from.y - origin.y) * scale.y);
        Faces {
            start: rotated(own, axis),
            normal: rotated(load(simd, &rim.normal_x, &rim.normal_y), axis),
        }
    }
}

impl<S: Simd> Faces<S> {
    /// How far the other polygon reaches behind each face; negative by the gap in front of it.
    #[inline(always)]
    fn depths(&self, simd: S, other: &Self) -> NarrowEight<S> {
        let (x, y) = (other.start.x.lanes(), other.start.y.lanes());
        let mut lowest = dot(self.normal, splat(simd, Vec2::new(x[0], y[0])));
        for k in 1..MAX_VERTICES {
            lowest = lowest.lesser(dot(self.normal, splat(simd, Vec2::new(x[k], y[k]))));
        }
        dot(self.normal, self.start) - lowest
    }

    /// The vertex that is farthest along `direction`.
    #[inline(always)]
    fn foremost(&self, simd: S, direction: Vec2<f32>) -> Vec2<f32> {
        let along = dot(self.start, splat(simd, direction));
        let place = along.down_to(along.highest()).trailing_zeros() as usize % MAX_VERTICES;
        Vec2::new(self.start.x.lanes()[place], self.start.y.lanes()[place])
    }
}

impl<'a> Pair<'a> {
    #[inline(always)]
    fn new<T: Scalar>(
        a: FigureRef<'a, T>,
        b: FigureRef<'a, T>,
        policy: Policy<T>,
    ) -> Result<Self, Unclear> {
        let frame = Frame::new(a.frame, b.frame);
        Ok(Self {
            a: Solid::new(a.outline, same(frame.half_a), same(frame.axis_a))?,
            b: Solid::new(b.outline, same(frame.half_b), same(frame.axis_b))?,
            offset: same(frame.offset),
            size: same_number((frame.half_a + frame.half_b + frame.offset.abs()).taxicab()),
            tolerance: same_number(policy.slack(a.frame, b.frame)),
        })
    }

    #[inline(always)]
    fn slack(&self, travel: Vec2<f32>) -> f32 {
        let error = (self.size + travel.taxicab()) * (ERROR_BOUND as f32 * f32::EPSILON);
        error + ERROR_FLOOR + self.tolerance
    }

    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S) -> [Faces<S>; 2] {
        let (mut b, offset) = (self.b.faces(simd), splat(simd, self.offset));
        b.start = Vec2::new(b.start.x + offset.x, b.start.y + offset.y);
        [self.a.faces(simd), b]
    }

    /// A bit for each face whose value is at most `limit`. B's are numbered on from eight.
    #[inline(always)]
    fn up_to<S: Simd>(&self, [on_a, on_b]: [NarrowEight<S>; 2], limit: f32) -> u32 {
        let real = ((1 << self.a.rim.faces) - 1) | ((1 << self.b.rim.faces) - 1) << MAX_VERTICES;
        (on_a.up_to(limit) | on_b.up_to(limit) << MAX_VERTICES) & real
    }

    /// From A towards B, for the face of this one bit.
    #[inline(always)]
    fn normal(&self, bit: u32) -> Vec2<f32> {
        let face = bit.trailing_zeros() as usize;
        let (rim, axis) = select_unpredictable(
            face < MAX_VERTICES,
            (self.a.rim, self.a.axis),
            (self.b.rim, -self.b.axis),
        );
        rim.normal(face % MAX_VERTICES).rotated(axis) + Vec2::ZERO
    }

    /// The least depth of two polygons, and the faces that may have it.
    #[inline(always)]
    fn least_depth<S: Simd>(&self, simd: S) -> Result<(f32, u32), Unclear> {
        if self.a.radius + self.b.radius > 0.0 {
            return Err(Unclear);
        }
        let [a, b] = self.faces(simd);
        let depths = [a.depths(simd, &b), b.depths(simd, &a)];
        let least = depths[0].lesser(depths[1]).lowest();
        Ok((
            least,
            self.up_to(depths, least + 2.0 * self.slack(Vec2::ZERO)),
        ))
    }

    #[inline(always)]
    fn relation<S: Simd>(&self, simd: S) -> Result<Relation, Unclear> {
        let depth = self.least_depth(simd)?.0;
        let is_clear = depth.abs() > self.slack(Vec2::ZERO);
        is_clear
            .then_some(Relation::from_clear_depth(depth))
            .ok_or(Unclear)
    }

    #[inline(always)]
    fn contact<S: Simd, T: Scalar>(&self, simd: S) -> Result<(Option<Contact<T>>, usize), Unclear> {
        let ((depth, faces), slack) = (self.least_depth(simd)?, self.slack(Vec2::ZERO));
        if !((depth < -slack) | ((depth > slack) & faces.is_power_of_two())) {
            return Err(Unclear);
        }
        let contact = Contact {
            relation: Relation::Overlapping,
            depth: same_number(depth),
            normal: same(self.normal(faces)),
        };
        let found = select_unpredictable(depth > 0.0, Some(contact), None);
        Ok((found, faces.trailing_zeros() as usize))
    }

    /// `center` is A's.
    #[inline(always)]
    fn cast<S: Simd, T: Scalar>(
        &self,
        simd: S,
        center: Vec2<T>,
        moves: [Vec2<T>; 2],
    ) -> Answer<Impact<T>> {
        let (own_move, travel) = (same(moves[0]), same(moves[1] - moves[0]));
        let found = match self.a.radius + self.b.radius > 0.0 {
            true => self.follow_track(simd, travel)?,
            false => self.clip(simd, travel)?,
        };
        Ok(found.map(|impact| Impact {
            time: same_number(impact.time),
            normal: same(impact.normal),
            point: center + same(own_move * impact.time + impact.point),
            exit: impact.exit.map(same_number),
            start: None,
        }))
    }

    /// The cast of a circle, with its point as A sees it.
    #[inline(always)]
    fn follow_track<S: Simd>(&self, simd: S, travel: Vec2<f32>) -> Answer<Impact<f32>> {
        let size = self.size + travel.taxicab() + self.tolerance;
        if size > LONGEST || travel.largest() < SHORTEST {
            return Err(Unclear);
        }
        let (side, other) =
            select_unpredictable(self.b.radius > 0.0, (1.0, &self.a), (-1.0, &self.b));
        let track = Track {
            offset: self.offset * side,
            travel: travel * side,
            radius: self.a.radius + self.b.radius,
            margin: 2.0 * Float::square_root(self.slack(travel) * size),
        };
        let found = match other.radius > 0.0 {
            true => track.past_point()?,
            false => {
                track.past_rim::<S, f32x8<S>>(simd, other.rim, [other.scale, other.axis], 1.0)?
            }
        };
        let Some(passage) = found else {
            return Ok(None);
        };
        let at = |time| {
            let on_b = self.offset + travel * time - passage.outward * self.b.radius;
            select_unpredictable(side > 0.0, on_b, passage.outward * -self.a.radius)
        };
        Ok(Some(passage.impact(side, at)))
    }

    /// The same for two polygons: B's path is clipped by every face.
    #[inline(always)]
    fn clip<S: Simd>(&self, simd: S, travel: Vec2<f32>) -> Answer<Impact<f32>> {
        let ([a, b], slack) = (self.faces(simd), self.slack(travel));
        let (aside, reach) = (
            splat(simd, travel.perp()),
            slack * travel.taxicab() + ERROR_FLOOR,
        );
        let (of_a, of_b) = (dot(a.start, aside), dot(b.start, aside));
        if (of_b.up_to(of_a.highest() + reach) == 0) | (of_b.down_to(of_a.lowest() - reach) == 0) {
            return Ok(None);
        }
        let depths = [a.depths(simd, &b), b.depths(simd, &a)];
        let speeds = [
            dot(a.normal, splat(simd, -travel)),
            dot(b.normal, splat(simd, travel)),
        ];
        let ends = depths_at(depths, speeds, 1.0);
        if self.up_to(
            [depths[0].greater(ends[0]), depths[1].greater(ends[1])],
            -slack,
        ) != 0
        {
            return Ok(None);
        }
        let (on_a, on_b) = (
            crossings(depths[0], speeds[0]),
            crossings(depths[1], speeds[1]),
        );
        let time = on_a[0].greater(on_b[0]).highest().lesser(1.0);
        let exit = on_a[1].lesser(on_b[1]).lowest();
        let met = self.up_to(depths_at(depths, speeds, time), 2.0 * slack);
        let inside = depths_at(depths, speeds, (time + exit.clamp(0.0, 1.0)) * 0.5);
        let enters = (self.up_to(depths, -slack) != 0) & (self.up_to(inside, slack) == 0);
        if !(enters & met.is_power_of_two()) {
            return Err(Unclear);
        }
        // A vertex of the other polygon meets that one face.
        let normal = self.normal(met);
        let on_b = b.foremost(simd, -normal) + travel * time;
        Ok(Some(Impact {
            time,
            normal,
            point: select_unpredictable(met < 1 << MAX_VERTICES, on_b, a.foremost(simd, normal)),
            exit: select_unpredictable(exit <= 1.0, Some(exit), None),
            start: None,
        }))
    }
}

/// When each face is reached, or zero, and when it is left.
#[inline(always)]
fn crossings<L: Lanes>(depth: L, speed: L) -> [L; 2] {
    let (zero, never) = (depth.constant(0.0), depth.constant(f64::INFINITY));
    let time = (zero - depth) / speed;
    [
        L::choose(zero.below(speed), time.greater(zero), zero),
        L::choose(speed.below(zero), time, never),
    ]
}

#[inline(always)]
fn depths_at<L: Lanes>([on_a, on_b]: [L; 2], speeds: [L; 2], time: f32) -> [L; 2] {
    let time = on_a.constant(time.into());
    [on_a + speeds[0] * time, on_b + speeds[1] * time]
}
