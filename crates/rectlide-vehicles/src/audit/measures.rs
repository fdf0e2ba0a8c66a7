//! The surrogate safety measures of an event.

use rectlide::{Convex, Vec2};

use super::encounter::Part;
use super::{ConflictType, Measures};
use crate::vehicle::shorter_arc;

/// The limits between the types of conflict, in degrees. The first two are SSAM's.
pub(super) const REAR_END_ANGLE: f64 = 30.0;
const CROSSING_ANGLE: f64 = 85.0;
const HEAD_ON_ANGLE: f64 = 150.0;

/// The two parties at one time.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Moment {
    classes: [String; 2],
    speeds: [f64; 2],
    /// In degrees, and with its type; neither for an obstacle.
    angle: Option<(f64, ConflictType)>,
}

/// The degrees between two headings, from 0 to 180. A typed 30 stays 30.
pub(super) fn degrees_between(a: f64, b: f64) -> f64 {
    (shorter_arc(b - a).abs().to_degrees() * 1e6).round() / 1e6
}

impl Moment {
    /// Each party at its own time. `normal` leads from one to the other.
    pub fn new(parts: [&Part; 2], times: [f64; 2], normal: Vec2) -> Self {
        let [a, b] = [0, 1].map(|it| parts[it].stride.heading_at(times[it]));
        let axis = Vec2::from_angle(a);
        let is_alongside = axis.cross(normal).abs() > axis.dot(normal).abs();
        let angle = degrees_between(a, b);
        let kind = match angle {
            ..REAR_END_ANGLE if !is_alongside => ConflictType::RearEnd,
            ..=CROSSING_ANGLE => ConflictType::LaneChange,
            ..=HEAD_ON_ANGLE => ConflictType::Crossing,
            _ => ConflictType::HeadOn,
        };
        Self {
            classes: parts.map(|it| it.class.unwrap_or_default().to_owned()),
            speeds: [0, 1].map(|it| parts[it].stride.velocity_at(times[it]).length()),
            angle: parts[1].class.map(|_| (angle, kind)),
        }
    }

    pub fn swap(&mut self) {
        self.classes.reverse();
        self.speeds.reverse();
    }
}

/// The worst of some samples at which a pair was apart and on a collision course.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Threat {
    pub ttc: Option<f64>,
    pub drac: Option<f64>,
}

impl Threat {
    /// Of two footprints that meet in `ttc` seconds at these velocities.
    pub fn new<F: Convex<f64>>(footprints: [&F; 2], velocities: [Vec2; 2], ttc: f64) -> Self {
        let following = (velocities[0] - velocities[1]).length() / (2.0 * ttc);
        Self {
            ttc: Some(ttc),
            drac: Some(crossing_drac(footprints, velocities).unwrap_or(following)),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            ttc: self.ttc.into_iter().chain(other.ttc).reduce(f64::min),
            drac: self.drac.into_iter().chain(other.drac).reduce(f64::max),
        }
    }
}

/// The braking that keeps the later of two out of the other's way until that has left its own.
/// `None` unless their ways cross, and the later is not yet in the other's.
fn crossing_drac<F: Convex<f64>>(footprints: [&F; 2], velocities: [Vec2; 2]) -> Option<f64> {
    const SIN_30_DEGREES: f64 = 0.5;
    let speeds = velocities.map(Vec2::length);
    if velocities[0].cross(velocities[1]).abs() <= SIN_30_DEGREES * speeds[0] * speeds[1] {
        return None;
    }
    // When each enters and leaves the strip that the other sweeps.
    let [a, b] = [0, 1].map(|own| {
        let across = velocities[1 - own].perp();
        let [body, strip] = [own, 1 - own].map(|it| footprints[it].figure().project(across));
        let rate = velocities[own].dot(across);
        let times = [strip.min() - body.max(), strip.max() - body.min()].map(|it| it / rate);
        (times[0].min(times[1]), times[0].max(times[1]), speeds[own])
    });
    let ((_, clear, _), (entry, _, speed)) = if a.0 <= b.0 { (a, b) } else { (b, a) };
    // If it has to stop, waiting longer takes no more braking.
    let wait = clear.min(2.0 * entry);
    (entry > 0.0 && wait > entry).then(|| 2.0 * speed * (1.0 - entry / wait) / wait)
}

impl Measures {
    pub(super) fn new(moment: Option<&Moment>, threat: Threat) -> Self {
        let class = |party: usize| Some(moment?.classes[party].clone()).filter(|it| !it.is_empty());
        let angle = moment.and_then(|it| it.angle);
        Self {
            a_class: class(0),
            b_class: class(1),
            a_speed: moment.map(|it| it.speeds[0]),
            b_speed: moment.map(|it| it.speeds[1]),
            angle_deg: angle.map(|it| it.0),
            conflict_type: angle.map(|it| it.1),
            max_drac: threat.drac,
        }
    }
}
