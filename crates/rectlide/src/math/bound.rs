//! `f64::max` and `f64::min`, but with the same sign of zero on every platform and in every build.

/// Of equal numbers, the first is kept. NaN loses to any number.
pub(crate) trait Bound {
    fn at_least(self, other: Self) -> Self;
    fn at_most(self, other: Self) -> Self;
}

impl Bound for f64 {
    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        if self.is_nan() | (other > self) {
            other
        } else {
            self
        }
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        if self.is_nan() | (other < self) {
            other
        } else {
            self
        }
    }
}
