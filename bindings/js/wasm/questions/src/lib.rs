//! The part of the main module that is built for size: all but the fast paths for plain boxes.

mod pair;
mod search;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rectlide::{Convex, Figure, Policy, Relation, Tolerance, Touch};
use wasm_bindgen::prelude::*;
use wire::{Result, read};

pub use search::Question;

/// The answer for a number that JavaScript should have refused.
pub const REFUSED: u32 = 3;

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

/// [`relate`], for shapes of which one is more than five numbers.
#[wasm_bindgen]
pub fn exact_relation(boxes: &[f64], tolerance: f64, wants_contact: bool) -> Result<u32> {
    let (a, b): (Figure, Figure) = read(boxes)?;
    Ok(relate(&a, &b, tolerance, wants_contact))
}

/// The relation's index. With `wants_contact`, shapes that meet also fill `CONTACT`.
#[inline(always)]
pub fn relate<S: Convex>(a: &S, b: &S, tolerance: f64, wants_contact: bool) -> u32 {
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
