//! The queries of a [`World`], and of a view of some of its bodies.

use alloc::vec::Vec;

use super::World;
use super::asking::{Asking, Chooser};
use crate::bodies::Handle;
use crate::error::Error;
use crate::math::{Scalar, Vec2};
use crate::pair::{ClosestPoints, Impact, Policy, Ray, RayHit, Touch};
use crate::shape::Convex;

/// Which bodies a query sees, and what counts as meeting one.
///
/// By default it sees all. Touching counts for points and rays, and not for other shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Query<T = f64> {
    policy: Option<Policy<T>>,
    pub(super) mask: Option<u32>,
    pub(super) ignored: Option<Handle>,
    pub(super) solids_only: bool,
    pub(super) one_way: bool,
}

impl<T: Scalar> Query<T> {
    /// Uses this [`Touch`] or [`Policy`].
    pub fn with_policy(self, policy: impl Into<Policy<T>>) -> Self {
        let policy = Some(policy.into());
        Self { policy, ..self }
    }

    /// Sees only the bodies whose layer is in `mask`.
    pub fn with_mask(self, mask: u32) -> Self {
        let mask = Some(mask);
        Self { mask, ..self }
    }

    /// Does not see this body: the one that asks, usually.
    pub fn ignoring(self, handle: Handle) -> Self {
        let ignored = Some(handle);
        Self { ignored, ..self }
    }

    /// Does not see sensors.
    pub fn without_sensors(self) -> Self {
        Self {
            solids_only: true,
            ..self
        }
    }

    /// Sees one-way bodies as a mover does, and not as whole shapes: a ray or a cast hits one only
    /// on its solid face, from outside, and no other query sees it.
    pub fn with_one_way(self) -> Self {
        Self {
            one_way: true,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn policy(&self, default: Touch) -> Policy<T> {
        self.policy.unwrap_or(Policy::new(default))
    }
}

/// The bodies of a world that a predicate keeps; see [`World::matching`].
pub struct Matching<'a, T: Scalar, D, F> {
    world: &'a World<T, D>,
    keep: F,
}

impl<T: Scalar, D> World<T, D> {
    /// A view whose queries see only the bodies for which `keep` holds, given a handle and its data.
    ///
    /// A query goes on past a body that is not kept. `keep` is asked only about bodies near the
    /// answer, in no particular order.
    ///
    /// ```
    /// use rectlide::{Body, Figure, Query, Ray, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Figure::circle([3.0, 0.0], 1.0)?), "friend")?;
    /// let foe = world.insert(Body::new(Figure::circle([6.0, 0.0], 1.0)?), "foe")?;
    /// let foes = world.matching(|_, &team| team == "foe");
    /// let (hit, at) = foes.raycast(&Ray::new([0.0, 0.0], [10.0, 0.0])?, &Query::default()).unwrap();
    /// assert_eq!((hit, at.fraction), (foe, 0.5));
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    pub fn matching<F: Fn(Handle, &D) -> bool>(&self, keep: F) -> Matching<'_, T, D, F> {
        Matching { world: self, keep }
    }

    #[inline(always)]
    fn asking(&self, query: &Query<T>) -> Asking<'_, T> {
        Asking::new(&self.bodies, *query, None)
    }
}

impl<T: Scalar, D, F: Fn(Handle, &D) -> bool> Matching<'_, T, D, F> {
    #[inline(always)]
    fn asking(&self, query: &Query<T>) -> Asking<'_, T> {
        Asking::new(&self.world.bodies, *query, Some(self))
    }
}

impl<T: Scalar, D, F: Fn(Handle, &D) -> bool> Chooser for Matching<'_, T, D, F> {
    fn keeps(&self, handle: Handle) -> bool {
        let data = self.world.data[handle.index as usize].as_ref();
        data.is_some_and(|data| (self.keep)(handle, data))
    }
}

macro_rules! queries {
    () => {
        /// The bodies under a point, the topmost first: the latest to be inserted or brought to the
        /// front. NaN is under none.
        pub fn at_point(&self, point: impl Into<Vec2<T>>, query: &Query<T>) -> Vec<Handle> {
            self.asking(query).at_point(point.into())
        }

        /// The bodies that collide with `region`, from the bottom up, which suits drawing.
        pub fn in_region(&self, region: &impl Convex<T>, query: &Query<T>) -> Vec<Handle> {
            let policy = query.policy(Touch::Exclude);
            self.asking(query).in_region(region, policy)
        }

        /// As [`in_region`](Self::in_region), but it allocates nothing, and the order is unspecified.
        #[inline]
        pub fn for_each_in_region(
            &self,
            region: &impl Convex<T>,
            query: &Query<T>,
            visit: impl FnMut(Handle),
        ) {
            let policy = query.policy(Touch::Exclude);
            self.asking(query).for_each_in_region(region, policy, visit);
        }

        /// The bodies wholly inside `region`, flush edges included, from the bottom up.
        pub fn contained_in(&self, region: &impl Convex<T>, query: &Query<T>) -> Vec<Handle> {
            self.asking(query).contained_in(region)
        }

        /// Whether `shape` would collide with nothing.
        pub fn fits(&self, shape: &impl Convex<T>, query: &Query<T>) -> bool {
            self.asking(query).fits(shape)
        }

        /// The first body along a ray.
        #[inline]
        pub fn raycast(&self, ray: &Ray<T>, query: &Query<T>) -> Option<(Handle, RayHit<T>)> {
            self.asking(query).raycast(ray)
        }

        /// Every body along a ray, nearest first.
        pub fn raycast_all(&self, ray: &Ray<T>, query: &Query<T>) -> Vec<(Handle, RayHit<T>)> {
            self.asking(query).raycast_all(ray)
        }

        /// The first body that `shape` hits when it moves by `way`. In the impact, `shape` is A.
        pub fn cast(
            &self,
            shape: &impl Convex<T>,
            way: impl Into<Vec2<T>>,
            query: &Query<T>,
        ) -> Result<Option<(Handle, Impact<T>)>, Error> {
            self.asking(query).cast(shape, way.into())
        }

        /// The body nearest to a point. In the closest points, the point is A.
        pub fn nearest(
            &self,
            point: impl Into<Vec2<T>>,
            query: &Query<T>,
        ) -> Result<Option<(Handle, ClosestPoints<T>)>, Error> {
            self.asking(query).nearest(point.into())
        }
    };
}

/// Queries cost a logarithm of the number of bodies, plus the bodies near the answer. Of equal
/// answers, the body that was inserted first wins.
impl<T: Scalar, D> World<T, D> {
    queries!();
}

impl<T: Scalar, D, F: Fn(Handle, &D) -> bool> Matching<'_, T, D, F> {
    queries!();
}
