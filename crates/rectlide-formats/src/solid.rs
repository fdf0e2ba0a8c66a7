use std::str::FromStr;

use crate::{Error, Result};

/// A rule for what is solid, or a sensor: `layer=NAME`, `class=NAME`, `intgrid=1,3` or `PROPERTY=VALUE`.
///
/// Letter case does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solid {
    pub(crate) key: String,
    pub(crate) values: Vec<String>,
}

impl FromStr for Solid {
    type Err = Error;

    fn from_str(rule: &str) -> Result<Self> {
        let expected = "expected layer=NAME, class=NAME, intgrid=1,3 or PROPERTY=VALUE";
        let split = rule.split_once('=');
        let (key, value) = split.ok_or_else(|| Error::new(rule, expected))?;
        let key = key.trim().to_owned();
        let values = value.split(|c| c == ',' && key.eq_ignore_ascii_case("intgrid"));
        let values = values.map(|value| value.trim().to_owned()).collect();
        Ok(Self { key, values })
    }
}
