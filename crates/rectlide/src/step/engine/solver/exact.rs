//! The exact solve, for stacks, rows and small heaps, whatever their masses.
//!
//! The contacts that are guessed to hold become very stiff springs, and one linear system gives
//! the velocities. Each round adds the springs' forces to the impulses, which removes their give,
//! and mends the guess. In a narrow island the system has few entries in a row, so a round costs
//! about as much as the island is large.

use alloc::vec::Vec;

use super::skyline::Skyline;
use super::{Member, Row, WALL};
use crate::math::{Bound, Vec2};

/// An island is narrow if the squares of how far back its members' contacts reach, in the order of
/// the search, add up to no more than `WIDTH_SQUARED` for each and `SMALL` besides.
const WIDTH_SQUARED: usize = 6;
const SMALL: usize = 120;
/// The light bodies feel this share of the rounding of the heavy ones' impulses.
const FELT_ROUNDING: f64 = 1e-4;
/// A spring's stiffness, over the island's mass times its count. Each round leaves one such share
/// of the give; a stiffer one would drown the light bodies in rounding.
const STIFFNESS: f64 = 1e4;
const MAX_ROUNDS: u32 = 24;
const MAX_GUESSES: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Guess {
    Least,
    Holds,
    Most,
}

/// One direction of a row: across the face, or along it.
#[derive(Clone, Copy, Debug)]
struct Spring {
    row: usize,
    places: [usize; 2],
    direction: Vec2,
    target: f64,
    impulse: f64,
    range: [f64; 2],
    /// If positive, the range follows the impulse of the spring before.
    friction: f64,
    guess: Guess,
}

impl Spring {
    fn shortfall(&self, velocities: &[Vec2]) -> f64 {
        let [a, b] = self.places;
        self.target - self.direction.dot(velocities[b] - velocities[a])
    }

    fn force(&self, velocities: &[Vec2], stiffness: f64) -> f64 {
        match self.guess {
            Guess::Least => self.range[0],
            Guess::Holds => self.impulse + stiffness * self.shortfall(velocities),
            Guess::Most => self.range[1],
        }
    }

