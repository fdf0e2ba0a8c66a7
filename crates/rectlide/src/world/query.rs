use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::World;
use crate::bodies::{ALIGNED, Handle};
use crate::error::{Error, check_vector};
use crate::index::ITEM;
use crate::math::{Scalar, Vec2};
use crate::pair::{ClosestPoints, Impact, Policy, Ray, RayHit, Touch, closest_points, distance};
use crate::shape::{Aabb, Rect, Shape};

/// Which bodies a query sees, and what counts as meeting one.
///
/// By default it sees all. Touching counts for points and rays, and not for boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Query<T = f64> {
    policy: Option<Policy<T>>,
    mask: Option<u32>,
    ignored: Option<Handle>,
    solids_only: bool,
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

    #[inline(always)]
    fn policy(&self, default: Touch) -> Policy<T> {
        self.policy.unwrap_or(Policy::new(default))
    }
}

/// Queries cost a logarithm of the number of bodies, plus the bodies near the answer. They treat
/// one-way bodies as whole boxes. Of equal answers, the body that was inserted first wins.
impl<T: Scalar, D> World<T, D> {
    #[inline(always)]
    fn sees(&self, query: &Query<T>, index: u32) -> bool {
        let body = || self.bodies.get(index);
        query
            .mask
            .is_none_or(|mask| body().layers.layer & mask != 0)
            && !(query.solids_only && body().sensor)
            && query
                .ignored
                .is_none_or(|ignored| ignored != self.bodies.handle(index))
    }

    fn order(&self, handle: Handle) -> u64 {
        self.bodies.order[handle.index as usize]
    }

    #[inline(always)]
    fn visit_colliding(
        &self,
        shape: &impl Shape<T>,
        query: &Query<T>,
        policy: Policy<T>,
        mut visit: impl FnMut(Handle) -> ControlFlow<()>,
    ) {
        let mut region = self.bodies.search_bounds(shape, policy);
        // Between aligned boxes the tree's own test is exact. A strict one is the same with
        // the region a step smaller.
        let decisive = if matches!(shape.rect(), Rect::Aligned(_)) && policy.is_exact() {
            ALIGNED
        } else {
            0
        };
        if decisive != 0 && policy.touch == Touch::Exclude {
            region.min = Vec2::new(region.min.x.step_up(), region.min.y.step_up());
            region.max = -Vec2::new((-region.max.x).step_up(), (-region.max.y).step_up());
        }
        let sees_all = query.mask.is_none() && query.ignored.is_none() && !query.solids_only;
        self.bodies.tree.in_region(&region, |item| {
            let index = item & ITEM;
            if (sees_all || self.sees(query, index))
                && (item & decisive != 0 || self.collides(policy, shape, index))
            {
                return visit(self.bodies.handle(index));
            }
            ControlFlow::Continue(())
        });
    }

    #[inline(never)]
    fn collides(&self, policy: Policy<T>, shape: &impl Shape<T>, index: u32) -> bool {
        policy.collides(shape, &self.bodies.shape(index))
    }

    /// The bodies under a point, topmost (latest inserted) first. NaN is under none.
    pub fn at_point(&self, point: impl Into<Vec2<T>>, query: &Query<T>) -> Vec<Handle> {
        let point = point.into();
        let Ok(point) = Aabb::new(point, point) else {
            return Vec::new();
        };
        let mut found = self.in_region(&point, &query.with_policy(query.policy(Touch::Include)));
        found.reverse();
        found
    }

    /// The bodies that collide with `region`, in the order of insertion, which suits drawing.
    pub fn in_region(&self, region: &impl Shape<T>, query: &Query<T>) -> Vec<Handle> {
        let mut found = Vec::new();
        self.for_each_in_region(region, query, |handle| found.push(handle));
        self.bodies.sort_for_drawing(&mut found);
        found
    }

    /// As [`in_region`](Self::in_region), but it allocates nothing, and the order is unspecified.
    #[inline]
    pub fn for_each_in_region(
        &self,
        region: &impl Shape<T>,
        query: &Query<T>,
        mut visit: impl FnMut(Handle),
    ) {
        self.visit_colliding(region, query, query.policy(Touch::Exclude), |handle| {
            visit(handle);
            ControlFlow::Continue(())
        });
    }

    /// The bodies wholly inside `region`, flush edges included, in the order of insertion.
    pub fn contained_in(&self, region: &impl Shape<T>, query: &Query<T>) -> Vec<Handle> {
        let policy = Policy {
            touch: Touch::Include,
            ..query.policy(Touch::Include)
        };
        let mut found = self.in_region(region, &query.with_policy(policy));
        found.retain(|handle| policy.contains(region, &self.bodies.shape(handle.index)));
        found
    }

    /// Whether `shape` would collide with nothing.
    pub fn fits(&self, shape: &impl Shape<T>, query: &Query<T>) -> bool {
        let mut free = true;
        self.visit_colliding(shape, query, query.policy(Touch::Exclude), |_| {
            free = false;
            ControlFlow::Break(())
        });
        free
    }

