//! Answers one query, whatever data the bodies carry.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::Query;
use crate::bodies::{ALIGNED, Bodies, Handle};
use crate::error::{Error, check_vector};
use crate::index::ITEM;
use crate::math::{Scalar, Vec2};
use crate::ordered::Ordered;
use crate::pair::{ClosestPoints, Impact, Policy, Ray, RayHit, Touch, closest_points, distance};
use crate::shape::{Aabb, Convex, FigureRef, Framed, Rect, Shape};

/// A caller's predicate.
pub(super) trait Chooser {
    fn keeps(&self, handle: Handle) -> bool;
}

pub(super) struct Asking<'a, T: Scalar> {
    bodies: &'a Bodies<T>,
    query: Query<T>,
    chooser: Option<&'a dyn Chooser>,
    sees_all: bool,
}

impl<'a, T: Scalar> Asking<'a, T> {
    #[inline(always)]
    pub fn new(bodies: &'a Bodies<T>, query: Query<T>, chooser: Option<&'a dyn Chooser>) -> Self {
        let filters =
            query.mask.is_some() | query.ignored.is_some() | query.solids_only | query.one_way;
        Self {
            bodies,
            query,
            chooser,
            sees_all: !filters && chooser.is_none(),
        }
    }

    /// `entering` is the normal into the body, if something hits it from outside.
    #[inline(always)]
    fn sees(&self, index: u32, entering: Option<Vec2<T>>) -> bool {
        self.sees_all || self.passes_filters(index, entering)
    }

    #[inline(never)]
    fn passes_filters(&self, index: u32, entering: Option<Vec2<T>>) -> bool {
        let (query, body, handle) = (
            &self.query,
            self.bodies.get(index),
            self.bodies.handle(index),
        );
        let solid_face = body.one_way.filter(|_| query.one_way);
        query.mask.is_none_or(|mask| body.layers.layer & mask != 0)
            && !(query.solids_only && body.sensor)
            && query.ignored != Some(handle)
            && solid_face.is_none_or(|face| {
                let outward = face.outward(self.bodies.shape(index).axis());
                entering.is_some_and(|normal| normal.meets_one_way(outward))
            })
            && self.chooser.is_none_or(|chooser| chooser.keeps(handle))
    }

