//! The calls that games make most. They take plain numbers, so nothing is copied or allocated.
//!
//! JavaScript checks the numbers first. Should Rust refuse one even so, the answer is `REFUSED`.

use questions::{REFUSED, relate};
use rectlide::Obb;
use wasm_bindgen::prelude::*;

use crate::both_aligned;

/// [`relate`] for two plain boxes.
#[wasm_bindgen]
#[expect(clippy::too_many_arguments)]
pub fn relation(
    a_cx: f64,
    a_cy: f64,
    a_width: f64,
    a_height: f64,
    a_angle: f64,
    b_cx: f64,
    b_cy: f64,
    b_width: f64,
    b_height: f64,
    b_angle: f64,
    tolerance: f64,
    wants_contact: bool,
) -> u32 {
    let a = Obb::new([a_cx, a_cy], [a_width, a_height], a_angle);
    let b = Obb::new([b_cx, b_cy], [b_width, b_height], b_angle);
    let (Ok(a), Ok(b)) = (a, b) else {
        return REFUSED;
    };
    match both_aligned(a, b) {
        Some([a, b]) => relate(&a, &b, tolerance, wants_contact),
        None => relate(&a, &b, tolerance, wants_contact),
    }
}
