//! The short path for a cast in which one core is a point: a circle's, or a ray's.
//!
//! The other core is measured along the point's track and to its side. The track enters at the
//! first of the circles around the vertices and the faces, moved out by the radii, that it meets.

use core::hint::select_unpredictable;

use fearless_simd::{Simd, SimdFloat, f64x8};

use super::faces::{load, seen_from, splat};
use super::solid::Pair;
use crate::math::eight::widest;
use crate::math::simd::{Register, Vector};
use crate::math::{Lanes, Scalar, Vec2, root};
use crate::pair::Impact;
use crate::shape::Rim;

/// Over twice the root of the error, as a share of the size.
const EXACT_MARGIN: f64 = 2e-7;

/// Products of four shorter lengths would underflow.
const SHORTEST_SQUARE: f64 = 1e-100;

/// Only a clear hit or a clear miss is answered.
pub(super) struct Unclear;

/// A point's way past another core.
#[derive(Clone, Copy)]
pub(super) struct Track<T> {
    /// From the core's centre to the point.
    pub offset: Vec2<T>,
    pub travel: Vec2<T>,
    pub radius: T,
    /// At this distance from a doubtful case, along the track or across it, the path is clear of
    /// the boundary by the slack: a convex shape meets such a track at no flatter an angle.
    pub margin: T,
}

/// When a track enters and leaves, and the core's outward normal where it enters.
pub(super) struct Passage<T> {
    time: T,
    exit: T,
    pub outward: Vec2<T>,
}

impl<T: Scalar> Passage<T> {
    /// `side` is 1 if the point is B's, and -1 if A's. `point` takes the time.
    #[inline(always)]
    pub fn impact(&self, side: T, point: impl FnOnce(T) -> Vec2<T>) -> Impact<T> {
        Impact {
            time: self.time,
            normal: self.outward * side + Vec2::ZERO,
            point: point(self.time),
            exit: select_unpredictable(self.exit <= T::ONE, Some(self.exit), None),
            start: None,
        }
    }
}

impl Pair<'_> {
    /// As [`Pair::cast`], if A's core or B's is a point.
    #[inline(never)]
    pub fn cast_point(&self, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        widest!(simd => self.follow_track(simd, moves))
    }

    /// The same if both are.
    #[inline(always)]
    pub fn cast_points(&self, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        let track = self.track(moves, 1.0);
        if track.travel.dot(track.travel) < SHORTEST_SQUARE {
            return Err(Unclear);
        }
        Ok(track.past_point()?.map(|it| {
            it.impact(1.0, |time| {
                self.a.center() + (moves[0] * time + it.outward * self.a.radius)
            })
        }))
    }

    #[inline(always)]
    fn track(&self, moves: [Vec2; 2], side: f64) -> Track<f64> {
        let travel = moves[1] - moves[0];
        Track {
            offset: self.offset * side,
            travel: travel * side,
            radius: self.radius(),
            margin: match self.tolerance > 0.0 {
                true => 2.0 * root(self.slack(travel) * (self.size(travel) + self.tolerance)),
                false => self.size(travel) * EXACT_MARGIN + self.error(travel),
            },
        }
    }

    #[inline(always)]
    fn follow_track<S: Simd>(&self, simd: S, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        let (side, point, other) = select_unpredictable(
            self.b.is_point(),
            (1.0, &self.b, &self.a),
            (-1.0, &self.a, &self.b),
        );
        let (track, frame) = (self.track(moves, side), [other.scale(), other.axis]);
        let Some(passage) =
            track.past_rim::<S, f64x8<S>>(simd, other.rim, frame, other.shrink())?
        else {
            return Ok(None);
        };
        let own_move = select_unpredictable(side > 0.0, moves[1], moves[0]);
        let at = |time| point.center() + (own_move * time - passage.outward * point.radius);
        Ok(Some(passage.impact(side, at)))
    }
}

impl<T: Scalar> Track<T> {
    /// Every length here is times that of the travel.
    #[inline(always)]
    pub fn past_point(&self) -> Result<Option<Passage<T>>, Unclear> {
        let Self {
            offset,
            travel,
            radius,
            margin,
        } = *self;
        let square = travel.dot(travel);
        let (lead, aside) = (-offset.dot(travel), offset.cross(travel));
        if aside * aside > (radius + margin) * (radius + margin) * square {
            return Ok(None);
        }
        let (reach, margin) = (radius * square.square_root(), margin * square.square_root());
        let half_chord = ((reach - aside) * (reach + aside))
            .greater(T::ZERO)
            .square_root();
        let (entry, exit) = (lead - half_chord, lead + half_chord);
        let is_square_on = aside.magnitude() < reach - margin;
        if !(is_square_on & (entry > margin) & (entry < square - margin)) {
            let misses = is_square_on & ((exit < -margin) | (entry > square + margin));
            return if misses { Ok(None) } else { Err(Unclear) };
        }
        Ok(Some(Passage {
            time: entry / square,
            exit: exit / square,
            outward: Vec2::new(-half_chord, -aside).rotated(travel) / (radius * square)
                + Vec2::ZERO,
        }))
    }

