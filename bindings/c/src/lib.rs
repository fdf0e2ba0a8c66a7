//! rectlide for C. The comments on public items become those of `include/rectlide.h`.
//!
//! Every function has one contract: a pointer is null, or points to as much as its type and its
//! count say. Each body runs in [`status::guard`], and reaches memory only through [`memory`].

#![expect(
    clippy::missing_safety_doc,
    unsafe_op_in_unsafe_fn,
    reason = "the contract above is that of every function"
)]

mod body;
mod choice;
mod memory;
mod motion;
mod mover;
mod pair;
mod pairs;
mod query;
mod saved;
mod scene;
mod shape;
mod status;
mod step;
mod world;

use std::ffi::c_char;

use memory::out;
use status::{RectlideStatus, guard};

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn rectlide_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A hash of a fixed workload's answers: within one version, the same in every language and on any
/// machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_determinism_hash(hash: *mut u64) -> RectlideStatus {
    guard(|| out("hash", hash)?.put(engine::determinism_hash()))
}
