use super::advance::{Advance, Course, time_above_zero};
use super::frame::{Frame, rounding_bound};
use super::outlined::if_outlined;
use super::views::FaceViews;
use super::{Impact, Motion, Policy, Touch};
use crate::error::{Error, check};
use crate::math::{Four, Scalar, Vec2};
use crate::shape::{Convex, Framed, Rect, Shape};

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
    pub(super) policy: Policy<T>,
    accuracy: Option<T>,
    pub(super) max_iterations: u32,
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

    /// The accuracy for two frames, before it is raised to their rounding error.
    #[inline(always)]
    pub(super) fn accuracy_for(&self, a: Rect<T>, b: Rect<T>) -> T {
        let size = a.to_obb().half.taxicab().lesser(b.to_obb().half.taxicab());
        self.accuracy.unwrap_or(size * T::SWEEP_ACCURACY)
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
    a: &impl Convex<T>,
    motion_a: &Motion<T>,
    b: &impl Convex<T>,
    motion_b: &Motion<T>,
    options: &SweepOptions<T>,
) -> Sweep<T> {
    if motion_a.angle == T::ZERO && motion_b.angle == T::ZERO {
        let moves = [motion_a.translation, motion_b.translation];
        let impact = options.policy.cast_valid(a, b, moves);
        return impact.map_or(Sweep::Miss, Sweep::Hit);
    }
    if let Some(answer) = if_outlined(a, b, |figures| figures.sweep([motion_a, motion_b], options))
    {
        return answer;
    }
    match options.policy.impact_at_start(a, b, true) {
        Some(impact) => Sweep::Hit(impact),
        None => Approach::new([a.frame(), b.frame()], [motion_a, motion_b], options)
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

/// Two boxes that move and turn.
struct Approach<T> {
    boxes: [Turning<T>; 2],
    pivot_a: Vec2<T>,
    move_a: Vec2<T>,
    course: Course<T>,
}

/// The pair at one time.
struct Moment<T> {
    time: T,
    boxes: [Turning<T>; 2],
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
        let accuracy = options.accuracy_for(shapes[0], shapes[1]).greater(rounding);
        let slack = options.policy.slack(shapes[0], shapes[1]);
        let touch = options.policy.touch;
        let course = Course::new(
            [between, travel],
            a.radius() + b.radius(),
            accuracy,
            touch,
            slack,
        );

        // Two flat boxes would pass through each other with no depth to show for it.
        let thickness = Vec2::splat(course.thickness());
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
            pivot_a: shapes[0].center() - a.arm,
            move_a: motions[0].translation,
            course,
        }
    }
}

impl<T: Scalar> Advance<T> for Approach<T> {
    type Moment = Moment<T>;

    #[inline(always)]
    fn course(&self) -> &Course<T> {
        &self.course
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn moment(&self, time: T) -> (Moment<T>, T) {
        let [a, b] = [self.boxes[0].at(time), self.boxes[1].at(time)];
        let between = self.course.between_at(time);
        let frame = Frame {
            offset: between + b.arm - a.arm,
            half_a: a.half,
            half_b: b.half,
            axis_a: a.axis,
            axis_b: b.axis,
        };
        let boxes = [a, b];
        (Moment { time, boxes, frame }, -frame.least_depth())
    }

    /// How long some face keeps every corner of the other box above `floor`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn safe_step(&self, now: &Moment<T>, floor: T) -> T {
        let (depths, axes) = (now.frame.depths().to_array(), now.frame.axes());
        let offsets = now.frame.along_axes(now.frame.offset).to_array();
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
            let relative = other.angle - owner.angle;
            let (rate, curve) = self.course.drift(now.time, normal, owner.angle);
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
            .meeting_point(now.frame.shallowest(), self.course.accuracy * T::HALF)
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
