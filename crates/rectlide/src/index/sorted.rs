//! Puts collected pairs in order, in time proportional to their number.

use alloc::vec::Vec;

use crate::math::simd::set_bits;

/// The first numbers in one bin. A bin's counters and pairs then fit in the cache.
const BIN_WIDTH: usize = 1 << 12;
/// Up to this many first numbers, dealing the pairs into bins costs one thread more than it saves.
const ONE_BIN: usize = 1 << 17;
/// Up to this many pairs that share a first number are sorted by exchanging neighbours.
const SHORT_RUN: usize = 32;
const BUBBLES: usize = 3;

/// Pairs, in bins by their first number. Each thread fills its own.
pub(super) struct Bins {
    bins: Vec<Vec<[u32; 2]>>,
    width: usize,
}

impl Bins {
    /// For first numbers below `count`.
    pub fn new(count: usize, threads: usize) -> Self {
        let width = if count <= ONE_BIN && threads == 1 {
            count
        } else {
            count.min(BIN_WIDTH)
        };
        let bins = (0..count.div_ceil(width.max(1))).map(|_| Vec::with_capacity(width + width / 4));
        Self {
            bins: bins.collect(),
            width,
        }
    }

    #[inline]
    pub fn extend(&mut self, pairs: &[[u32; 2]]) {
        match &mut self.bins[..] {
            [only] => only.extend_from_slice(pairs),
            bins => (pairs.iter()).for_each(|&pair| bins[pair[0] as usize / BIN_WIDTH].push(pair)),
        }
    }
}

/// All the threads' pairs, sorted.
pub(super) fn merge(mut threads: Vec<Bins>) -> Vec<[u32; 2]> {
    if let [Bins { bins, width }] = &mut threads[..]
        && let [only] = &mut bins[..]
        && sort_pile(only, *width)
    {
        return core::mem::take(only);
    }
    let total = threads.iter().flat_map(|it| &it.bins).map(Vec::len).sum();
    let mut sorted = alloc::vec![[0; 2]; total];
    let mut rest = &mut sorted[..];
    let (mut jobs, width) = (Vec::new(), threads[0].width);
    for bin in 0..threads[0].bins.len() {
        let pieces: Vec<_> = threads
            .iter_mut()
            .map(|it| core::mem::take(&mut it.bins[bin]))
            .collect();
        let out;
        (out, rest) = rest.split_at_mut(pieces.iter().map(Vec::len).sum());
        jobs.push((pieces, out));
    }
    #[cfg(feature = "parallel")]
    if threads.len() > 1 {
        let _ = super::parallel::for_each(jobs, |(pieces, out)| {
            sort_bin(&pieces, width, out);
            core::ops::ControlFlow::Continue(())
        });
        return sorted;
    }
    jobs.into_iter()
        .for_each(|(pieces, out)| sort_bin(&pieces, width, out));
    sorted
}

/// Sorts pairs where they lie, if they are so dense that a table with a bit for every pair is
/// smaller than they are. Their first numbers are below `rows`.
fn sort_pile(pairs: &mut [[u32; 2]], rows: usize) -> bool {
    if pairs.len() <= SHORT_RUN * rows {
        return false;
    }
    let words = words_for_seconds(pairs);
    if words > pairs.len() / rows {
        return false;
    }
    let mut table = alloc::vec![0u32; rows * words];
    for &[first, second] in &*pairs {
        table[first as usize * words + second as usize / 32] |= 1 << (second % 32);
    }
    let mut slots = pairs.iter_mut();
    for (row, first) in table.chunks(words).zip(0..) {
        write_run(first, row, &mut slots);
    }
    true
}

fn words_for_seconds(pairs: &[[u32; 2]]) -> usize {
    pairs.iter().fold(0, |most, pair| pair[1].max(most)) as usize / 32 + 1
}

/// Writes a pair for each bit of `seconds`.
#[inline]
fn write_run(first: u32, seconds: &[u32], slots: &mut core::slice::IterMut<'_, [u32; 2]>) {
    for (word, &bits) in seconds.iter().enumerate() {
        for (bit, pair) in set_bits(bits).zip(&mut *slots) {
            *pair = [first, (word * 32 + bit) as u32];
        }
    }
}

#[inline(always)]
fn key(pair: &[u32; 2]) -> u64 {
    u64::from(pair[0]) << 32 | u64::from(pair[1])
}

fn sort_bin(pieces: &[Vec<[u32; 2]>], width: usize, out: &mut [[u32; 2]]) {
    if out.len() <= width / 16 {
        out.iter_mut()
            .zip(pieces.iter().flatten())
            .for_each(|(slot, pair)| *slot = *pair);
        return out.sort_unstable_by_key(key);
    }
    let (mut starts, mask) = (alloc::vec![0usize; width], width.next_power_of_two() - 1);
    pieces
        .iter()
        .flatten()
        .for_each(|pair| starts[pair[0] as usize & mask] += 1);
    let (mut total, mut longest) = (0, 0);
    for start in &mut starts {
        longest = longest.max(*start);
        total += core::mem::replace(start, total);
    }
    pieces.iter().flatten().for_each(|pair| {
        let start = &mut starts[pair[0] as usize & mask];
        out[core::mem::replace(start, *start + 1)] = *pair;
    });
    if longest <= SHORT_RUN {
        return sort_short_runs(out);
    }
    let mut seen = Vec::new();
    for run in out.chunk_by_mut(|a, b| a[0] == b[0]) {
        sort_run(run, &mut seen);
    }
}

/// Sorts pairs that are near their places. Bubbling needs no branch, and leaves few to insert.
fn sort_short_runs(pairs: &mut [[u32; 2]]) {
    let pair = |key: u64| [(key >> 32) as u32, key as u32];
    // Each bubble trails the one before by a place. They start as zeros, which come out first.
    let mut bubbles = [0; BUBBLES];
    let mut rise = |next: u64| {
        (bubbles.iter_mut()).fold(next, |next, bubble| {
            next.min(core::mem::replace(bubble, next.max(*bubble)))
        })
    };
    (0..BUBBLES).for_each(|at| _ = rise(pairs.get(at).map_or(u64::MAX, key)));
    let mut greatest = 0;
    for mut at in 0..pairs.len() {
        let next = rise(pairs.get(at + BUBBLES).map_or(u64::MAX, key));
        if next >= greatest {
            greatest = next;
        } else {
            while at > 0 && key(&pairs[at - 1]) > next {
                pairs[at] = pairs[at - 1];
                at -= 1;
            }
        }
        pairs[at] = pair(next);
    }
}

/// Sorts the pairs that share a first number. A pile's long runs go through a set of bits.
#[inline]
fn sort_run(run: &mut [[u32; 2]], seen: &mut Vec<u32>) {
    let words = (run.len() > SHORT_RUN).then(|| words_for_seconds(run));
    let Some(words) = words.filter(|&words| words <= 4 * run.len()) else {
        return run.sort_unstable_by_key(|pair| pair[1]);
    };
    seen.clear();
    seen.resize(words, 0);
    for [_, second] in run.iter() {
        seen[*second as usize / 32] |= 1 << (second % 32);
    }
    write_run(run[0][0], seen, &mut run.iter_mut());
}
