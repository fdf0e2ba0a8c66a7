//! The direction of travel: a stand-in for missing headings, and a check on given
//! headings and velocities.

use rectlide::Vec2;
use rectlide_vehicles::audit::Sample;

use crate::Error;

/// A move shorter than this share of the vehicle's length may be tracking noise.
const LEAST_MOVE: f64 = 0.1;

/// A move that turns back by more than about 120° is reversing.
const REVERSING_COSINE: f64 = -0.5;
/// After this many of its lengths in reverse, a vehicle must have turned round on the spot.
const LONGEST_REVERSE: f64 = 5.0;

/// The heading of a vehicle that faces the way it travels, or backs up.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    /// Where its last move ended.
    anchor: Vec2,
    /// After its first and its latest move; NaN until it has moved.
    pub first: f64,
    pub heading: f64,
    reversed: f64,
}

impl Facing {
    pub const UNKNOWN: Self = Self {
        anchor: Vec2 {
            x: f64::NAN,
            y: f64::NAN,
        },
        first: f64::NAN,
        heading: f64::NAN,
        reversed: 0.0,
    };

    pub fn advance(&mut self, sample: &Sample) {
        let position = Vec2::new(sample.pose.x, sample.pose.y);
        if self.anchor.x.is_nan() {
            self.anchor = position;
        }
        let travel = position - self.anchor;
        let distance = travel.length();
        if distance <= LEAST_MOVE * sample.length {
            return;
        }
        let turns_back = !self.heading.is_nan()
            && travel.dot(Vec2::from_angle(self.heading)) < REVERSING_COSINE * distance;
        let is_reversing = turns_back && self.reversed < LONGEST_REVERSE * sample.length;
        self.reversed = if is_reversing {
            self.reversed + distance
        } else {
            0.0
        };
        self.heading = direction(if is_reversing { -travel } else { travel });
        self.anchor = position;
        if self.first.is_nan() {
            self.first = self.heading;
        }
    }

    pub fn never_moves(&self) -> bool {
        self.first.is_nan() && !self.anchor.x.is_nan()
    }
}

pub(super) fn direction(travel: Vec2) -> f64 {
    libm::atan2(travel.y, travel.x)
}

/// One vehicle's moves.
#[derive(Default)]
pub(super) struct Course {
    /// Where and when its last move ended.
    anchor: Option<(Vec2, f64)>,
    /// The last heading asked for and its unit vector: vehicles mostly drive straight.
    axis: Option<(f64, Vec2)>,
}

impl Course {
    /// The move that `sample` completes and its seconds, if it is far enough from the last.
    #[inline]
    pub fn advance(&mut self, sample: &Sample) -> Option<(Vec2, f64)> {
        let position = Vec2::new(sample.pose.x, sample.pose.y);
        let (from, since) = *self.anchor.get_or_insert((position, sample.time));
        let travel = position - from;
        let least = LEAST_MOVE * sample.length;
        (travel.dot(travel) > least * least).then(|| {
            self.anchor = Some((position, sample.time));
            (travel, sample.time - since)
        })
    }

    #[inline]
    pub fn axis(&mut self, heading: f64) -> Vec2 {
        let known = self.axis.filter(|known| known.0 == heading);
        self.axis
            .insert(known.unwrap_or_else(|| (heading, Vec2::from_angle(heading))))
            .1
    }
}

/// Counts how headings and velocities agree with moves.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Agreement {
    moves: u64,
    sideways: u64,
    backwards: u64,
    velocities: u64,
    wrong_velocities: u64,
}

impl Agreement {
    pub fn absorb(&mut self, other: &Self) {
        self.moves += other.moves;
        self.sideways += other.sideways;
        self.backwards += other.backwards;
        self.velocities += other.velocities;
        self.wrong_velocities += other.wrong_velocities;
    }

    #[inline]
    pub fn add_heading(&mut self, travel: Vec2, axis: Vec2) {
        const TAN_30_DEGREES: f64 = 0.577;
        let (along, across) = (travel.dot(axis), travel.cross(axis));
        self.moves += 1;
        if across.abs() > TAN_30_DEGREES * along.abs() {
            self.sideways += 1;
        } else if along < 0.0 {
            self.backwards += 1;
        }
    }

    /// `foretold` is the move that the log's velocity would make.
    #[inline]
    pub fn add_velocity(&mut self, travel: Vec2, foretold: Vec2) {
        let error = foretold - travel;
        self.velocities += 1;
        self.wrong_velocities += u64::from(4.0 * error.dot(error) > travel.dot(travel));
    }

    /// Starts, stops and turns spoil some moves; most of them suggest a wrong unit or frame.
    pub fn velocity_doubt(&self, file: &str) -> Option<Error> {
        (2 * self.wrong_velocities > self.velocities).then(|| {
            let doubt = format!(
                "the log's velocities disagree with its positions in {}% of moves, so times to \
                 collision are doubtful; check their unit and axes, or remove those columns",
                100 * self.wrong_velocities / self.velocities
            );
            Error::new(file, doubt)
        })
    }

    /// Some reversing and some cut corners are normal; this much suggests a wrong convention.
    pub fn heading_doubt(&self, file: &str) -> Option<Error> {
        (5 * self.sideways > self.moves || 5 * self.backwards > 4 * self.moves).then(|| {
            let doubt = format!(
                "headings disagree with the direction of travel in {}% of moves; ",
                100 * (self.sideways + self.backwards) / self.moves
            );
            let advice = "check {angle} (radians, degrees, compass), or use {angle} travel";
            Error::new(file, doubt).advise(advice)
        })
    }
}
