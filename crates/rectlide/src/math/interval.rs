use super::Scalar;

/// A closed range on an axis, such as a box's projection.
///
/// ```
/// use rectlide::Interval;
/// let (outer, inner) = (Interval::new(0.0, 10.0), Interval::new(2.0, 4.0));
/// assert_eq!(outer.shared_length(inner), 2.0);
/// assert_eq!(outer.depth(inner), 4.0); // `inner` has to move this far to get out
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval<T = f64> {
    min: T,
    max: T,
}

impl<T: Scalar> Interval<T> {
    /// The range between two values, given in either order.
    #[inline]
    pub fn new(a: T, b: T) -> Self {
        Self {
            min: a.lesser(b),
            max: a.greater(b),
        }
    }

    /// The lower end.
    pub fn min(self) -> T {
        self.min
    }

    /// The upper end.
    pub fn max(self) -> T {
        self.max
    }

    /// The distance between the ends.
    pub fn length(self) -> T {
        self.max - self.min
    }

    /// The common part. Ranges that touch share a range of length zero.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.greater(other.min), self.max.lesser(other.max));
        (min <= max).then_some(Self { min, max })
    }

    /// The length of the common part, or zero.
    pub fn shared_length(self, other: Self) -> T {
        self.intersection(other).map_or(T::ZERO, Self::length)
    }

    /// The shortest shift that separates the ranges; negative by the gap when they are apart.
    pub fn depth(self, other: Self) -> T {
        (self.max - other.min).lesser(other.max - self.min)
    }
}
