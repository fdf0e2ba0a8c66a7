//! Puts collected pairs in order, in time proportional to their number.

use alloc::vec::Vec;

use crate::math::simd::set_bits;

/// The first numbers in one bin. A bin's counters and pairs then fit in the cache.
const BIN_WIDTH: usize = 1 << 12;

/// Pairs, in bins by their first number. Each thread fills its own.
pub(super) struct Bins(Vec<Vec<[u32; 2]>>);

impl Bins {
    /// For first numbers below `count`.
    pub fn new(count: usize) -> Self {
        Self(alloc::vec![Vec::new(); count.div_ceil(BIN_WIDTH)])
    }

    #[inline]
    pub fn push(&mut self, pair: [u32; 2]) {
        self.0[pair[0] as usize / BIN_WIDTH].push(pair);
    }
}

/// All the threads' pairs, sorted.
pub(super) fn merge(mut threads: Vec<Bins>) -> Vec<[u32; 2]> {
    let total = threads.iter().flat_map(|bins| &bins.0).map(Vec::len).sum();
    let mut sorted = alloc::vec![[0; 2]; total];
    let mut rest = &mut sorted[..];
    let mut jobs = Vec::new();
    for bin in 0..threads[0].0.len() {
        let pieces: Vec<_> = threads
            .iter_mut()
            .map(|bins| core::mem::take(&mut bins.0[bin]))
            .collect();
        let out;
        (out, rest) = rest.split_at_mut(pieces.iter().map(Vec::len).sum());
        jobs.push((pieces, out));
    }
    #[cfg(feature = "parallel")]
    if threads.len() > 1 {
        let _ = super::parallel::for_each(jobs, |(pieces, out)| {
            sort_bin(&pieces, out);
            core::ops::ControlFlow::Continue(())
        });
        return sorted;
    }
    jobs.into_iter()
        .for_each(|(pieces, out)| sort_bin(&pieces, out));
    sorted
}

fn sort_bin(pieces: &[Vec<[u32; 2]>], out: &mut [[u32; 2]]) {
    let key = |pair: &[u32; 2]| u64::from(pair[0]) << 32 | u64::from(pair[1]);
    if out.len() < BIN_WIDTH / 16 {
        out.iter_mut()
            .zip(pieces.iter().flatten())
            .for_each(|(slot, pair)| *slot = *pair);
        return out.sort_unstable_by_key(key);
    }
    let mut starts = alloc::vec![0usize; BIN_WIDTH];
    pieces
        .iter()
        .flatten()
        .for_each(|pair| starts[pair[0] as usize % BIN_WIDTH] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += core::mem::replace(start, total);
    }
    pieces.iter().flatten().for_each(|pair| {
        let start = &mut starts[pair[0] as usize % BIN_WIDTH];
        out[*start] = *pair;
        *start += 1;
    });
    let mut seen = Vec::new();
    for run in out.chunk_by_mut(|a, b| a[0] == b[0]) {
        sort_run(run, &mut seen);
    }
}

/// Sorts the pairs that share a first number. A pile's long runs go through a set of bits.
#[inline]
fn sort_run(run: &mut [[u32; 2]], seen: &mut Vec<u32>) {
    let words = (run.len() > 32)
        .then(|| run.iter().fold(0, |most, pair| pair[1].max(most)) as usize / 32 + 1);
    let Some(words) = words.filter(|&words| words <= 4 * run.len()) else {
        return run.sort_unstable_by_key(|pair| pair[1]);
    };
    seen.clear();
    seen.resize(words, 0);
    for [_, second] in run.iter() {
        seen[*second as usize / 32] |= 1 << (second % 32);
    }
    let mut slots = run.iter_mut();
    for (word, &bits) in seen.iter().enumerate() {
        for (bit, pair) in set_bits(bits).zip(&mut slots) {
            pair[1] = (word * 32 + bit) as u32;
        }
    }
}
