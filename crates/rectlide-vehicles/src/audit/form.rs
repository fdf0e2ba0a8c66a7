//! The two kinds of footprint that an encounter works with: boxes, and any convex figures.

use std::f64::consts::{FRAC_PI_2, PI};

use rectlide::{Convex, Figure, Obb, Outline, Shape, Vec2};

use super::encounter::Part;
use crate::vehicle::{oriented, placed};

pub(super) trait Form: Convex<f64> {
    /// An edge is parallel to another again after this turn.
    const PERIOD: f64;

    /// The footprint of `part` on a vehicle at `center` that faces along `axis`.
    fn place(part: &Part, center: Vec2, axis: Vec2) -> Self;

    /// A gap that the distance is never below, or minus the depth, and its direction.
    fn separation(&self, other: &Self) -> (f64, Vec2);

    /// The distance, or minus the depth.
    fn gap(&self, other: &Self) -> f64;

    /// The directions of the edges, up to the period.
    fn edges(&self) -> Vec<Vec2>;
}

impl Form for Obb {
    const PERIOD: f64 = FRAC_PI_2;

    #[inline(always)]
    fn place(part: &Part, center: Vec2, axis: Vec2) -> Self {
        oriented(center, part.stride.size, axis)
    }

    #[inline]
    fn separation(&self, other: &Self) -> (f64, Vec2) {
        Obb::separation(self, other)
    }

    #[inline(always)]
    fn gap(&self, other: &Self) -> f64 {
        match Obb::separation(self, other).0 {
            apart if apart > 0.0 => rectlide::distance(self, other),
            depth => depth,
        }
    }

    fn edges(&self) -> Vec<Vec2> {
        vec![self.axis()]
    }
}

impl Form for Figure {
    const PERIOD: f64 = PI;

    fn place(part: &Part, center: Vec2, axis: Vec2) -> Self {
        match part.piece {
            Some(piece) => placed(piece, center, axis),
            None => Obb::place(part, center, axis).into(),
        }
    }

    fn separation(&self, other: &Self) -> (f64, Vec2) {
        crate::vehicle::separation(self, other)
    }

    fn gap(&self, other: &Self) -> f64 {
        match rectlide::contact(self, other) {
            Some(contact) => -contact.depth,
            None => rectlide::distance(self, other),
        }
    }

    fn edges(&self) -> Vec<Vec2> {
        let Outline::Hull(_) = self.outline() else {
            let axis = self.frame().axis();
            return vec![axis, axis.perp()];
        };
        let ends = self.vertices().zip(self.vertices().cycle().skip(1));
        ends.map(|(from, to)| to - from).collect()
    }
}
