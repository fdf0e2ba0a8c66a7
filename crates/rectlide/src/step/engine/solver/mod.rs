//! Finds velocities for one island that respect its contacts, and are near the ones it wants.
//!
//! The answer is advice. It may be rough, and the sweep that follows catches what it gets wrong.

mod exact;
mod relax;
mod skyline;

use alloc::vec::Vec;

use exact::Exact;

use crate::math::{Bound, Vec2};

/// The place that stands for everything immovable. Its velocity is zero, and is in the targets.
pub(super) const WALL: u32 = 0;

/// Passes that are tried before an exact solve. A warm start that still holds needs one.
const FIRST_PASSES: usize = 2;
/// A rough solve makes at least `PASSES`, and goes on to `MOST_PASSES` while it is far off.
const PASSES: usize = 8;
const MOST_PASSES: usize = 24;
const PUSHED_PASSES: usize = 128;
/// A small island gets more passes: this many rows' worth, up to `SMALL_PASSES`.
const SMALL_WORK: usize = 2000;
const SMALL_PASSES: usize = 100;
/// In thicknesses for each step: a rough solve is good enough below `GOOD`, and far off above `FAR`.
const GOOD: f64 = 5e-5;
const FAR: f64 = 8e-4;

/// Asks that `b`'s velocity, less `a`'s, is at least `target` along `normal`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Row {
    pub a: u32,
    pub b: u32,
    pub normal: Vec2,
    pub inverse_masses: [f64; 2],
    /// The impulse that changes their relative speed by one.
    pub mass: f64,
    pub target: f64,
    pub impulse: f64,
    /// The last pass's change of the impulse, and the direction in which the changes are going.
    pub change: f64,
    pub trend: f64,
    pub friction: f64,
    /// The greatest impulse. It is finite for a wall that moves, so that a crush has an answer.
    pub limit: f64,
    /// Along `normal.perp()`: the relative speed at which nothing slips, and friction's impulse.
    pub grip: f64,
    pub rub: f64,
    pub pair: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub actor: u32,
    pub mass: f64,
    pub wanted: Vec2,
}

/// How closely to solve.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// A speed that is only rounding.
    pub noise: f64,
    /// The thinnest member's thickness over the step's length.
    pub pace: f64,
    pub is_pushed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    /// In the order of a breadth-first search, from place 1 on.
    pub members: Vec<Member>,
    pub velocities: Vec<Vec2>,
    pub rows: Vec<Row>,
    spare_rows: Vec<Row>,
    colours: Vec<u32>,
    exact: Exact,
}

impl Row {
    #[inline(always)]
    fn apply(&self, velocities: &mut [Vec2], impulse: Vec2) {
        velocities[self.a as usize] -= impulse * self.inverse_masses[0];
        velocities[self.b as usize] += impulse * self.inverse_masses[1];
    }

    #[inline(always)]
    fn relative(&self, velocities: &[Vec2]) -> Vec2 {
        velocities[self.b as usize] - velocities[self.a as usize]
    }
}

impl Solver {
    pub fn clear(&mut self) {
        self.members.clear();
        self.members.push(Member::default());
        self.rows.clear();
    }

    /// Solves a narrow island to rounding, and says whether it did. If not, the velocities are
    /// where a rough solve can go on from.
    pub fn solve_exactly(&mut self, aim: Aim) -> bool {
        let is_narrow = self.exact.is_narrow(&self.members, &self.rows);
        self.warm_up(is_narrow || aim.is_pushed);
        if !is_narrow {
            return false;
        }
        let alone = self.rows.len() == 1;
        (0..FIRST_PASSES).any(|_| self.pass(0).worst <= aim.noise || alone)
            || (self.exact).solve(
                &self.members,
                &mut self.rows,
                &mut self.velocities,
                aim.noise,
            )
    }

    pub fn solve_roughly(&mut self, aim: Aim) {
        let passes = PASSES.max((SMALL_WORK / self.rows.len()).min(SMALL_PASSES));
        let most = if aim.is_pushed {
            PUSHED_PASSES
        } else {
            MOST_PASSES
        };
        let walls = self.sort_by_colour();
        let mut before = 0.0;
        for done in 1.. {
            let progress = self.pass(walls);
            let is_near = progress.worst < FAR * aim.pace;
            if progress.worst <= GOOD * aim.pace || (done >= passes && (is_near || done >= most)) {
                return;
            }
            let momentum = if progress.squared < before {
                progress.squared / before
            } else {
                0.0
            };
            before = progress.squared;
            self.follow_trend(momentum, walls);
        }
    }

    /// Applies the last step's impulses. With `may_scale` it does so only as far as they help, so
    /// that an old blow is not struck again. In a heap, that would drop the weight of all the rest.
    fn warm_up(&mut self, may_scale: bool) {
        /// Impulses that are right to within this share are kept whole.
        const CLOSE: f64 = 0.9;
        self.velocities.clear();
        self.velocities.resize(self.members.len(), Vec2::ZERO);
        let (mut gain, mut cost) = (0.0, 0.0);
        for row in &self.rows {
            let impulse = row.normal * row.impulse + row.normal.perp() * row.rub;
            row.apply(&mut self.velocities, impulse);
            gain += row.impulse * row.target + row.rub * row.grip;
        }
        for (member, &change) in self.members.iter().zip(&self.velocities) {
            gain -= member.mass * change.dot(member.wanted);
            cost += member.mass * change.dot(change);
        }
        let mut share = 1.0;
        if may_scale && gain < CLOSE * cost && cost > 0.0 {
            share = (gain / cost).at_least(0.0);
            for row in &mut self.rows {
                (row.impulse, row.rub) = (row.impulse * share, row.rub * share);
            }
        }
        for (member, velocity) in self.members.iter().zip(&mut self.velocities) {
            *velocity = member.wanted + *velocity * share;
        }
    }
}
