use super::Relation;
use crate::error::{Error, check_length};
use crate::math::Scalar;
use crate::shape::Rect;

/// Whether boxes that only touch count as colliding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Touch {
    /// They do not. Suits selection and layout.
    #[default]
    Exclude,
    /// They do. Suits physics, and is the default for points and rays.
    Include,
}

/// How large a gap or a depth still counts as touching.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Tolerance<T = f64> {
    /// None: the relation is exact for the stored numbers.
    #[default]
    None,
    /// A few units in the last place of the pair's own coordinates and sizes. Boxes that meet as
    /// typed in decimal then touch.
    Rounding,
    /// This length.
    Absolute(T),
}

/// What counts as a collision: a [`Touch`] rule and a [`Tolerance`].
///
/// The free functions use the default, which is exact and excludes touching. For anything else,
/// call the method of the same name here.
///
/// ```
/// use rectlide::{Aabb, Policy, Relation, Tolerance, Touch, relation};
/// let a = Aabb::from_corner_size([0.1, 0.0], [0.2, 1.0])?; // ends at 0.30000000000000004
/// let b = Aabb::from_corner_size([0.3, 0.0], [0.2, 1.0])?;
/// assert_eq!(relation(&a, &b), Relation::Overlapping);
///
/// let as_typed = Policy::new(Touch::Exclude).with_tolerance(Tolerance::Rounding)?;
/// assert_eq!(as_typed.relation(&a, &b), Relation::Touching);
/// assert!(!as_typed.collides(&a, &b));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Policy<T = f64> {
    pub(crate) touch: Touch,
    /// The tolerance is `absolute`, plus `relative` times the scale of each box.
    pub(crate) absolute: T,
    pub(crate) relative: T,
}

impl<T: Scalar> Policy<T> {
    /// This touch rule, with no tolerance.
    #[inline]
    pub const fn new(touch: Touch) -> Self {
        Self {
            touch,
            absolute: T::ZERO,
            relative: T::ZERO,
        }
    }

    /// The same touch rule with another tolerance.
    ///
    /// # Errors
    /// If an absolute tolerance is negative or out of range.
    pub fn with_tolerance(self, tolerance: Tolerance<T>) -> Result<Self, Error> {
        let mut policy = Self::new(self.touch);
        match tolerance {
            Tolerance::None => {}
            // Reading a corner and a size, and making a centre of them, rounds by one EPSILON on
            // each axis; the angle and the projection take the rest.
            Tolerance::Rounding => policy.relative = T::EPSILON * T::from_f64(3.0),
            Tolerance::Absolute(length) => policy.absolute = check_length("tolerance", length)?,
        }
        Ok(policy)
    }

    #[inline(always)]
    pub(crate) fn is_exact(self) -> bool {
        self.absolute + self.relative == T::ZERO
    }

    /// The tolerance as a length, for one pair.
    #[inline(always)]
    pub(crate) fn slack(self, a: Rect<T>, b: Rect<T>) -> T {
        if self.relative == T::ZERO {
            return self.absolute;
        }
        self.absolute + self.relative * (a.scale() + b.scale())
    }

    #[inline(always)]
    pub(crate) fn counts(self, relation: Relation) -> bool {
        match self.touch {
            Touch::Exclude => relation == Relation::Overlapping,
            Touch::Include => relation != Relation::Separated,
        }
    }
}

impl<T: Scalar> From<Touch> for Policy<T> {
    #[inline]
    fn from(touch: Touch) -> Self {
        Self::new(touch)
    }
}
