//! Questions about typed arrays of boxes.

use rectlide::{Convex, Figure, PairSearch, Policy, Rect};
use wasm_bindgen::prelude::*;
use wire::{Result, boxes, read};

/// Twenty million pairs are 160 MB; a module has 4 GB at most, and never gives any back.
const MAX_PAIRS: usize = 20_000_000;

fn collect(search: PairSearch<'_, f64, impl Convex>, options: &[f64]) -> Result<Vec<u32>> {
    let (policy, within, max_pairs): (Policy, Option<f64>, Option<usize>) = read(options)?;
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
    collect(rectlide::pairs(&boxes("boxes", numbers, narrow)?), options)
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
        options,
    )
}

#[wasm_bindgen]
pub fn figure_pairs(sets: &[f64], options: &[f64]) -> Result<Vec<u32>> {
    let (a, b): (Vec<Figure>, Option<Vec<Figure>>) = read(sets)?;
    let between = b.as_ref().map(|b| rectlide::pairs_between(&a, b));
    collect(between.unwrap_or(rectlide::pairs(&a)), options)
}

fn rows(
    a: &[f64],
    narrow_a: bool,
    b: &[f64],
    narrow_b: bool,
) -> Result<impl Iterator<Item = (Rect, Rect)>> {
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
    Ok(rows(a, narrow_a, b, narrow_b)?
        .map(|(a, b)| policy.collides(&a, &b).into())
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
    let contacts = rows(a, narrow_a, b, narrow_b)?.map(|(a, b)| match policy.contact(&a, &b) {
        Some(contact) => [contact.depth, contact.normal.x, contact.normal.y],
        None => [f64::NAN; 3],
    });
    Ok(contacts.collect::<Vec<_>>().into_flattened())
}
