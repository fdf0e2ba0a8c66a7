//! Foresees the kinematic bodies during a move.
//!
//! A move among turning bodies is cut into phases. In each, such a body has the angle that it has
//! at the phase's end, and travels as does its point nearest to the moving body. So the gap is
//! right at the start, and everything is exact at the end.

use super::nearby::{Nearby, Obstacle};
use crate::bodies::BodyKind;
use crate::math::{Bound, Scalar, Vec2, widen};
use crate::shape::{Obb, Rect, Shape};

/// The most that a body turns in a phase, in radians, unless that makes too many.
const PHASE_TURN: f64 = 0.02;
const MAX_PHASES: f64 = 256.0;

/// Times are shares of the move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// When this phase begins and ends, and where the moving body is at its beginning.
    pub from: f64,
    pub to: f64,
    pub at: Vec2,
    /// When the kinematic bodies stop, as far as this move is concerned.
    pub stop: f64,
}

impl Clock {
    pub const WHOLE: Self = Self {
        from: 0.0,
        to: 1.0,
        at: Vec2::ZERO,
        stop: f64::INFINITY,
    };
}

impl<T: Scalar> Nearby<'_, T> {
    /// Whether a body is taken to go on during the move.
    #[inline(always)]
    pub fn is_foreseen(&self, index: u32) -> bool {
        self.rules.dt > 0.0 && self.bodies.get(index).kind == BodyKind::Kinematic
    }

    /// The radians that a body turns in the whole move.
    #[inline]
    pub fn turn_of(&self, index: u32) -> f64 {
        let body = self.bodies.get(index);
        if body.kind == BodyKind::Kinematic {
            body.omega.to_f64() * self.rules.dt
        } else {
            0.0
        }
    }

    /// The number of phases that the bodies found so far ask for.
    pub fn phases(&self) -> u32 {
        let turns = self.lists.found.iter().map(|it| self.turn_of(it.0).abs());
        (turns.fold(0.0, f64::at_least) / PHASE_TURN).at_most(MAX_PHASES - 1.0) as u32 + 1
    }

    /// Brings the obstacles to the phase that the clock shows.
    #[inline]
    pub fn follow_clock(&mut self) {
        let is_platform = |it: &(u32, _)| self.bodies.get(it.0).kind == BodyKind::Kinematic;
        if self.lists.found.iter().any(is_platform) {
            self.prepare();
        }
    }

    fn turned(&self, index: u32, start: Rect, time: f64) -> Rect {
        match self.turn_of(index) * time {
            0.0 => start,
            radians => Rect::Oriented(Obb {
                axis: start.axis().rotated(Vec2::from_angle(radians)),
                ..start.to_obb()
            }),
        }
    }

    pub fn platform_shape(&self, index: u32, start: Rect) -> Rect {
        self.turned(index, start, self.clock.to.at_most(self.clock.stop))
    }

    pub fn set_in_motion(&mut self, obstacle: &mut Obstacle, start: Rect) {
        let (index, clock) = (obstacle.index, self.clock);
        obstacle.travel = widen(self.bodies.get(index).velocity) * self.rules.dt;
        if clock.stop.is_finite() {
            (obstacle.shift, obstacle.travel) = (obstacle.travel * clock.stop, Vec2::ZERO);
        } else if self.turn_of(index) != 0.0 && clock.to > clock.from {
            let swing = self.swing(obstacle, start) / (clock.to - clock.from);
            obstacle.shift = -swing * clock.to;
            obstacle.travel += swing;
        }
    }

    /// How far the turn of this phase moves an obstacle, where the moving body is.
    fn swing(&mut self, obstacle: &Obstacle, start: Rect) -> Vec2 {
        let (index, clock) = (obstacle.index, self.clock);
        let (at, shape) = (
            clock.at - obstacle.travel * clock.from,
            self.turned(index, start, clock.from),
        );
        let Obb { center, half, axis } = shape.to_obb();
        let arm = (self.shape.center() + at - center)
            .seen_from(axis)
            .max(-half)
            .min(half)
            .rotated(axis);
        let turn = self.turn_of(index) * (clock.to - clock.from);
        let mut swing = arm.rotated(Vec2::from_angle(turn)) - arm;
        let before = self.obstacle(self.shape, (index, shape), obstacle.response);
        let depth = before.barrier(&self.lists.outlined).nearest(at).depth;
        // The body's own extent meets the turned face a little sooner or later. At a corner, the
        // first correction can bring another face nearest.
        for _ in 0..2 {
            let face = obstacle.barrier(&self.lists.outlined).nearest(at + swing);
            let most = turn.abs() * (self.size + arm.length());
            swing += face.normal * (depth - face.depth).clamp(-most, most);
        }
        swing
    }
}
