use super::frame::{Frame, rounding_bound};
use super::views::FaceViews;
use super::{Impact, Motion, Policy, Touch};
use crate::error::{Error, check};
use crate::math::{Four, Lanes, Scalar, Vec2};
use crate::shape::{Rect, Shape};

/// The answer of a [`sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sweep<T = f64> {
    /// The boxes do not collide during the motion.
    Miss,
    /// They do. `exit` is known only if neither turns.
    Hit(Impact<T>),
    /// The iteration limit was reached. Treat it as a stop, never as a miss.
    Unresolved {
        /// The fraction of the motion that is known to be free.
        safe_time: T,
    },
}

/// The settings of a [`sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepOptions<T = f64> {
    policy: Policy<T>,
    accuracy: Option<T>,
    max_iterations: u32,
}

impl<T: Scalar> Default for SweepOptions<T> {
    fn default() -> Self {
        Self {
            policy: Policy::new(Touch::Exclude),
            accuracy: None,
            max_iterations: 10_000,
        }
    }
}

impl<T: Scalar> SweepOptions<T> {
    /// What counts as a collision: a [`Touch`] or a [`Policy`]. The default excludes touching.
    pub fn with_policy(self, policy: impl Into<Policy<T>>) -> Self {
        let policy = policy.into();
        Self { policy, ..self }
    }

    /// The length to which the impact is found.
    ///
    /// The default is 1e-9 of the smaller box's size (1e-4 for `f32`). It is raised to the
    /// rounding error of the pair's sizes and travel, if that is larger.
    ///
    /// # Errors
    /// Unless it is positive and in range.
    pub fn with_accuracy(self, accuracy: T) -> Result<Self, Error> {
        let accuracy = Some(check("accuracy", accuracy, T::TINY, T::LIMIT)?);
        Ok(Self { accuracy, ..self })
    }

    /// The advances after which the answer is [`Sweep::Unresolved`]. The default is 10,000.
    pub fn with_max_iterations(self, max_iterations: u32) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }
}

/// The first impact of two boxes that move and turn.
///
/// Before the reported time they never overlap by more than the accuracy, and at that time they
/// are within it. A touching start that never deepens is a miss, unless touching counts. When
/// neither box turns, this is the exact [`cast`](super::cast). Otherwise it costs a few advances
/// for a hit, and a few more for each radian that the boxes turn while near each other.
///
/// ```
/// use rectlide::{Motion, Obb, Sweep, SweepOptions, sweep};
/// let vehicle = Obb::<f64>::new([0.0, 0.0], [2.0, 1.0], 0.0)?;
/// let post = Obb::new([0.7, 0.85], [0.2, 0.2], 0.0)?;
/// let turn = Motion::new([0.0, 0.0], 0.6)?;
/// let answer = sweep(&vehicle, &turn, &post, &Motion::STILL, &SweepOptions::default());
/// assert!(matches!(answer, Sweep::Hit(hit) if (hit.time - 0.466166).abs() < 1e-6));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn sweep<T: Scalar>(
    a: &impl Shape<T>,
    motion_a: &Motion<T>,
    b: &impl Shape<T>,
    motion_b: &Motion<T>,
    options: &SweepOptions<T>,
) -> Sweep<T> {
    if motion_a.angle == T::ZERO && motion_b.angle == T::ZERO {
        let moves = [motion_a.translation, motion_b.translation];
        let impact = options.policy.cast_valid(a, b, moves);
        return impact.map_or(Sweep::Miss, Sweep::Hit);
    }
    match options.policy.impact_at_start(a, b, true) {
        Some(impact) => Sweep::Hit(impact),
        None => Approach::new([a.rect(), b.rect()], [motion_a, motion_b], options)
            .run(options.max_iterations),
    }
}

/// One box, relative to its pivot at time 0.
#[derive(Clone, Copy)]
struct Turning<T> {
    half: Vec2<T>,
    axis: Vec2<T>,
    arm: Vec2<T>,
    angle: T,
    /// The distance of each corner from the pivot.
    radii: [T; 4],
}

