//! Conservative advancement: each step is one that some face is proved to survive.

use super::{Impact, Sweep, Touch};
use crate::math::{Four, Lanes, Scalar, Vec2};

/// How two pivots move, and at what gap their shapes collide.
pub(super) struct Course<T> {
    /// From A's pivot to B's at time 0, and its change over the motion.
    between: Vec2<T>,
    travel: Vec2<T>,
    /// The sum of the radii of the circles around the pivots that hold the shapes.
    reach: T,
    pub accuracy: T,
    /// The gap at which they collide: the tolerance, negative when touching is excluded.
    pub threshold: T,
    touch: Touch,
}

impl<T: Scalar> Course<T> {
    #[inline(always)]
    pub fn new(
        [between, travel]: [Vec2<T>; 2],
        reach: T,
        accuracy: T,
        touch: Touch,
        tolerance: T,
    ) -> Self {
        Self {
            between,
            travel,
            reach,
            accuracy,
            threshold: T::choose(touch == Touch::Include, tolerance, -tolerance),
            touch,
        }
    }

    /// Half the thickness that two flat shapes need, if one is not to pass through the other unseen.
    #[inline(always)]
    pub fn thickness(&self) -> T {
        self.accuracy * T::from_f64(0.2) + self.threshold.magnitude()
    }

    #[inline(always)]
    pub fn between_at(&self, time: T) -> Vec2<T> {
        self.between + self.travel * time
    }

    /// How fast the pivots part along `normal`, which turns at `spin`, and a bound on how that
    /// rate changes from `time` on.
    ///
    /// Seen from a face's owner, which turns at w, a corner at radius r is at
    /// `R(-wt)·P(t) + R((w' - w)t)·r`, where P runs from pivot to pivot at velocity V. So its
    /// height over the face curves by at most `w²|P| + 2|w||V| + (w' - w)²|r|`, and stays above
    /// the parabola with that curvature and today's height and rate. These are the terms in P.
    #[inline(always)]
    pub fn drift(&self, time: T, normal: Vec2<T>, spin: T) -> (T, T) {
        let (between, turn) = (self.between_at(time), spin.magnitude());
        let furthest = between
            .length()
            .greater((self.between + self.travel).length());
        (
            normal.dot(self.travel) + spin * normal.cross(between),
            turn * (turn * furthest + T::TWO * self.travel.length()),
        )
    }

    /// The times between which the circles around the pivots meet.
    #[inline(always)]
    fn window(&self) -> Option<(T, T)> {
        let margin = (self.accuracy + self.threshold.magnitude()) * T::from_f64(4.0);
        let reach = self.reach + margin;
        let speed = self.travel.length();
        if speed <= self.accuracy {
            return (self.between.length() <= reach).then_some((T::ZERO, T::ONE));
        }
        let closest = self.between.seen_from(self.travel / speed);
        let chord = (reach - closest.y) * (reach + closest.y);
        let half_chord = chord.greater(T::ZERO).square_root();
        let (first, last) = (
            (-closest.x - half_chord) / speed,
            (half_chord - closest.x) / speed,
        );
        (chord >= T::ZERO && first <= T::ONE && last >= T::ZERO)
            .then(|| (first.greater(T::ZERO), last.lesser(T::ONE)))
    }
}

/// A pair of shapes that move and turn.
pub(super) trait Advance<T: Scalar> {
    /// The pair at one time.
    type Moment;

    fn course(&self) -> &Course<T>;
    /// With the gap, which is negative by the depth.
    fn moment(&self, time: T) -> (Self::Moment, T);
    /// How long the gap is sure to stay above `floor`.
    fn safe_step(&self, now: &Self::Moment, floor: T) -> T;
    fn impact(&self, now: &Self::Moment) -> Impact<T>;

    fn run(&self, max_iterations: u32) -> Sweep<T> {
        let course = self.course();
        let Some((mut time, end)) = course.window() else {
            return Sweep::Miss;
        };
        // Gaps in eighths of the accuracy. An approach aims at 1 and has arrived at 2. If touching
        // is excluded it then goes on, aiming at -4, until it is past -1 or has left again.
        let eighth = course.accuracy * T::from_f64(0.125);
        let level = |eighths: f64| course.threshold + eighth * T::from_f64(eighths);
        let mut arrival = None;
        for _ in 0..max_iterations {
            let (now, gap) = self.moment(time);
            let arrived = gap <= level(2.0);
            if arrived && course.touch == Touch::Include {
                return Sweep::Hit(self.impact(&now));
            }
            if gap <= level(-1.0) {
                // The moment before is preferred: boxes placed there do not overlap yet.
                return Sweep::Hit(self.impact(arrival.as_ref().unwrap_or(&now)));
            }
            let next = time + self.safe_step(&now, level(if arrived { -4.0 } else { 1.0 }));
            if next > end {
                return Sweep::Miss;
            }
            arrival = arrived.then_some(now);
            time = next;
        }
        Sweep::Unresolved { safe_time: time }
    }
}

/// The positive root of `height + rate·t - curve·t²/2`, in the form that does not cancel.
#[inline(always)]
pub(super) fn time_above_zero<T: Scalar>(
    height: T::Four,
    rate: T::Four,
    curve: T::Four,
) -> T::Four {
    let zero = T::Four::all(T::ZERO);
    let doubled = (height + height).greater(zero);
    let sum = (rate * rate + curve * doubled).square_root() + rate.magnitude();
    let over = T::Four::choose(rate.below(zero), doubled, sum);
    let under = T::Four::choose(rate.below(zero), sum, curve);
    T::Four::choose(zero.below(under), over / under, T::Four::all(T::INFINITY))
}
