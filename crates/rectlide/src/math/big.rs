//! Numbers on the stack that lose nothing in a polynomial of degree eight.

use core::cmp::Ordering;

use super::Number;
use super::exact::decompose;

/// A factor is below 2⁶⁴ and a multiple of 2⁻¹⁰⁷⁴, so a product of eight spans 9,104 bits. The
/// rest is room for words that are partly filled, and for a carry.
const WORDS: usize = 148;
/// The least bit of a float, in words and the bits left over: 2⁻¹⁰⁷⁴ is 2¹⁴ times 2⁶⁴ to the −17.
const LEAST_WORD: i32 = -17;
const LEAST_BIT: usize = 14;

/// `words[..len]`, least significant first, times 2⁶⁴ to the power `low`. Neither end is zero.
pub(crate) struct Big {
    words: [u64; WORDS],
    len: usize,
    low: i32,
    negative: bool,
}

impl Big {
    fn zeros(low: i32, len: usize, negative: bool) -> Self {
        Self {
            words: [0; WORDS],
            len,
            low,
            negative,
        }
    }

    fn trim(&mut self) {
        let words = &self.words[..self.len];
        let end = words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1);
        let start = words.iter().position(|&word| word != 0).unwrap_or(0);
        self.words.copy_within(start..end, 0);
        self.len = end - start;
        self.low = if end == 0 { 0 } else { self.low + start as i32 };
    }

    fn word(&self, place: i32) -> u64 {
        let index = usize::try_from(place - self.low).unwrap_or(WORDS);
        self.words[..self.len].get(index).copied().unwrap_or(0)
    }

    /// Adds the magnitude of `other`, with the sign given.
    fn add(&self, other: &Self, negative: bool) -> Self {
        let end = |number: &Self| number.low + number.len as i32;
        let places = self.low.min(other.low)..end(self).max(end(other)) + 1;
        let differing = (places.clone()).rfind(|&place| self.word(place) != other.word(place));
        let (large, small, sign) = match differing {
            Some(place) if self.word(place) < other.word(place) => (other, self, negative),
            _ => (self, other, self.negative),
        };
        let direction = if self.negative == negative { 1 } else { -1 };
        let (mut sum, mut carry) = (Self::zeros(places.start, places.len(), sign), 0i128);
        for (slot, place) in sum.words.iter_mut().zip(places) {
            carry += i128::from(large.word(place)) + direction * i128::from(small.word(place));
            *slot = carry as u64;
            carry >>= 64;
        }
        sum.trim();
        sum
    }
}

impl Number for Big {
    #[inline(never)]
    fn new(value: f64) -> Self {
        let (mantissa, shift) = decompose(value);
        let (word, bit) = ((shift + LEAST_BIT) / 64, (shift + LEAST_BIT) % 64);
        let mut number = Self::zeros(LEAST_WORD + word as i32, 2, value < 0.0);
        number.words[0] = (mantissa << bit) as u64;
        number.words[1] = (mantissa << bit >> 64) as u64;
        number.trim();
        number
    }

    #[inline(never)]
    fn plus(&self, other: &Self) -> Self {
        self.add(other, other.negative)
    }

    #[inline(never)]
    fn minus(&self, other: &Self) -> Self {
        self.add(other, !other.negative)
    }

    #[inline(never)]
    fn times(&self, other: &Self) -> Self {
        let negative = self.negative != other.negative;
        let mut product = Self::zeros(self.low + other.low, self.len + other.len, negative);
        for (i, &left) in self.words[..self.len].iter().enumerate() {
            let mut carry = 0u128;
            for (slot, &right) in product.words[i..].iter_mut().zip(&other.words[..other.len]) {
                carry += u128::from(left) * u128::from(right) + u128::from(*slot);
                *slot = carry as u64;
                carry >>= 64;
            }
            product.words[i + other.len] = carry as u64;
        }
        product.trim();
        product
    }

    fn sign(&self) -> Option<Ordering> {
        Some(match (self.len, self.negative) {
            (0, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        })
    }
}
