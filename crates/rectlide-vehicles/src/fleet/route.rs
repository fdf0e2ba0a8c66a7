//! A vehicle's way ahead: what it will do, and the blocks of ground it needs for that.
//!
//! *Progress* numbers the places along a route. It grows by the metre while driving and by the
//! radian while turning on the spot.

use std::collections::VecDeque;

use rectlide::Vec2;

use crate::Move;
use crate::path::Segment;
use crate::vehicle::{Frame, shorter_arc};

/// Differences of progress below this are rounding.
pub(super) const NEGLIGIBLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Drive,
    /// The sign of the turn.
    Spin(f64),
    Stop {
        seconds: f64,
        is_task: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub action: Action,
    pub from: Frame,
    pub heading: f64,
    pub start: f64,
    pub end: f64,
}

impl Step {
    /// The part of the step between two values of progress.
    #[inline(always)]
    pub fn between(&self, start: f64, end: f64) -> Segment {
        let unit = match self.action {
            Action::Drive => Move::straight(1.0),
            Action::Spin(sign) => Move::spin(sign),
            Action::Stop { .. } => Move::default(),
        };
        let from = Segment {
            from: self.from,
            travel: unit,
        }
        .at(start - self.start);
        Segment {
            from,
            travel: unit.scaled(end - start),
        }
    }

    pub fn heading_at(&self, progress: f64) -> f64 {
        match self.action {
            Action::Spin(sign) => shorter_arc(self.heading + sign * (progress - self.start)),
            _ => self.heading,
        }
    }
}

/// Ground that one vehicle at a time may hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub key: usize,
    /// The progress up to which holding it lets the vehicle go.
    pub reach: f64,
    /// How far past `reach` the vehicle has left it.
    pub tail: f64,
    /// False in crossings and single-lane aisles, where a waiting vehicle is in the way.
    pub may_wait: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Route {
    pub steps: VecDeque<Step>,
    pub blocks: VecDeque<Block>,
    /// How many of the first blocks the vehicle holds.
    pub held: usize,
    /// The progress up to which the held blocks let it go, and past which it has left the first.
    /// Every tick needs these, and in a large fleet fetching the blocks is a cache miss.
    pub cleared: f64,
    pub leaves_first: f64,
    /// The tasks among the steps.
    pub tasks: usize,
    /// Where the last step ends.
    pub last: Frame,
    pub heading: f64,
    pub end: f64,
}

impl Route {
    pub fn new(pivot: Vec2, heading: f64) -> Self {
        let last = Frame {
            pivot,
            axis: Vec2::from_angle(heading),
        };
        let heading = shorter_arc(heading);
        Self {
            steps: VecDeque::new(),
            blocks: VecDeque::new(),
            held: 0,
            cleared: 0.0,
            leaves_first: f64::INFINITY,
            tasks: 0,
            last,
            heading,
            end: 0.0,
        }
    }

    fn push(&mut self, action: Action, length: f64) {
        let (start, end) = (self.end, self.end + length);
        self.steps.push_back(Step {
            action,
            from: self.last,
            heading: self.heading,
            start,
            end,
        });
        self.end = end;
    }

    pub fn face(&mut self, target: Vec2) {
        let offset = target - self.last.pivot;
        if offset.length() <= NEGLIGIBLE {
            return;
        }
        let heading = libm::atan2(offset.y, offset.x);
        let turn = shorter_arc(heading - self.heading);
        if turn.abs() > NEGLIGIBLE {
            self.push(Action::Spin(turn.signum()), turn.abs());
        }
        (self.heading, self.last.axis) = (heading, offset * (1.0 / offset.length()));
    }

    pub fn drive_to(&mut self, target: Vec2) {
        self.face(target);
        let length = (target - self.last.pivot).length();
        if length <= NEGLIGIBLE {
            return;
        }
        match self.steps.back_mut() {
            Some(step) if step.action == Action::Drive => {
                self.end += length;
                step.end = self.end;
            }
            _ => self.push(Action::Drive, length),
        }
        self.last.pivot = target;
    }

    pub fn stop(&mut self, seconds: f64, is_task: bool) {
        self.tasks += usize::from(is_task);
        self.push(Action::Stop { seconds, is_task }, 0.0);
    }

    /// Call this after changing which blocks are held, or their reach.
    pub fn hold(&mut self, count: usize) {
        self.held = count;
        self.cleared = self.head().reach;
        self.leaves_first = if count > 1 {
            self.blocks[0].reach + self.blocks[0].tail
        } else {
            f64::INFINITY
        };
    }

    /// The last block held.
    pub fn head(&self) -> &Block {
        &self.blocks[self.held - 1]
    }

    /// The index of the first block from `index` on where the vehicle may wait, else of the last.
    pub fn next_refuge(&self, index: usize) -> Option<usize> {
        let last = self.blocks.len() - 1;
        (index..=last).find(|&i| self.blocks[i].may_wait || i == last)
    }
}
