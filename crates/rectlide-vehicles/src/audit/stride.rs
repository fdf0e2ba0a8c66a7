//! A vehicle's motion from one sample to its next.

use rectlide::{Rect, Shape, Vec2};

use super::site::Look;
use super::{AuditOptions, Sample, greater, lesser};
use crate::vehicle::shorter_arc;

/// Keeps the region of an absurdly fast vehicle inside the core's range, and still over every
/// legal position.
const FARTHEST: f64 = 1e11;
/// More than the rounding of any legal position, in metres.
const SLACK: f64 = 1e-3;

/// The centre moves in a straight line and the heading turns by the shorter arc. A sample with
/// no successor is a stride that takes no time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub start: f64,
    pub end: f64,
    pub center: Vec2,
    heading: f64,
    pub size: [f64; 2],
    /// From the centre to a corner.
    pub radius: f64,
    /// The motion between the positions, per second.
    pub drift: Vec2,
    pub turn_rate: f64,
    /// The log's own velocity at the start, and its change per second; else the drift.
    velocity: Vec2,
    acceleration: Vec2,
    pub look: Look,
}

impl Stride {
    #[inline(always)]
    pub fn between(from: &Sample, to: &Sample) -> Self {
        let rate = (to.time - from.time).max(f64::EPSILON).recip();
        let drift = (to.pose.center() - from.pose.center()) * rate;
        let sign = sign(from, to, drift);
        let change = from
            .velocity
            .zip(to.velocity)
            .map_or(Vec2::ZERO, |(a, b)| Vec2::from(b) - Vec2::from(a));
        Self {
            start: from.time,
            end: to.time,
            center: from.pose.center(),
            heading: from.pose.heading,
            size: [from.length, from.width],
            radius: Vec2::new(from.length, from.width).length() / 2.0,
            drift,
            turn_rate: shorter_arc(to.pose.heading - from.pose.heading) * rate,
            velocity: from.velocity.map_or(drift, |it| Vec2::from(it) * sign),
            acceleration: change * (rate * sign),
            look: Look::default(),
        }
    }

    /// A stride without the half turn between its headings, and without speeds along those.
    #[inline(never)]
    pub fn flipping(from: &Sample, to: &Sample) -> Self {
        let [from, mut to] = [from, to].map(|&it| Sample {
            velocity: it.velocity.filter(|_| it.speed.is_none()),
            ..it
        });
        to.pose.heading += std::f64::consts::PI;
        Self::between(&from, &to)
    }

    #[inline]
    pub fn with_look(self, look: Look) -> Self {
        let radius = greater(self.radius, look.reach);
        Self {
            look,
            radius,
            ..self
        }
    }

    /// The part of the stride from one time to another, if it has any.
    pub fn within(&self, [from, to]: [f64; 2]) -> Option<Self> {
        let (start, end) = (self.start.max(from), self.end.min(to));
        (start <= end).then(|| Self {
            start,
            end,
            center: self.center_after(start - self.start, Vec2::ZERO),
            heading: self.heading_at(start),
            velocity: self.velocity_at(start),
            ..*self
        })
    }

    /// Whether it has no part in any encounter that starts at `time` or later.
    #[inline]
    pub fn is_over_by(&self, time: f64) -> bool {
        self.start < time && self.end <= time
    }

    /// A last sample, which keeps the motion of the stride that led to it.
    #[inline(never)]
    pub fn instant(sample: &Sample, (drift, turn_rate): (Vec2, f64)) -> Self {
        let sign = sign(sample, sample, drift);
        let velocity = sample.velocity.map_or(drift, |it| Vec2::from(it) * sign);
        Self {
            drift,
            turn_rate,
            velocity,
            ..Self::between(sample, sample)
        }
    }

    /// An obstacle, which takes its times from [`Stride::during`].
    pub fn standing(shape: &Rect) -> Self {
        let (center, size) = (shape.center(), shape.size());
        let pose = crate::Pose::new(center.x, center.y, shape.angle());
        let sample = Sample::new(0.0, pose, size.x, size.y);
        Self::between(&sample, &sample)
    }

    pub fn during(self, other: &Self) -> Self {
        Self {
            start: other.start,
            end: other.end,
            ..self
        }
    }

    pub fn velocity_at(&self, time: f64) -> Vec2 {
        self.velocity + self.acceleration * (time - self.start)
    }

    /// The centre `after` seconds into the stride, measured from `origin`.
    pub fn center_after(&self, after: f64, origin: Vec2) -> Vec2 {
        self.center - origin + self.drift * after
    }

