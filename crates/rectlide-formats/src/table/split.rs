//! Finds the cells and the rows of text that has no quotes.
//!
//! An audit takes over a sixth longer with the parser alone, which goes byte by byte.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// The bytes that are split ahead, and those that are searched at once.
const AHEAD: usize = 1 << 12;
const BLOCK: usize = 64;
/// The cells and the rows that are noted at once, whether a block has so many or not. A count that
/// seldom varies spares the processor wrong guesses.
const CELLS_AT_ONCE: usize = 12;
const ROWS_AT_ONCE: usize = 2;

/// The lists are longer than what they hold.
pub(super) struct Split {
    /// Where each cell starts, and where one more would.
    pub starts: Vec<u32>,
    /// For each row, the number of cells up to its end. An empty line has one.
    pub row_ends: Vec<u32>,
    pub rows: usize,
    pub has_blanks: bool,
}

impl Split {
    pub fn new() -> Self {
        Self {
            starts: vec![0; 1 + AHEAD + CELLS_AT_ONCE],
            row_ends: vec![0; AHEAD + ROWS_AT_ONCE],
            rows: 0,
            has_blanks: false,
        }
    }

    /// Finds some whole rows at the start of `text`, before its first quote. Gives their length.
    pub fn find(&mut self, text: &[u8], separator: u8) -> usize {
        let blocks = text[..text.len().min(AHEAD)].as_chunks().0;
        let level = Level::try_detect().unwrap_or(Level::baseline());
        dispatch!(level, simd => self.find_in(simd, blocks, separator));
        let cells = self.row_ends[..self.rows].last();
        cells.map_or(0, |&cells| self.starts[cells as usize] as usize)
    }

    #[inline(always)]
    fn find_in<S: Simd>(&mut self, simd: S, blocks: &[[u8; BLOCK]], separator: u8) {
        let (starts, row_ends) = (&mut self.starts[1..], &mut self.row_ends[..]);
        let (mut cells, mut rows, mut has_blanks) = (0, 0, false);
        for (at, block) in blocks.iter().enumerate() {
            let bytes = u8x64::from_slice(simd, block);
            let mut lines = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
            let ends = lines | bytes.simd_eq(separator).to_bitmask();
            let mut quotes = 0;
            if bytes.simd_le(b'"').to_bitmask() & !ends != 0 {
                (has_blanks, quotes) = (true, bytes.simd_eq(b'"').to_bitmask());
                lines &= up_to_first(quotes);
            }
            let start = |ends: u64| (at * BLOCK) as u32 + ends.trailing_zeros() + 1;
            note::<CELLS_AT_ONCE>(ends, &mut starts[cells..], start);
            let row_end = |lines| cells as u32 + (ends & up_to_first(lines)).count_ones();
            note::<ROWS_AT_ONCE>(lines, &mut row_ends[rows..], row_end);
            cells += ends.count_ones() as usize;
            rows += lines.count_ones() as usize;
            if quotes != 0 {
                break;
            }
        }
        (self.rows, self.has_blanks) = (rows, has_blanks);
    }
}

/// The lowest bit that is set and those below it; all, if none is.
#[inline(always)]
fn up_to_first(bits: u64) -> u64 {
    bits ^ bits.wrapping_sub(1)
}

/// Writes a value for each bit, which is then the lowest, and some more after them.
#[inline(always)]
fn note<const AT_ONCE: usize>(mut bits: u64, mut slots: &mut [u32], value: impl Fn(u64) -> u32) {
    while let Some((group, rest)) = slots.split_first_chunk_mut::<AT_ONCE>() {
        for slot in group {
            *slot = value(bits);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
        slots = rest;
    }
}
