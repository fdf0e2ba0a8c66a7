//! Moves along a path, the ground they cover and what they run into.

use rectlide::{Aabb, Convex, Motion, Obb, Shape, Sweep, SweepOptions, Vec2};

use crate::layout::around;
use crate::vehicle::{Frame, VehicleType, oriented};

/// Below this turn the centre of an arc is too far away to compute with, and the arc leaves its
/// tangent by less than a millionth of its length.
const LEAST_TURN: f64 = 1e-6;

/// One part of a planned path: the pivot travels an arc while the heading turns evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Move {
    /// The length of the pivot's arc; negative in reverse, zero for a turn on the spot.
    pub distance: f64,
    /// The change of heading in radians; zero for a straight line.
    pub turn: f64,
}

impl Move {
    /// A straight line; a negative distance reverses.
    pub const fn straight(distance: f64) -> Self {
        Self {
            distance,
            turn: 0.0,
        }
    }

    /// A curve of constant radius.
    pub const fn arc(distance: f64, turn: f64) -> Self {
        Self { distance, turn }
    }

    /// A turn on the spot, about the pivot.
    pub const fn spin(turn: f64) -> Self {
        Self {
            distance: 0.0,
            turn,
        }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self {
            distance: self.distance * factor,
            turn: self.turn * factor,
        }
    }

    fn is_straight(self) -> bool {
        self.turn.abs() < LEAST_TURN
    }
}

/// A small bend is made while driving, within this distance.
pub(crate) const BEND_LENGTH: f64 = 1e-3;

/// The moves that take the pivot forwards from `from` through `points`, up to the first turn on the
/// spot. A change of heading up to `tolerance` needs none. Nor does a first point that is off the
/// present line, or behind, by no more than `slack`.
pub(crate) fn through(
    mut from: Frame,
    points: &[[f64; 2]],
    tolerance: f64,
    slack: f64,
) -> Vec<Move> {
    let mut moves = Vec::new();
    for &point in points {
        let offset = Vec2::from(point) - from.pivot;
        let (ahead, aside) = (offset.dot(from.axis), from.axis.cross(offset));
        let turn = libm::atan2(aside, ahead);
        let is_first = moves.is_empty();
        let parts = match offset.length() {
            distance if distance <= if is_first { slack } else { 2.0 * BEND_LENGTH } => continue,
            distance if Move::spin(turn).is_straight() => vec![Move::straight(distance)],
            distance if turn.abs() <= tolerance => vec![
                Move::arc(BEND_LENGTH, turn),
                Move::straight(distance - BEND_LENGTH),
            ],
            _ if is_first && ahead > 0.0 && aside.abs() <= slack => vec![Move::straight(ahead)],
            _ => return [moves, vec![Move::spin(turn)]].concat(),
        };
        from = parts
            .iter()
            .fold(from, |from, &travel| Segment { from, travel }.at(1.0));
        moves.extend(parts);
    }
    moves
}

/// The most that one box of a curve's cover turns. It then overstates the footprint by
/// about 3% of its length.
const COVER_TURN: f64 = 0.13;
/// The most that distance times turn may be in one box, which bounds its bulge to a centimetre.
const COVER_BULGE: f64 = 0.08;
/// Past this count the boxes of a cover grow coarser; they still cover.
const MAX_COVER_BOXES: f64 = 256.0;

/// Where a move first meets a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The share of the move that is free.
    pub fraction: f64,
    pub point: Vec2,
}

/// A move from a known place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: Frame,
    pub travel: Move,
}

impl Segment {
    #[inline(always)]
    pub fn at(&self, fraction: f64) -> Frame {
        let Move { distance, turn } = self.travel.scaled(fraction);
        let Frame { pivot, axis } = self.from;
        if turn == 0.0 {
            return Frame {
                pivot: pivot + axis * distance,
                axis,
            };
        }
        self.round_curve(distance, turn)
    }

    #[inline(never)]
    fn round_curve(&self, distance: f64, turn: f64) -> Frame {
        let Frame { pivot, axis } = self.from;
        let half = Vec2::from_angle(turn / 2.0);
        let chord = axis.rotated(half);
        Frame {
            pivot: pivot + chord * (distance * 2.0 * half.y / turn),
            axis: chord.rotated(half),
        }
    }

    pub fn shortened(&self, fraction: f64) -> Self {
        Self {
            from: self.from,
            travel: self.travel.scaled(fraction),
        }
    }

