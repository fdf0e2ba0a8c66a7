//! The rough solve: Gauss-Seidel passes, hastened as by conjugate gradients.

use super::{Row, Solver, WALL};
use crate::math::{Lanes, Vec2};

/// Rows of one colour share no body, so the processor can overlap them. The last is the walls'.
const COLOURS: usize = 16;

/// What one pass changed: the greatest relative speed, and twice the energy.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub worst: f64,
    pub squared: f64,
}

impl Progress {
    #[inline(always)]
    fn add(&mut self, row: &Row, impulse: f64) {
        let speed = impulse * (row.inverse_masses[0] + row.inverse_masses[1]);
        self.worst = self.worst.greater(speed.abs());
        self.squared += impulse * speed;
    }
}

impl Row {
    /// The impulse that this row adds, given the relative velocity. It never pulls.
    #[inline(always)]
    fn relax<const LIMITED: bool>(&mut self, relative: Vec2, progress: &mut Progress) -> Vec2 {
        let mut change =
            ((self.target - self.normal.dot(relative)) * self.mass).greater(-self.impulse);
        if LIMITED {
            change = change.lesser(self.limit - self.impulse);
        }
        (self.impulse, self.change) = (self.impulse + change, change);
        progress.add(self, change);
        if self.friction == 0.0 {
            return self.normal * change;
        }
        let (tangent, most) = (self.normal.perp(), self.friction * self.impulse);
        let rub = self.rub + (self.grip - tangent.dot(relative)) * self.mass;
        let added = rub.greater(-most).lesser(most) - self.rub;
        self.rub += added;
        progress.add(self, added);
        self.normal * change + tangent * added
    }
}

impl Solver {
    /// Orders the rows, walls last so that they hold best, and returns where those begin.
    pub(super) fn sort_by_colour(&mut self) -> usize {
        // First the colours that each body has used, and then each row's own.
        let bodies = self.members.len();
        self.colours.clear();
        self.colours.resize(bodies, 0);
        let mut starts = [0; COLOURS + 1];
        for row in &self.rows {
            let mut colour = COLOURS as u32 - 1;
            if row.b != WALL {
                let used = self.colours[row.a as usize] | self.colours[row.b as usize];
                colour = used.trailing_ones().min(colour - 1);
                self.colours[row.a as usize] |= 1 << colour;
                self.colours[row.b as usize] |= 1 << colour;
            }
            self.colours.push(colour);
            starts[colour as usize + 1] += 1;
        }
        (1..=COLOURS).for_each(|colour| starts[colour] += starts[colour - 1]);
        let walls = starts[COLOURS - 1];
        self.spare_rows.resize(self.rows.len(), Row::default());
        for (row, &colour) in self.rows.iter().zip(&self.colours[bodies..]) {
            self.spare_rows[starts[colour as usize]] = *row;
            starts[colour as usize] += 1;
        }
        core::mem::swap(&mut self.rows, &mut self.spare_rows);
        walls
    }

    /// One pass. No row before `walls` is against one.
    pub(super) fn pass(&mut self, walls: usize) -> Progress {
        let (velocities, mut progress) = (&mut self.velocities[..], Progress::default());
        let (between, others) = self.rows.split_at_mut(walls);
        for row in between {
            let [a, b] = [row.a, row.b].map(|place| velocities[place as usize]);
            let impulse = row.relax::<false>(b - a, &mut progress);
            velocities[row.a as usize] = a - impulse * row.inverse_masses[0];
            velocities[row.b as usize] = b + impulse * row.inverse_masses[1];
        }
        for row in others {
            let impulse = row.relax::<true>(row.relative(velocities), &mut progress);
            velocities[row.a as usize] -= impulse * row.inverse_masses[0];
            if row.b != WALL {
                velocities[row.b as usize] += impulse * row.inverse_masses[1];
            }
        }
        progress
    }

    /// Goes on along the trend, by the share `momentum`. Zero starts a new trend.
    pub(super) fn follow_trend(&mut self, momentum: f64, walls: usize) {
        if momentum == 0.0 {
            return self.rows.iter_mut().for_each(|row| row.trend = row.change);
        }
        let velocities = &mut self.velocities[..];
        let (between, others) = self.rows.split_at_mut(walls);
        for row in between {
            let added = (momentum * row.trend).greater(-row.impulse);
            (row.impulse, row.trend) = (row.impulse + added, added + row.change);
            row.apply(velocities, row.normal * added);
        }
        for row in others {
            let added = (momentum * row.trend).greater(-row.impulse);
            let added = added.lesser(row.limit - row.impulse);
            (row.impulse, row.trend) = (row.impulse + added, added + row.change);
            velocities[row.a as usize] -= row.normal * (added * row.inverse_masses[0]);
        }
    }
}
