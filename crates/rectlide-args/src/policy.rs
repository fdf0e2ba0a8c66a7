//! The flags that say which pairs count, and how many there may be.

use anyhow::{Result, anyhow};
use rectlide::{Policy, Tolerance, Touch};

use crate::values::{self, one_of};

#[derive(clap::Args)]
pub struct PolicyArgs {
    /// Whether touching counts [default: exclude]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of(&[("exclude", Touch::Exclude), ("include", Touch::Include)]))]
    touch: Option<Touch>,
    /// Gaps and depths up to this are touching; 0 is exact [default: the numbers' rounding error]
    #[arg(long, value_name = "LENGTH", value_parser = values::non_negative)]
    tolerance: Option<f64>,
}

impl PolicyArgs {
    pub fn policy(&self, usual: Touch) -> Result<Policy> {
        self.with_touch(self.touch.unwrap_or(usual))
    }

    pub fn with_touch(&self, touch: Touch) -> Result<Policy> {
        let tolerance = match self.tolerance {
            None => Tolerance::Rounding,
            Some(0.0) => Tolerance::None,
            Some(length) => Tolerance::Absolute(length),
        };
        Ok(Policy::new(touch).with_tolerance(tolerance)?)
    }
}

#[derive(clap::Args)]
pub struct PairLimit {
    /// Refuse to find more pairs than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000_000,
        help_heading = "Limits"
    )]
    pub max_pairs: usize,
}

impl PairLimit {
    pub fn refusal(&self) -> anyhow::Error {
        anyhow!(
            "more than {} pairs; raise the limit with --max-pairs",
            self.max_pairs
        )
    }
}
