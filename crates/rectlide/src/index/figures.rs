//! The search among figures. Only their frames travel through it, each with a pointer to its outline.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::search::Wanted;
use super::sinks::Sinks;
use super::{Entry, SECOND_SET};
use crate::layers::Layers;
use crate::math::Scalar;
use crate::shape::{Convex, Disc, FigureRef, Outline};

/// Only a hull has to be read from the caller's slice again, where it may have left the cache.
#[inline(always)]
fn borrowed<T: Scalar>(shape: &impl Convex<T>) -> FigureRef<'_, T> {
    let figure = shape.figure_ref();
    let outline = match figure.outline {
        Outline::Full => &Outline::Full,
        Outline::Round => &Outline::Round,
        hull => hull,
    };
    FigureRef::new(figure.frame, outline)
}

pub(super) fn search<T: Scalar>(
    first: &[impl Convex<T>],
    second: &[impl Convex<T>],
    layers: &[Layers],
    wanted: &Wanted<T>,
    sinks: &mut Sinks<'_, '_>,
) -> ControlFlow<()> {
    let count = first.len() + second.len();
    let (first, second) = (first.iter().map(borrowed), second.iter().map(borrowed));
    if !layers.is_empty() {
        let (first, second) = (Vec::from_iter(first), Vec::from_iter(second));
        return super::layers::search(&first, &second, layers, wanted, sinks);
    }
    let both = first.zip(0..).chain(second.zip(SECOND_SET..));
    // The search waits for memory, so circles alone travel as three numbers.
    let disc = |(shape, tag)| Disc::of(shape).map(|shape| Entry { shape, tag });
    let mut discs = Vec::with_capacity(count);
    discs.extend(both.clone().map_while(disc));
    if discs.len() == count {
        return sinks.search(wanted, &discs[..]);
    }
    drop(discs);
    let entries: Vec<_> = both.map(|(shape, tag)| Entry { shape, tag }).collect();
    sinks.search(wanted, &entries[..])
}
