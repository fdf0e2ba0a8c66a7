//! Walking the tree: everything in a region, or the most promising items first.

use core::hint::select_unpredictable;
use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::{Node, Tree};
use crate::math::simd::{BLOCK, Vector, level, pack, prefetch, set_bits};
use crate::math::{Lanes, Scalar, Vec2};
use crate::pair::Ray;
use crate::shape::Aabb;

/// A build makes at most 8 levels, and the insertions before the next one add at most 2.
const MAX_HEIGHT: usize = 10;
/// Up to this many items stay in the cache, so their leaves and poses are not fetched ahead.
const CACHED: usize = 4096;

type Batches<'a> = dyn FnMut(&[u32]) -> ControlFlow<()> + 'a;

/// Where the items' own data is kept.
pub(crate) trait Store {
    /// Starts fetching what a visit to the item will read.
    fn expect(&self, item: u32);
}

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
        self.batches_in_region(region, &mut |items| {
            items.iter().try_for_each(|&item| visit(item))
        });
    }

    /// The walk is compiled once for all callers, and the caller's loop has no walking in it.
    #[inline(never)]
    fn batches_in_region(&self, region: &Aabb<T>, visit: &mut Batches<'_>) {
        if self.height > 0 {
            let _ = dispatch!(level(), simd => self.walk_region(simd, region, visit));
        }
    }

    #[inline(always)]
    fn walk_region<S: Simd>(
        &self,
        simd: S,
        region: &Aabb<T>,
        visit: &mut Batches<'_>,
    ) -> ControlFlow<()> {
        // A copy stays in registers while `visit` is called.
        let region = &{ *region };
        let (mut found, mut count) = ([0; 4 * BLOCK], 0);
        let mut node = &self.nodes[self.root as usize];
        if self.height == 1 {
            count = pack(simd, &node.children, node.meeting(simd, region), &mut found);
            return visit(&found[..count]);
        }
        // On each level, the node that is being walked and its children that are still to do.
        let (mut path, mut depth) = ([(None, 0); MAX_HEIGHT], 0);
        loop {
            let mut bits = node.meeting(simd, region);
            if depth + 2 == self.height as usize {
                for lane in set_bits(core::mem::take(&mut bits)) {
                    if count + BLOCK > found.len() {
                        visit(&found[..core::mem::take(&mut count)])?;
                    }
                    let leaf = &self.nodes[node.children[lane % BLOCK] as usize];
                    count += pack(
                        simd,
                        &leaf.children,
                        leaf.meeting(simd, region),
                        &mut found[count..],
                    );
                }
            }
            while bits == 0 {
                if depth == 0 {
                    return visit(&found[..count]);
                }
                depth -= 1;
                (node, bits) = (path[depth].0.unwrap_or(node), path[depth].1);
            }
            path[depth] = (Some(node), bits & (bits - 1));
            depth += 1;
            node = &self.nodes[node.children[bits.trailing_zeros() as usize % BLOCK] as usize];
        }
    }

    /// Visits the items that `start` may meet on its way, with their places, roughly in order. `visit`
    /// returns the fraction of the way past which nothing is wanted any more. If the move is an
    /// exact `ray`, fewer are visited.
    #[inline]
    pub fn along(
        &self,
        start: &Aabb<T>,
        way: Vec2<T>,
        ray: Option<&Ray<T>>,
        store: &impl Store,
        mut visit: impl FnMut(u32, u32) -> T,
    ) {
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
        self.best_first(&estimate, ray, store, T::ONE, &mut visit);
    }

    /// Visits the items roughly by distance. `visit` returns the greatest that is still wanted.
    pub fn outward_from(
        &self,
        point: Vec2<T>,
        store: &impl Store,
        mut visit: impl FnMut(u32, u32) -> T,
    ) {
        let estimate = Apart(Aabb::point(point).grown(T::ZERO));
        let most = T::ONE / T::TINY;
        self.best_first(&estimate, None, store, most, &mut |item, place| {
            let wanted = visit(item, place) * (T::ONE + T::EPSILON * T::from_f64(32.0));
            (wanted * wanted).lesser(most)
        });
    }

    #[inline(never)]
    fn best_first(
        &self,
        estimate: &impl Estimate<T>,
        ray: Option<&Ray<T>>,
        store: &impl Store,
        limit: T,
        visit: &mut dyn FnMut(u32, u32) -> T,
    ) {
        if self.height > 0 {
            dispatch!(level(), simd => self.walk_best_first(simd, estimate, ray, store, limit, visit));
        }
    }

    #[inline(always)]
    fn walk_best_first<S: Simd>(
        &self,
        simd: S,
        estimate: &impl Estimate<T>,
        ray: Option<&Ray<T>>,
        store: &impl Store,
        mut limit: T,
        visit: &mut dyn FnMut(u32, u32) -> T,
    ) {
        // On each level: the node, its children's estimates, and those that are still to do.
        let mut path = [(self.root, [T::ZERO; BLOCK], 0); MAX_HEIGHT];
        let (mut node, mut depth, leaf_depth) = (self.root, 0, self.height as usize - 1);
        let waits_for_memory = self.len > CACHED && (ray.is_none() || self.mirrors.is_empty());
        loop {
            let (parent, (this, costs, to_do)) = (&self.nodes[node as usize], &mut path[depth]);
            if depth < leaf_depth {
                for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
                    estimate.of(simd, parent, lane).store(&mut costs[lane..]);
                }
                (*this, *to_do) = (node, up_to(simd, costs, limit));
                // On the way down to the start nothing is cheaper than zero, and nothing is compared.
                let free = up_to(simd, costs, T::ZERO);
                if waits_for_memory && depth + 1 == leaf_depth {
                    let leaves = set_bits(*to_do).map(|lane| parent.children[lane % BLOCK]);
                    leaves.for_each(|leaf| self.nodes[leaf as usize].prefetch());
                }
                if free != 0 {
                    let lane = free.trailing_zeros() as usize % BLOCK;
                    *to_do &= !(1 << lane);
                    (node, depth) = (parent.children[lane], depth + 1);
                    continue;
                }
            } else {
                // The header, the boxes and the items would be three waits in a row.
                prefetch(&parent.children);
                if let Some(mirror) = ray.and(self.mirrors.get(node as usize)) {
                    mirror.prefetch();
                }
                let header = &self.headers[node as usize];
                let ray = ray.filter(|_| header.is_mirrored);
                for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
                    let cost = match ray {
                        Some(ray) => self.mirrors[node as usize].earliest(simd, lane, ray),
                        None => estimate.of(simd, parent, lane),
                    };
                    cost.store(&mut costs[lane..]);
                }
                let items = &parent.children;
                *to_do = up_to(simd, costs, limit) & ((1 << header.len) - 1);
                if waits_for_memory {
                    set_bits(*to_do).for_each(|lane| store.expect(items[lane % BLOCK]));
                }
                while *to_do != 0 {
                    let lane = cheapest(*to_do, costs);
                    limit = visit(items[lane], node * BLOCK as u32 + lane as u32);
                    *to_do &= up_to(simd, costs, limit) & !(1 << lane);
                }
            }
            while path[depth].2 == 0 {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                path[depth].2 &= up_to(simd, &path[depth].1, limit);
            }
            let (parent, costs, to_do) = &mut path[depth];
            let lane = cheapest(*to_do, costs);
            *to_do &= !(1 << lane);
            (node, depth) = (self.nodes[*parent as usize].children[lane], depth + 1);
        }
    }
}

/// A bit for each cost that is not above `limit`.
#[inline(always)]
fn up_to<S: Simd, T: Scalar>(simd: S, costs: &[T; BLOCK], limit: T) -> u32 {
    let mut bits = 0;
    for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
        let cost = T::Vector::<S>::load(simd, &costs[lane..]);
        bits |= T::Vector::<S>::bits(cost.at_most(Vector::splat(simd, limit))) << lane;
    }
    bits
}

/// Of some lanes, the one with the least cost.
#[inline(always)]
fn cheapest<T: Scalar>(lanes: u32, costs: &[T; BLOCK]) -> usize {
    let (mut least, mut best) = (T::INFINITY, 0);
    for lane in set_bits(lanes).map(|lane| lane % BLOCK) {
        best = select_unpredictable(costs[lane] < least, lane, best);
        least = least.lesser(costs[lane]);
    }
    best
}
