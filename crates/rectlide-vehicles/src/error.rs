//! Why an input was refused.

use std::fmt;
use std::ops::RangeInclusive;

/// Why an input was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite or lies outside its range.
    #[non_exhaustive]
    Value {
        /// The field that holds it.
        name: &'static str,
        /// The number given.
        value: f64,
        /// The numbers allowed.
        range: RangeInclusive<f64>,
    },
    /// One vehicle's data, or its place in a scenario, cannot work.
    #[non_exhaustive]
    Vehicle {
        /// The vehicle's id.
        id: String,
        /// What is wrong, and where.
        problem: String,
    },
    /// The input as a whole cannot work.
    Setup(String),
    /// An audit passed [`max_events`](crate::audit::AuditOptions::max_events).
    #[non_exhaustive]
    TooManyEvents {
        /// The limit.
        limit: usize,
    },
}

impl Error {
    pub(crate) fn vehicle(id: impl ToString, problem: impl ToString) -> Self {
        Self::Vehicle {
            id: id.to_string(),
            problem: problem.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { name, value, range } => {
                write!(
                    f,
                    "{name} is {value}; expected {} to {}",
                    range.start(),
                    range.end()
                )
            }
            Self::Vehicle { id, problem } => write!(f, "vehicle {id:?}: {problem}"),
            Self::TooManyEvents { limit } => {
                write!(f, "more than {limit} events, or pairs close at one time")
            }
            Self::Setup(problem) => f.write_str(problem),
        }
    }
}

impl std::error::Error for Error {}

/// Coordinates stay far enough inside the core's range that no derived box can leave it.
pub(crate) const COORDINATES: RangeInclusive<f64> = -1e9..=1e9;

#[inline]
pub(crate) fn check(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err(Error::Value { name, value, range })
    }
}
