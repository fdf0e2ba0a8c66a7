//! Walking the tree: everything in a region, or the most promising items first.

use core::hint::select_unpredictable;
use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::{Node, Tree};
use crate::math::simd::{BLOCK, Vector, level, set_bits};
use crate::math::{Lanes, Scalar, Vec2};
use crate::shape::Aabb;

/// A build makes at most 8 levels, and the insertions before the next one add at most 2.
const MAX_HEIGHT: usize = 10;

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
            let parent = &self.nodes[node as usize];
            let bits = parent.meeting(simd, region);
            if depth + 2 < self.height as usize {
                path[depth] = (node, bits);
                depth += 1;
            } else {
                // All the leaves are tested before any is read, so that their cache misses overlap.
                let (mut leaves, mut count) = (
                    [(&parent.children, bits); BLOCK],
                    usize::from(self.height == 1),
                );
                for lane in set_bits(if self.height == 1 { 0 } else { bits }) {
                    let leaf = &self.nodes[parent.children[lane % BLOCK] as usize];
                    leaves[count % BLOCK] = (&leaf.children, leaf.meeting(simd, region));
                    count += 1;
                }
                for &(items, bits) in &leaves[..count] {
                    if set_bits(bits)
                        .try_for_each(|lane| visit(items[lane % BLOCK]))
                        .is_break()
                    {
                        return;
                    }
                }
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
        // On each level: the node, its children's estimates, and those that are still to do.
        let mut path = [(self.root, [T::ZERO; BLOCK], 0); MAX_HEIGHT];
        path[0].2 = self.nodes[self.root as usize].estimate(simd, estimate, &mut path[0].1);
        let mut depth = 0;
        loop {
            let (node, costs, bits) = &mut path[depth];
            let Some(lane) = cheapest(simd, costs, *bits, limit) else {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                continue;
            };
            *bits &= !(1 << lane);
            let child = self.nodes[*node as usize].children[lane];
            if depth + 1 == self.height as usize {
                limit = visit(child);
            } else {
                depth += 1;
                path[depth].0 = child;
                path[depth].2 =
                    self.nodes[child as usize].estimate(simd, estimate, &mut path[depth].1);
            }
        }
    }
}

/// Of the lanes in `bits` that cost at most `limit`, the one that costs least.
#[inline(always)]
fn cheapest<S: Simd, T: Scalar>(simd: S, costs: &[T; BLOCK], bits: u32, limit: T) -> Option<usize> {
    let mut within = 0;
    for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
        let cheap = T::Vector::<S>::load(simd, &costs[lane..]).at_most(Vector::splat(simd, limit));
        within |= T::Vector::<S>::bits(cheap) << lane;
    }
    let lanes = set_bits(bits & within).map(|lane| lane % BLOCK);
    lanes.reduce(|best, lane| select_unpredictable(costs[lane] < costs[best], lane, best))
}

impl<T: Scalar> Node<T> {
    /// Fills in each child's estimate, and returns a bit for each lane in use.
    #[inline(always)]
    fn estimate<S: Simd>(
        &self,
        simd: S,
        estimate: &impl Estimate<T>,
        costs: &mut [T; BLOCK],
    ) -> u32 {
        let mut used = 0;
        for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
            let bounds = [
                T::Vector::<S>::load(simd, &self.columns[0][lane..]),
                Vector::load(simd, &self.columns[1][lane..]),
                Vector::load(simd, &self.columns[2][lane..]),
                Vector::load(simd, &self.columns[3][lane..]),
            ];
            estimate.of(simd, bounds).store(&mut costs[lane..]);
            used |= T::Vector::<S>::bits(bounds[0].at_most(bounds[2])) << lane;
        }
        used
    }
}
