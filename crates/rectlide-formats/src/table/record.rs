//! One row's cells, where they lie in the text that was split.

/// The bytes of a [`CellCopy`]. Plain rows are padded by as many.
pub(super) const COPIED: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub bytes: &'a [u8],
    /// Where each cell starts, and where one more would.
    pub starts: &'a [u32],
    pub spacing: Spacing,
    pub line: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    /// The parser has taken out the separators and the quotes.
    Parsed,
    /// The row is as it was in the file.
    Plain,
    /// Plain, and with no white space, so that no cell needs trimming.
    Bare,
}

/// A short cell of a plain row, with the byte that ends it and some more, for a quick comparison.
#[cfg(feature = "vehicles")]
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct CellCopy([u8; COPIED]);

#[cfg(feature = "vehicles")]
impl CellCopy {
    /// No plain row has quotes.
    pub const NONE: Self = Self([b'"'; COPIED]);
}

impl<'a> Record<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// Where a cell starts, and where the next does.
    #[inline(always)]
    fn span(&self, index: usize) -> Option<[usize; 2]> {
        (index < self.len())
            .then(|| [self.starts[index], self.starts[index + 1]].map(|it| it as usize))
    }

    #[inline(always)]
    fn raw_cell(&self, index: usize) -> &'a [u8] {
        let gap = usize::from(self.spacing != Spacing::Parsed);
        (self.span(index)).map_or(&[], |[start, next]| &self.bytes[start..next - gap])
    }

    /// The cell without the spaces around it; empty if the row is too short to have it.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> &'a [u8] {
        let cell = self.raw_cell(index);
        if self.spacing == Spacing::Bare {
            return cell;
        }
        match (cell.first(), cell.last()) {
            (Some(b'!'..), Some(b'!'..)) | (None, _) => cell,
            _ => trimmed(cell),
        }
    }

    /// The text from a plain row's cell on, and the length of the cell with its end.
    #[cfg(feature = "vehicles")]
    #[inline(always)]
    fn onward(&self, index: usize) -> Option<(&[u8; COPIED], usize)> {
        let [start, next] = self
            .span(index)
            .filter(|_| self.spacing != Spacing::Parsed)?;
        Some((
            self.bytes.get(start..start + COPIED)?.first_chunk()?,
            next - start,
        ))
    }

    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn copy(&self, index: usize) -> CellCopy {
        self.onward(index)
            .map_or(CellCopy::NONE, |(&bytes, _)| CellCopy(bytes))
    }

    /// True only if the cell is the one that was copied. It may be false even so.
    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn has(&self, index: usize, copy: &CellCopy) -> bool {
        use fearless_simd::prelude::*;
        use fearless_simd::{Level, dispatch, u8x32};

        let Some((bytes, len)) = self.onward(index) else {
            return false;
        };
        let same = dispatch!(Level::baseline(), simd => {
            u8x32::from_slice(simd, bytes).simd_eq(u8x32::from_slice(simd, &copy.0)).to_bitmask()
        });
        same.trailing_ones() as usize >= len
    }

    /// A bit for each of the `columns` that may differ from its copy.
    #[cfg(feature = "vehicles")]
    #[inline(never)]
    pub fn changes(&self, columns: &[usize], copies: &[CellCopy]) -> u32 {
        let own = *self;
        if own.spacing == Spacing::Parsed {
            return (1 << columns.len()) - 1;
        }
        let cells = columns.iter().zip(copies).rev();
        cells.fold(0, |bits, (&index, copy)| {
            2 * bits + u32::from(!own.has(index, copy))
        })
    }

    /// The cells with any spaces and line ends around them.
    pub fn raw_cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.raw_cell(index))
    }

    #[inline(never)]
    pub fn is_empty_from(&self, first: usize) -> bool {
        (first..self.len()).all(|index| self.cell(index).is_empty())
    }

    /// An empty row, a `#` comment, or the code fence around a pasted table.
    #[inline(always)]
    pub fn is_filler(&self) -> bool {
        matches!(self.cell(0), [] | [b'#', ..] | b"```") && self.is_empty_from(1)
    }
}

#[inline(never)]
fn trimmed(cell: &[u8]) -> &[u8] {
    match (cell.starts_with(b" "), cell.trim_ascii()) {
        // The parser leaves the quotes on when a space follows the separator.
        (true, [b'"', inner @ .., b'"']) => inner.trim_ascii(),
        (_, bare) => bare,
    }
}
