//! The limits that a vehicle was given, which bound how far it has come since an old state.

use std::collections::VecDeque;

use super::Vehicle;
use crate::VehicleType;

/// Newest first, one for each tick.
#[derive(Debug, Default)]
pub(super) struct Limits(VecDeque<f64>);

fn ticks(seconds: f64, tick: f64) -> usize {
    // `ceil` is a call on x86.
    let ticks = seconds / tick - 1e-9;
    let whole = ticks as u32;
    whole as usize + usize::from(f64::from(whole) < ticks)
}

impl Limits {
    /// Forgets what no state as new as one of this `age` can need.
    #[inline]
    pub fn push(&mut self, limit: f64, age: f64, kind: &VehicleType, tick: f64) {
        self.0.push_front(limit);
        self.0
            .truncate(ticks(age.min(Vehicle::MAX_AGE) + kind.reaction_time, tick) + 3);
    }

    /// The most distance and speed that a vehicle can have now, `age` after it had `speed`.
    ///
    /// Its drive may be obeying any answer of the last reaction time. Where none is known, it
    /// may have been told anything.
    #[inline(always)]
    pub fn since(&self, age: f64, mut speed: f64, kind: &VehicleType, tick: f64) -> (f64, f64) {
        let (mut distance, lag) = (0.0, ticks(kind.reaction_time, tick));
        for back in (0..ticks(age, tick)).rev() {
            let given =
                (back..=back + lag).map(|it| self.0.get(it).copied().unwrap_or(f64::INFINITY));
            let limit = given.fold(0.0, f64::max).min(kind.top_speed);
            let seconds = tick.min(age - back as f64 * tick);
            let reached = limit.clamp(
                speed - kind.braking * seconds,
                speed + kind.acceleration * seconds,
            );
            let rate = if reached > speed {
                kind.acceleration
            } else {
                -kind.braking
            };
            distance += reached * seconds - (reached - speed) * (reached - speed) / (2.0 * rate);
            speed = reached;
        }
        (distance, speed)
    }
}