    /// Bounds of the ground that the footprint, grown by `margin`, can cover.
    #[inline(always)]
    pub fn bounds(&self, kind: &VehicleType, margin: f64) -> Aabb {
        let Move { distance, turn } = self.travel;
        let bulge = distance.abs() * (turn.abs() / 4.0).min(0.5);
        around(
            self.from.pivot,
            self.at(1.0).pivot,
            kind.turning_radius() + 1.5 * margin + bulge,
        )
    }

    /// Adds boxes that together hold the footprint, grown by `margin`, all along the move.
    #[inline(always)]
    pub fn cover(&self, kind: &VehicleType, margin: f64, boxes: &mut Vec<Obb>) {
        let Move { distance, turn } = self.travel;
        if turn == 0.0 {
            let size = [
                kind.length + distance.abs() + 2.0 * margin,
                kind.width + 2.0 * margin,
            ];
            boxes.push(oriented(self.at(0.5).center(kind), size, self.from.axis));
        } else {
            self.cover_curve(kind, margin, boxes);
        }
    }

    fn cover_curve(&self, kind: &VehicleType, margin: f64, boxes: &mut Vec<Obb>) {
        let Move { distance, turn } = self.travel;
        let count = (turn.abs() / COVER_TURN).max(((distance * turn).abs() / COVER_BULGE).sqrt());
        let count = count.ceil().clamp(1.0, MAX_COVER_BOXES);
        // A corner's arc leaves the two chords through its start, middle and end by at most this.
        let sagitta = (distance.abs() + turn.abs() * kind.turning_radius()) * turn.abs()
            / (32.0 * count * count);
        for part in 0..count as u32 {
            let frames = [0.0, 0.5, 1.0].map(|share| self.at((f64::from(part) + share) / count));
            let Frame { pivot, axis } = frames[1];
            let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
            for corner in frames
                .iter()
                .flat_map(|frame| frame.footprint(kind, 0.0).corners())
            {
                for (i, along) in [axis, axis.perp()].into_iter().enumerate() {
                    let offset = (corner - pivot).dot(along);
                    (low[i], high[i]) = (low[i].min(offset), high[i].max(offset));
                }
            }
            let middle = Vec2::new(low[0] + high[0], low[1] + high[1]) * 0.5;
            let size = [0, 1].map(|i| high[i] - low[i] + 2.0 * (sagitta + margin));
            boxes.push(oriented(pivot + middle.rotated(axis), size, axis));
        }
    }

    /// Where the move first takes the vehicle within `margin` of `other`. A vehicle that is
    /// already that near may go on as long as it does not touch.
    pub fn first_hit(&self, kind: &VehicleType, margin: f64, other: &impl Convex) -> Option<Hit> {
        let mut body = self.leading_part(kind, margin);
        if rectlide::overlaps(&body, other) {
            body = self.leading_part(kind, 0.0);
        }
        self.sweep(kind, &body, other)
    }

    /// Where `body`, carried along the move, first meets `other`.
    #[inline]
    pub fn sweep(
        &self,
        kind: &VehicleType,
        body: &impl Convex,
        other: &impl Convex,
    ) -> Option<Hit> {
        let stop_at = |fraction| {
            Some(Hit {
                fraction,
                point: self.at(fraction).center(kind),
            })
        };
        let Ok(motion) = self.motion() else {
            return stop_at(0.0);
        };
        match rectlide::sweep(
            body,
            &motion,
            other,
            &Motion::STILL,
            &SweepOptions::default(),
        ) {
            Sweep::Miss => None,
            Sweep::Hit(impact) => Some(Hit {
                fraction: impact.time,
                point: impact.point,
            }),
            Sweep::Unresolved { safe_time } => stop_at(safe_time),
        }
    }

    /// The part of the footprint that reaches new ground. On a straight line that is only the
    /// leading edge, so that a vehicle is never told to stop for something behind it.
    fn leading_part(&self, kind: &VehicleType, margin: f64) -> Obb {
        if !self.travel.is_straight() {
            return self.from.footprint(kind, margin);
        }
        let depth = margin + kind.length / 1000.0;
        let ahead = (kind.length / 2.0 + margin - depth / 2.0).copysign(self.travel.distance);
        oriented(
            self.from.center(kind) + self.from.axis * ahead,
            [depth, kind.width + 2.0 * margin],
            self.from.axis,
        )
    }

    pub fn motion(&self) -> Result<Motion, rectlide::Error> {
        let Move { distance, turn } = self.travel;
        if self.travel.is_straight() {
            return Motion::new(self.from.axis * distance, 0.0);
        }
        Motion::new(Vec2::ZERO, turn)?
            .about(self.from.pivot + self.from.axis.perp() * (distance / turn))
    }
}