    /// Keeps the least `value` so far in `best`, and returns it.
    #[inline(always)]
    fn keep_least<A>(
        &self,
        best: &mut Option<(T, u32, A)>,
        found: Option<(T, u32, A)>,
    ) -> Option<T> {
        if let Some((value, index, _)) = found {
            let earlier =
                |other: u32| self.bodies.order[index as usize] < self.bodies.order[other as usize];
            if best
                .as_ref()
                .is_none_or(|best| value < best.0 || (value == best.0 && earlier(best.1)))
            {
                *best = found;
            }
        }
        best.as_ref().map(|best| best.0)
    }

    /// Bounds that meet every body that `shape` can hit along `way`, no later than it does.
    #[inline(always)]
    fn leading_bounds(&self, shape: &impl Shape<T>, way: Vec2<T>, policy: Policy<T>) -> Aabb<T> {
        let bounds = self.bodies.search_bounds(shape, policy);
        bounds.grown(policy.relative * way.largest() * T::from_f64(4.0))
    }

    /// Visits the hits roughly in order, with their bodies' indices. `visit` returns the fraction
    /// past which none is wanted any more.
    #[inline(always)]
    fn visit_hits(
        &self,
        ray: &Ray<T>,
        query: &Query<T>,
        mut visit: impl FnMut(u32, RayHit<T>) -> T,
    ) {
        let (policy, mut limit) = (query.policy(Touch::Include), T::ONE);
        let start = self.leading_bounds(&Aabb::point(ray.origin), ray.delta, policy);
        let exact = policy.is_exact().then_some(ray);
        self.bodies
            .tree
            .along(&start, ray.delta, exact, |item, place| {
                let hit = policy.raycast(ray, &self.bodies.shape_at(item, place));
                if let Some(hit) = hit.filter(|_| self.sees(query, item & ITEM)) {
                    limit = visit(item & ITEM, hit);
                }
                limit
            });
    }

    /// The first body along a ray.
    #[inline]
    pub fn raycast(&self, ray: &Ray<T>, query: &Query<T>) -> Option<(Handle, RayHit<T>)> {
        let mut best = None;
        self.visit_hits(ray, query, |index, hit| {
            self.keep_least(&mut best, Some((hit.fraction, index, hit)))
                .unwrap_or(T::ONE)
        });
        best.map(|(_, index, hit)| (self.bodies.handle(index), hit))
    }

    /// Every body along a ray, nearest first.
    pub fn raycast_all(&self, ray: &Ray<T>, query: &Query<T>) -> Vec<(Handle, RayHit<T>)> {
        let mut found = Vec::new();
        self.visit_hits(ray, query, |index, hit| {
            found.push((self.bodies.handle(index), hit));
            T::ONE
        });
        found.sort_unstable_by(|(a, p), (b, q)| {
            let by_fraction = p.fraction.to_f64().total_cmp(&q.fraction.to_f64());
            by_fraction.then(self.order(*a).cmp(&self.order(*b)))
        });
        found
    }

    /// The first body that `shape` hits when it moves by `way`. In the impact, `shape` is A.
    pub fn cast(
        &self,
        shape: &impl Shape<T>,
        way: impl Into<Vec2<T>>,
        query: &Query<T>,
    ) -> Result<Option<(Handle, Impact<T>)>, Error> {
        let way = check_vector("move", way)?;
        let (policy, mut best) = (query.policy(Touch::Exclude), None);
        self.bodies.tree.along(
            &self.leading_bounds(shape, way, policy),
            way,
            None,
            |item, place| {
                let index = item & ITEM;
                let hit =
                    policy.cast_valid(shape, &self.bodies.shape_at(item, place), [way, Vec2::ZERO]);
                let hit = hit
                    .filter(|_| self.sees(query, index))
                    .map(|hit| (hit.time, index, hit));
                self.keep_least(&mut best, hit).unwrap_or(T::ONE)
            },
        );
        Ok(best.map(|(_, index, hit)| (self.bodies.handle(index), hit)))
    }

    /// The body nearest to a point. In the closest points, the point is A.
    pub fn nearest(
        &self,
        point: impl Into<Vec2<T>>,
        query: &Query<T>,
    ) -> Result<Option<(Handle, ClosestPoints<T>)>, Error> {
        let (point, mut best) = (Aabb::point(check_vector("point", point)?), None);
        self.bodies.tree.outward_from(point.min, |item, place| {
            let index = item & ITEM;
            let apart = self
                .sees(query, index)
                .then(|| distance(&point, &self.bodies.shape_at(item, place)));
            self.keep_least(&mut best, apart.map(|apart| (apart, index, ())))
                .unwrap_or(T::INFINITY)
        });
        Ok(best.map(|(_, index, ())| {
            (
                self.bodies.handle(index),
                closest_points(&point, &self.bodies.shape(index)),
            )
        }))
    }
}