    #[inline(always)]
    fn figure_at(&self, item: u32, place: u32) -> FigureRef<'a, T> {
        self.bodies.expect_handle(item & ITEM);
        FigureRef::new(
            self.bodies.shape_at(item, place),
            self.bodies.outline(item & ITEM),
        )
    }

    #[inline(always)]
    fn visit_colliding(
        &self,
        shape: &impl Convex<T>,
        policy: Policy<T>,
        mut visit: impl FnMut(Handle) -> ControlFlow<()>,
    ) {
        let mut region = self.bodies.search_bounds(&shape.frame(), policy);
        // Between aligned boxes the tree's own test is exact. A strict one is the same with
        // the region a step smaller.
        let decisive = if matches!(shape.frame(), Rect::Aligned(_)) && policy.is_exact() {
            ALIGNED
        } else {
            0
        };
        if decisive != 0 && policy.touch == Touch::Exclude {
            region.min = Vec2::new(region.min.x.step_up(), region.min.y.step_up());
            region.max = -Vec2::new((-region.max.x).step_up(), (-region.max.y).step_up());
        }
        // With no filters, one test settles a hit, which saves up to a tenth of the query.
        let unquestioned = if self.sees_all { decisive } else { 0 };
        self.bodies.tree.in_region(&region, |item| {
            let index = item & ITEM;
            if item & unquestioned != 0
                || (self.sees(index, None)
                    && (item & decisive != 0 || self.collides(policy, shape, index)))
            {
                return visit(self.bodies.handle(index));
            }
            ControlFlow::Continue(())
        });
    }

    #[inline(never)]
    fn collides(&self, policy: Policy<T>, shape: &impl Convex<T>, index: u32) -> bool {
        policy.collides(shape, &self.bodies.figure(index))
    }

    pub fn at_point(&self, point: Vec2<T>) -> Vec<Handle> {
        let Ok(point) = Aabb::new(point, point) else {
            return Vec::new();
        };
        let mut found = self.in_region(&point, self.query.policy(Touch::Include));
        found.reverse();
        found
    }

    pub fn in_region(&self, region: &impl Convex<T>, policy: Policy<T>) -> Vec<Handle> {
        let mut found = Vec::new();
        self.for_each_in_region(region, policy, |handle| found.push(handle));
        self.bodies.sort_for_drawing(&mut found);
        found
    }

    #[inline]
    pub fn for_each_in_region(
        &self,
        region: &impl Convex<T>,
        policy: Policy<T>,
        mut visit: impl FnMut(Handle),
    ) {
        self.visit_colliding(region, policy, |handle| {
            visit(handle);
            ControlFlow::Continue(())
        });
    }

    pub fn contained_in(&self, region: &impl Convex<T>) -> Vec<Handle> {
        let policy = Policy {
            touch: Touch::Include,
            ..self.query.policy(Touch::Include)
        };
        let mut found = self.in_region(region, policy);
        found.retain(|handle| policy.contains(region, &self.bodies.figure(handle.index)));
        found
    }

    pub fn fits(&self, shape: &impl Convex<T>) -> bool {
        let mut free = true;
        self.visit_colliding(shape, self.query.policy(Touch::Exclude), |_| {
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
    fn leading_bounds(&self, shape: Rect<T>, way: Vec2<T>, policy: Policy<T>) -> Aabb<T> {
        let bounds = self.bodies.search_bounds(&shape, policy);
        bounds.grown(policy.relative * way.largest() * T::from_f64(4.0))
    }

    /// Visits the hits roughly in order, with their bodies' indices. `visit` returns the fraction
    /// past which none is wanted any more.
    #[inline(always)]
    fn visit_hits(&self, ray: &Ray<T>, mut visit: impl FnMut(u32, RayHit<T>) -> T) {
        let (policy, mut limit) = (self.query.policy(Touch::Include), T::ONE);
        let start = self.leading_bounds(Aabb::point(ray.origin).into(), ray.delta, policy);
        let exact = policy.is_exact().then_some(ray);
        self.bodies
            .tree
            .along(&start, ray.delta, exact, self.bodies, |item, place| {
                let index = item & ITEM;
                if let Some(hit) = policy.raycast(ray, &self.figure_at(item, place))
                    && self.sees(index, (!hit.started_inside).then_some(-hit.surface_normal))
                {
                    limit = visit(index, hit);
                }
                limit
            });
    }

    #[inline]
    pub fn raycast(&self, ray: &Ray<T>) -> Option<(Handle, RayHit<T>)> {
        let mut best = None;
        self.visit_hits(ray, |index, hit| {
            self.keep_least(&mut best, Some((hit.fraction, index, hit)))
                .unwrap_or(T::ONE)
        });
        best.map(|(_, index, hit)| (self.bodies.handle(index), hit))
    }

    pub fn raycast_all(&self, ray: &Ray<T>) -> Vec<(Handle, RayHit<T>)> {
        let mut found = Vec::new();
        self.visit_hits(ray, |index, hit| {
            found.push((self.bodies.handle(index), hit));
            T::ONE
        });
        let order = |handle: &Handle| self.bodies.order[handle.index as usize];
        found.order_by(|(a, p), (b, q)| {
            let by_fraction = p.fraction.to_f64().total_cmp(&q.fraction.to_f64());
            by_fraction.then(order(a).cmp(&order(b)))
        });
        found
    }

    pub fn cast(
        &self,
        shape: &impl Convex<T>,
        way: Vec2<T>,
    ) -> Result<Option<(Handle, Impact<T>)>, Error> {
        let way = check_vector("move", way)?;
        let (policy, mut best) = (self.query.policy(Touch::Exclude), None);
        let start = self.leading_bounds(shape.frame(), way, policy);
        self.bodies
            .tree
            .along(&start, way, None, self.bodies, |item, place| {
                let index = item & ITEM;
                let hit = policy
                    .cast_valid(shape, &self.figure_at(item, place), [way, Vec2::ZERO])
                    .filter(|hit| self.sees(index, hit.start.is_none().then_some(hit.normal)));
                self.keep_least(&mut best, hit.map(|hit| (hit.time, index, hit)))
                    .unwrap_or(T::ONE)
            });
        Ok(best.map(|(_, index, hit)| (self.bodies.handle(index), hit)))
    }

    pub fn nearest(&self, point: Vec2<T>) -> Result<Option<(Handle, ClosestPoints<T>)>, Error> {
        let (point, mut best) = (Aabb::point(check_vector("point", point)?), None);
        self.bodies
            .tree
            .outward_from(point.min, self.bodies, |item, place| {
                let index = item & ITEM;
                let apart = (self.sees(index, None))
                    .then(|| distance(&point, &self.figure_at(item, place)));
                self.keep_least(&mut best, apart.map(|apart| (apart, index, ())))
                    .unwrap_or(T::INFINITY)
            });
        let closest = |index| closest_points(&point, &self.bodies.figure(index));
        Ok(best.map(|(_, index, ())| (self.bodies.handle(index), closest(index))))
    }
}
