//! What a vehicle is and where it stands.

use std::f64::consts::{FRAC_PI_2, TAU};

use rectlide::{ClosestPoints, ContactPoints, Convex, Figure, Obb, Shape, Vec2};

use crate::error::{COORDINATES, Error, check};

/// The deepest overlap that is only the rounding of positions near `place`, and so no contact.
/// The guard, the simulator and the audit share it, so that they agree on a graze.
pub(crate) fn rounding_depth(place: Vec2) -> f64 {
    1e-7 + 8.0 * f64::EPSILON * (place.x.abs() + place.y.abs())
}

/// Where a vehicle stands: the centre of its footprint, and its heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Pose {
    /// The centre's x.
    pub x: f64,
    /// The centre's y.
    pub y: f64,
    /// Radians from +x towards +y.
    pub heading: f64,
}

impl Pose {
    /// A pose from the footprint's centre and the heading in radians.
    pub const fn new(x: f64, y: f64, heading: f64) -> Self {
        Self { x, y, heading }
    }

    pub(crate) fn center(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("x", self.x, COORDINATES)?;
        check("y", self.y, COORDINATES)?;
        check("heading", self.heading, COORDINATES)
    }
}

/// A vehicle's footprint and what its drive can do. The default is a small warehouse robot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct VehicleType {
    /// Size along the heading. Default 1.2.
    pub length: f64,
    /// Size across the heading. Default 0.8.
    pub width: f64,
    /// How far ahead of the centre the point it turns about lies; negative for a rear axle.
    pub pivot: f64,
    /// In m/s. Default 1.5.
    pub top_speed: f64,
    /// The most it speeds up, in m/s². Default 0.5.
    pub acceleration: f64,
    /// The deceleration it can always achieve, in m/s². Default 1.
    pub braking: f64,
    /// How fast it turns on the spot, in rad/s. Default a quarter turn a second.
    pub turn_rate: f64,
    /// Seconds from a measurement until the drive obeys the answer to it. Default 0.2.
    pub reaction_time: f64,
}

impl Default for VehicleType {
    fn default() -> Self {
        Self {
            length: 1.2,
            width: 0.8,
            pivot: 0.0,
            top_speed: 1.5,
            acceleration: 0.5,
            braking: 1.0,
            turn_rate: FRAC_PI_2,
            reaction_time: 0.2,
        }
    }
}

impl VehicleType {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("length", self.length, 0.001..=1000.0)?;
        check("width", self.width, 0.001..=1000.0)?;
        check("pivot", self.pivot, -1000.0..=1000.0)?;
        check("top_speed", self.top_speed, 0.001..=200.0)?;
        check("acceleration", self.acceleration, 0.001..=100.0)?;
        check("braking", self.braking, 0.001..=100.0)?;
        check("turn_rate", self.turn_rate, 0.001..=100.0)?;
        check("reaction_time", self.reaction_time, 0.0..=10.0)
    }

    /// The distance from the pivot to the farthest corner.
    pub(crate) fn turning_radius(&self) -> f64 {
        Vec2::new(self.length / 2.0 + self.pivot.abs(), self.width / 2.0).length()
    }
}

/// A pose as pivot and unit heading, the form in which paths are followed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub pivot: Vec2,
    pub axis: Vec2,
}

impl Frame {
    #[inline(always)]
    pub fn new(pose: &Pose, kind: &VehicleType) -> Self {
        let axis = Vec2::from_angle(pose.heading);
        Self {
            pivot: pose.center() + axis * kind.pivot,
            axis,
        }
    }

    pub fn center(&self, kind: &VehicleType) -> Vec2 {
        self.pivot - self.axis * kind.pivot
    }

    /// The footprint, grown by `margin` on every side.
    #[inline(always)]
    pub fn footprint(&self, kind: &VehicleType, margin: f64) -> Obb {
        oriented(
            self.center(kind),
            [kind.length + 2.0 * margin, kind.width + 2.0 * margin],
            self.axis,
        )
    }
}

/// A box from numbers that were derived from validated input.
#[inline(always)]
pub(crate) fn oriented(center: Vec2, size: [f64; 2], axis: Vec2) -> Obb {
    Obb::from_axis(center, size, axis).expect("validated input stays within the core's range")
}

/// A piece of an outline, on a vehicle at `center` that faces along `axis`.
pub(crate) fn placed(piece: &Figure, center: Vec2, axis: Vec2) -> Figure {
    let own = piece.frame();
    let frame = oriented(
        center + own.center().rotated(axis),
        own.size().into(),
        own.axis().rotated(axis),
    );
    Figure::new(frame, *piece.outline()).expect("the frame keeps its size")
}

/// From the origin to the furthest point of the pieces.
pub(crate) fn reach(pieces: &[Figure]) -> f64 {
    let own =
        |piece: &Figure| piece.vertices().map(Vec2::length).fold(0.0, f64::max) + piece.radius();
    pieces.iter().map(own).fold(0.0, f64::max)
}

/// On borrowed figures, so that it is compiled once for all types of shape.
pub(crate) fn closest_points(a: &impl Convex, b: &impl Convex) -> ClosestPoints {
    rectlide::closest_points(&a.figure_ref(), &b.figure_ref())
}

/// Likewise.
pub(crate) fn contact_points(a: &impl Convex, b: &impl Convex) -> Option<ContactPoints> {
    rectlide::contact_points(&a.figure_ref(), &b.figure_ref())
}

/// The distance, or minus the depth, and its direction from `a` towards `b`.
pub(crate) fn separation(a: &Figure, b: &Figure) -> (f64, Vec2) {
    if let Some(contact) = rectlide::Policy::new(rectlide::Touch::Include).contact(a, b) {
        return (-contact.depth, contact.normal);
    }
    let closest = closest_points(a, b);
    let across = closest.on_b - closest.on_a;
    (
        closest.distance,
        across * across.length().max(f64::MIN_POSITIVE).recip(),
    )
}

/// The same direction as `angle`, from -π to π.
pub(crate) fn shorter_arc(angle: f64) -> f64 {
    if angle.abs() <= TAU / 2.0 {
        angle
    } else {
        libm::remainder(angle, TAU)
    }
}
