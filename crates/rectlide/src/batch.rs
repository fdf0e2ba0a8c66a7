//! The pair questions over many pairs at once, one pair to a SIMD lane.

mod screen;

use alloc::vec::Vec;

use fearless_simd::{Simd, dispatch};

use crate::error::Error;
use crate::math::simd::{BLOCK, Vector, level, set_bits};
use crate::math::{Lanes, Scalar, Vec2};
use crate::pair::{Contact, Policy, Relation, WideFrame};
use crate::shape::Obb;

/// Columns of `BLOCK` values, each a whole cache line or two.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block<T, const COLUMNS: usize>([[T; BLOCK]; COLUMNS]);

impl<T: Scalar, const COLUMNS: usize> Block<T, COLUMNS> {
    const EMPTY: Self = Self([[T::ZERO; BLOCK]; COLUMNS]);

    #[inline]
    fn row(&self, lane: usize) -> [T; COLUMNS] {
        core::array::from_fn(|column| self.0[column][lane])
    }

    #[inline]
    fn set_row(&mut self, lane: usize, row: [T; COLUMNS]) {
        for (column, value) in self.0.iter_mut().zip(row) {
            column[lane] = value;
        }
    }
}

impl<T: Scalar> Block<T, 6> {
    #[inline]
    fn obb(&self, lane: usize) -> Obb<T> {
        Obb::from_array(self.row(lane))
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, column: usize, lane: usize) -> Vec2<T::Vector<S>> {
        Vec2::new(
            Vector::load(simd, &self.0[column][lane..]),
            Vector::load(simd, &self.0[column + 1][lane..]),
        )
    }
}

/// Oriented boxes in columns. Two batches are compared row by row, with the best SIMD
/// instructions that the machine has, and give the same bits as the calls on single pairs.
///
/// ```
/// use rectlide::{Obb, ObbBatch, Touch};
/// let square = |x| Obb::new([x, 0.0], [2.0, 2.0], 0.0).unwrap();
/// let a: ObbBatch = [0.0, 0.0, 0.0].map(square).into_iter().collect();
/// let b: ObbBatch = [1.0, 2.0, 3.0].map(square).into_iter().collect();
/// let mut hits = Vec::new();
/// a.collides(&b, Touch::Include, &mut hits)?;
/// assert_eq!(hits, [true, true, false]);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ObbBatch<T = f64> {
    blocks: Vec<Block<T, 6>>,
    len: usize,
}

impl<T: Scalar> ObbBatch<T> {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes the boxes and keeps the memory.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.len = 0;
    }

    /// Adds a box at the end.
    #[inline]
    pub fn push(&mut self, obb: Obb<T>) {
        if self.len.is_multiple_of(BLOCK) {
            self.blocks.push(Block::EMPTY);
        }
        self.blocks[self.len / BLOCK].set_row(self.len % BLOCK, obb.to_array());
        self.len += 1;
    }

    /// The box in a row.
    pub fn get(&self, row: usize) -> Option<Obb<T>> {
        (row < self.len).then(|| self.blocks[row / BLOCK].obb(row % BLOCK))
    }

    /// Replaces `out` with [`Policy::collides`] for each row.
    ///
    /// # Errors
    /// If the batches differ in length.
    pub fn collides(
        &self,
        other: &Self,
        policy: impl Into<Policy<T>>,
        out: &mut Vec<bool>,
    ) -> Result<(), Error> {
        self.same_length(other)?;
        out.resize(self.blocks.len() * BLOCK, false);
        self.collide_all(other, policy.into(), out);
        out.truncate(self.len);
        Ok(())
    }

    /// Replaces `out` with [`Policy::contact`] for each row.
    ///
    /// # Errors
    /// If the batches differ in length.
    pub fn contacts(
        &self,
        other: &Self,
        policy: impl Into<Policy<T>>,
        out: &mut ContactBatch<T>,
    ) -> Result<(), Error> {
        self.same_length(other)?;
        out.blocks.resize(self.blocks.len(), Block::EMPTY);
        out.len = self.len;
        self.contact_all(other, policy.into(), &mut out.blocks);
        Ok(())
    }

    // These two take a plain policy, so that their SIMD code is compiled once.
    fn collide_all(&self, other: &Self, policy: Policy<T>, out: &mut [bool]) {
        dispatch!(level(), simd => self.collide_blocks(simd, other, policy, out));
    }

    fn contact_all(&self, other: &Self, policy: Policy<T>, out: &mut [Block<T, 3>]) {
        dispatch!(level(), simd => self.contact_blocks(simd, other, policy, out));
    }

    fn same_length(&self, other: &Self) -> Result<(), Error> {
        let (a, b) = (self.len, other.len);
        if a == b {
            Ok(())
        } else {
            Err(Error::LengthMismatch { a, b })
        }
    }

    /// The lanes of a block that hold boxes.
    #[inline(always)]
    fn filled(&self, block: usize) -> u32 {
        (1 << (self.len - block * BLOCK).min(BLOCK)) - 1
    }

    #[inline(always)]
    fn collide_blocks<S: Simd>(&self, simd: S, other: &Self, policy: Policy<T>, out: &mut [bool]) {
        let out = out.as_chunks_mut::<BLOCK>().0;
        for block in in_streams(out.len()) {
            let (a, b, out) = (&self.blocks[block], &other.blocks[block], &mut out[block]);
            let (mut hits, mut unsure) = (0, 0);
            for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
                let (_, depth, close) = filter(simd, a, b, lane, policy);
                hits |= T::Vector::<S>::bits(depth.constant(0.0).below(depth)) << lane;
                unsure |= close << lane;
            }
            out[..8].copy_from_slice(&BOOLS[hits as usize & 0xff]);
            out[8..].copy_from_slice(&BOOLS[hits as usize >> 8 & 0xff]);
            for lane in set_bits(unsure & self.filled(block)) {
                out[lane] = policy.collides(&a.obb(lane), &b.obb(lane));
            }
        }
    }

    #[inline(always)]
    fn contact_blocks<S: Simd>(
        &self,
        simd: S,
        other: &Self,
        policy: Policy<T>,
        out: &mut [Block<T, 3>],
    ) {
        for block in in_streams(out.len()) {
            let (a, b, out) = (&self.blocks[block], &other.blocks[block], &mut out[block]);
            let mut unsure = 0;
            for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
                let (frame, depth, close) = filter(simd, a, b, lane, policy);
                let normal = frame.normal();
                depth.store(&mut out.0[0][lane..]);
                normal.x.store(&mut out.0[1][lane..]);
                normal.y.store(&mut out.0[2][lane..]);
                unsure |= close << lane;
            }
            for lane in set_bits(unsure & self.filled(block)) {
                let found = policy.contact(&a.obb(lane), &b.obb(lane));
                out.0[0][lane] = found.map_or(-T::ONE, |contact| contact.depth);
            }
        }
    }
}

