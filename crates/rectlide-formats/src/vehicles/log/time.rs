//! Times written as dates or as times of day.

use ixdtf::parsers::IxdtfParser;
use ixdtf::records::{DateRecord, UtcOffsetRecordOrZ};

const DAY: i64 = 86_400;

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
    let text = iso_spelling(text)?;
    let parser = || IxdtfParser::from_str(&text);
    let parsed = (parser().parse().or_else(|_| parser().parse_time())).map_err(|_| EXPECTED)?;
    let clock = |hour: u8, minute: u8, second: u8| {
        i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second)
    };
    let time = parsed.time.unwrap_or_default();
    let (start, form) = match (parsed.date, parsed.offset) {
        (Some(date), Some(offset)) => {
            let it = offset.resolve_rfc_9557();
            let ahead = it.sign() as i64 * clock(it.hour(), it.minute(), it.second().unwrap_or(0));
            (days_since_1970(date) * DAY - ahead, Form::Instant)
        }
        (Some(date), None) => (days_since_1970(date) * DAY, Form::Local),
        (None, Some(UtcOffsetRecordOrZ::Z)) => return Err(EXPECTED),
        (None, _) => (0, Form::TimeOfDay),
    };
    // A leap second counts as the one before it.
    let whole = start + clock(time.hour, time.minute, time.second.min(59));
    let nanos = time.fraction.map_or(0, |it| it.to_truncated_nanoseconds());
    let all = i128::from(whole) * 1_000_000_000 + i128::from(nanos);
    let [whole, nanos] = [all / 1_000_000_000, all % 1_000_000_000].map(|it| it as f64);
    Ok((whole + nanos / 1e9, form))
}

/// Years start in March here, so that a leap day is their last.
fn days_since_1970(DateRecord { year, month, day }: DateRecord) -> i64 {
    let (year, month) = (
        i64::from(year) - i64::from(month < 3),
        (i64::from(month) + 9) % 12,
    );
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 + i64::from(day) - 719_469
}

/// Seconds since 1970 in ISO 8601, to the millisecond, in the years 0 to 9999.
pub(super) fn spell(time: f64) -> Option<String> {
    let millis = (time * 1e3).round() as i64;
    let (days, millis) = (millis.div_euclid(DAY * 1000), millis.rem_euclid(DAY * 1000));
    let first_of = |year, month| {
        days_since_1970(DateRecord {
            year,
            month,
            day: 1,
        })
    };
    let guess = 1970
        + i32::try_from(days.div_euclid(365))
            .ok()
            .filter(|it| it.abs() < 10_000)?;
    let year = (0..=guess + 2)
        .rev()
        .find(|&year| first_of(year, 1) <= days)?;
    let month = (1..=12)
        .rev()
        .find(|&month| first_of(year, month) <= days)?;
    let (day, seconds) = (days - first_of(year, month) + 1, millis / 1000);
    let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    let clock = format!("{hour:02}:{minute:02}:{second:02}.{:03}", millis % 1000);
    (year <= 9999).then(|| format!("{year:04}-{month:02}-{day:02}T{clock}Z"))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_of_four_centuries_is_read_and_spelled() {
        let mut time = -2_208_988_800.0 + 3723.5;
        for year in 1900..2300 {
            let leap = u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
            let lengths = [31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            for (month, length) in (1..).zip(lengths) {
                for day in 1..=length {
                    let text = format!("{year}-{month:02}-{day:02}T01:02:03.500Z");
                    assert_eq!(parse(&text), Ok((time, Form::Instant)));
                    assert_eq!(spell(time), Some(text));
                    time += 86_400.0;
                }
                assert!(parse(&format!("{year}-{month}-{} 1:00:00", length + 1)).is_err());
            }
        }
    }
}
