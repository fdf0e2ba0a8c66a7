//! The calls that games make most. They take plain numbers, so nothing is copied or allocated.
//!
//! JavaScript checks the numbers first. Should Rust refuse one even so, the answer is `REFUSED`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rectlide::{Convex, Figure, Policy, Rect, Relation, Tolerance, Touch};
use wasm_bindgen::prelude::*;
use wire::{Result, read};

const REFUSED: u32 = 3;

/// The depth and the normal of the last contact.
static CONTACT: [AtomicU64; 3] = [const { AtomicU64::new(0) }; 3];

#[wasm_bindgen]
pub fn contact_address() -> usize {
    CONTACT.as_ptr() as usize
}

#[inline(always)]
fn policy(tolerance: f64) -> Option<Policy> {
    let tolerance = match tolerance {
        0.0 => Tolerance::None,
        ..0.0 => Tolerance::Rounding,
        length => Tolerance::Absolute(length),
    };
    Policy::new(Touch::Include).with_tolerance(tolerance).ok()
}

/// The relation's index. With `wants_contact`, boxes that meet also fill `CONTACT`.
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
    let a = Rect::from_center_size_angle([a_cx, a_cy], [a_width, a_height], a_angle);
    let b = Rect::from_center_size_angle([b_cx, b_cy], [b_width, b_height], b_angle);
    match (&a, &b) {
        (Ok(a), Ok(b)) => relate(a, b, tolerance, wants_contact),
        _ => REFUSED,
    }
}

/// As [`relation`], for shapes of which one is more than five numbers.
#[wasm_bindgen]
pub fn exact_relation(boxes: &[f64], tolerance: f64, wants_contact: bool) -> Result<u32> {
    let (a, b): (Figure, Figure) = read(boxes)?;
    Ok(relate(&a, &b, tolerance, wants_contact))
}

fn relate<S: Convex>(a: &S, b: &S, tolerance: f64, wants_contact: bool) -> u32 {
    let Some(policy) = policy(tolerance) else {
        return REFUSED;
    };
    let relation = if !wants_contact {
        policy.relation(a, b)
    } else if let Some(contact) = policy.contact(a, b) {
        let numbers = [contact.depth, contact.normal.x, contact.normal.y];
        for (slot, number) in CONTACT.iter().zip(numbers) {
            slot.store(number.to_bits(), Relaxed);
        }
        contact.relation
    } else {
        Relation::Separated
    };
    match relation {
        Relation::Separated => 0,
        Relation::Touching => 1,
        Relation::Overlapping => 2,
    }
}
