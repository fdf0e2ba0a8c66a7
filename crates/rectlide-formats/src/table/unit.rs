//! The units that a column's name can carry. Each function takes [`Column::unit`](super::Column).

use std::f64::consts::PI;

/// Metres in one of a unit of length.
pub fn metres_per(unit: &str) -> Option<f64> {
    Some(match unit {
        "m" | "meter" | "meters" | "metre" | "metres" | "metro" | "metros" => 1.0,
        "km" => 1000.0,
        "cm" => 0.01,
        "mm" => 0.001,
        "ft" | "feet" | "foot" | "pies" => 0.3048,
        "in" | "inch" | "inches" | "pulgadas" => 0.0254,
        _ => return None,
    })
}

/// Seconds in one of a unit of time.
pub fn seconds_per(unit: &str) -> Option<f64> {
    Some(match unit {
        "s" | "sec" | "secs" | "seconds" | "seg" | "segundos" => 1.0,
        "ms" | "msec" | "millis" | "milliseconds" | "milisegundos" => 1e-3,
        "us" | "µs" | "μs" | "microseconds" => 1e-6,
        "ns" | "nanoseconds" => 1e-9,
        "min" | "minutes" | "minutos" => 60.0,
        "h" | "hours" | "horas" => 3600.0,
        _ => return None,
    })
}

/// Radians in one of a unit of angle.
pub fn radians_per(unit: &str) -> Option<f64> {
    Some(match unit {
        "rad" | "rads" | "radian" | "radians" | "radianes" => 1.0,
        "deg" | "degs" | "degree" | "degrees" | "grados" | "°" | "º" => PI / 180.0,
        _ => return None,
    })
}

/// Splits a unit of speed or turn rate, such as `km/h`, into `km` and the seconds in `h`.
pub fn split_rate(unit: &str) -> Option<(&str, f64)> {
    let unit = match unit {
        "mps" => "m/s",
        "kmh" | "kph" => "km/h",
        other => other,
    };
    let (amount, time) = unit.split_once(['/', '_']).unwrap_or((unit, "s"));
    Some((amount, seconds_per(time)?))
}

/// Metres per second in one of a unit of speed.
pub fn metres_per_second(unit: &str) -> Option<f64> {
    if unit == "mph" {
        return Some(0.44704);
    }
    let (length, seconds) = split_rate(unit)?;
    Some(metres_per(length)? / seconds)
}

pub(super) fn is_unit(unit: &str) -> bool {
    let is_amount = |unit| {
        metres_per(unit).is_some()
            || radians_per(unit).is_some()
            || matches!(unit, "px" | "pixels" | "kg" | "mph")
    };
    // As the last word of a name, as in `x_min`, these are not minutes and hours.
    let is_time = seconds_per(unit).is_some() && !matches!(unit, "min" | "h");
    is_time || split_rate(unit).is_some_and(|(amount, _)| is_amount(amount))
}
