//! How far a vehicle travels before it stands, and the speed that a free distance allows.

use crate::VehicleType;

/// The worst that a vehicle can do before this tick's answer reaches its drive.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stopping {
    kind: VehicleType,
    tick: f64,
    speed: f64,
    /// Speed and distance at the end of the reaction time.
    late_speed: f64,
    late_distance: f64,
    /// How far it may have come since it was measured. Distances count from there.
    since_measured: f64,
}

impl Stopping {
    /// `may_accelerate` says whether an earlier answer still lets the vehicle speed up.
    pub fn new(kind: &VehicleType, tick: f64, speed: f64, may_accelerate: bool) -> Self {
        let headroom = if may_accelerate {
            (kind.top_speed - speed).max(0.0)
        } else {
            0.0
        };
        let gain = headroom.min(kind.acceleration * kind.reaction_time);
        let late_speed = speed + gain;
        let late_distance =
            late_speed * kind.reaction_time - gain * gain / (2.0 * kind.acceleration);
        Self {
            kind: *kind,
            tick,
            speed,
            late_speed,
            late_distance,
            since_measured: 0.0,
        }
    }

    pub fn after(self, since_measured: f64) -> Self {
        Self {
            since_measured,
            ..self
        }
    }

    /// The highest speed that it can have now.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The highest that it can have before this tick's answer reaches it.
    pub fn late_speed(&self) -> f64 {
        self.late_speed
    }

    /// The seconds from now, and the distance, until it stands if it drives at `speed` until the
    /// next tick's answer.
    pub fn rest_from(&self, speed: f64) -> (f64, f64) {
        let delay = self.kind.reaction_time + self.tick;
        (
            delay + speed / self.kind.braking,
            self.since_measured + speed * delay + self.braking_distance(speed),
        )
    }

    fn braking_distance(&self, speed: f64) -> f64 {
        speed * speed / (2.0 * self.kind.braking)
    }

    /// The distance if it is told to stop now.
    pub fn committed(&self) -> f64 {
        self.since_measured + self.late_distance + self.braking_distance(self.late_speed)
    }

    /// The distance if it is allowed `limit` now and told to stop at the next tick.
    pub fn with_limit(&self, limit: f64) -> f64 {
        let speed = limit.max(self.late_speed);
        self.since_measured + self.late_distance + speed * self.tick + self.braking_distance(speed)
    }

    /// As `with_limit`, less what it cannot accelerate to within the tick.
    pub fn usable(&self, limit: f64) -> f64 {
        self.with_limit(limit.min(self.late_speed + self.kind.acceleration * self.tick))
    }

    /// The highest limit under which it still stops within `free`.
    pub fn safe_speed(&self, free: f64) -> f64 {
        let braking = self.kind.braking;
        let (spare, free) = (free - self.committed(), free - self.since_measured);
        if spare <= 0.0 {
            // Any limit this low means full braking until the next answer arrives.
            let delay = self.kind.reaction_time + self.tick;
            return self
                .speed_within(free, delay)
                .min(self.speed - braking * delay)
                .max(0.0);
        }
        if spare < self.late_speed * self.tick {
            // It brakes for part of the tick and rolls through the spare distance in the rest.
            return (self.late_speed - braking * (self.tick - spare / self.late_speed)).max(0.0);
        }
        self.speed_within(free - self.late_distance, self.tick)
    }

    /// The speed from which rolling for `delay` and then braking takes `distance`.
    fn speed_within(&self, distance: f64, delay: f64) -> f64 {
        let lost = self.kind.braking * delay;
        (lost * lost + 2.0 * self.kind.braking * distance.max(0.0)).sqrt() - lost
    }
}
