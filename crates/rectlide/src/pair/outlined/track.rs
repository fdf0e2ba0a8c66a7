//! The short path for a cast in which one core is a point: a circle's, or a ray's.
//!
//! The other core is measured along the point's track and to its side. The track enters at the
//! first of the circles around the vertices and the faces, moved out by the radii, that it meets.

use core::hint::select_unpredictable;

use fearless_simd::Simd;

use super::faces::{load, seen_from, splat};
use super::solid::Pair;
use crate::math::eight::{Eight, widest};
use crate::math::simd::Vector;
use crate::math::{Lanes, Vec2, root};
use crate::pair::Impact;

/// Over twice the root of the error, as a share of the size.
const EXACT_MARGIN: f64 = 2e-7;

/// Products of four shorter lengths would underflow.
const SHORTEST_SQUARE: f64 = 1e-100;

/// Only a clear hit or a clear miss is answered.
pub(super) struct Unclear;

impl Pair<'_> {
    /// As [`Pair::cast`], if A's core or B's is a point.
    #[inline(never)]
    pub fn cast_point(&self, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        widest!(simd => self.follow_track(simd, moves))
    }

    /// At this distance from a doubtful case, along the track or across it, the path is clear of
    /// the boundary by the slack: a convex shape meets such a track at no flatter an angle.
    #[inline(always)]
    fn margin(&self, travel: Vec2) -> f64 {
        match self.tolerance > 0.0 {
            true => 2.0 * root(self.slack(travel) * (self.size(travel) + self.tolerance)),
            false => self.size(travel) * EXACT_MARGIN + self.error(travel),
        }
    }

    /// The same for two points, with every length times that of the travel.
    #[inline(always)]
    pub fn cast_points(&self, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        let (travel, radius) = (moves[1] - moves[0], self.radius());
        let (square, margin) = (travel.dot(travel), self.margin(travel));
        let (lead, aside) = (-self.offset.dot(travel), self.offset.cross(travel));
        if square < SHORTEST_SQUARE {
            return Err(Unclear);
        } else if aside * aside > (radius + margin) * (radius + margin) * square {
            return Ok(None);
        }
        let (reach, margin) = (radius * root(square), margin * root(square));
        let half_chord = root(((reach - aside) * (reach + aside)).greater(0.0));
        let (entry, exit, is_square_on) = (
            lead - half_chord,
            lead + half_chord,
            aside.abs() < reach - margin,
        );
        if !(is_square_on & (entry > margin) & (entry < square - margin)) {
            let misses = is_square_on & ((exit < -margin) | (entry > square + margin));
            return if misses { Ok(None) } else { Err(Unclear) };
        }
        let (time, exit) = (entry / square, exit / square);
        let normal =
            Vec2::new(-half_chord, -aside).rotated(travel) / (radius * square) + Vec2::ZERO;
        Ok(Some(Impact {
            time,
            normal,
            point: self.a.center() + (moves[0] * time + normal * self.a.radius),
            exit: select_unpredictable(exit <= 1.0, Some(exit), None),
            start: None,
        }))
    }

    #[inline(always)]
    fn follow_track<S: Simd>(&self, simd: S, moves: [Vec2; 2]) -> Result<Option<Impact>, Unclear> {
        let (side, point, other) = select_unpredictable(
            self.b.is_point(),
            (1.0, &self.b, &self.a),
            (-1.0, &self.a, &self.b),
        );
        let (travel, radius) = (moves[1] - moves[0], self.radius());
        let (length, rim) = (travel.length(), other.rim);
        let margin = self.margin(travel);
        if length <= margin {
            return Err(Unclear);
        }
        let heading = travel * side / length;
        let own_heading = heading.seen_from(other.axis);
        let center = splat(simd, (self.offset * -side).seen_from(heading));
        let (scale, origin, turn) = (
            splat(simd, other.scale()),
            splat(simd, rim.origin),
            splat(simd, own_heading),
        );
        let from = on_track(load(simd, &rim.x, &rim.y), [origin, scale, turn, center]);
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

        let to = on_track(
            load(simd, &rim.x[1..], &rim.y[1..]),
            [origin, scale, turn, center],
        );
        let pushed = splat(simd, own_heading * (radius * other.shrink()));
        let push = seen_from(pushed, load(simd, &rim.normal_x, &rim.normal_y));
        let (zero, never, radii) = (
            Eight::splat(simd, 0.0),
            Eight::splat(simd, f64::INFINITY),
            Eight::splat(simd, radius),
        );
        let (before, after) = (from.y + push.y, to.y + push.y);
        let on_face = from.x + push.x + (to.x - from.x) * (before / (before - after));
        let crosses = Eight::both(
            before.lesser(after).below(zero),
            zero.at_most(before.greater(after)),
        );
        let squared = (radii - from.y) * (radii + from.y);
        let half_chord = Eight::choose(
            zero.below(squared),
            squared.magnitude().root(),
            zero - never,
        );
        let (at_faces, at_corners) = (Eight::choose(crosses, on_face, never), from.x - half_chord);
        let entry = at_faces.lesser(at_corners).lowest();
        let exit = Eight::choose(crosses, on_face, zero - never)
            .greater(from.x + half_chord)
            .highest();
        if !(is_square_on & (entry > margin) & (entry < length - margin)) {
            let misses = is_square_on & ((exit < -margin) | (entry > length + margin));
            return if misses { Ok(None) } else { Err(Unclear) };
        }

        // Both faces of a flat core are met at once, and the one that looks back counts.
        let looks_back = seen_from(turn, load(simd, &rim.normal_x, &rim.normal_y))
            .x
            .up_to(0.0);
        let faces =
            at_faces.up_to(select_unpredictable(radius > 0.0, entry, f64::MAX)) & looks_back;
        let (face, corner) = (
            faces.trailing_zeros() as usize % 8,
            at_corners.up_to(entry).trailing_zeros() as usize % 8,
        );
        let from_corner = Vec2::new(-half_chord.lanes()[corner], -from.y.lanes()[corner]) / radius;
        let outward =
            select_unpredictable(faces == 0, from_corner.rotated(heading), other.normal(face));
        let (time, exit, normal) = (
            entry / length,
            exit.greater(entry) / length,
            outward * side + Vec2::ZERO,
        );
        let own_move = select_unpredictable(side > 0.0, moves[1], moves[0]);
        Ok(Some(Impact {
            time,
            normal,
            point: point.center() + (own_move * time - outward * point.radius),
            exit: select_unpredictable(exit <= 1.0, Some(exit), None),
            start: None,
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
