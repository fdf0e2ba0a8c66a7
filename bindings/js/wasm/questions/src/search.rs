//! The pairs among figures, as a search among boxes around them, which the module has anyway.

use rectlide::{Figure, Obb, Policy, Shape, Tolerance, Touch, Vec2};
use wire::{Input, Read, Result};

/// Far more than any rounding, in parts of a box's own numbers.
const MARGIN: f64 = 1e-12;

/// One or two sets of figures, and what makes a pair of them.
pub struct Question {
    first: Vec<Figure>,
    second: Option<Vec<Figure>>,
    policy: Policy,
    within: Option<f64>,
    /// No pair is further apart than this, but for rounding.
    reach: f64,
    pub max_pairs: Option<usize>,
}

impl Read for Question {
    fn read(input: &mut Input) -> Result<Self> {
        let (first, second, touch, tolerance): (_, _, Touch, Tolerance) = input.read()?;
        let (within, max_pairs): (Option<f64>, _) = input.read()?;
        let slack = if let Tolerance::Absolute(length) = tolerance {
            length
        } else {
            0.0
        };
        Ok(Self {
            first,
            second,
            policy: Policy::new(touch).with_tolerance(tolerance)?,
            within,
            reach: within.unwrap_or(0.0) + slack,
            max_pairs,
        })
    }
}

impl Question {
    /// For each set, boxes that meet wherever its figures make a pair.
    pub fn boxes(&self) -> (Vec<Obb>, Option<Vec<Obb>>) {
        let around = |figure: &Figure| {
            let frame = figure.frame();
            let (center, size) = (frame.center(), frame.size());
            let scale = center.x.abs() + center.y.abs() + size.x + size.y + self.reach;
            let more = self.reach + MARGIN * scale;
            // A box of the greatest size can grow no further.
            let grown = Obb::from_axis(center, size + Vec2::new(more, more), frame.axis());
            grown.unwrap_or(frame.into())
        };
        let all = |set: &Vec<Figure>| set.iter().map(around).collect();
        (all(&self.first), self.second.as_ref().map(all))
    }

    pub fn holds(&self, i: usize, j: usize) -> bool {
        let (a, b) = (
            &self.first[i],
            &self.second.as_ref().unwrap_or(&self.first)[j],
        );
        match self.within {
            Some(length) => self.policy.are_within(a, b, length),
            None => self.policy.collides(a, b),
        }
    }
}
