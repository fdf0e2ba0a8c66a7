use core::fmt;

use crate::math::{Scalar, Vec2};

/// Why a call was refused. Nothing was changed, but by a step that gathers too many pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite, or outside what its argument allows.
    #[non_exhaustive]
    OutOfRange {
        /// The argument, such as `width`.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// A direction is zero or not finite.
    #[non_exhaustive]
    NoDirection {
        /// The argument, such as `axis`.
        name: &'static str,
    },
    /// Two batches differ in length.
    LengthMismatch {
        /// The length of the first.
        a: usize,
        /// The length of the second.
        b: usize,
    },
    /// There are more boxes than a search or a world can number.
    TooManyBoxes {
        /// The most it takes.
        limit: usize,
    },
    /// A search or a step found more pairs than its `max_pairs`, or far more to test.
    TooManyPairs {
        /// The limit in force.
        limit: usize,
    },
    /// The handle's body has been removed.
    StaleHandle,
    /// Bytes cannot be read as a saved world.
    #[non_exhaustive]
    BadSave {
        /// Why not, in words.
        cause: &'static str,
    },
    /// A polygon that has to be convex turns inward.
    #[non_exhaustive]
    Concave {
        /// The place of that vertex among the points given, from 0.
        vertex: usize,
        /// Its first coordinate.
        x: f64,
        /// Its second coordinate.
        y: f64,
    },
    /// A polygon's boundary crosses itself, or runs back along itself.
    #[non_exhaustive]
    SelfCrossing {
        /// The first coordinate of a place where it does.
        x: f64,
        /// The second coordinate.
        y: f64,
    },
    /// A polygon's points are all on one line, or there are fewer than three.
    NoArea,
    /// A polygon has more corners than the call takes.
    #[non_exhaustive]
    TooManyVertices {
        /// How many it has.
        count: usize,
        /// The most that the call takes.
        limit: usize,
    },
    /// A hole is not inside its polygon.
    #[non_exhaustive]
    HoleOutside {
        /// The first coordinate of a vertex of the hole.
        x: f64,
        /// The second coordinate.
        y: f64,
    },
    /// A hull sticks out of its frame.
    #[non_exhaustive]
    FrameTooSmall {
        /// The least width that holds the hull.
        width: f64,
        /// The least height.
        height: f64,
    },
}

impl Error {
    pub(crate) fn crossing_at(Vec2 { x, y }: Vec2) -> Self {
        Self::SelfCrossing { x, y }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfRange {
                name,
                value,
                min,
                max,
            } => {
                let [value, min, max] = [value, min, max].map(Short);
                write!(
                    f,
                    "{name} is {value}; expected a number from {min} to {max}"
                )
            }
            Self::NoDirection { name } => write!(f, "{name} must be finite and not zero"),
            Self::LengthMismatch { a, b } => {
                write!(f, "the batches hold {a} and {b} boxes; they must be equal")
            }
            Self::TooManyBoxes { limit } => write!(f, "there are more than {limit} boxes"),
            Self::TooManyPairs { limit } => {
                write!(f, "there are more than {limit} pairs (max_pairs)")
            }
            Self::StaleHandle => f.write_str("the handle's body is not in this world any more"),
            Self::BadSave { cause } => write!(f, "cannot open the saved world: {cause}"),
            Self::Concave { vertex, x, y } => {
                let [x, y] = [x, y].map(Short);
                write!(
                    f,
                    "the polygon is concave at vertex {vertex}, ({x}, {y}); split it into convex pieces"
                )
            }
            Self::SelfCrossing { x, y } => {
                write!(
                    f,
                    "the polygon crosses itself at ({}, {})",
                    Short(x),
                    Short(y)
                )
            }
            Self::HoleOutside { x, y } => {
                write!(
                    f,
                    "the hole at ({}, {}) is outside its polygon",
                    Short(x),
                    Short(y)
                )
            }
            Self::NoArea => f.write_str("a polygon needs three points that are not on one line"),
            Self::TooManyVertices { count, limit } => {
                write!(f, "the polygon has {count} vertices; the most is {limit}")
            }
            Self::FrameTooSmall { width, height } => {
                let [width, height] = [width, height].map(Short);
                write!(
                    f,
                    "the outline sticks out of its box, which has to be at least {width} by {height}"
                )
            }
        }
    }
}

impl core::error::Error for Error {}

/// Shows very large and very small numbers with an exponent.
struct Short(f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 || (1e-5..1e6).contains(&self.0.abs()) {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{:e}", self.0)
        }
    }
}

#[inline(always)]
pub(crate) fn check<T: Scalar>(name: &'static str, value: T, min: T, max: T) -> Result<T, Error> {
    if min <= value && value <= max {
        return Ok(value);
    }
    Err(Error::OutOfRange {
        name,
        value: value.to_f64(),
        min: min.to_f64(),
        max: max.to_f64(),
    })
}

#[inline(always)]
pub(crate) fn check_length<T: Scalar>(name: &'static str, value: T) -> Result<T, Error> {
    check(name, value, T::ZERO, T::LIMIT)
}

#[inline(always)]
pub(crate) fn check_number<T: Scalar>(name: &'static str, value: T) -> Result<T, Error> {
    check(name, value, -T::LIMIT, T::LIMIT)
}

#[inline(always)]
pub(crate) fn check_vector<T: Scalar>(
    name: &'static str,
    vector: impl Into<Vec2<T>>,
) -> Result<Vec2<T>, Error> {
    let Vec2 { x, y } = vector.into();
    Ok(Vec2::new(check_number(name, x)?, check_number(name, y)?))
}

#[inline(always)]
pub(crate) fn check_size<T: Scalar>(size: impl Into<Vec2<T>>) -> Result<Vec2<T>, Error> {
    let Vec2 { x, y } = size.into();
    Ok(Vec2::new(check_length("width", x)?, check_length("height", y)?) + Vec2::ZERO)
}
