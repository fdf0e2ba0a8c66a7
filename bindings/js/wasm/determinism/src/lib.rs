//! The module behind `rectlide/determinism`. It holds the library twice, for `f32` and `f64`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn determinism_hash() -> u64 {
    rectlide::determinism_hash()
}