    /// The rim is scaled and turned. `shrink` is one over the length of its axis.
    #[inline(always)]
    pub fn past_rim<S: Simd, V: SimdFloat<S, Element = T>>(
        &self,
        simd: S,
        rim: &Rim<T>,
        [scale, axis]: [Vec2<T>; 2],
        shrink: T,
    ) -> Result<Option<Passage<T>>, Unclear> {
        let Self {
            offset,
            travel,
            radius,
            margin,
        } = *self;
        let length = travel.length();
        if length <= margin {
            return Err(Unclear);
        }
        let heading = travel / length;
        let own_heading = heading.seen_from(axis);
        let turn = splat::<S, V>(simd, own_heading);
        let center = splat(simd, (-offset).seen_from(heading));
        let placing = [splat(simd, rim.origin), splat(simd, scale), turn, center];
        let from = on_track(load(simd, &rim.x, &rim.y), placing);
        let reach = radius + margin;
        let (left, right) = (from.y.up_to(reach), from.y.down_to(-reach));
        if (left == 0)
            | (right == 0)
            | (from.x.up_to(length + reach) == 0)
            | (from.x.down_to(-reach) == 0)
        {
            return Ok(None);
        }
        let is_square_on =
            (from.y.up_to(radius - margin) != 0) & (from.y.down_to(margin - radius) != 0);

        let to = on_track(load(simd, &rim.x[1..], &rim.y[1..]), placing);
        let pushed = splat(simd, own_heading * (radius * shrink));
        let push = seen_from(pushed, load(simd, &rim.normal_x, &rim.normal_y));
        let radii = Register::<S, V>::splat(simd, radius);
        let (zero, never) = (radii.constant(0.0), radii.constant(f64::INFINITY));
        let (before, after) = (from.y + push.y, to.y + push.y);
        let on_face = from.x + push.x + (to.x - from.x) * (before / (before - after));
        let crosses = Register::<S, V>::both(
            before.lesser(after).below(zero),
            zero.at_most(before.greater(after)),
        );
        let squared = (radii - from.y) * (radii + from.y);
        let half_chord = Register::choose(
            zero.below(squared),
            squared.magnitude().root(),
            zero - never,
        );
        let (at_faces, at_corners) = (
            Register::choose(crosses, on_face, never),
            from.x - half_chord,
        );
        let entry = at_faces.lesser(at_corners).lowest();
        let exit = Register::choose(crosses, on_face, zero - never)
            .greater(from.x + half_chord)
            .highest();
        if !(is_square_on & (entry > margin) & (entry < length - margin)) {
            let misses = is_square_on & ((exit < -margin) | (entry > length + margin));
            return if misses { Ok(None) } else { Err(Unclear) };
        }

        // Both faces of a flat core are met at once, and the one that looks back counts.
        let looks_back = seen_from(turn, load(simd, &rim.normal_x, &rim.normal_y))
            .x
            .up_to(T::ZERO);
        // Beside a corner, its circle ties with the face, whose normal is the true one.
        let met = select_unpredictable(
            radius > T::ZERO,
            at_faces.up_to(entry + margin),
            Register::<S, V>::bits(crosses),
        );
        let faces = met & looks_back;
        let (face, corner) = (
            faces.trailing_zeros() as usize % 8,
            at_corners.up_to(entry).trailing_zeros() as usize % 8,
        );
        let from_corner = Vec2::new(-half_chord.lanes()[corner], -from.y.lanes()[corner]) / radius;
        let from_face = rim.normal(face).rotated(axis * shrink) + Vec2::ZERO;
        Ok(Some(Passage {
            time: entry / length,
            exit: exit.greater(entry) / length,
            outward: select_unpredictable(faces == 0, from_corner.rotated(heading), from_face),
        }))
    }
}

/// A rim's points, with x along the track from its start.
#[inline(always)]
fn on_track<L: Lanes>(points: Vec2<L>, [origin, scale, heading, center]: [Vec2<L>; 4]) -> Vec2<L> {
    let own = Vec2::new(
        (points.x - origin.x) * scale.x,
        (points.y - origin.y) * scale.y,
    );
    let turned = seen_from(heading, own);
    Vec2::new(turned.x + center.x, turned.y + center.y)
}
