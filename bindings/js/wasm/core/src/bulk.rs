//! Questions about typed arrays of boxes.

use questions::Question;
use rectlide::{Obb, PairSearch, Policy, Touch};
use wasm_bindgen::prelude::*;
use wire::{Result, boxes, read};

use crate::both_aligned;

/// Twenty million pairs are 160 MB; a module has 4 GB at most, and never gives any back.
const MAX_PAIRS: usize = 20_000_000;

fn collect(
    search: PairSearch<'_, f64, Obb>,
    (policy, within, max_pairs): (Policy, Option<f64>, Option<usize>),
) -> Result<Vec<u32>> {
    let mut search = search
        .policy(policy)
        .max_pairs(max_pairs.unwrap_or(MAX_PAIRS));
    if let Some(distance) = within {
        search = search.within(distance)?;
    }
    Ok(search.collect()?.into_flattened())
}

#[wasm_bindgen]
pub fn pairs(numbers: &[f64], narrow: bool, options: &[f64]) -> Result<Vec<u32>> {
    collect(
        rectlide::pairs(&boxes("boxes", numbers, narrow)?),
        read(options)?,
    )
}

#[wasm_bindgen]
pub fn pairs_between(
    a: &[f64],
    narrow_a: bool,
    b: &[f64],
    narrow_b: bool,
    options: &[f64],
) -> Result<Vec<u32>> {
    collect(
        rectlide::pairs_between(&boxes("a", a, narrow_a)?, &boxes("b", b, narrow_b)?),
        read(options)?,
    )
}

#[wasm_bindgen]
pub fn figure_pairs(arguments: &[f64]) -> Result<Vec<u32>> {
    let question: Question = read(arguments)?;
    let (first, second) = question.boxes();
    let search = match &second {
        Some(second) => rectlide::pairs_between(&first, second),
        None => rectlide::pairs(&first),
    };
    let options = (Touch::Include.into(), None, question.max_pairs);
    collect(search.filter(&|i, j| question.holds(i, j)), options)
}

fn rows(
    a: &[f64],
    narrow_a: bool,
    b: &[f64],
    narrow_b: bool,
) -> Result<impl Iterator<Item = (Obb, Obb)>> {
    let (a, b) = (boxes("a", a, narrow_a)?, boxes("b", b, narrow_b)?);
    if a.len() != b.len() {
        Err(rectlide::Error::LengthMismatch {
            a: a.len(),
            b: b.len(),
        })?;
    }
    Ok(a.into_iter().zip(b))
}

#[wasm_bindgen]
pub fn batch_collides(
    a: &[f64],
    narrow_a: bool,
    b: &[f64],
    narrow_b: bool,
    policy: &[f64],
) -> Result<Vec<u8>> {
    let policy: Policy = read(policy)?;
    let collides = |(a, b)| match both_aligned(a, b) {
        Some([a, b]) => policy.collides(&a, &b),
        None => policy.collides(&a, &b),
    };
    Ok(rows(a, narrow_a, b, narrow_b)?
        .map(collides)
        .map(u8::from)
        .collect())
}

#[wasm_bindgen]
pub fn batch_contacts(
    a: &[f64],
    narrow_a: bool,
    b: &[f64],
    narrow_b: bool,
    policy: &[f64],
) -> Result<Vec<f64>> {
    let policy: Policy = read(policy)?;
    let contact = |(a, b)| match both_aligned(a, b) {
        Some([a, b]) => policy.contact(&a, &b),
        None => policy.contact(&a, &b),
    };
    let contacts = rows(a, narrow_a, b, narrow_b)?.map(|pair| match contact(pair) {
        Some(contact) => [contact.depth, contact.normal.x, contact.normal.y],
        None => [f64::NAN; 3],
    });
    Ok(contacts.collect::<Vec<_>>().into_flattened())
}
