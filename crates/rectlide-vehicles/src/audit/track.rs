//! Turns one vehicle's samples into strides.
//!
//! A stride is taken as motion when it is made, and mended two samples later if it was a jump.

use std::ops::Range;

use rectlide::Vec2;

use super::jump::{self, NEIGHBOURS, Screen};
use super::site::Look;
use super::stride::Stride;
use super::{BreakKind, Sample};

/// The samples of a stride and of those that it is judged by.
const KEPT: usize = 2 * NEIGHBOURS + 2;

pub(super) type OnJump<'a> = dyn FnMut(usize, BreakKind, [f64; 2]) + 'a;

/// A vehicle that is present. The order of the fields keeps those that every sample needs together.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Track {
    pub vehicle: usize,
    /// The number of the last slab in which it had a sample.
    pub slab: u64,
    /// Strides that are not worked through yet, and those that post-encroachment looks back on.
    strides: Vec<Stride>,
    /// The number of samples since the last gap.
    run: usize,
    /// Where the last of them is in `samples`, and its look.
    newest: usize,
    look: Look,
    screen: Screen,
    /// A recent heading and its unit vector: vehicles mostly drive straight.
    axis: (f64, Vec2),
    /// The motion of the stride before the first that is kept.
    forgotten: (Vec2, f64),
    /// The latest samples, in a ring.
    samples: [Sample; KEPT],
}

impl Track {
    #[cold]
    pub fn new(vehicle: usize, slab: u64) -> Self {
        Self {
            vehicle,
            slab,
            strides: Vec::new(),
            run: 0,
            newest: 0,
            look: Look::default(),
            screen: Screen::default(),
            axis: (0.0, Vec2::from_angle(0.0)),
            forgotten: (Vec2::ZERO, 0.0),
            samples: [Sample::new(0.0, crate::Pose::default(), 0.0, 0.0); KEPT],
        }
    }

    /// The last sample and its look, unless the track has been closed since.
    #[inline]
    pub fn last(&self) -> Option<(&Sample, Look)> {
        (self.run > 0).then(|| (&self.samples[self.newest], self.look))
    }

    #[inline]
    fn sample_before(&self, steps: usize) -> &Sample {
        &self.samples[(self.newest + KEPT - steps) % KEPT]
    }

    /// How many of the last strides wait for their neighbours.
    #[inline]
    fn unjudged(&self) -> usize {
        self.run.saturating_sub(1).min(NEIGHBOURS)
    }

    /// For a track that is not closed.
    pub fn judged_until(&self) -> f64 {
        self.sample_before(self.unjudged()).time
    }

    pub fn is_gone(&self) -> bool {
        self.run == 0 && self.strides.is_empty()
    }

    /// Gives a sample the velocity of its speed. It keeps the speed only if that was used.
    #[inline(always)]
    fn with_velocity(&mut self, mut sample: Sample) -> Sample {
        sample.speed = sample.speed.filter(|_| sample.velocity.is_none());
        if let Some(speed) = sample.speed {
            let heading = sample.pose.heading;
            if heading != self.axis.0 {
                self.axis = (heading, Vec2::from_angle(heading));
            }
            sample.velocity = Some((self.axis.1 * speed).into());
        }
        sample
    }

    #[inline(never)]
    pub fn extend(&mut self, sample: &Sample, look: Look, on_jump: &mut OnJump) {
        let before = self.newest;
        self.newest = if self.newest + 1 < KEPT {
            self.newest + 1
        } else {
            0
        };
        let sample = self.with_velocity(*sample);
        self.samples[self.newest] = sample;
        if self.run > 0 {
            let (from, to) = (&self.samples[before], &sample);
            // With room at hand, the stride is made where it lies.
            self.strides.reserve(1);
            let stride = Stride::between(from, to).with_look(self.look);
            self.strides.push(stride);
            self.screen.add(from, to, &stride);
        }
        (self.run, self.look) = (self.run + 1, look);
        if !self.screen.is_plain(NEIGHBOURS) && self.run > NEIGHBOURS + 1 {
            self.judge(NEIGHBOURS, on_jump);
        }
    }

    /// The drift and turn rate that led to the stride at `index`.
    #[inline]
    fn motion_before(&self, index: usize) -> (Vec2, f64) {
        match index.checked_sub(1).map(|before| &self.strides[before]) {
            Some(stride) if stride.end > stride.start => (stride.drift, stride.turn_rate),
            Some(_) => (Vec2::ZERO, 0.0),
            None => self.forgotten,
        }
    }

    /// Judges the stride that has this many `later` ones.
    #[inline(never)]
    fn judge(&mut self, later: usize, on_jump: &mut OnJump) {
        let count = self.run.min(NEIGHBOURS + 2 + later);
        let run = Vec::from_iter((0..count).rev().map(|steps| self.sample_before(steps)));
        let (at, index) = (count - 2 - later, self.strides.len() - 1 - later);
        let Some(kind) = jump::judge(&run, at) else {
            return;
        };
        let (from, to) = (run[at], run[at + 1]);
        on_jump(self.vehicle, kind, [from.time, to.time]);
        let stride = match kind {
            BreakKind::Flip => Stride::flipping(from, to),
            _ => Stride::instant(from, self.motion_before(index)),
        };
        self.strides[index] = stride.with_look(self.strides[index].look);
    }

    /// Ends a run of samples.
    #[inline(never)]
    pub fn close(&mut self, on_jump: &mut OnJump) {
        for later in (0..self.unjudged()).rev() {
            if !self.screen.is_plain(later) {
                self.judge(later, on_jump);
            }
        }
        if let Some((last, look)) = self.last() {
            let stride = Stride::instant(last, self.motion_before(self.strides.len()));
            self.strides.push(stride.with_look(look));
        }
        (self.run, self.screen) = (0, Screen::default());
    }

    #[inline]
    pub fn forget_before(&mut self, time: f64) {
        let spent = self.strides.iter().take_while(|it| it.is_over_by(time));
        let spent = spent.count();
        self.forgotten = self.motion_before(spent);
        self.strides.drain(..spent);
    }

    /// Those that have been judged.
    #[inline]
    pub fn strides(&self) -> &[Stride] {
        &self.strides[..self.strides.len() - self.unjudged()]
    }

    /// The strides that can share time with another's from within `times`.
    #[inline]
    pub fn strides_in(&self, times: &Range<f64>) -> &[Stride] {
        let is_over = |stride: &Stride| stride.is_over_by(times.start);
        let strides = match self.strides() {
            all if all.first().is_some_and(is_over) => &all[all.partition_point(is_over)..],
            all => all,
        };
        // Unlike a binary search, this fetches the strides at once, and they are all about to be read.
        &strides[..strides.iter().take_while(|it| it.start < times.end).count()]
    }
}
