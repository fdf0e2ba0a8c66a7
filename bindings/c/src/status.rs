//! Status codes and their messages. No panic gets past here.

use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What became of a call.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RectlideStatus {
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// A number, a choice, a shape or a `struct_size` is not allowed.
    InvalidArgument = 2,
    /// The handle's body is not in the world.
    StaleHandle = 3,
    /// The list is longer than `capacity`; `*count` says how long.
    BufferTooSmall = 4,
    /// There are more pairs than `max_pairs`, or more shapes than can be numbered.
    TooMany = 5,
    /// The bytes are not a saved world or a scene that this version reads.
    BadData = 6,
    /// The world is in use, by another thread or by the call that runs this callback.
    Busy = 7,
    /// A fault in rectlide. A world that the call was changing can then only be freed.
    Internal = 8,
}

pub struct Failure(pub RectlideStatus, pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub fn invalid(message: String) -> Failure {
    Failure(RectlideStatus::InvalidArgument, message)
}

impl From<engine::Error> for Failure {
    fn from(error: engine::Error) -> Self {
        use engine::Error::{BadSave, StaleHandle, TooManyBoxes, TooManyPairs};
        let status = match error {
            StaleHandle => RectlideStatus::StaleHandle,
            BadSave { .. } => RectlideStatus::BadData,
            TooManyBoxes { .. } | TooManyPairs { .. } => RectlideStatus::TooMany,
            _ => RectlideStatus::InvalidArgument,
        };
        Self(status, error.to_string())
    }
}

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// It has no destructor, so a program may unload the library while its threads live.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Why this thread's latest failed call failed, in UTF-8. It is never null, and the next failure
/// overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn rectlide_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// Runs the body of an exported function.
pub fn guard(mut call: impl FnMut() -> Result) -> RectlideStatus {
    run(&mut call)
}

fn run(call: &mut dyn FnMut() -> Result) -> RectlideStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref().copied()).unwrap_or("unknown");
        let message = format!("a fault in rectlide: {cause}");
        Err(Failure(RectlideStatus::Internal, message))
    });
    let Err(Failure(status, mut message)) = outcome else {
        return RectlideStatus::Ok;
    };
    while message.len() >= MESSAGE_BYTES {
        message.pop();
    }
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..message.len()].copy_from_slice(message.as_bytes());
    MESSAGE.set(bytes);
    status
}