    /// The heading `after` seconds into the stride, as a unit vector.
    pub fn axis_after(&self, after: f64) -> Vec2 {
        Vec2::from_angle(self.heading_after(after))
    }

    pub fn heading_after(&self, after: f64) -> f64 {
        self.heading + self.turn_rate * after
    }

    pub fn heading_at(&self, time: f64) -> f64 {
        self.heading_after(time - self.start)
    }

    /// False if the circles around two strides show that their shared time has no near miss.
    #[inline]
    pub fn may_meet(&self, other: &Self, options: &AuditOptions) -> bool {
        let (a, b) = (self, other);
        let (start, end) = (a.start.max(b.start), a.end.min(b.end));
        let offset =
            b.center_after(start - b.start, a.center) - a.center_after(start - a.start, a.center);
        let approach = a.velocity_at(start) - b.velocity_at(start);
        let reach = a.radius + b.radius + SLACK;
        passes_within(
            offset,
            (a.drift - b.drift) * (end - start),
            reach + options.clearance,
        ) || passes_within(offset, approach * options.ttc, reach)
    }

    /// False if the two cover no common ground, at whatever times.
    #[inline]
    pub fn may_share_ground(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|it| it.drift * ((it.end - it.start) / 2.0));
        let offset = other.center - self.center + (b - a);
        let reach = self.radius + other.radius + SLACK;
        offset.x.abs() <= a.x.abs() + b.x.abs() + reach
            && offset.y.abs() <= a.y.abs() + b.y.abs() + reach
    }

    #[inline]
    fn region(&self, margin: f64, seconds_ahead: f64) -> Region {
        let duration = self.end - self.start;
        let last = self.center + self.drift * duration;
        let reach = self.radius + margin + SLACK;
        let last_velocity = self.velocity + self.acceleration * duration;
        let way = |center: Vec2, velocity: Vec2| {
            let ahead = center + velocity * seconds_ahead;
            Region::point(center).and(Region::point(ahead))
        };
        let Region { min, max } = way(self.center, self.velocity).and(way(last, last_velocity));
        Region {
            min: min - Vec2::new(reach, reach),
            max: max + Vec2::new(reach, reach),
        }
    }
}

/// Whether the segment from the origin along `travel` comes within `reach` of `point`.
#[inline]
fn passes_within(point: Vec2, travel: Vec2, reach: f64) -> bool {
    let along = point.dot(travel);
    let nearest = if along <= 0.0 {
        point
    } else {
        point - travel * (along / travel.dot(travel)).min(1.0)
    };
    nearest.dot(nearest) <= reach * reach
}

/// -1 where speeds may lack their sign, and the drift is backwards and about that fast.
#[inline]
fn sign(from: &Sample, to: &Sample, drift: Vec2) -> f64 {
    let unsigned = |it: &Sample| {
        it.speed
            .filter(|&speed| speed >= 0.0)
            .and(it.velocity)
            .map(Vec2::from)
    };
    let is_reversing = unsigned(from).zip(unsigned(to)).is_some_and(|(a, b)| {
        let mean = (a + b) * 0.5;
        let (backwards, square) = (-drift.dot(mean), mean.dot(mean));
        0.5 * square < backwards && backwards < 1.5 * square
    });
    if is_reversing { -1.0 } else { 1.0 }
}

/// Bounds under construction.
pub(super) struct Region {
    min: Vec2,
    max: Vec2,
}

impl Region {
    const EMPTY: Self = Self {
        min: Vec2 {
            x: FARTHEST,
            y: FARTHEST,
        },
        max: Vec2 {
            x: -FARTHEST,
            y: -FARTHEST,
        },
    };

    fn point(at: Vec2) -> Self {
        Self { min: at, max: at }
    }

    fn and(self, Self { min, max }: Self) -> Self {
        Self {
            min: Vec2::new(lesser(self.min.x, min.x), lesser(self.min.y, min.y)),
            max: Vec2::new(greater(self.max.x, max.x), greater(self.max.y, max.y)),
        }
    }

    /// The bounds of everything within `margin` of the strides, and of where their velocities lead.
    pub fn around(strides: &[Stride], margin: f64, seconds_ahead: f64) -> rectlide::Aabb {
        let regions = strides.iter().map(|it| it.region(margin, seconds_ahead));
        regions.fold(Self::EMPTY, Self::and).bounds()
    }

    fn bounds(&self) -> rectlide::Aabb {
        let [min, max] = [self.min, self.max].map(|v| {
            Vec2::new(
                v.x.clamp(-FARTHEST, FARTHEST),
                v.y.clamp(-FARTHEST, FARTHEST),
            )
        });
        crate::layout::around(min, max, 0.0)
    }
}
