//! Stepping, contacts and their events.

use engine::{Detection, Event, Handle, StepOptions};

use crate::choice::Choice;
use crate::memory::{Versioned, buffer, init, options as read_options, out};
use crate::mover::RectlideMoveOptions;
use crate::pair::{RectlidePolicy, for_shapes};
use crate::shape::RectlideVec2;
use crate::status::{RectlideStatus, guard};
use crate::world::{RectlideHandle, RectlideWorld, bits, change, read};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideStepOptions {
    pub struct_size: usize,
    /// Length per second squared; none by default.
    pub gravity: RectlideVec2,
    /// A RectlideDetection; continuous by default.
    pub detection: u32,
    pub max_substeps: u32,
    /// The impacts of one body in one step after which it is held back.
    pub max_impacts: u32,
    /// With more contacts than this, the step fails. No limit by default.
    pub max_pairs: usize,
    /// How characters move, or null. The step sets `dt`, and sets `up` against gravity.
    pub character: *const RectlideMoveOptions,
}

unsafe impl Versioned for RectlideStepOptions {
    const INIT: &str = "rectlide_step_options_init";

    fn defaults() -> Self {
        let it: StepOptions = StepOptions::default();
        Self {
            struct_size: size_of::<Self>(),
            gravity: it.gravity.into(),
            detection: it.detection.number(),
            max_substeps: it.max_substeps,
            max_impacts: it.max_impacts,
            max_pairs: it.max_pairs,
            character: std::ptr::null(),
        }
    }
}

/// Which limits a step reached.
#[repr(C)]
pub struct RectlideStepReport {
    /// The most parts that any body needed.
    pub substeps: u32,
    /// Whether more were needed than `max_substeps`. A body may then have tunnelled.
    pub substeps_capped: bool,
    /// How many bodies went less far than they should. None went through anything for it.
    pub held_back: usize,
    /// How many dynamic bodies are not asleep at the end.
    pub awake: usize,
}

/// A change in a world's contacts. It may name a body that has been removed.
#[repr(C)]
pub struct RectlideEvent {
    /// A RectlideEventKind.
    pub kind: u32,
    /// The body that was inserted first; in a crush, the one that is crushed.
    pub a: RectlideHandle,
    pub b: RectlideHandle,
    /// In a crush, the body on the far side, and otherwise 0.
    pub against: RectlideHandle,
    /// Seconds from the start of the step.
    pub time: f64,
    /// Of a beginning. Otherwise zero, as are the next two.
    pub normal: RectlideVec2,
    pub point: RectlideVec2,
    /// How fast they were closing along the normal.
    pub speed: f64,
}

impl From<&Event> for RectlideEvent {
    fn from(it: &Event) -> Self {
        Self {
            kind: it.kind.number(),
            a: it.a.to_bits(),
            b: it.b.to_bits(),
            against: bits(it.against),
            time: it.time,
            normal: it.normal.into(),
            point: it.point.into(),
            speed: it.speed,
        }
    }
}

#[repr(C)]
pub struct RectlideBodyPair {
    pub a: RectlideHandle,
    pub b: RectlideHandle,
}

/// Sets the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_step_options_init(
    options: *mut RectlideStepOptions,
    size: usize,
) -> RectlideStatus {
    guard(|| init("options", options, size))
}

/// Advances by `dt` seconds, resolves the contacts, and finds the events. `report` may be null.
/// A step that gathers too many pairs on its way fails after the characters have moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_step(
    world: *mut RectlideWorld,
    dt: f64,
    options: *const RectlideStepOptions,
    report: *mut RectlideStepReport,
) -> RectlideStatus {
    guard(|| {
        let (given, mut options) = (read_options("options", options)?, StepOptions::default());
        options.gravity = given.gravity.into();
        options.detection = Detection::from_number("detection", given.detection)?;
        (options.max_substeps, options.max_impacts) = (given.max_substeps, given.max_impacts);
        options.max_pairs = given.max_pairs;
        options.character = read_options("options->character", given.character)?.into();
        let found = change(world)?.step(dt, &options)?;
        if report.is_null() {
            return Ok(());
        }
        out("report", report)?.put(RectlideStepReport {
            substeps: found.substeps,
            substeps_capped: found.substeps_capped,
            held_back: found.held_back,
            awake: found.awake,
        })
    })
}

/// Finds the events of a world that is moved by hand: the contacts that began or ended since the last
/// update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_update_contacts(
    world: *mut RectlideWorld,
    policy: *const RectlidePolicy,
) -> RectlideStatus {
    guard(|| {
        change(world)?.update_contacts(for_shapes(policy)?);
        Ok(())
    })
}

/// The events of the last update or step, in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_events(
    world: *const RectlideWorld,
    events: *mut RectlideEvent,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| buffer("events", events, capacity, count)?.fill(read(world)?.events()))
}

/// The bodies that were in contact with this one at the last update or step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_contacts_of(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    bodies: *mut RectlideHandle,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let world = read(world)?;
        let others = world.contacts_of(Handle::from_bits(handle))?;
        buffer("bodies", bodies, capacity, count)?.fill(others.map(Handle::to_bits))
    })
}

/// Every pair that collides now, but for pairs of static bodies and layers that do not meet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_pairs(
    world: *mut RectlideWorld,
    policy: *const RectlidePolicy,
    pairs: *mut RectlideBodyPair,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let (pairs, mut found) = (buffer("pairs", pairs, capacity, count)?, Vec::new());
        change(world)?.for_each_pair(for_shapes(policy)?, |a, b| {
            let (a, b) = (a.to_bits(), b.to_bits());
            found.push(RectlideBodyPair { a, b });
        });
        pairs.fill(found)
    })
}

/// Whether a dynamic body has come to rest, so that steps cost nothing for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_is_asleep(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    is_asleep: *mut bool,
) -> RectlideStatus {
    guard(|| out("is_asleep", is_asleep)?.put(read(world)?.is_asleep(Handle::from_bits(handle))?))
}