    fn next_guess(&self, shortfall: f64, noise: f64) -> Guess {
        let [least, most] = self.range;
        match self.guess {
            _ if least == most => [Guess::Least, Guess::Most][usize::from(shortfall > 0.0)],
            Guess::Least if shortfall > noise => Guess::Holds,
            Guess::Most if shortfall < -noise => Guess::Holds,
            Guess::Holds if self.impulse < least => Guess::Least,
            Guess::Holds if self.impulse > most => Guess::Most,
            same => same,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Exact {
    /// For each place, the earliest that it has a row with.
    firsts: Vec<usize>,
    springs: Vec<Spring>,
    velocities: Vec<Vec2>,
    values: Vec<f64>,
    matrix: Skyline,
}

impl Exact {
    pub fn is_narrow(&mut self, members: &[Member], rows: &[Row]) -> bool {
        self.firsts.clear();
        self.firsts.extend(0..members.len());
        for row in rows.iter().filter(|row| row.b != WALL) {
            let first = &mut self.firsts[row.a.max(row.b) as usize];
            *first = (*first).min(row.a.min(row.b) as usize);
        }
        let mut left = WIDTH_SQUARED * members.len() + SMALL;
        self.firsts.iter().enumerate().all(|(place, first)| {
            let cost = (place - first).saturating_mul(place - first);
            left.checked_sub(cost).map(|rest| left = rest).is_some()
        })
    }

    /// Follows `is_narrow`. Changes the rows and the velocities only if it succeeds.
    pub fn solve(
        &mut self,
        members: &[Member],
        rows: &mut [Row],
        velocities: &mut Vec<Vec2>,
        noise: f64,
    ) -> bool {
        self.prepare(rows, velocities, noise);
        let mass: f64 = members.iter().map(|member| member.mass).sum();
        let lightest = members[1..]
            .iter()
            .fold(mass, |least, it| least.at_most(it.mass));
        let stiffness = STIFFNESS * mass * members.len() as f64;
        let (mut guesses, mut is_stale) = (0, true);
        for _ in 0..MAX_ROUNDS {
            guesses += u32::from(is_stale);
            if guesses > MAX_GUESSES || (is_stale && !self.factor(members, stiffness)) {
                return false;
            }
            let moved = self.balance(members, stiffness);
            let (changed, slipped) = self.mend_guesses(stiffness, noise);
            is_stale = changed;
            if !changed
                && moved.at_least(slipped / mass) <= noise * (1.0 + FELT_ROUNDING * mass / lightest)
            {
                for spring in &self.springs {
                    let row = &mut rows[spring.row];
                    *(if spring.friction > 0.0 {
                        &mut row.rub
                    } else {
                        &mut row.impulse
                    }) = spring.impulse;
                }
                core::mem::swap(velocities, &mut self.velocities);
                return true;
            }
        }
        false
    }

    fn prepare(&mut self, rows: &[Row], velocities: &[Vec2], noise: f64) {
        self.velocities.clear();
        self.velocities.extend_from_slice(velocities);
        let firsts = self.firsts[1..].iter();
        self.matrix
            .shape(firsts.flat_map(|first| [2 * (first - 1); 2]));
        self.springs.clear();
        for (at, row) in rows.iter().enumerate() {
            let mut across = Spring {
                row: at,
                places: [row.a as usize, row.b as usize],
                direction: row.normal,
                target: row.target,
                impulse: row.impulse,
                range: [0.0, row.limit],
                friction: 0.0,
                guess: Guess::Holds,
            };
            // A contact that a blow has not reached yet is taken to hold.
            if row.impulse == 0.0 && across.shortfall(velocities) < -noise {
                across.guess = Guess::Least;
            }
            self.springs.push(across);
            if row.friction > 0.0 {
                let most = row.friction * row.impulse;
                self.springs.push(Spring {
                    direction: row.normal.perp(),
                    target: row.grip,
                    impulse: row.rub,
                    range: [-most, most],
                    friction: row.friction,
                    guess: match (row.rub <= -most, row.rub >= most) {
                        (true, _) => Guess::Least,
                        (_, true) => Guess::Most,
                        _ => Guess::Holds,
                    },
                    ..across
                });
            }
        }
    }

    fn factor(&mut self, members: &[Member], stiffness: f64) -> bool {
        let matrix = &mut self.matrix;
        matrix.clear();
        for (at, member) in members[1..].iter().enumerate() {
            matrix.add(2 * at, 2 * at, member.mass);
            matrix.add(2 * at + 1, 2 * at + 1, member.mass);
        }
        for spring in self.springs.iter().filter(|it| it.guess == Guess::Holds) {
            let Vec2 { x, y } = spring.direction;
            let [xx, xy, yy] = [x * x, x * y, y * y].map(|entry| entry * stiffness);
            let [a, b] = spring
                .places
                .map(|place| place.checked_sub(1).map(|at| 2 * at));
            for at in [a, b].into_iter().flatten() {
                matrix.add(at, at, xx);
                matrix.add(at + 1, at, xy);
                matrix.add(at + 1, at + 1, yy);
            }
            if let Some((a, b)) = a.zip(b) {
                let (row, column) = (a.max(b), a.min(b));
                matrix.add(row, column, -xx);
                matrix.add(row, column + 1, -xy);
                matrix.add(row + 1, column, -xy);
                matrix.add(row + 1, column + 1, -yy);
            }
        }
        matrix.factor()
    }

    /// Moves the velocities to where the forces balance, and returns the greatest change.
    fn balance(&mut self, members: &[Member], stiffness: f64) -> f64 {
        self.values.clear();
        for (member, &velocity) in members.iter().zip(&self.velocities) {
            self.values
                .extend(<[f64; 2]>::from((member.wanted - velocity) * member.mass));
        }
        for spring in &self.springs {
            let force = spring.direction * spring.force(&self.velocities, stiffness);
            for (place, force) in spring.places.into_iter().zip([-force, force]) {
                self.values[2 * place] += force.x;
                self.values[2 * place + 1] += force.y;
            }
        }
        self.matrix.solve(&mut self.values[2..]);
        let mut moved = 0f64;
        let changes = self.values.as_chunks::<2>().0;
        for (velocity, &change) in self.velocities.iter_mut().zip(changes).skip(1) {
            *velocity += change.into();
            moved = moved.at_least(Vec2::from(change).largest());
        }
        moved
    }

    /// Returns whether the set of springs that hold has changed, and the greatest change of an
    /// impulse that is at an end of its range.
    fn mend_guesses(&mut self, stiffness: f64, noise: f64) -> (bool, f64) {
        let (mut changed, mut slipped, mut load) = (false, 0f64, 0.0);
        for spring in &mut self.springs {
            let used = spring.force(&self.velocities, stiffness);
            if spring.friction > 0.0 {
                spring.range = [-spring.friction * load, spring.friction * load];
            }
            spring.impulse = used;
            let guess = spring.next_guess(spring.shortfall(&self.velocities), noise);
            changed |= (guess == Guess::Holds) != (spring.guess == Guess::Holds);
            spring.guess = guess;
            if guess != Guess::Holds {
                spring.impulse = spring.force(&self.velocities, stiffness);
                slipped = slipped.at_least((spring.impulse - used).abs());
            }
            load = spring.impulse;
        }
        (changed, slipped)
    }
}
