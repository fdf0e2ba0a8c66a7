//! Parsers for the values of flags.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rectlide_formats::Decimal;

/// One of a few words, for a type that does not know about clap.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(move |word| {
        let found = choices.iter().find(|it| it.0.eq_ignore_ascii_case(&word));
        found.map(|choice| choice.1).ok_or("not one of the choices")
    })
}

/// For `--decimal`.
pub fn decimal() -> impl TypedValueParser<Value = Decimal> {
    one_of(&[("point", Decimal::Point), ("comma", Decimal::Comma)])
}

/// Also a fraction, such as 1/60.
fn number(text: &str, allowed: fn(f64) -> bool, expected: &str) -> Result<f64, String> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let [over, under] = [over, under].map(|part| part.trim().parse::<f64>().ok());
    let number = over.zip(under).map(|(over, under)| over / under);
    number
        .filter(|&number| number.is_finite() && allowed(number))
        .ok_or_else(|| format!("expected {expected}, such as 0.5"))
}

pub fn positive(text: &str) -> Result<f64, String> {
    number(text, |number| number > 0.0, "a number above zero")
}

pub fn non_negative(text: &str) -> Result<f64, String> {
    number(text, |number| number >= 0.0, "a number, zero or more")
}

/// `N` numbers with commas between them. Give the flag `allow_hyphen_values`.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parsed = text.split(',').map(|part| number(part, |_| true, ""));
    (parsed.collect::<Result<Vec<_>, _>>().ok())
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {N} numbers with commas between them and decimal points"))
}

/// The flag for an option of the library.
pub fn flag(option: &str) -> String {
    match option {
        "columns" => "--column".to_owned(),
        _ => format!("--{}", option.replace('_', "-")),
    }
}
