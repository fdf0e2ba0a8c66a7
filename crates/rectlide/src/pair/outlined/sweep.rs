//! The rotating sweep of two figures: the boxes' advancement, with a core's vertices for corners.

use super::faces::Placed;
use super::gap::Gap;
use super::solid::{Pair, Solid};
use crate::math::{Four, Lanes, Vec2, baseline};
use crate::pair::advance::{Advance, Course, time_above_zero};
use crate::pair::{Impact, Motion, Touch};
use crate::shape::MAX_VERTICES;

/// One figure's turn, relative to its pivot at time 0.
#[derive(Clone, Copy)]
struct Turn {
    arm: Vec2,
    angle: f64,
    /// The distance of each vertex of the core from the pivot.
    radii: [f64; MAX_VERTICES],
    /// Of the whole figure.
    radius: f64,
}

impl Turn {
    fn new(solid: &Solid, motion: &Motion) -> Self {
        let pivot = motion.pivot.filter(|_| motion.angle != 0.0);
        let arm = pivot.map_or(Vec2::ZERO, |pivot| solid.center() - pivot);
        let radii = Placed::new(solid, arm).vertices.map(Vec2::length);
        let furthest = radii.into_iter().fold(0.0, Lanes::greater);
        Self {
            arm,
            // A circle that spins on the spot is still.
            angle: if furthest > 0.0 { motion.angle } else { 0.0 },
            radii,
            radius: furthest + solid.radius,
        }
    }
}

pub(super) struct Approach<'a> {
    start: Pair<'a>,
    turns: [Turn; 2],
    move_a: Vec2,
    course: Course<f64>,
}

/// The pair at one time.
pub(super) struct Moment<'a> {
    time: f64,
    pair: Pair<'a>,
    arms: [Vec2; 2],
    gap: Gap,
}

impl<'a> Approach<'a> {
    /// `accuracy` is raised to `rounding` times the size of the numbers involved.
    #[inline(never)]
    pub fn new(
        start: Pair<'a>,
        motions: [Motion; 2],
        least_widths: [f64; 2],
        accuracy: f64,
        rounding: f64,
    ) -> Self {
        let [a, b] = [
            Turn::new(&start.a, &motions[0]),
            Turn::new(&start.b, &motions[1]),
        ];
        let between = start.offset + a.arm - b.arm;
        let travel = motions[1].translation - motions[0].translation;
        let swing = |side: Turn| side.radius * (1.0 + side.angle.abs());
        let size = swing(a) + swing(b) + between.taxicab() + travel.taxicab();
        let accuracy = accuracy
            .greater(size * rounding)
            .greater(start.error(travel));
        let mut course = Course::new(
            [between, travel],
            a.radius + b.radius,
            accuracy,
            start.touch,
            start.tolerance,
        );

        // Two flat figures would pass through each other with no depth to show for it.
        let thickness = 2.0 * course.thickness();
        if start.touch == Touch::Exclude
            && least_widths[0].greater(least_widths[1]) < thickness
            && start.gap().width > 2.0 * thickness
        {
            course.threshold += thickness;
        }
        Self {
            start,
            turns: [a, b],
            move_a: motions[0].translation,
            course,
        }
    }

    #[inline(never)]
    pub fn sweep(&self, max_iterations: u32) -> crate::pair::Sweep {
        self.run(max_iterations)
    }

    /// How long a line that is fixed to the owner, and touches it, keeps the other figure above
    /// `floor`. It need not be a face: the proof for boxes holds for any direction.
    fn time_clear(
        &self,
        now: &Moment,
        spokes: &[Placed; 2],
        owner: usize,
        normal: Vec2,
        floor: f64,
    ) -> f64 {
        let (own, other) = (&self.turns[owner], &self.turns[1 - owner]);
        let outward = if owner == 0 { normal } else { -normal };
        let between = self.course.between_at(now.time);
        let height =
            normal.dot(between) - spokes[owner].support(outward) - now.pair.radius() - floor;
        let (rate, curve) = self.course.drift(now.time, normal, own.angle);
        let (relative, vertices) = (other.angle - own.angle, &spokes[1 - owner].vertices);
        if height - spokes[1 - owner].support(-outward) <= 0.0 {
            return 0.0;
        }
        let mut soonest = f64::INFINITY;
        for first in (0..spokes[1 - owner].faces).step_by(4) {
            let four =
                |value: &dyn Fn(usize) -> f64| Four::new([0, 1, 2, 3].map(|k| value(first + k)));
            let times = time_above_zero::<f64>(
                four(&|k| height + outward.dot(vertices[k])),
                four(&|k| rate - relative * outward.cross(vertices[k])),
                four(&|k| curve + relative * relative * other.radii[k]),
            );
            soonest = soonest.lesser(times.least().first());
        }
        soonest
    }
}

impl<'a> Advance<f64> for Approach<'a> {
    type Moment = Moment<'a>;

    fn course(&self) -> &Course<f64> {
        &self.course
    }

    fn moment(&self, time: f64) -> (Moment<'a>, f64) {
        let mut pair = self.start;
        let turned = |solid: &mut Solid, turn: &Turn| {
            let (sine, cosine) = libm::sincos(turn.angle * time);
            solid.axis = solid.axis.rotated(Vec2::new(cosine, sine));
            turn.arm.rotated(Vec2::new(cosine, sine))
        };
        let arms = [
            turned(&mut pair.a, &self.turns[0]),
            turned(&mut pair.b, &self.turns[1]),
        ];
        pair.offset = self.course.between_at(time) + arms[1] - arms[0];
        let gap = pair.gap();
        (
            Moment {
                time,
                pair,
                arms,
                gap,
            },
            gap.width,
        )
    }

    fn safe_step(&self, now: &Moment, floor: f64) -> f64 {
        let spokes = [
            Placed::new(&now.pair.a, now.arms[0]),
            Placed::new(&now.pair.b, now.arms[1]),
        ];
        let Gap { normal, face, .. } = now.gap;
        let across_face = match face.checked_sub(MAX_VERTICES) {
            None => spokes[0].normals[face],
            Some(face) => -spokes[1].normals[face],
        };
        let longest = |normal| {
            let clear = |owner| self.time_clear(now, &spokes, owner, normal, floor);
            clear(0).greater(clear(1))
        };
        // Between cores that nearly meet, the direction of the shortest span is mostly rounding.
        match across_face == normal {
            true => longest(normal),
            false => longest(normal).greater(longest(across_face)),
        }
    }

    fn impact(&self, now: &Moment) -> Impact {
        let (normal, slack) = (now.gap.normal, self.course.accuracy * 0.5);
        let [a, b] = now.pair.faces(baseline());
        let point = now.pair.meeting_point(&a, &b, normal, slack);
        let swung = now.arms[0] - self.turns[0].arm;
        Impact {
            time: now.time,
            normal,
            point: self.start.a.center() + (self.move_a * now.time + swung + point),
            exit: None,
            start: None,
        }
    }
}
