//! Walking the tree: everything in a region, or the most promising items first.

use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::{Node, Tree};
use crate::index::meeting;
use crate::math::simd::{BLOCK, Vector, level, set_bits};
use crate::math::{Lanes, Scalar, Vec2};
use crate::shape::Aabb;

/// A build makes at most 8 levels, and the insertions before the next one add at most 2.
const MAX_HEIGHT: usize = 12;
/// Set on an entry of the stack that is a leaf.
const LEAF: u32 = 1 << 31;

/// A lower bound of some cost, for a register of bounds. Infinity rules a child out.
trait Estimate<T: Scalar> {
    fn of<S: Simd>(&self, simd: S, bounds: [T::Vector<S>; 4]) -> T::Vector<S>;
}

/// The fraction of a straight move at which a box first meets the bounds.
struct Entering<T> {
    start: Aabb<T>,
    per_length: Vec2<T>,
}

impl<T: Scalar> Estimate<T> for Entering<T> {
    #[inline(always)]
    fn of<S: Simd>(
        &self,
        simd: S,
        [min_x, min_y, max_x, max_y]: [T::Vector<S>; 4],
    ) -> T::Vector<S> {
        let Aabb { min, max } = self.start;
        let x0 = (min_x - Vector::splat(simd, max.x)) * Vector::splat(simd, self.per_length.x);
        let x1 = (max_x - Vector::splat(simd, min.x)) * Vector::splat(simd, self.per_length.x);
        let y0 = (min_y - Vector::splat(simd, max.y)) * Vector::splat(simd, self.per_length.y);
        let y1 = (max_y - Vector::splat(simd, min.y)) * Vector::splat(simd, self.per_length.y);
        let entry = x0
            .lesser(x1)
            .greater(y0.lesser(y1))
            .greater(x0.constant(0.0));
        let exit = x0.greater(x1).lesser(y0.greater(y1));
        Lanes::choose(exit.below(entry), x0.constant(f64::INFINITY), entry)
    }
}

/// The squared distance from a box to the bounds.
struct Apart<T>(Aabb<T>);

impl<T: Scalar> Estimate<T> for Apart<T> {
    #[inline(always)]
    fn of<S: Simd>(
        &self,
        simd: S,
        [min_x, min_y, max_x, max_y]: [T::Vector<S>; 4],
    ) -> T::Vector<S> {
        let (Aabb { min, max }, zero) = (self.0, min_x.constant(0.0));
        let x = (min_x - Vector::splat(simd, max.x)).greater(T::Vector::splat(simd, min.x) - max_x);
        let y = (min_y - Vector::splat(simd, max.y)).greater(T::Vector::splat(simd, min.y) - max_y);
        x.greater(zero) * x.greater(zero) + y.greater(zero) * y.greater(zero)
    }
}

impl<T: Scalar> Tree<T> {
    /// Visits the items whose bounds overlap or touch `region`, until told to stop.
    #[inline]
    pub fn in_region(&self, region: &Aabb<T>, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        if self.height > 0 {
            dispatch!(level(), simd => self.walk_region(simd, region, &mut visit));
        }
    }

    #[inline(always)]
    fn walk_region<S: Simd>(
        &self,
        simd: S,
        region: &Aabb<T>,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) {
        // On each level, the node that is being walked and its children that are still to do.
        let mut path = [(0, 0); MAX_HEIGHT];
        let (mut node, mut depth) = (self.root, 0);
        loop {
            let Node {
                columns: [a, b, c, d],
                children,
            } = &self.nodes[node as usize];
            let bits = meeting(simd, [a, b, c, d], region);
            if depth + 1 == self.height as usize {
                if set_bits(bits)
                    .try_for_each(|lane| visit(children[lane % BLOCK]))
                    .is_break()
                {
                    return;
                }
            } else {
                path[depth] = (node, bits);
                depth += 1;
            }
            while depth > 0 && path[depth - 1].1 == 0 {
                depth -= 1;
            }
            let Some((parent, bits)) = path[..depth].last_mut() else {
                return;
            };
            node = self.nodes[*parent as usize].children[bits.trailing_zeros() as usize % BLOCK];
            *bits &= *bits - 1;
        }
    }

