use super::{Policy, Touch};
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2};
use crate::shape::{Convex, Framed, Obb, Shape};

/// The segment from `origin` to `origin + delta`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<T = f64> {
    pub(crate) origin: Vec2<T>,
    pub(crate) delta: Vec2<T>,
}

impl<T: Scalar> Ray<T> {
    /// From its start and the whole way to its end.
    ///
    /// # Errors
    /// If a number is NaN or past [`Scalar::LIMIT`].
    #[inline]
    pub fn new(origin: impl Into<Vec2<T>>, delta: impl Into<Vec2<T>>) -> Result<Self, Error> {
        Ok(Self {
            origin: check_vector("origin", origin)?,
            delta: check_vector("delta", delta)?,
        })
    }

    /// Where it starts.
    pub fn origin(&self) -> Vec2<T> {
        self.origin
    }

    /// From its start to its end.
    pub fn delta(&self) -> Vec2<T> {
        self.delta
    }
}

/// Where a ray meets a box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<T = f64> {
    /// How far along the ray, from 0 to 1.
    pub fraction: T,
    /// The world position.
    pub point: Vec2<T>,
    /// The outward unit normal of the face that is hit; from inside, of the nearest face.
    pub surface_normal: Vec2<T>,
    /// The fraction at which the ray comes out again, if it does by its end.
    pub exit: Option<T>,
    /// Whether the origin is strictly inside. Boxes are solid, so `fraction` is then 0.
    pub started_inside: bool,
}

/// Where a ray first meets a box. Grazing counts, so a ray cannot slip along a seam.
///
/// ```
/// use rectlide::{Aabb, Policy, Ray, Touch, raycast};
/// let wall = Aabb::new([-1.0, -1.0], [1.0, 1.0])?;
/// let along_the_top = Ray::new([-5.0, 1.0], [10.0, 0.0])?;
/// assert_eq!(raycast(&along_the_top, &wall).unwrap().fraction, 0.4);
/// assert_eq!(Policy::new(Touch::Exclude).raycast(&along_the_top, &wall), None);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn raycast<T: Scalar>(ray: &Ray<T>, shape: &impl Convex<T>) -> Option<RayHit<T>> {
    Policy::new(Touch::Include).raycast(ray, shape)
}

impl<T: Scalar> Policy<T> {
    /// [`raycast`]. Under [`Touch::Exclude`] the ray has to enter the box or cross a flat one.
    #[inline]
    pub fn raycast(self, ray: &Ray<T>, shape: &impl Convex<T>) -> Option<RayHit<T>> {
        // The point borrows the box's axes, so that every normal is one of the box's.
        let point = Obb {
            center: ray.origin,
            half: Vec2::ZERO,
            axis: shape.frame().axis(),
        };
        let impact = self.cast_with(&point, shape, [ray.delta, Vec2::ZERO], false)?;
        Some(RayHit {
            fraction: impact.time,
            point: ray.origin + ray.delta * impact.time,
            surface_normal: -impact.normal,
            exit: impact.exit,
            started_inside: impact.start.is_some(),
        })
    }
}
