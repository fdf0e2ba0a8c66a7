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

/// A lower bound of some cost, for a register of children from `lane` on. It is infinite for
/// those that are ruled out, and for unused lanes.
trait Estimate<T: Scalar> {
    fn of<S: Simd>(&self, simd: S, node: &Node<T>, lane: usize) -> T::Vector<S>;
}

/// The fraction of a straight move at which a box first meets the bounds.
struct Entering<T> {
    /// The columns of the near x and y edges and of the far ones, and the box's edges that meet them.
    columns: [usize; 4],
    edges: [T; 4],
    per_length: [T; 2],
}

impl<T: Scalar> Estimate<T> for Entering<T> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<T>, lane: usize) -> T::Vector<S> {
        let mut times = [T::Vector::<S>::splat(simd, T::ZERO); 4];
        for (k, time) in times.iter_mut().enumerate() {
            let edges = T::Vector::<S>::load(simd, &node.columns[self.columns[k] % 4][lane..]);
            *time = (edges - Vector::splat(simd, self.edges[k]))
                * Vector::splat(simd, self.per_length[k % 2]);
        }
        let entry = times[0].greater(times[1]).greater(times[0].constant(0.0));
        Lanes::choose(
            times[2].lesser(times[3]).below(entry),
            entry.constant(f64::INFINITY),
            entry,
        )
    }
}

/// The squared distance from a box to the bounds.
struct Apart<T>(Aabb<T>);

impl<T: Scalar> Estimate<T> for Apart<T> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<T>, lane: usize) -> T::Vector<S> {
        let zero = T::Vector::<S>::splat(simd, T::ZERO);
        let mut squared = zero;
        for (axis, (min, max)) in [(self.0.min.x, self.0.max.x), (self.0.min.y, self.0.max.y)]
            .into_iter()
            .enumerate()
        {
            let ahead =
                T::Vector::<S>::load(simd, &node.columns[axis][lane..]) - Vector::splat(simd, max);
            let behind = T::Vector::<S>::splat(simd, min)
                - Vector::load(simd, &node.columns[axis + 2][lane..]);
            let gap = ahead.greater(behind).greater(zero);
            squared = squared + gap * gap;
        }
        squared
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
                let (mut leaves, mut count) = ([[0; 2]; BLOCK], usize::from(self.height == 1));
                leaves[0] = [node, bits];
                for lane in set_bits(if self.height == 1 { 0 } else { bits }) {
                    let leaf = parent.children[lane % BLOCK];
                    leaves[count % BLOCK] = [leaf, self.nodes[leaf as usize].meeting(simd, region)];
                    count += 1;
                }
                for &[leaf, bits] in &leaves[..count] {
                    let items = &self.nodes[leaf as usize].children;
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
        let (Aabb { min, max }, per_length) =
            (start.grown(rounding), [inverse(way.x), inverse(way.y)]);
        let [x, y] = per_length.map(|inverse| 2 * usize::from(inverse < T::ZERO));
        let columns = [x, y + 1, 2 - x, 3 - y];
        let estimate = Entering {
            columns,
            edges: columns.map(|column| [max.x, max.y, min.x, min.y][column % 4]),
            per_length,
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
        let (mut depth, mut entered) = (0, true);
        loop {
            let (node, costs, bits) = &mut path[depth];
            let parent = &self.nodes[*node as usize];
            if entered {
                *bits = 0;
                for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
                    let cost = estimate.of(simd, parent, lane);
                    cost.store(&mut costs[lane..]);
                    *bits |= T::Vector::<S>::bits(cost.at_most(Vector::splat(simd, limit))) << lane;
                }
            }
            let lanes = set_bits(*bits).map(|lane| lane % BLOCK);
            let cheapest = lanes
                .reduce(|best, lane| select_unpredictable(costs[lane] < costs[best], lane, best));
            entered = false;
            let Some(lane) = cheapest.filter(|&lane| costs[lane] <= limit) else {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                continue;
            };
            *bits &= !(1 << lane);
            if depth + 1 == self.height as usize {
                limit = visit(parent.children[lane]);
            } else {
                (depth, entered) = (depth + 1, true);
                path[depth].0 = parent.children[lane];
            }
        }
    }
}
