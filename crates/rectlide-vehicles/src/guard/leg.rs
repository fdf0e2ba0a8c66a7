//! The stretch of path that the guard looks along: up to the vehicle's next standstill.

use std::f64::consts::TAU;

use rectlide::{Aabb, Convex, Figure, Obb, Vec2};

use super::{GuardOptions, Vehicle};
use crate::Move;
use crate::footprint::Body;
use crate::layout::around;
use crate::path::{BEND_LENGTH, Segment, through};
use crate::vehicle::Frame;

/// Speeds (m/s) and turn rates (rad/s) below this are sensor noise on a vehicle at rest.
pub(super) const AT_REST: f64 = 0.01;

/// A point this near counts as reached, whatever the margin.
const LEAST_SLACK: f64 = 0.01;

/// Poses at which a way out of a contact is checked.
const ESCAPE_STEPS: u32 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Intent {
    /// It has nowhere to go, or must come to rest before its path can begin.
    #[default]
    Halt,
    Drive,
    Spin,
}

/// Distances along a leg are the pivot's; in a spin, those of the farthest corner.
#[derive(Debug, Default)]
pub(super) struct Leg {
    pub intent: Intent,
    pub length: f64,
    pub body: Body,
    /// Whether it was made from points, and so has a short arc at each small bend.
    has_bends: bool,
    /// Each with its length.
    segments: Vec<(Segment, f64)>,
}

impl Leg {
    /// Lays out at most `horizon` of the path, and at least the braking distance even if the path
    /// ends sooner.
    pub fn plan(&mut self, vehicle: &Vehicle, start: Frame, options: &GuardOptions, horizon: f64) {
        let (
            kind,
            Vehicle {
                speed,
                turn_rate,
                age,
                ..
            },
        ) = (self.body.kind, vehicle);
        let (speed, turn_rate) = (*speed, *turn_rate);
        let unavoidable = speed * speed / (2.0 * kind.braking);
        self.segments.clear();
        (self.length, self.intent) = (0.0, Intent::Halt);
        let moving = speed.abs() >= AT_REST;
        let curve = if moving {
            Move::arc(speed, turn_rate).scaled(1.0 / speed.abs())
        } else {
            Move::straight(1.0)
        };
        let slack = options.margin.max(LEAST_SLACK);
        let of_points = (vehicle.points.as_ref())
            .map(|it| through(start, it, options.heading_tolerance, slack));
        self.has_bends = of_points.is_some();
        let Some(path) = vehicle.path.as_ref().or(of_points.as_ref()) else {
            if !moving && turn_rate.abs() >= AT_REST {
                let braking_time = turn_rate.abs() * kind.turning_radius() / kind.braking;
                return self.spin(
                    start,
                    turn_rate * (age + kind.reaction_time + options.tick + braking_time / 2.0),
                );
            }
            self.intent = Intent::Drive;
            return self.drive(start, curve.scaled(horizon));
        };

        let mut parts = path
            .iter()
            .filter(|part| **part != Move::default())
            .peekable();
        let first = parts.peek().map_or(Move::default(), |part| **part);
        if moving && first.distance * speed <= 0.0 {
            return self.drive(start, curve.scaled(horizon));
        }
        if first.distance == 0.0 {
            if first.turn != 0.0 {
                self.spin(start, first.turn);
            }
            return;
        }
        self.intent = Intent::Drive;
        let mut last = first;
        for part in parts.take_while(|part| part.distance * first.distance > 0.0) {
            let share = ((horizon - self.length) / part.distance.abs()).min(1.0);
            self.drive(start, part.scaled(share));
            last = *part;
            if share < 1.0 || self.length >= horizon {
                return;
            }
        }
        if self.length < unavoidable {
            self.drive(
                start,
                last.scaled((unavoidable - self.length) / last.distance.abs()),
            );
        }
    }

    fn drive(&mut self, start: Frame, travel: Move) {
        let length = travel.distance.abs();
        if length > 0.0 && travel.turn.is_finite() {
            let from = self
                .segments
                .last()
                .map_or(start, |(segment, _)| segment.at(1.0));
            self.segments.push((Segment { from, travel }, length));
            self.length += length;
        }
    }

