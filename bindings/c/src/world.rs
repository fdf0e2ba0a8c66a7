//! The world and its bodies.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use engine::{Face, Handle};

use crate::body::{RectlideBody, out_body, read_body};
use crate::choice::Choice;
use crate::memory::{borrow, buffer, out};
use crate::shape::{RectlideShape, RectlideVec2, figure};
use crate::status::{Failure, RectlideStatus, Result, guard};

/// Names a body in one world, its clones and its saved bytes. It is never 0, which stands for none.
/// Once the body is removed, the handle is an error.
pub type RectlideHandle = u64;

pub type Bodies = engine::World<f64, u64>;

/// Bodies with 64 bits of your data each. Threads may ask one world at once, while none changes it.
pub struct RectlideWorld(RwLock<Bodies>);

pub fn bits(handle: Option<Handle>) -> RectlideHandle {
    handle.map_or(0, Handle::to_bits)
}

fn unavailable<T>(error: TryLockError<T>) -> Failure {
    let (status, message) = match error {
        TryLockError::WouldBlock => (RectlideStatus::Busy, "the world is in use by another call"),
        TryLockError::Poisoned(_) => (RectlideStatus::Internal, "an earlier fault broke the world"),
    };
    Failure(status, message.to_owned())
}

pub unsafe fn read<'a>(world: *const RectlideWorld) -> Result<RwLockReadGuard<'a, Bodies>> {
    borrow("world", world)?.0.try_read().map_err(unavailable)
}

pub unsafe fn change<'a>(world: *mut RectlideWorld) -> Result<RwLockWriteGuard<'a, Bodies>> {
    borrow("world", world)?.0.try_write().map_err(unavailable)
}

pub fn hand_over(world: Bodies) -> *mut RectlideWorld {
    Box::into_raw(Box::new(RectlideWorld(RwLock::new(world))))
}

/// An empty world, to be freed with rectlide_world_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_new(world: *mut *mut RectlideWorld) -> RectlideStatus {
    guard(|| out("world", world)?.put(hand_over(Bodies::new())))
}

/// A copy with the same handles and data, which continues bit for bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_clone(
    world: *const RectlideWorld,
    copy: *mut *mut RectlideWorld,
) -> RectlideStatus {
    guard(|| out("copy", copy)?.put(hand_over(read(world)?.clone())))
}

/// Frees a world. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_free(world: *mut RectlideWorld) -> RectlideStatus {
    guard(|| {
        match change(world).map(drop) {
            Err(Failure(RectlideStatus::NullPointer, _)) => {}
            Err(busy @ Failure(RectlideStatus::Busy, _)) => return Err(busy),
            _ => drop(Box::from_raw(world)),
        }
        Ok(())
    })
}

/// The number of bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_len(
    world: *const RectlideWorld,
    len: *mut usize,
) -> RectlideStatus {
    guard(|| out("len", len)?.put(read(world)?.len()))
}

/// Every body's handle, in the order of insertion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_handles(
    world: *const RectlideWorld,
    handles: *mut RectlideHandle,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let all = read(world)?.handles().into_iter().map(Handle::to_bits);
        buffer("handles", handles, capacity, count)?.fill(all)
    })
}

/// Adds a body, on top of the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_insert(
    world: *mut RectlideWorld,
    body: *const RectlideBody,
    data: u64,
    handle: *mut RectlideHandle,
) -> RectlideStatus {
    guard(|| out("handle", handle)?.put(change(world)?.insert(read_body(body)?, data)?.to_bits()))
}

/// Removes a body. Its contacts end in the next update or step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_remove(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
) -> RectlideStatus {
    guard(|| Ok(change(world)?.remove(Handle::from_bits(handle)).map(drop)?))
}

/// A body as it is now. `body` has been through rectlide_body_init.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_body(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    body: *mut RectlideBody,
) -> RectlideStatus {
    guard(|| out_body(body)?.put(read(world)?.body(Handle::from_bits(handle))?))
}

/// Replaces all of a body's fields: read it, change some, and give it back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_edit(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    body: *const RectlideBody,
) -> RectlideStatus {
    guard(|| {
        let body = read_body(body)?;
        Ok(change(world)?.edit(Handle::from_bits(handle), |it| *it = body)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_data(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    data: *mut u64,
) -> RectlideStatus {
    guard(|| out("data", data)?.put(*read(world)?.data(Handle::from_bits(handle))?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_set_data(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    data: u64,
) -> RectlideStatus {
    guard(|| {
        *change(world)?.data_mut(Handle::from_bits(handle))? = data;
        Ok(())
    })
}

/// Gives a body another shape, outline and all, whatever is in the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_set_shape(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    shape: *const RectlideShape,
) -> RectlideStatus {
    guard(|| {
        let (mut world, handle) = (change(world)?, Handle::from_bits(handle));
        let shape = figure("shape", shape)?;
        let (frame, outline) = (shape.frame(), *shape.outline());
        Ok(match world.body(handle)?.outline == outline {
            true => world.set_shape(handle, frame),
            false => world.edit(handle, |body| (body.shape, body.outline) = (frame, outline)),
        }?)
    })
}

/// Moves a body by `offset`, whatever is in the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_translate(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    offset: RectlideVec2,
) -> RectlideStatus {
    guard(|| Ok(change(world)?.translate(Handle::from_bits(handle), offset)?))
}

/// Gives a body a new size if there is room, and says whether there was. `anchor` is the RectlideFace
/// that stays in place: the feet, to crouch and to stand up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_resize(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    size: RectlideVec2,
    anchor: u32,
    resized: *mut bool,
) -> RectlideStatus {
    guard(|| {
        let (handle, anchor) = (
            Handle::from_bits(handle),
            Face::from_number("anchor", anchor)?,
        );
        out("resized", resized)?.put(change(world)?.resize(handle, size, anchor)?)
    })
}

/// Puts a body on top of the others, for rectlide_world_at_point and rectlide_world_in_region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_bring_to_front(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
) -> RectlideStatus {
    guard(|| Ok(change(world)?.bring_to_front(Handle::from_bits(handle))?))
}

/// Rebuilds the index for the fastest queries: worth a call after loading a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_optimize(world: *mut RectlideWorld) -> RectlideStatus {
    guard(|| change(world).map(|mut world| world.optimize()))
}