impl<T: Scalar> Turning<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(shape: Rect<T>, motion: &Motion<T>) -> Self {
        let obb = shape.to_obb();
        Self {
            half: obb.half,
            axis: obb.axis,
            arm: motion.arm(shape),
            angle: motion.angle,
            radii: motion.spokes(shape).map(Vec2::length),
        }
    }

    #[inline(always)]
    fn radius(&self) -> T {
        let [p, q, r, s] = self.radii;
        p.greater(q).greater(r.greater(s))
    }

    #[inline(always)]
    fn at(&self, time: T) -> Self {
        if self.angle == T::ZERO || time == T::ZERO {
            return *self;
        }
        let (sine, cosine) = (self.angle * time).sine_cosine();
        let turn = Vec2::new(cosine, sine);
        Self {
            axis: self.axis.rotated(turn),
            arm: self.arm.rotated(turn),
            ..*self
        }
    }
}

/// Conservative advancement: each step is one that some face is proved to survive.
struct Approach<T> {
    boxes: [Turning<T>; 2],
    /// From A's pivot to B's at time 0, and its change over the motion.
    between: Vec2<T>,
    travel: Vec2<T>,
    pivot_a: Vec2<T>,
    move_a: Vec2<T>,
    accuracy: T,
    /// The gap at which they collide: the tolerance, negative when touching is excluded.
    threshold: T,
    touch: Touch,
}

/// The pair at one time.
struct Moment<T> {
    time: T,
    boxes: [Turning<T>; 2],
    between: Vec2<T>,
    frame: Frame<T>,
}

impl<T: Scalar> Approach<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(shapes: [Rect<T>; 2], motions: [&Motion<T>; 2], options: &SweepOptions<T>) -> Self {
        let frame = Frame::new(shapes[0], shapes[1]);
        let mut boxes = [0, 1].map(|k| Turning::new(shapes[k], motions[k]));
        let [a, b] = boxes;
        let between = frame.offset + a.arm - b.arm;
        let travel = motions[1].translation - motions[0].translation;
        let swing = |side: Turning<T>| side.radius() * (T::ONE + side.angle.magnitude());
        let rounding = rounding_bound(swing(a) + swing(b) + between.taxicab() + travel.taxicab());
        let size = a.half.taxicab().lesser(b.half.taxicab());
        let accuracy = options
            .accuracy
            .unwrap_or(size * T::SWEEP_ACCURACY)
            .greater(rounding);
        let slack = options.policy.slack(shapes[0], shapes[1]);
        let touch = options.policy.touch;

