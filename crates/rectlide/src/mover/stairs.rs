//! Getting past what is only just in the way: risers, lips, drops and clipped corners.

use super::nearby::Nearby;
use crate::bodies::widen_shape;
use crate::math::{Bound, Scalar, Vec2};
use crate::pair::envelope::side_normals;
use crate::shape::Shape;

/// A lip at the foot or the head of a slope is overlooked up to this share of the body's height.
const LIP: f64 = 0.01;
/// The faces, or turns of a curve, that one riser may have.
const MAX_FACETS: u32 = 8;
/// On a riser, the ground below is found a little way off, where it may be lower. So a riser that
/// has been begun may seem higher by this factor.
const BEGUN: f64 = 1.25;

/// A way onto the top of a riser: up to `lifted`, ahead by `run`, and down.
#[derive(Clone, Copy)]
pub(super) struct Ledge {
    pub lifted: Vec2,
    pub forward: Vec2,
    pub run: f64,
    pub rise: f64,
    /// The normal towards the top.
    pub top: Vec2,
}

impl<T: Scalar> Nearby<'_, T> {
    pub fn lip(&self) -> f64 {
        let obb = self.shape.to_obb();
        2.0 * LIP * obb.half.dot(self.rules.up.seen_from(obb.axis).abs())
    }

    /// How far a face leans back over this height.
    fn lean(&self, normal: Vec2, forward: Vec2, height: f64) -> f64 {
        height * -normal.dot(self.rules.up) / normal.dot(forward)
    }

    /// If a round foot is on the edge of some ground, no more than `height` above its sole: the way
    /// from the sole to that edge, and the normal towards the ground.
    fn edge(&self, at: Vec2, time: f64, normal: Vec2, height: f64) -> Option<(Vec2, Vec2)> {
        let (obstacle, _) = self.barriers().find(|(it, barrier)| {
            let at = it.relative(at, time);
            barrier.is_round_at(at) && barrier.touches(at, normal)
        })?;
        let (index, radius) = (obstacle.index, self.core(self.index, self.shape).radius);
        let other = self.core(
            index,
            self.platform_shape(index, widen_shape(self.stored(index))),
        );
        let corner =
            (other.vertices().iter()).min_by(|p, q| p.dot(normal).total_cmp(&q.dot(normal)))?;
        let top = side_normals(&other).find(|&outward| {
            self.rules.is_ground(-outward)
                && other.support(outward) <= corner.dot(outward) + self.tie()
        })?;
        let way = (normal + self.rules.up) * radius;
        let is_step = other.radius == 0.0 && way.dot(self.rules.up) <= height.at_most(radius);
        is_step.then_some((way, -top))
    }

    /// The top of the riser that the body touches, if that is ground within `height` and there is
    /// room to get there.
    pub fn ledge(&mut self, at: Vec2, time: f64, normal: Vec2, height: f64) -> Option<Ledge> {
        let (up, foothold) = (self.rules.up, self.foothold());
        let forward = self.rules.sideways(normal).direction()?;
        // Under an overhang, the way up goes back along it.
        let back = self.lean(normal, forward, height).at_most(0.0);
        let (lifted, _) = self.probe(at, time, up * height + forward * back);
        if let Some((edge, top)) = self.edge(at, time, normal, height) {
            let (run, rise) = ((at + edge - lifted).dot(forward), edge.dot(up));
            if (lifted - at).dot(up) >= rise {
                return Some(Ledge {
                    lifted,
                    forward,
                    run,
                    rise,
                    top,
                });
            }
        }
        let drop = up * (at - lifted).dot(up);
        let (mut ahead, mut below, mut face) = (lifted, at, normal);
        for _ in 0..MAX_FACETS {
            let lean = self
                .lean(face, forward, (lifted - below).dot(up))
                .at_least(0.0);
            let behind = (below - ahead).dot(forward);
            let (next, _) = self.probe(ahead, time, forward * (behind + lean + foothold));
            if (next - ahead).dot(forward) < behind + 0.5 * foothold {
                return None;
            }
            let (landed, hit) = self.probe(next, time, drop);
            (ahead, below, face) = (next, landed, hit?.1.face.normal);
            if self.rules.is_ground(face) {
                let ledge = Ledge {
                    lifted,
                    forward,
                    run: (ahead - lifted).dot(forward),
                    rise: (landed - at).dot(up),
                    top: face,
                };
                return (ledge.rise > 0.0).then_some(ledge);
            }
            if face.dot(forward) <= 0.0 {
                return None;
            }
        }
        None
    }

    /// If the steep face that the body is on is a riser: how much higher that may go.
    pub fn rest_of_riser(&mut self, at: Vec2, time: f64, normal: Vec2) -> Option<f64> {
        let (up, height) = (self.rules.up, self.rules.step_height);
        if height == 0.0 || !self.rules.leans_back(normal) {
            return None;
        }
        if self.edge(at, time, normal, height).is_some() {
            return Some(height);
        }
        let forward = self.rules.sideways(normal).direction()?;
        let (mut from, mut face) = (at, normal);
        for _ in 0..MAX_FACETS {
            let left = height - (at - from).dot(up);
            let run = self.lean(face, forward, left) + self.foothold();
            let (behind, _) = self.probe(from, time, forward * -run);
            let (landed, hit) = self.probe(behind, time, up * -(left + self.foothold()));
            (from, face) = (landed, hit?.1.face.normal);
            if self.rules.is_ground(face) {
                let rest = BEGUN * height - (at - landed).dot(up);
                return self.ledge(at, time, normal, rest).map(|_| rest);
            }
            if face.dot(forward) <= 0.0 {
                return None;
            }
        }
        None
    }

    /// The place on the ground below, if that is within the snap distance.
    pub fn snapped(&mut self, start: Vec2, time: f64) -> Option<Vec2> {
        let (rules, mut at) = (self.rules, start);
        let mut way = rules.up * -rules.snap_distance;
        for _ in 0..MAX_FACETS {
            let (landed, below) = self.probe(at, time, way);
            let normal = below?.1.face.normal;
            if rules.is_ground(normal) || self.rest_of_riser(landed, time, normal).is_some() {
                return Some(landed);
            }
            // It goes down a steep face only to give back some of the way that it came.
            let drop = rules.snap_distance - (start - landed).dot(rules.up);
            let (forward, come) = (rules.sideways(normal).direction()?, rules.sideways(landed));
            let back = self.lean(normal, forward, drop);
            let share = (come.dot(forward) / back).at_most(1.0);
            if share <= 0.0 || back <= 0.0 {
                return None;
            }
            (at, way) = (landed, (rules.up * drop + forward * back) * -share);
        }
        None
    }

    /// The nearest place beside the obstacle `index` from which the body can go on along `normal`.
    pub fn way_round(
        &mut self,
        (at, time): (Vec2, f64),
        index: u32,
        normal: Vec2,
        velocity: Vec2,
    ) -> Option<Vec2> {
        let ahead = if self.rules.up == Vec2::ZERO {
            normal
        } else {
            self.rules.up
        };
        let relative = self
            .barriers()
            .find(|it| it.0.index == index)?
            .0
            .relative(at, time);
        let shape = self.platform_shape(index, widen_shape(self.stored(index)));
        let (own, other) = (self.core(self.index, self.shape), self.core(index, shape));
        let offset = shape.center() - self.shape.center() - relative;
        let clearance = |side: Vec2| {
            let reach = other.support(side) + own.support(-side) + other.radius + own.radius;
            (side.dot(offset) + reach, side)
        };
        let mut ways = [ahead.perp(), -ahead.perp()].map(clearance);
        if ways[0].0.total_cmp(&ways[1].0).is_gt() {
            ways.reverse();
        }
        let (most, foothold) = (self.rules.corner_correction, self.foothold());
        // It is never nudged against the way that it is going.
        let is_near = |&(distance, side): &(f64, Vec2)| {
            distance <= most + foothold && side.dot(velocity) >= 0.0
        };
        ways.into_iter()
            .filter(is_near)
            .find_map(|(distance, side)| {
                let (beside, blocked) = self.probe(at, time, side * distance);
                let has_arrived =
                    blocked.is_none() || (beside - at).dot(side) >= distance - foothold;
                (has_arrived && self.probe(beside, time, ahead * foothold).1.is_none())
                    .then_some(beside)
            })
    }
}