/// Every block once, from several places in turn. Large batches wait for memory, and a
/// processor fetches ahead in each stream separately.
#[inline(always)]
fn in_streams(blocks: usize) -> impl Iterator<Item = usize> {
    const STREAMS: usize = 4;
    let length = blocks.div_ceil(STREAMS);
    let all = (0..length * STREAMS).map(move |turn| turn % STREAMS * length + turn / STREAMS);
    all.filter(move |&block| block < blocks)
}

/// One register of pairs, their least depths, and the lanes that the scalar path must settle.
#[inline(always)]
fn filter<S: Simd, T: Scalar>(
    simd: S,
    a: &Block<T, 6>,
    b: &Block<T, 6>,
    lane: usize,
    policy: Policy<T>,
) -> (WideFrame<T::Vector<S>>, T::Vector<S>, u32) {
    let (from, to) = (a.vectors(simd, 0, lane), b.vectors(simd, 0, lane));
    let frame = WideFrame {
        offset: Vec2::new(to.x - from.x, to.y - from.y),
        half_a: a.vectors(simd, 2, lane),
        half_b: b.vectors(simd, 2, lane),
        axis_a: a.vectors(simd, 4, lane),
        axis_b: b.vectors(simd, 4, lane),
    };
    let depth = frame.least_depth();
    let mut bound = frame.error_bound::<T>();
    if !policy.is_exact() {
        // Twice the tolerance, so that it covers the scalar path's, however that rounds.
        let scale = from.x.magnitude() + from.y.magnitude() + to.x.magnitude() + to.y.magnitude();
        let relative = (scale + frame.extent()) * Vector::splat(simd, policy.relative * T::TWO);
        bound = bound + relative + Vector::splat(simd, policy.absolute * T::TWO);
    }
    (
        frame,
        depth,
        T::Vector::<S>::bits(depth.magnitude().at_most(bound)),
    )
}

/// Each byte's bits as booleans.
const BOOLS: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        table[bit / 8][bit % 8] = (bit / 8) >> (bit % 8) & 1 == 1;
        bit += 1;
    }
    table
};

impl<T: Scalar> Extend<Obb<T>> for ObbBatch<T> {
    fn extend<I: IntoIterator<Item = Obb<T>>>(&mut self, boxes: I) {
        boxes.into_iter().for_each(|obb| self.push(obb));
    }
}

impl<T: Scalar> FromIterator<Obb<T>> for ObbBatch<T> {
    fn from_iter<I: IntoIterator<Item = Obb<T>>>(boxes: I) -> Self {
        let mut batch = Self::new();
        batch.extend(boxes);
        batch
    }
}

/// The answers of [`ObbBatch::contacts`]. Reuse one to avoid allocating.
#[derive(Clone, Debug, Default)]
pub struct ContactBatch<T = f64> {
    /// Depth and normal. A negative depth stands for no contact.
    blocks: Vec<Block<T, 3>>,
    len: usize,
}

impl<T: Scalar> ContactBatch<T> {
    /// Room for answers.
    pub fn new() -> Self {
        Self::default()
    }

    /// For each row, its contact, if it collides.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<Contact<T>>> + '_ {
        (0..self.len).map(|row| {
            let [depth, x, y] = self.blocks[row / BLOCK].row(row % BLOCK);
            let relation = if depth > T::ZERO {
                Relation::Overlapping
            } else {
                Relation::Touching
            };
            (depth >= T::ZERO).then_some(Contact {
                relation,
                depth,
                normal: Vec2::new(x, y),
            })
        })
    }
}
