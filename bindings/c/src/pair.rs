//! Questions about two shapes that are still.

use engine::{ClosestPoints, Contact, Policy, Tolerance, Touch};

use crate::choice::Choice;
use crate::memory::out;
use crate::shape::{RectlideShape, RectlideVec2, figure};
use crate::status::{RectlideStatus, Result, guard};

/// What counts as a collision. All zero, or a null pointer to one, is the default: exact.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlidePolicy {
    /// A RectlideTouch.
    pub touch: u32,
    /// Whether gaps and depths of a few roundings count as touching. It overrules `tolerance`.
    pub rounding: bool,
    /// Gaps and depths up to this length count as touching.
    pub tolerance: f64,
}

impl RectlidePolicy {
    pub fn or(self, default: Touch) -> Result<Policy> {
        let touch = Touch::optional("touch", self.touch)?.unwrap_or(default);
        let tolerance = match self.rounding {
            true => Tolerance::Rounding,
            false => Tolerance::Absolute(self.tolerance),
        };
        Ok(Policy::new(touch).with_tolerance(tolerance)?)
    }
}

/// For a question about shapes.
pub unsafe fn for_shapes(policy: *const RectlidePolicy) -> Result<Policy> {
    (policy.as_ref().copied().unwrap_or_default()).or(Touch::Exclude)
}

/// For a question about a point or a ray.
pub unsafe fn for_points(policy: *const RectlidePolicy) -> Result<Policy> {
    (policy.as_ref().copied().unwrap_or_default()).or(Touch::Include)
}

/// How deep two shapes are in each other. It is all zero unless they collide.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlideContact {
    pub hit: bool,
    /// A RectlideRelation.
    pub relation: u32,
    /// The length of the shortest move that separates them: add `normal` times this to B.
    pub depth: f64,
    pub normal: RectlideVec2,
}

impl From<Option<Contact>> for RectlideContact {
    fn from(contact: Option<Contact>) -> Self {
        contact.map_or_else(Self::default, |it| Self {
            hit: true,
            relation: it.relation.number(),
            depth: it.depth,
            normal: it.normal.into(),
        })
    }
}

#[repr(C)]
#[derive(Default)]
pub struct RectlideContactPoints {
    pub contact: RectlideContact,
    /// One where a corner presses into a face, two where faces lie against each other.
    pub point_count: u32,
    pub points: [RectlideVec2; 2],
}

/// Where two shapes are nearest. Shapes that meet give a point of both.
#[repr(C)]
#[derive(Default)]
pub struct RectlideClosestPoints {
    pub distance: f64,
    pub on_a: RectlideVec2,
    pub on_b: RectlideVec2,
}

impl From<ClosestPoints> for RectlideClosestPoints {
    fn from(it: ClosestPoints) -> Self {
        Self {
            distance: it.distance,
            on_a: it.on_a.into(),
            on_b: it.on_b.into(),
        }
    }
}

/// Whether two shapes overlap, or touch if the policy includes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_collides(
    a: *const RectlideShape,
    b: *const RectlideShape,
    policy: *const RectlidePolicy,
    collides: *mut bool,
) -> RectlideStatus {
    guard(|| {
        let (a, b) = (figure("a", a)?, figure("b", b)?);
        out("collides", collides)?.put(for_shapes(policy)?.collides(&a, &b))
    })
}

/// How two shapes lie, as a RectlideRelation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_relation(
    a: *const RectlideShape,
    b: *const RectlideShape,
    policy: *const RectlidePolicy,
    relation: *mut u32,
) -> RectlideStatus {
    guard(|| {
        let (a, b) = (figure("a", a)?, figure("b", b)?);
        out("relation", relation)?.put(for_shapes(policy)?.relation(&a, &b).number())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_contact(
    a: *const RectlideShape,
    b: *const RectlideShape,
    policy: *const RectlidePolicy,
    contact: *mut RectlideContact,
) -> RectlideStatus {
    guard(|| {
        let (a, b) = (figure("a", a)?, figure("b", b)?);
        out("contact", contact)?.put(for_shapes(policy)?.contact(&a, &b))
    })
}

/// The contact and where it is, at several times its cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_contact_points(
    a: *const RectlideShape,
    b: *const RectlideShape,
    policy: *const RectlidePolicy,
    points: *mut RectlideContactPoints,
) -> RectlideStatus {
    guard(|| {
        let (a, b) = (figure("a", a)?, figure("b", b)?);
        let mut answer = RectlideContactPoints::default();
        if let Some(found) = for_shapes(policy)?.contact_points(&a, &b) {
            answer.contact = Some(found.contact).into();
            answer.point_count = found.points().len() as u32;
            for (slot, &point) in answer.points.iter_mut().zip(found.points()) {
                *slot = point.into();
            }
        }
        out("points", points)?.put(answer)
    })
}

/// The shortest distance: positive exactly when they are separated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_distance(
    a: *const RectlideShape,
    b: *const RectlideShape,
    distance: *mut f64,
) -> RectlideStatus {
    guard(|| out("distance", distance)?.put(engine::distance(&figure("a", a)?, &figure("b", b)?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_closest_points(
    a: *const RectlideShape,
    b: *const RectlideShape,
    points: *mut RectlideClosestPoints,
) -> RectlideStatus {
    guard(|| out("points", points)?.put(engine::closest_points(&figure("a", a)?, &figure("b", b)?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_intersection_area(
    a: *const RectlideShape,
    b: *const RectlideShape,
    area: *mut f64,
) -> RectlideStatus {
    guard(|| {
        out("area", area)?.put(engine::intersection_area(
            &figure("a", a)?,
            &figure("b", b)?,
        ))
    })
}

/// Intersection over union, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_iou(
    a: *const RectlideShape,
    b: *const RectlideShape,
    iou: *mut f64,
) -> RectlideStatus {
    guard(|| out("iou", iou)?.put(engine::iou(&figure("a", a)?, &figure("b", b)?)))
}

/// Whether all of `inner` belongs to `outer`. A flush edge is inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_contains(
    outer: *const RectlideShape,
    inner: *const RectlideShape,
    policy: *const RectlidePolicy,
    contains: *mut bool,
) -> RectlideStatus {
    guard(|| {
        let (outer, inner) = (figure("outer", outer)?, figure("inner", inner)?);
        out("contains", contains)?.put(for_shapes(policy)?.contains(&outer, &inner))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_contains_point(
    shape: *const RectlideShape,
    point: RectlideVec2,
    policy: *const RectlidePolicy,
    contains: *mut bool,
) -> RectlideStatus {
    guard(|| {
        let shape = figure("shape", shape)?;
        out("contains", contains)?.put(for_points(policy)?.contains_point(&shape, point))
    })
}
