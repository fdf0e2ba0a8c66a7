//! Room for people and manual trucks: a vehicle stands before any of them can reach it.

use rectlide::{Figure, Obb};

use super::leg::{AT_REST, Intent};
use super::tracked::Tracked;
use super::{Advice, Conflict, Guard, GuardOptions, Party, Verdict};

/// A lower limit than this, in m/s, is not worth starting for.
const LEAST_SPEED: f64 = 0.05;
const BISECTIONS: u32 = 10;

impl Tracked {
    /// The seconds and the reach along its leg until it stands, if it goes on at `speed` for a tick.
    fn rest(&self, speed: f64) -> (f64, f64) {
        let kind = &self.leg.body.kind;
        match self.leg.intent {
            Intent::Spin => (
                self.stopping
                    .rest_from(kind.turn_rate * kind.turning_radius())
                    .0,
                self.leg.length,
            ),
            Intent::Drive | Intent::Halt => self.stopping.rest_from(speed),
        }
    }

    /// The longest that it can take to stand, and the warning before that.
    pub fn patience(&self, options: &GuardOptions) -> f64 {
        let fastest = self.state.kind.top_speed.max(self.stopping.late_speed());
        self.rest(fastest).0 + options.warning_time
    }

    /// Whether `other` could get to the ground that it covers until it stands, given `lead` seconds more.
    fn is_within_range(&self, other: &Self, speed: f64, lead: f64, margin: f64) -> bool {
        let (seconds, reach) = self.rest(speed);
        let range = Figure::circle(
            other.start.pivot,
            other.range_after(seconds + lead) + margin,
        );
        let mut zone = Vec::<Obb>::new();
        self.leg.zone(self.footprint, reach, &mut zone);
        range
            .ok()
            .is_none_or(|range| zone.iter().any(|it| rectlide::overlaps(it, &range)))
    }
}

impl Guard {
    /// Lowers `advice` as far as those nearby that are not controlled require.
    pub(super) fn give_room(&self, index: usize, mut advice: Advice) -> Advice {
        let (
            own,
            GuardOptions {
                margin,
                warning_time,
                ..
            },
        ) = (&self.tracked[index], self.options);
        let (speed, late_speed) = (own.stopping.speed(), own.stopping.late_speed());
        let others = own.near_vehicles.iter().map(|&it| &self.tracked[it]);
        for other in others.filter(|it| !it.state.controlled) {
            // Earlier answers may still take it to the late speed, whatever this one is.
            let is_safe =
                |limit: f64| !own.is_within_range(other, limit.max(late_speed), 0.0, margin);
            let is_limited = !is_safe(advice.safe_speed);
            if is_limited {
                let (mut safe, mut too_fast) = (0.0, advice.safe_speed);
                for _ in 0..BISECTIONS {
                    let middle = (safe + too_fast) / 2.0;
                    *if is_safe(middle) {
                        &mut safe
                    } else {
                        &mut too_fast
                    } = middle;
                }
                advice.safe_speed = if safe < LEAST_SPEED { 0.0 } else { safe };
                advice.may_spin = false;
            }
            let is_going = own.leg.intent != Intent::Halt || speed >= AT_REST;
            let verdict = if is_going
                && is_limited
                && (advice.safe_speed < speed || advice.safe_speed == 0.0)
            {
                Verdict::Braking
            } else if is_going && own.is_within_range(other, late_speed, warning_time, margin) {
                Verdict::Warning
            } else {
                Verdict::Clear
            };
            if is_going && (verdict > advice.verdict || (is_limited && verdict == advice.verdict)) {
                let distance = (other.pieces())
                    .map(|it| rectlide::distance(&own.footprint, &it))
                    .fold(f64::MAX, f64::min);
                advice.verdict = verdict;
                advice.conflict = Some(Conflict {
                    other: Party::Vehicle(other.state.id),
                    distance,
                    time: distance / (speed + other.state.kind.top_speed),
                    point: other.center().into(),
                });
            }
        }
        advice
    }
}
