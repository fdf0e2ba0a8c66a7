//! Exact arithmetic on the stack, for the signs that floats cannot settle.

use core::cmp::Ordering;

use super::Scalar;

/// The sum of two floats, kept as its rounded value and what the rounding lost.
///
/// Rounding is monotonic, so the derived order (value first) is the order of the true sums.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Unrounded<T> {
    pub(super) value: T,
    pub(super) lost: T,
}

impl<T: Scalar> Unrounded<T> {
    #[inline(always)]
    pub fn sum(a: T, b: T) -> Self {
        let value = a + b;
        let b_part = value - a;
        let lost = (a - (value - b_part)) + (b - b_part);
        Self { value, lost }
    }

    #[inline]
    pub fn round_up(self) -> T {
        T::choose(self.lost > T::ZERO, self.value.step_up(), self.value)
    }

    #[inline]
    pub fn round_down(self) -> T {
        T::choose(self.lost < T::ZERO, -(-self.value).step_up(), self.value)
    }
}

/// A factor is below 2⁶⁴ and a multiple of 2⁻¹⁰⁷⁴, so a product of three spans 3,414 bits.
/// The rest is room for the last shifted word and the carries.
const WORDS: usize = 56;

/// A sum of products of three floats, in fixed point wide enough to lose nothing.
///
/// Floating-point expansions would be shorter, but they stop being exact when a product
/// underflows, and an angle of 1e-200 is legal input.
pub(crate) struct ExactSum {
    /// The positive terms and the negative terms, least significant word first.
    totals: [[u64; WORDS]; 2],
    highest: usize,
    lowest: usize,
}

impl ExactSum {
    #[inline]
    pub fn new() -> Self {
        Self {
            totals: [[0; WORDS]; 2],
            highest: 0,
            lowest: WORDS,
        }
    }

    pub fn add_product(&mut self, a: f64, b: f64, c: f64) {
        if a == 0.0 || b == 0.0 || c == 0.0 {
            return;
        }
        let negative = (a < 0.0) ^ (b < 0.0) ^ (c < 0.0);
        let [(a, a_shift), (b, b_shift), (c, c_shift)] = [a, b, c].map(decompose);
        let shift = a_shift + b_shift + c_shift;
        // Each factor has 53 bits, so shifting by less than a word still fits in two.
        let (ab, c) = (a * b, c << (shift % 64));
        let halves = |value: u128| [value & u128::from(u64::MAX), value >> 64];
        let first = shift / 64;
        self.lowest = self.lowest.min(first);
        for (i, left) in halves(ab).into_iter().enumerate() {
            for (j, right) in halves(c).into_iter().enumerate() {
                self.add_at(usize::from(negative), first + i + j, left * right);
            }
        }
    }

    #[inline]
    fn add_at(&mut self, total: usize, mut word: usize, mut carry: u128) {
        while carry != 0 {
            carry += u128::from(self.totals[total][word]);
            self.totals[total][word] = carry as u64;
            self.highest = self.highest.max(word);
            carry >>= 64;
            word += 1;
        }
    }

    /// How the sum compares with zero.
    pub fn sign(&self) -> Ordering {
        let [positive, negative] = &self.totals;
        (self.lowest..=self.highest)
            .rev()
            .map(|word| positive[word].cmp(&negative[word]))
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    }
}

/// The magnitude as `mantissa * 2^(shift - 1074)`.
#[inline]
pub(super) fn decompose(value: f64) -> (u128, usize) {
    let bits = value.abs().to_bits();
    let fraction = u128::from(bits & ((1 << 52) - 1));
    match (bits >> 52) as usize {
        0 => (fraction, 0),
        exponent => (fraction | 1 << 52, exponent - 1),
    }
}
