//! Questions about a world's bodies.

use std::ffi::c_void;

use engine::{Handle, Matching, Query, Ray, RayHit, Touch};

use crate::memory::{Versioned, buffer, init, options, out};
use crate::motion::{RectlideImpact, RectlideRayHit};
use crate::pair::{RectlideClosestPoints, RectlidePolicy};
use crate::shape::{RectlideShape, RectlideVec2, figure};
use crate::status::{RectlideStatus, Result, guard};
use crate::world::{RectlideHandle, RectlideWorld, bits, read};

/// Which bodies a query sees; all by default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideQuery {
    pub struct_size: usize,
    pub policy: RectlidePolicy,
    /// Only those whose layer shares a bit with this. With every bit set, the default, it sees all.
    pub mask: u32,
    pub without_sensors: bool,
    /// A ray or a cast hits a one-way body only on its solid face, and no other query sees it.
    pub with_one_way: bool,
    /// Not this one: the body that asks, usually.
    pub ignoring: RectlideHandle,
    /// Null, or whether to see a body. It may read the world, and not change it.
    pub matching:
        Option<unsafe extern "C" fn(context: *mut c_void, body: RectlideHandle, data: u64) -> bool>,
    pub context: *mut c_void,
}

unsafe impl Versioned for RectlideQuery {
    const INIT: &str = "rectlide_query_init";

    fn defaults() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            policy: RectlidePolicy::default(),
            mask: u32::MAX,
            without_sensors: false,
            with_one_way: false,
            ignoring: 0,
            matching: None,
            context: std::ptr::null_mut(),
        }
    }
}

type View<'a> = Matching<'a, f64, u64, &'a dyn Fn(Handle, &u64) -> bool>;

/// `touch` is the rule that the question has by default.
unsafe fn ask<A>(
    world: *const RectlideWorld,
    query: *const RectlideQuery,
    touch: Touch,
    ask: impl FnOnce(View, &Query) -> A,
) -> Result<A> {
    let given = options("query", query)?;
    let mut query = Query::default().with_policy(given.policy.or(touch)?);
    if given.mask != u32::MAX {
        query = query.with_mask(given.mask);
    }
    if given.ignoring != 0 {
        query = query.ignoring(Handle::from_bits(given.ignoring));
    }
    if given.without_sensors {
        query = query.without_sensors();
    }
    if given.with_one_way {
        query = query.with_one_way();
    }
    let keep = |body: Handle, &data: &u64| {
        (given.matching).is_none_or(|keep| keep(given.context, body.to_bits(), data))
    };
    Ok(ask(read(world)?.matching(&keep), &query))
}

/// A ray's hit on a body, which is 0 if there is none.
#[repr(C)]
pub struct RectlideBodyRayHit {
    pub body: RectlideHandle,
    pub ray: RectlideRayHit,
}

impl From<Option<(Handle, RayHit)>> for RectlideBodyRayHit {
    fn from(found: Option<(Handle, RayHit)>) -> Self {
        let (body, ray) = found.unzip();
        Self {
            body: bits(body),
            ray: ray.into(),
        }
    }
}

/// Sets the defaults. `size` is `sizeof *query`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_query_init(
    query: *mut RectlideQuery,
    size: usize,
) -> RectlideStatus {
    guard(|| init("query", query, size))
}

/// The bodies under a point, the topmost first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_at_point(
    world: *const RectlideWorld,
    point: RectlideVec2,
    query: *const RectlideQuery,
    bodies: *mut RectlideHandle,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let found = ask(world, query, Touch::Include, |view, it| {
            view.at_point(point, it)
        })?;
        buffer("bodies", bodies, capacity, count)?.fill(found.into_iter().map(Handle::to_bits))
    })
}

/// The bodies that collide with `region`, from the bottom up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_in_region(
    world: *const RectlideWorld,
    region: *const RectlideShape,
    query: *const RectlideQuery,
    bodies: *mut RectlideHandle,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let region = figure("region", region)?;
        let found = ask(world, query, Touch::Exclude, |view, it| {
            view.in_region(&region, it)
        })?;
        buffer("bodies", bodies, capacity, count)?.fill(found.into_iter().map(Handle::to_bits))
    })
}

/// The bodies wholly inside `region`, from the bottom up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_contained_in(
    world: *const RectlideWorld,
    region: *const RectlideShape,
    query: *const RectlideQuery,
    bodies: *mut RectlideHandle,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let region = figure("region", region)?;
        let found = ask(world, query, Touch::Exclude, |view, it| {
            view.contained_in(&region, it)
        })?;
        buffer("bodies", bodies, capacity, count)?.fill(found.into_iter().map(Handle::to_bits))
    })
}

/// Whether `shape` would collide with nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_fits(
    world: *const RectlideWorld,
    shape: *const RectlideShape,
    query: *const RectlideQuery,
    fits: *mut bool,
) -> RectlideStatus {
    guard(|| {
        let shape = figure("shape", shape)?;
        out("fits", fits)?.put(ask(world, query, Touch::Exclude, |view, it| {
            view.fits(&shape, it)
        })?)
    })
}

/// The first body on the segment from `origin` to `origin + delta`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_raycast(
    world: *const RectlideWorld,
    origin: RectlideVec2,
    delta: RectlideVec2,
    query: *const RectlideQuery,
    hit: *mut RectlideBodyRayHit,
) -> RectlideStatus {
    guard(|| {
        let ray = Ray::new(origin, delta)?;
        out("hit", hit)?.put(ask(world, query, Touch::Include, |view, it| {
            view.raycast(&ray, it)
        })?)
    })
}

/// Every body on the segment, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_raycast_all(
    world: *const RectlideWorld,
    origin: RectlideVec2,
    delta: RectlideVec2,
    query: *const RectlideQuery,
    hits: *mut RectlideBodyRayHit,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let ray = Ray::new(origin, delta)?;
        let found = ask(world, query, Touch::Include, |view, it| {
            view.raycast_all(&ray, it)
        })?;
        buffer("hits", hits, capacity, count)?.fill(found.into_iter().map(Some))
    })
}

/// The first body that `shape` hits when it moves by `way`, or 0. In the impact, `shape` is A.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_cast(
    world: *const RectlideWorld,
    shape: *const RectlideShape,
    way: RectlideVec2,
    query: *const RectlideQuery,
    body: *mut RectlideHandle,
    impact: *mut RectlideImpact,
) -> RectlideStatus {
    guard(|| {
        let (body, impact) = (out("body", body)?, out("impact", impact)?);
        let shape = figure("shape", shape)?;
        let found = ask(world, query, Touch::Exclude, |view, it| {
            view.cast(&shape, way, it)
        })??
        .unzip();
        body.put(bits(found.0))?;
        impact.put(found.1)
    })
}

/// The body nearest to a point, or 0. In the closest points, the point is A.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_nearest(
    world: *const RectlideWorld,
    point: RectlideVec2,
    query: *const RectlideQuery,
    body: *mut RectlideHandle,
    points: *mut RectlideClosestPoints,
) -> RectlideStatus {
    guard(|| {
        let (body, points) = (out("body", body)?, out("points", points)?);
        let found = ask(world, query, Touch::Include, |view, it| {
            view.nearest(point, it)
        })??
        .unzip();
        body.put(bits(found.0))?;
        points.put(found.1.map(RectlideClosestPoints::from).unwrap_or_default())
    })
}
