//! A polygon's faces in columns, one face to a SIMD lane.

use super::core::unit;
use super::hull::MAX_VERTICES;
use crate::math::Vec2;

/// Face `k` runs from point `k` to point `k + 1`. The places past `faces` repeat the first.
///
/// A segment is a flat box: it has a face of no length at each end. So whatever two rims are,
/// their normals are all the axes that could separate them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rim {
    pub x: [f64; MAX_VERTICES + 1],
    pub y: [f64; MAX_VERTICES + 1],
    pub normal_x: [f64; MAX_VERTICES],
    pub normal_y: [f64; MAX_VERTICES],
    pub origin: Vec2,
    pub faces: u8,
    /// How many of the points differ.
    pub corners: u8,
}

impl Rim {
    /// Scaled by half extents, this is any box, and the core of any capsule.
    pub const SQUARE: Self = Self {
        x: [-1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0],
        y: [-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0, -1.0],
        normal_x: [0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0],
        normal_y: [-1.0, 0.0, 1.0, 0.0, -1.0, -1.0, -1.0, -1.0],
        origin: Vec2::ZERO,
        faces: 4,
        corners: 4,
    };

    /// From two to eight corners that are strictly convex, turning from +x towards +y.
    pub fn new(origin: Vec2, corners: &[Vec2]) -> Self {
        let flat = [corners[0], corners[1], corners[1], corners[0]];
        let points = if corners.len() == 2 { &flat } else { corners };
        let point = |k: usize| *points.get(k).unwrap_or(&points[0]);
        let mut normals = [Vec2::ZERO; MAX_VERTICES];
        for k in 0..MAX_VERTICES {
            normals[k] = match point(k) - point(k + 1) {
                _ if k >= points.len() => normals[0],
                Vec2::ZERO => normals[k - 1].perp(),
                back => unit(back).perp(),
            };
        }
        Self {
            x: core::array::from_fn(|k| point(k).x),
            y: core::array::from_fn(|k| point(k).y),
            normal_x: normals.map(|normal| normal.x),
            normal_y: normals.map(|normal| normal.y),
            origin,
            faces: points.len() as u8,
            corners: corners.len() as u8,
        }
    }

    #[inline]
    pub fn point(&self, k: usize) -> Vec2 {
        Vec2::new(self.x[k], self.y[k])
    }

    #[inline]
    pub fn normal(&self, face: usize) -> Vec2 {
        Vec2::new(self.normal_x[face], self.normal_y[face])
    }

    /// The place of each point that differs.
    #[inline]
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        let stride = if self.corners == 2 { 2 } else { 1 };
        (0..usize::from(self.corners)).map(move |k| k * stride)
    }
}