    /// Visits the items that `start` may meet on its way, roughly in order. `visit` returns the
    /// fraction of the way past which nothing is wanted any more.
    #[inline]
    pub fn along(&self, start: &Aabb<T>, way: Vec2<T>, visit: impl FnMut(u32) -> T) {
        let inverse = |length: T| T::ONE / length.magnitude().greater(T::TINY).with_sign_of(length);
        let rounding = way.largest() * (T::EPSILON * T::from_f64(8.0)) + T::TINY * T::from_f64(4.0);
        let estimate = Entering {
            start: start.grown(rounding),
            per_length: Vec2::new(inverse(way.x), inverse(way.y)),
        };
        self.best_first(&estimate, T::ONE, visit);
    }

    /// Visits the items roughly by distance. `visit` returns the greatest that is still wanted.
    pub fn outward_from(&self, point: Vec2<T>, mut visit: impl FnMut(u32) -> T) {
        let estimate = Apart(Aabb::point(point).grown(T::ZERO));
        let most = T::ONE / T::TINY;
        self.best_first(&estimate, most, |item| {
            let wanted = visit(item) * (T::ONE + T::EPSILON * T::from_f64(32.0));
            (wanted * wanted).lesser(most)
        });
    }

    #[inline]
    fn best_first(&self, estimate: &impl Estimate<T>, limit: T, mut visit: impl FnMut(u32) -> T) {
        if self.height > 0 {
            dispatch!(level(), simd => self.walk_best_first(simd, estimate, limit, &mut visit));
        }
    }

    #[inline(always)]
    fn walk_best_first<S: Simd>(
        &self,
        simd: S,
        estimate: &impl Estimate<T>,
        mut limit: T,
        visit: &mut impl FnMut(u32) -> T,
    ) {
        let mut stack = [(T::ZERO, 0); MAX_HEIGHT * BLOCK];
        let leaf_flag = |node: u32| node | (u32::from(self.headers[node as usize].is_leaf) * LEAF);
        stack[0].1 = leaf_flag(self.root);
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let (cost, entry) = stack[len];
            if cost > limit {
                continue;
            }
            let node = &self.nodes[(entry & !LEAF) as usize];
            let (costs, mut bits) = node.costs(simd, estimate, limit);
            if entry & LEAF == 0 {
                let (base, flag) = (len, leaf_flag(node.children[0]) & LEAF);
                for lane in set_bits(bits) {
                    // The cheapest child ends on top.
                    let mut at = len;
                    while at > base && stack[at - 1].0 < costs[lane % BLOCK] {
                        stack[at] = stack[at - 1];
                        at -= 1;
                    }
                    stack[at] = (costs[lane % BLOCK], node.children[lane % BLOCK] | flag);
                    len += 1;
                }
                continue;
            }
            while let Some(lane) =
                set_bits(bits).reduce(|a, b| if costs[b] < costs[a] { b } else { a })
            {
                if costs[lane] > limit {
                    break;
                }
                limit = visit(node.children[lane]);
                bits &= !(1 << lane);
            }
        }
    }
}

impl<T: Scalar> Node<T> {
    /// Each child's estimate, and a bit for each child that is within `limit`.
    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, estimate: &impl Estimate<T>, limit: T) -> ([T; BLOCK], u32) {
        let (mut costs, mut bits) = ([T::ZERO; BLOCK], 0);
        for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
            let bounds = [
                T::Vector::<S>::load(simd, &self.columns[0][lane..]),
                Vector::load(simd, &self.columns[1][lane..]),
                Vector::load(simd, &self.columns[2][lane..]),
                Vector::load(simd, &self.columns[3][lane..]),
            ];
            let cost = estimate.of(simd, bounds);
            cost.store(&mut costs[lane..]);
            let (used, within) = (
                bounds[0].at_most(bounds[2]),
                cost.at_most(Vector::splat(simd, limit)),
            );
            bits |= T::Vector::<S>::bits(T::Vector::<S>::both(used, within)) << lane;
        }
        (costs, bits)
    }
}
