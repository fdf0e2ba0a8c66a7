//! A world as bytes.

use crate::memory::{buffer, list, out};
use crate::status::{RectlideStatus, guard};
use crate::world::{Bodies, RectlideWorld, change, hand_over, read};

/// The whole world but for its data, which you keep by handle. Every later release reads it, and in
/// this one it continues bit for bit, in any language, with the same handles, contacts and sleep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_to_bytes(
    world: *const RectlideWorld,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| buffer("bytes", bytes, capacity, count)?.copy(&read(world)?.to_bytes()))
}

/// The world that gave these bytes, to be freed with rectlide_world_free. Every body's data is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    world: *mut *mut RectlideWorld,
) -> RectlideStatus {
    guard(|| {
        out("world", world)?.put(hand_over(Bodies::from_bytes(list(
            "bytes", bytes, byte_count,
        )?)?))
    })
}

/// Becomes the world that gave these bytes, in the memory that it has: the way to roll back. A body
/// that is in both keeps its data, and that of the others is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_restore(
    world: *mut RectlideWorld,
    bytes: *const u8,
    byte_count: usize,
) -> RectlideStatus {
    guard(|| Ok(change(world)?.restore(list("bytes", bytes, byte_count)?)?))
}

/// A hash of the world's bytes, for peers to see whether they still agree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_checksum(
    world: *const RectlideWorld,
    checksum: *mut u64,
) -> RectlideStatus {
    guard(|| out("checksum", checksum)?.put(read(world)?.checksum()))
}
