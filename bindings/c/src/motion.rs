//! Questions about two shapes that move, and about rays.

use engine::{Impact, Motion, Ray, RayHit, Sweep, SweepOptions, Touch};

use crate::memory::{Versioned, borrow, init, options as read_options, out};
use crate::pair::{RectlideContact, RectlidePolicy, for_points, for_shapes};
use crate::shape::{RectlideShape, RectlideVec2, figure};
use crate::status::{RectlideStatus, Result, guard};

/// When and where two moving shapes meet. It is all zero if they do not.
#[repr(C)]
#[derive(Default)]
pub struct RectlideImpact {
    pub hit: bool,
    /// A sweep ran out of iterations. It counts as a hit, of which only `time` is known: the part
    /// that is free.
    pub unresolved: bool,
    /// Whether a straight move comes out again by its end, at the fraction `exit`.
    pub has_exit: bool,
    /// The fraction of the move, from 0 to 1.
    pub time: f64,
    pub exit: f64,
    pub normal: RectlideVec2,
    pub point: RectlideVec2,
    /// The contact, if they already overlap at the start.
    pub start: RectlideContact,
}

impl From<Option<Impact>> for RectlideImpact {
    fn from(impact: Option<Impact>) -> Self {
        impact.map_or_else(Self::default, |it| Self {
            hit: true,
            unresolved: false,
            has_exit: it.exit.is_some(),
            time: it.time,
            exit: it.exit.unwrap_or(0.0),
            normal: it.normal.into(),
            point: it.point.into(),
            start: it.start.into(),
        })
    }
}

/// Where a ray meets a shape. It is all zero if it does not.
#[repr(C)]
#[derive(Default)]
pub struct RectlideRayHit {
    pub hit: bool,
    pub started_inside: bool,
    /// Whether it comes out again by its end, at the fraction `exit`.
    pub has_exit: bool,
    /// How far along the ray, from 0 to 1.
    pub fraction: f64,
    pub exit: f64,
    pub point: RectlideVec2,
    /// It points out of the shape.
    pub surface_normal: RectlideVec2,
}

impl From<Option<RayHit>> for RectlideRayHit {
    fn from(hit: Option<RayHit>) -> Self {
        hit.map_or_else(Self::default, |it| Self {
            hit: true,
            started_inside: it.started_inside,
            has_exit: it.exit.is_some(),
            fraction: it.fraction,
            exit: it.exit.unwrap_or(0.0),
            point: it.point.into(),
            surface_normal: it.surface_normal.into(),
        })
    }
}

/// A move from time 0 to time 1. All zero is none.
#[repr(C)]
pub struct RectlideMotion {
    pub translation: RectlideVec2,
    /// Radians, about the shape's centre.
    pub turn: f64,
    /// Whether it turns about `pivot` instead: a world position at time 0.
    pub has_pivot: bool,
    pub pivot: RectlideVec2,
}

unsafe fn motion(name: &str, motion: *const RectlideMotion) -> Result<Motion> {
    let given = borrow(name, motion)?;
    let motion = Motion::new(given.translation, given.turn)?;
    Ok(match given.has_pivot {
        true => motion.about(given.pivot)?,
        false => motion,
    })
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideSweepOptions {
    pub struct_size: usize,
    pub policy: RectlidePolicy,
    /// The length to which the impact is found. The default, 0, stands for 1e-9 of the smaller shape.
    pub accuracy: f64,
    /// The advances after which the answer is unresolved. The default, 0, stands for 10,000.
    pub max_iterations: u32,
}

unsafe impl Versioned for RectlideSweepOptions {
    const INIT: &str = "rectlide_sweep_options_init";

    fn defaults() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            policy: RectlidePolicy::default(),
            accuracy: 0.0,
            max_iterations: 0,
        }
    }
}

impl RectlideSweepOptions {
    fn read(self) -> Result<SweepOptions> {
        let mut options = SweepOptions::default().with_policy(self.policy.or(Touch::Exclude)?);
        if self.accuracy != 0.0 {
            options = options.with_accuracy(self.accuracy)?;
        }
        if self.max_iterations != 0 {
            options = options.with_max_iterations(self.max_iterations);
        }
        Ok(options)
    }
}

/// Sets the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_sweep_options_init(
    options: *mut RectlideSweepOptions,
    size: usize,
) -> RectlideStatus {
    guard(|| init("options", options, size))
}

/// The first impact of two shapes that move in straight lines. Sliding along a face is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_cast(
    a: *const RectlideShape,
    move_a: RectlideVec2,
    b: *const RectlideShape,
    move_b: RectlideVec2,
    policy: *const RectlidePolicy,
    impact: *mut RectlideImpact,
) -> RectlideStatus {
    guard(|| {
        let (a, b) = (figure("a", a)?, figure("b", b)?);
        out("impact", impact)?.put(for_shapes(policy)?.cast(&a, move_a, &b, move_b)?)
    })
}

/// The first impact of two shapes that move and turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_sweep(
    a: *const RectlideShape,
    motion_a: *const RectlideMotion,
    b: *const RectlideShape,
    motion_b: *const RectlideMotion,
    options: *const RectlideSweepOptions,
    impact: *mut RectlideImpact,
) -> RectlideStatus {
    guard(|| {
        let (a, motion_a) = (figure("a", a)?, motion("motion_a", motion_a)?);
        let (b, motion_b) = (figure("b", b)?, motion("motion_b", motion_b)?);
        let options = read_options("options", options)?.read()?;
        out("impact", impact)?.put(
            match engine::sweep(&a, &motion_a, &b, &motion_b, &options) {
                Sweep::Miss => RectlideImpact::default(),
                Sweep::Hit(impact) => Some(impact).into(),
                Sweep::Unresolved { safe_time, .. } => RectlideImpact {
                    hit: true,
                    unresolved: true,
                    time: safe_time,
                    ..Default::default()
                },
            },
        )
    })
}

/// Where a shape is at `time` of a motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_pose(
    shape: *const RectlideShape,
    motion: *const RectlideMotion,
    time: f64,
    posed: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| {
        let motion = self::motion("motion", motion)?;
        out("posed", posed)?.put(motion.figure_at(&figure("shape", shape)?, time)?)
    })
}

/// Where the segment from `origin` to `origin + delta` first meets a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_raycast(
    origin: RectlideVec2,
    delta: RectlideVec2,
    shape: *const RectlideShape,
    policy: *const RectlidePolicy,
    hit: *mut RectlideRayHit,
) -> RectlideStatus {
    guard(|| {
        let (ray, shape) = (Ray::new(origin, delta)?, figure("shape", shape)?);
        out("hit", hit)?.put(for_points(policy)?.raycast(&ray, &shape))
    })
}
