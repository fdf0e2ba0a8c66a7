//! Floats that know their own error, so that one formula serves for a quick try and for the proof.

use core::cmp::Ordering;

use super::Unrounded;

/// What the sign of a polynomial in floats is worked out in.
pub(crate) trait Number: Sized {
    fn new(value: f64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// How the number compares with zero, if that is certain.
    fn sign(&self) -> Option<Ordering>;
}

/// A float within `error` of the true value. It counts only the roundings that happen, so numbers
/// on a grid keep an error of zero, and can be seen to be equal.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    value: f64,
    error: f64,
}

/// Covers the roundings in adding up an error.
const MARGIN: f64 = 1.0 + 8.0 * f64::EPSILON;
/// A smaller product may have lost bits to underflow, though fewer than this is worth.
const UNDERFLOW: f64 = 1e-250;

/// Two halves of 26 bits, whose products are exact.
fn halves(value: f64) -> (f64, f64) {
    let scaled = value * f64::from((1 << 27) + 1);
    let high = scaled - (scaled - value);
    (high, value - high)
}

impl Number for Estimate {
    fn new(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    fn plus(&self, other: &Self) -> Self {
        let Unrounded { value, lost } = Unrounded::sum(self.value, other.value);
        let error = (self.error + other.error + lost.abs()) * MARGIN;
        Self { value, error }
    }

    fn minus(&self, other: &Self) -> Self {
        let value = -other.value;
        self.plus(&Self { value, ..*other })
    }

    fn times(&self, other: &Self) -> Self {
        let is_zero = |number: &Self| number.value == 0.0 && number.error == 0.0;
        if is_zero(self) || is_zero(other) {
            return Self::new(0.0);
        }
        let value = self.value * other.value;
        let ((a, b), (c, d)) = (halves(self.value), halves(other.value));
        let lost = ((a * c - value) + a * d + b * c) + b * d;
        let carried =
            self.error * (other.value.abs() + other.error) + other.error * self.value.abs();
        let is_safe = value.abs() > UNDERFLOW && self.error + other.error == 0.0;
        let error = (carried + lost.abs()) * MARGIN + if is_safe { 0.0 } else { UNDERFLOW };
        Self { value, error }
    }

    fn sign(&self) -> Option<Ordering> {
        let is_certain = self.error == 0.0 || self.value.abs() > self.error;
        self.value.partial_cmp(&0.0).filter(|_| is_certain)
    }
}