        // Two flat boxes would pass through each other with no depth to show for it.
        let thickness = Vec2::splat(accuracy * T::from_f64(0.2) + slack);
        let flat = |half: Vec2<T>| half.max(thickness) != half;
        if touch == Touch::Exclude
            && flat(a.half)
            && flat(b.half)
            && -frame.least_depth() > thickness.x * T::from_f64(4.0)
        {
            boxes
                .iter_mut()
                .for_each(|side| side.half = side.half.max(thickness));
        }
        Self {
            boxes,
            between,
            travel,
            pivot_a: shapes[0].center() - a.arm,
            move_a: motions[0].translation,
            accuracy,
            threshold: T::choose(touch == Touch::Include, slack, -slack),
            touch,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn moment(&self, time: T) -> Moment<T> {
        let [a, b] = [self.boxes[0].at(time), self.boxes[1].at(time)];
        let between = self.between + self.travel * time;
        let frame = Frame {
            offset: between + b.arm - a.arm,
            half_a: a.half,
            half_b: b.half,
            axis_a: a.axis,
            axis_b: b.axis,
        };
        Moment {
            time,
            boxes: [a, b],
            between,
            frame,
        }
    }

    /// The times between which the circles around the pivots meet.
    #[inline(always)]
    fn window(&self) -> Option<(T, T)> {
        let margin = (self.accuracy + self.threshold.magnitude()) * T::from_f64(4.0);
        let reach = self.boxes[0].radius() + self.boxes[1].radius() + margin;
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

    fn run(&self, max_iterations: u32) -> Sweep<T> {
        let Some((mut time, end)) = self.window() else {
            return Sweep::Miss;
        };
        // Gaps in eighths of the accuracy. An approach aims at 1 and has arrived at 2. If touching
        // is excluded it then goes on, aiming at -4, until it is past -1 or has left again.
        let eighth = self.accuracy * T::from_f64(0.125);
        let level = |eighths: f64| self.threshold + eighth * T::from_f64(eighths);
        let mut arrival = None;
        for _ in 0..max_iterations {
            let now = self.moment(time);
            let gap = -now.frame.least_depth();
            let arrived = gap <= level(2.0);
            if arrived && self.touch == Touch::Include {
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

    /// How long some face keeps every corner of the other box above `floor`.
    ///
    /// Seen from the face's owner, which turns at w, a corner at radius r is at
    /// `R(-wt)·P(t) + R((w' - w)t)·r`, where P runs from pivot to pivot at velocity V. So its
    /// height over the face curves by at most `w²|P| + 2|w||V| + (w' - w)²|r|`, and stays above
    /// the parabola with that curvature and today's height and rate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn safe_step(&self, now: &Moment<T>, floor: T) -> T {
        let (depths, axes) = (now.frame.depths().to_array(), now.frame.axes());
        let offsets = now.frame.along_axes(now.frame.offset).to_array();
        let furthest = now
            .between
            .length()
            .greater((self.between + self.travel).length());
        let speed = self.travel.length();
        let mut longest = T::ZERO;
        for axis in 0..4 {
            if -depths[axis] <= floor {
                continue;
            }
            let (owner, other) = (&now.boxes[axis / 2], &now.boxes[1 - axis / 2]);
            // `normal` points from A to B and `outward` from the owner to the other.
            let normal = axes[axis] * T::ONE.with_sign_of(offsets[axis]);
            let outward = if axis < 2 { normal } else { -normal };
            let half = if axis % 2 == 0 {
                owner.half.x
            } else {
                owner.half.y
            };
            let height = offsets[axis].magnitude() - half - floor;
            let (spin, relative) = (owner.angle, other.angle - owner.angle);
            let rate = normal.dot(self.travel) + spin * normal.cross(now.between);
            let curve = spin.magnitude() * (spin.magnitude() * furthest + T::TWO * speed);
            // The corners, in the order of `radii`: out from the face, and along it.
            let turn = other.axis.seen_from(outward);
            let width =
                T::Four::new([-T::ONE, T::ONE, T::ONE, -T::ONE]) * T::Four::all(other.half.x);
            let length =
                T::Four::new([-T::ONE, -T::ONE, T::ONE, T::ONE]) * T::Four::all(other.half.y);
            let out = width * T::Four::all(turn.x) - length * T::Four::all(turn.y);
            let along = width * T::Four::all(turn.y) + length * T::Four::all(turn.x);
            let times = time_above_zero::<T>(
                T::Four::all(height) + out,
                T::Four::all(rate - relative * outward.cross(other.arm))
                    - T::Four::all(relative) * along,
                T::Four::all(curve) + T::Four::all(relative * relative) * T::Four::new(other.radii),
            );
            longest = longest.greater(times.least().first());
        }
        longest
    }

    fn impact(&self, now: &Moment<T>) -> Impact<T> {
        let normal = now.frame.normal();
        let views = FaceViews::new(&now.frame, now.frame.along_axes(now.frame.offset));
        let point = views
            .meeting_point(now.frame.shallowest(), self.accuracy * T::HALF)
            .rotated(normal);
        Impact {
            time: now.time,
            normal,
            point: self.pivot_a + (self.move_a * now.time + now.boxes[0].arm + point),
            exit: None,
            start: None,
        }
    }
}

/// The positive root of `height + rate·t - curve·t²/2`, in the form that does not cancel.
#[inline(always)]
fn time_above_zero<T: Scalar>(height: T::Four, rate: T::Four, curve: T::Four) -> T::Four {
    let zero = T::Four::all(T::ZERO);
    let doubled = (height + height).greater(zero);
    let sum = (rate * rate + curve * doubled).square_root() + rate.magnitude();
    let over = T::Four::choose(rate.below(zero), doubled, sum);
    let under = T::Four::choose(rate.below(zero), sum, curve);
    T::Four::choose(zero.below(under), over / under, T::Four::all(T::INFINITY))
}
