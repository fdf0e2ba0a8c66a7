//! Times written as dates or as times of day.

use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

/// Times of different forms cannot be compared, so a log keeps to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Number,
    /// A date and time with an offset from UTC.
    Instant,
    /// A date and time without one, taken as UTC.
    Local,
    TimeOfDay,
}

/// Seconds since 1970, or since midnight.
pub(super) fn parse(text: &str) -> Result<(f64, Form), &'static str> {
    let seconds = |whole: i64, nanos: i32| whole as f64 + f64::from(nanos) / 1e9;
    let since_1970 = |instant: Timestamp| seconds(instant.as_second(), instant.subsec_nanosecond());
    let text = iso_spelling(text)?;
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok((since_1970(instant), Form::Instant));
    }
    if let Ok(instant) = text
        .parse::<DateTime>()
        .and_then(|local| Offset::UTC.to_timestamp(local))
    {
        return Ok((since_1970(instant), Form::Local));
    }
    let since_midnight = text
        .parse::<Time>()
        .map_err(|_| EXPECTED)?
        .duration_since(Time::midnight());
    Ok((
        seconds(since_midnight.as_secs(), since_midnight.subsec_nanos()),
        Form::TimeOfDay,
    ))
}

const EXPECTED: &str = "expected a number, or a time such as 2024-03-01T08:30:00.25";

/// Rewrites the spellings that can mean only one thing: `2024/3/1 8:30:00 UTC`, `1.3.2024 8:30:00`.
fn iso_spelling(text: &str) -> Result<String, &'static str> {
    let text = text
        .strip_suffix(" UTC")
        .map_or_else(|| text.to_owned(), |rest| format!("{rest}Z"));
    let (date, clock) = text.split_once([' ', 'T']).unwrap_or(("", &text));
    let clock = clock.replace(' ', "");
    let clock = match clock.matches(':').count() {
        // 08:30 could be hours and minutes, or minutes and seconds.
        0 | 1 if date.is_empty() => return Err(EXPECTED),
        _ if clock.find(':') == Some(1) => format!("0{clock}"),
        _ => clock,
    };
    match date.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [""] => Ok(clock),
        [year, month, day] if year.len() == 4 => {
            Ok(format!("{year}-{month:0>2}-{day:0>2}T{clock}"))
        }
        [day, month, year] if year.len() == 4 && date.contains('.') => {
            Ok(format!("{year}-{month:0>2}-{day:0>2}T{clock}"))
        }
        [_, _, _] => Err(
            "the day or the month could come first; write dates year first, as 2024-03-01T08:30:00",
        ),
        _ => Ok(text),
    }
}
