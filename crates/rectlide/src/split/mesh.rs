//! Turns triangles into few and stout convex pieces, by moving cuts and then taking them away.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::math::{Vec2, least_place, turn};
use crate::ordered::Ordered;
use crate::shape::MAX_VERTICES;

const NONE: usize = usize::MAX;
/// Moving cuts can take quadratic time. Past this many tries for each side, the pieces are only
/// thinner than they could be.
const TRIES_PER_SIDE: usize = 32;

/// One side of a piece, which lies a quarter turn from it.
#[derive(Clone, Copy)]
struct Side {
    start: Vec2,
    next: usize,
    previous: usize,
    /// The same cut as a side of the neighbour, if it is a cut.
    twin: usize,
}

pub(super) struct Mesh {
    /// A side that has been taken away has no `next`.
    sides: Vec<Side>,
}

impl Mesh {
    pub fn new(points: &[Vec2], triangles: &[[u32; 3]]) -> Self {
        let starts = triangles.as_flattened();
        let around = |side: usize, by: usize| side / 3 * 3 + (side + by) % 3;
        let side = |side| Side {
            start: points[starts[side] as usize],
            next: around(side, 1),
            previous: around(side, 2),
            twin: NONE,
        };
        let mut sides: Vec<_> = (0..starts.len()).map(side).collect();
        let keyed = |side: usize| {
            let (from, to) = (starts[side], starts[around(side, 1)]);
            (
                u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
                side,
            )
        };
        let mut by_ends: Vec<_> = (0..starts.len()).map(keyed).collect();
        by_ends.order_by(Ord::cmp);
        for pair in by_ends.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            (sides[pair[0].1].twin, sides[pair[1].1].twin) = (pair[1].1, pair[0].1);
        }
        Self { sides }
    }

    fn cuts(&self) -> impl Iterator<Item = usize> {
        (0..self.sides.len()).filter(|&side| self.sides[side].twin < side)
    }

    fn link(&mut self, from: usize, to: usize) {
        (self.sides[from].next, self.sides[to].previous) = (to, from);
    }

    /// How the boundary would turn at the start of a cut, were the cut not there.
    fn turn_without(&self, cut: usize) -> Ordering {
        let Side {
            start,
            previous,
            twin,
            ..
        } = self.sides[cut];
        let after = self.sides[self.sides[twin].next].next;
        turn(self.sides[previous].start, start, self.sides[after].start)
    }

    /// Flips each cut between two triangles whose far angles add up to more than a half turn.
    pub fn fatten(&mut self) {
        let mut doubtful: Vec<_> = self.cuts().collect();
        for _ in 0..TRIES_PER_SIDE * self.sides.len() {
            let Some(cut) = doubtful.pop() else { return };
            let twin = self.sides[cut].twin;
            let [this, that] = [cut, twin].map(|side| self.sides[side]);
            let [near, far] = [this, that].map(|side| self.sides[side.previous].start);
            // As complex numbers, whose product has the sum of the angles.
            let first = (that.start - near).seen_from(this.start - near);
            let second = (this.start - far).seen_from(that.start - far);
            let rounding = first.taxicab() * second.taxicab() * 64.0 * f64::EPSILON;
            if first.rotated(second).y >= -rounding
                || self.turn_without(cut).is_le()
                || self.turn_without(twin).is_le()
            {
                continue;
            }
            (self.sides[cut].start, self.sides[twin].start) = (far, near);
            for [a, b, c] in [
                [cut, this.previous, that.next],
                [twin, that.previous, this.next],
            ] {
                self.link(a, b);
                self.link(b, c);
                self.link(c, a);
                doubtful.extend(
                    [b, c]
                        .into_iter()
                        .filter(|&side| self.sides[side].twin != NONE),
                );
            }
        }
    }

    /// Takes away each cut that convex pieces can do without, the longest first.
    pub fn merge(&mut self) {
        // Each side leads to one side that stands for its piece, and counts the corners.
        let mut leader: Vec<_> = (0..self.sides.len())
            .map(|side| {
                side.min(self.sides[side].next)
                    .min(self.sides[side].previous)
            })
            .collect();
        let mut corners = vec![3; self.sides.len()];
        let keyed = |cut: usize| {
            let way = self.sides[self.sides[cut].twin].start - self.sides[cut].start;
            (!way.dot(way).to_bits(), cut)
        };
        let mut longest_first: Vec<_> = self.cuts().map(keyed).collect();
        longest_first.order_by(Ord::cmp);
        for (_, cut) in longest_first {
            let twin = self.sides[cut].twin;
            let turns = [self.turn_without(cut), self.turn_without(twin)];
            let [first, second] = [cut, twin].map(|mut side| {
                while leader[side] != side {
                    leader[side] = leader[leader[side]];
                    side = leader[side];
                }
                side
            });
            let kept = turns.iter().filter(|turn| turn.is_gt()).count();
            let count = corners[first] + corners[second] + kept - 4;
            if turns.contains(&Ordering::Less) || count > MAX_VERTICES {
                continue;
            }
            (leader[second], corners[first]) = (first, count);
            let [this, that] = [cut, twin].map(|side| self.sides[side]);
            self.link(this.previous, that.next);
            self.link(that.previous, this.next);
            (self.sides[cut].next, self.sides[twin].next) = (NONE, NONE);
        }
    }

    /// The corners of each piece, turning from +x towards +y.
    pub fn each_piece(self, emit: &mut dyn FnMut(&[Vec2])) {
        let (mut seen, mut corners) = (vec![false; self.sides.len()], Vec::new());
        for first in 0..self.sides.len() {
            let mut side = first;
            corners.clear();
            while self.sides[side].next != NONE && !core::mem::replace(&mut seen[side], true) {
                let Side {
                    start,
                    next,
                    previous,
                    ..
                } = self.sides[side];
                if turn(self.sides[previous].start, start, self.sides[next].start).is_gt() {
                    corners.push(start);
                }
                side = next;
            }
            // A piece that is stored and read again begins at its least corner too.
            if let Some(least) = least_place(corners.len(), &|k| corners[k]) {
                corners.rotate_left(least);
                emit(&corners);
            }
        }
    }
}
