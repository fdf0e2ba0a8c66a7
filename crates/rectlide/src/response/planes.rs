//! The velocity that respects several surfaces at once.

use crate::math::{Bound, Vec2};

/// Between two faces, a body is squeezed along at most this many times as fast as they move. A
/// narrower wedge leaves it no room.
pub(crate) const WEDGE: f64 = 4.0;
/// The sines below which two planes are parallel: if they leave no room, and in any case.
const NEARLY_PARALLEL: f64 = 1e-3;
const PARALLEL: f64 = 1e-12;

/// Allows the velocities with `velocity · normal <= limit`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Plane {
    pub normal: Vec2,
    pub limit: f64,
}

/// A plane that the ones before it leave no way to meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    /// The best velocity for those before it.
    pub velocity: Vec2,
}

/// The allowed velocity that is nearest to `wanted`. Earlier planes win a conflict.
///
/// If the best velocity so far breaks a plane, the new best lies on that plane's line, where
/// the earlier planes leave an interval.
#[inline]
pub(crate) fn nearest_allowed(wanted: Vec2, planes: &[Plane]) -> Result<Vec2, Conflict> {
    let mut velocity = wanted;
    let scale = planes.iter().fold(wanted.taxicab(), |most, plane| {
        most.at_least(plane.limit.abs())
    });
    let noise = 16.0 * f64::EPSILON * scale;
    for (later, plane) in planes.iter().enumerate() {
        if velocity.dot(plane.normal) <= plane.limit {
            continue;
        }
        let (foot, tangent) = (plane.normal * plane.limit, plane.normal.perp());
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for other in &planes[..later] {
            let (slope, room) = (
                tangent.dot(other.normal),
                other.limit - foot.dot(other.normal),
            );
            // Nearly opposite planes would squeeze the body out at a boundless speed.
            let parallel = slope.abs() < NEARLY_PARALLEL && room < -noise || slope.abs() < PARALLEL;
            if !parallel && slope > 0.0 {
                high = high.at_most(room / slope);
            } else if !parallel {
                low = low.at_least(room / slope);
            }
            if parallel && room < -noise || low > high + noise {
                return Err(Conflict { velocity });
            }
        }
        velocity = foot + tangent * wanted.dot(tangent).at_least(low).at_most(high) + Vec2::ZERO;
    }
    Ok(velocity)
}
