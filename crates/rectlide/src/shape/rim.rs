//! A polygon's faces in columns, one face to a SIMD lane.

use core::any::Any;

use super::core::unit;
use super::hull::MAX_VERTICES;
use crate::math::{Scalar, Vec2, narrow, widen};

/// Face `k` runs from point `k` to point `k + 1`. The places past `faces` repeat the first.
///
/// A segment is a flat box: it has a face of no length at each end. So whatever two rims are,
/// their normals are all the axes that could separate them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rim<T = f64> {
    pub x: [T; MAX_VERTICES + 1],
    pub y: [T; MAX_VERTICES + 1],
    pub normal_x: [T; MAX_VERTICES],
    pub normal_y: [T; MAX_VERTICES],
    pub origin: Vec2<T>,
    pub faces: u8,
    /// How many of the points differ.
    pub corners: u8,
}

macro_rules! square {
    ($($float:ty),*) => {$(
        impl Rim<$float> {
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
        }
    )*};
}

square!(f32, f64);

impl Rim {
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

    /// For points that are values of `T`, so that only the normals round.
    pub fn narrowed<T: Scalar>(&self) -> Rim<T> {
        Rim {
            x: self.x.map(T::from_f64),
            y: self.y.map(T::from_f64),
            normal_x: self.normal_x.map(T::from_f64),
            normal_y: self.normal_y.map(T::from_f64),
            origin: narrow(self.origin),
            faces: self.faces,
            corners: self.corners,
        }
    }
}

impl<T: Scalar> Rim<T> {
    /// What [`Rim::new`] gave. A rim in `f32` takes half the cache, and is widened into `room`.
    #[inline(always)]
    pub fn widened<'a>(&'a self, room: &'a mut Option<Rim>) -> &'a Rim {
        match (self as &dyn Any).downcast_ref() {
            Some(rim) => rim,
            None => self.widen_into(room),
        }
    }

    #[inline(never)]
    fn widen_into<'a>(&self, room: &'a mut Option<Rim>) -> &'a Rim {
        let point = |k| widen(self.point(k));
        if self.corners == 2 {
            return room.insert(Rim::new(widen(self.origin), &[point(0), point(2)]));
        }
        let rim = room.insert(Rim {
            x: self.x.map(T::to_f64),
            y: self.y.map(T::to_f64),
            origin: widen(self.origin),
            faces: self.faces,
            corners: self.corners,
            ..Rim::<f64>::SQUARE
        });
        // These loops have no branch, and no side between two `f32` points underflows.
        for k in 0..MAX_VERTICES {
            let back = rim.point(k) - rim.point(k + 1);
            let normal = (back / back.length() + Vec2::ZERO).perp();
            (rim.normal_x[k], rim.normal_y[k]) = normal.into();
        }
        for k in 3..MAX_VERTICES {
            let own = core::hint::select_unpredictable(k < self.faces.into(), k, 0);
            (rim.normal_x[k], rim.normal_y[k]) = rim.normal(own).into();
        }
        rim
    }

    #[inline]
    pub fn point(&self, k: usize) -> Vec2<T> {
        Vec2::new(self.x[k], self.y[k])
    }

    #[inline]
    pub fn normal(&self, face: usize) -> Vec2<T> {
        Vec2::new(self.normal_x[face], self.normal_y[face])
    }
}

impl<T> Rim<T> {
    /// The place of each point that differs.
    #[inline]
    pub fn places(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<T> {
        let stride = if self.corners == 2 { 2 } else { 1 };
        (0..usize::from(self.corners)).map(move |k| k * stride)
    }
}