    fn spin(&mut self, from: Frame, turn: f64) {
        self.intent = Intent::Spin;
        self.length = turn.abs() * self.body.kind.turning_radius();
        self.segments.push((
            Segment {
                from,
                travel: Move::spin(turn),
            },
            self.length,
        ));
    }

    /// The segments within `reach`, each with the distance to its start and its length. One
    /// that goes round more than once is cut to a full circle, which covers the same ground.
    fn within(&self, reach: f64) -> impl Iterator<Item = (Segment, f64, f64)> {
        self.segments
            .iter()
            .scan(0.0, move |done: &mut f64, (segment, length)| {
                let start = *done;
                *done += length;
                let share = ((reach - start) / length)
                    .min(TAU / segment.travel.turn.abs())
                    .min(1.0);
                (start < reach).then(|| (segment.shortened(share), start, length * share))
            })
    }

    /// Bounds of the footprint, grown by `margin`, from `start` to the end of the leg.
    #[inline(always)]
    pub fn bounds(&self, start: Frame, margin: f64) -> Aabb {
        let standing = Segment {
            from: start,
            travel: Move::default(),
        }
        .bounds(&self.body.kind, margin);
        self.within(self.length)
            .fold(standing, |all, (segment, ..)| {
                let part = segment.bounds(&self.body.kind, margin);
                let min = Vec2::new(all.min().x.min(part.min().x), all.min().y.min(part.min().y));
                let max = Vec2::new(all.max().x.max(part.max().x), all.max().y.max(part.max().y));
                around(min, max, 0.0)
            })
    }

    /// Replaces `zone` with boxes that hold `footprint` over the first `reach` of the leg.
    pub fn zone(&self, footprint: Obb, reach: f64, zone: &mut Vec<Obb>) {
        zone.clear();
        self.within(reach)
            .for_each(|(segment, ..)| segment.cover(&self.body.kind, 0.0, zone));
        if zone.is_empty() {
            zone.push(footprint);
        }
    }

    /// As [`zone`](Self::zone), with the figures of a body that is no box.
    pub fn ground(&self, start: Frame, reach: f64, ground: &mut Vec<Figure>) {
        ground.clear();
        if !self.body.is_box() {
            ground.extend(self.body.at(start));
            self.within(reach)
                .for_each(|(segment, ..)| self.body.cover(&segment, ground));
        }
    }

    /// The distance to `other` and the place, if the first `reach` of the leg meets it.
    pub fn first_hit(&self, reach: f64, margin: f64, other: &impl Convex) -> Option<(f64, Vec2)> {
        self.within(reach).find_map(|(segment, start, length)| {
            // As on a straight line, a zone that reaches in from behind is no reason to stop.
            let is_bend = self.has_bends && length <= BEND_LENGTH && segment.travel.distance != 0.0;
            if is_bend
                && self
                    .body
                    .at(segment.from)
                    .any(|it| rectlide::overlaps(&it, other))
            {
                return None;
            }
            let hit = self.body.first_hit(&segment, margin, other)?;
            Some((start + hit.fraction * length, hit.point))
        })
    }

    /// Whether the first `reach` of the leg only ever lessens an overlap of `depth` with `other`.
    pub fn backs_away(&self, reach: f64, other: &impl Convex, mut depth: f64) -> bool {
        // Sliding along a face changes the depth by rounding only, and is no way out.
        const LEAST_GAIN: f64 = 1e-7;
        self.within(reach).all(|(segment, ..)| {
            (1..=ESCAPE_STEPS).all(|step| {
                let frame = segment.at(f64::from(step) / f64::from(ESCAPE_STEPS));
                let before = depth;
                depth = (self.body.at(frame))
                    .filter_map(|it| rectlide::contact(&it, other))
                    .map(|it| it.depth)
                    .fold(0.0, f64::max);
                depth == 0.0 || depth < before - LEAST_GAIN
            })
        })
    }
}
