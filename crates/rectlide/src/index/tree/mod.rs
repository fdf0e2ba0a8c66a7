//! A 16-way tree of bounds that is updated in place. A node is tested in one SIMD step.

mod build;
mod divide;
mod join;
mod mirror;
mod query;
mod vicinity;

use alloc::vec::Vec;

pub(crate) use join::Tasks;
use mirror::Mirror;
pub(crate) use query::Store;
use vicinity::Changes;
pub(crate) use vicinity::Vicinity;

use super::MAX_BOXES;
use crate::math::simd::{BLOCK, Vector, prefetch, prefetch_all};
use crate::math::{Four, Lanes, Scalar, Vec2};
use crate::shape::Aabb;

const NOWHERE: u32 = u32::MAX;
/// The bits that number an item. The others are the caller's flags, which queries hand back: on
/// a large tree, looking anything up for an item costs more than finding it.
pub(crate) const ITEM: u32 = MAX_BOXES as u32 - 1;

/// A node may grow to this many times its size before what stretches it is moved elsewhere.
const STRETCH: f64 = 1.5;
/// What a child's own size counts against its growth, as an item chooses one.
const SIZE_WEIGHT: f64 = 0.01;
/// The tree is rebuilt once one item in so many is new, or has been removed or moved elsewhere.
const GROWTH: usize = 2;
const CHANGE: usize = 3;
/// A rebuild costs as much as a tree that is due for one loses in this many moves of each item.
const MOVES_PER_REBUILD: u64 = 4;

#[derive(Clone, Debug)]
#[repr(align(64))]
struct Node<T> {
    /// Each child's `min_x`, `min_y`, `max_x` and `max_y`. Unused lanes are inside out.
    columns: [[T; BLOCK]; 4],
    /// Items in a leaf, and nodes elsewhere.
    children: [u32; BLOCK],
}

#[derive(Clone, Copy, Debug)]
struct Header<T> {
    /// Where the parent lists this node. A place is a node times `BLOCK`, plus a lane.
    place: u32,
    len: u8,
    is_leaf: bool,
    /// Whether its entry in `mirrors` is up to date.
    is_mirrored: bool,
    /// The greatest girth that moves may give it.
    allowance: T,
}

fn girth<T: Scalar>(bounds: &Aabb<T>) -> T {
    bounds.size().x + bounds.size().y
}

/// Where an item is likely to be after a few more such moves, but no further than half its size.
fn ahead<T: Scalar>(old: &Aabb<T>, new: &Aabb<T>) -> Aabb<T> {
    let most = new.size() * T::HALF;
    let way = ((new.min - old.min) * T::from_f64(8.0))
        .max(-most)
        .min(most);
    Aabb {
        min: new.min + way,
        max: new.max + way,
    }
}

fn nothing<T: Scalar>() -> Aabb<T> {
    Aabb {
        min: Vec2::splat(T::INFINITY),
        max: Vec2::splat(-T::INFINITY),
    }
}

#[inline(always)]
fn split_place(place: u32) -> (usize, usize) {
    (place as usize / BLOCK, place as usize % BLOCK)
}

impl<T: Scalar> Node<T> {
    fn empty() -> Self {
        let (high, low) = ([T::INFINITY; BLOCK], [-T::INFINITY; BLOCK]);
        Self {
            columns: [high, high, low, low],
            children: [NOWHERE; BLOCK],
        }
    }

    #[inline(always)]
    fn prefetch(&self) {
        prefetch_all(self.columns.as_flattened());
        prefetch(&self.children);
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Aabb<T> {
        let [min_x, min_y, max_x, max_y] = &self.columns;
        Aabb {
            min: Vec2::new(min_x[lane], min_y[lane]),
            max: Vec2::new(max_x[lane], max_y[lane]),
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, bounds: &Aabb<T>) {
        let [min_x, min_y, max_x, max_y] = &mut self.columns;
        (min_x[lane], min_y[lane]) = bounds.min.into();
        (max_x[lane], max_y[lane]) = bounds.max.into();
    }

    /// The child that grows least by taking `bounds`; of those that need not, the smallest.
    #[inline]
    fn best_lane(&self, bounds: &Aabb<T>) -> usize {
        let costs: [T::Four; BLOCK / 4] = core::array::from_fn(|quarter| {
            let column = |k: usize| T::Four::new(self.columns[k].as_chunks().0[quarter]);
            let cost = |axis: usize, min: T, max: T| {
                let (low, high) = (column(axis), column(axis + 2));
                let grown = high.greater(T::Four::all(max)) - low.lesser(T::Four::all(min));
                grown - (high - low) * low.constant(1.0 - SIZE_WEIGHT)
            };
            cost(0, bounds.min.x, bounds.max.x) + cost(1, bounds.min.y, bounds.max.y)
        });
        let least = costs.into_iter().fold(costs[0], Lanes::lesser).least();
        let ties = (costs.iter().rev()).fold(0, |bits, cost| {
            bits << 4 | T::Four::bits(cost.at_most(least))
        });
        ties.trailing_zeros() as usize % BLOCK
    }

    #[inline]
    fn bounds(&self) -> Aabb<T> {
        let quarters = |column: usize| {
            self.columns[column]
                .as_chunks::<4>()
                .0
                .iter()
                .map(|&four| T::Four::new(four))
        };
        let least = |column| {
            quarters(column)
                .fold(T::Four::all(T::INFINITY), Lanes::lesser)
                .least()
                .first()
        };
        let greatest = |column| {
            let most = quarters(column).fold(T::Four::all(-T::INFINITY), Lanes::greater);
            -(most * T::Four::all(-T::ONE)).least().first()
        };
        Aabb {
            min: Vec2::new(least(0), least(1)),
            max: Vec2::new(greatest(2), greatest(3)),
        }
    }
}

/// All leaves are equally deep.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree<T> {
    nodes: Vec<Node<T>>,
    headers: Vec<Header<T>>,
    mirrors: Vec<Mirror<T>>,
    spare_nodes: Vec<u32>,
    root: u32,
    /// The levels of nodes; zero when the tree is empty.
    height: u32,
    place_of_item: Vec<u32>,
    len: usize,
    /// Insertions and removals since the last build, weighted. Each leaves the tree a little worse.
    churn: usize,
    /// The churn at each move since the last build, added up: what not rebuilding has cost.
    wear: u64,
    /// The leaves' total girth at the last build.
    built_girth: f64,
    build_buffer: Vec<divide::Entry<T>>,
    changes: Changes,
}

impl<T: Scalar> Tree<T> {
    pub fn insert(&mut self, item: u32, bounds: Aabb<T>) {
        self.changes.note(item);
        self.attach(item, bounds);
        self.count_churn(GROWTH);
    }

    #[inline(never)]
    fn attach(&mut self, item: u32, bounds: Aabb<T>) {
        if self.place_of_item.len() <= (item & ITEM) as usize {
            self.place_of_item
                .resize((item & ITEM) as usize + 1, NOWHERE);
        }
        if self.height == 0 {
            (self.root, self.height) = (self.new_node(true), 1);
        }
        let mut node = self.root as usize;
        while !self.headers[node].is_leaf {
            let lane = self.nodes[node].best_lane(&bounds);
            let grown = self.nodes[node].get(lane).union(&bounds);
            self.nodes[node].set(lane, &grown);
            node = self.nodes[node].children[lane] as usize;
            let allowance = &mut self.headers[node].allowance;
            *allowance = allowance.greater(girth(&grown) * T::from_f64(1.1));
        }
        self.add_child(node, item, bounds);
        self.len += 1;
    }

    pub fn remove(&mut self, item: u32) {
        self.changes.note(item);
        self.detach(item);
        self.count_churn(CHANGE);
    }

    /// Gives an item new bounds and flags. A short move changes one leaf.
    #[inline]
    pub fn update(&mut self, item: u32, bounds: Aabb<T>) {
        self.changes.note(item);
        if self.wears_out(1) {
            self.rebuild();
        }
        let (mut node, lane) = split_place(self.place_of_item[(item & ITEM) as usize]);
        let old = self.nodes[node].get(lane);
        self.nodes[node].set(lane, &bounds);
        self.nodes[node].children[lane] = item;
        self.headers[node].is_mirrored = false;
        let mut changed = bounds;
        while self.headers[node].place != NOWHERE {
            let (parent, lane) = split_place(self.headers[node].place);
            if self.nodes[parent].get(lane).encloses(&changed) {
                return;
            }
            changed = self.nodes[node].bounds();
            if girth(&changed) > self.headers[node].allowance {
                self.detach(item);
                self.attach(item, bounds);
                return self.count_churn(CHANGE);
            }
            if self.headers[node].is_leaf {
                changed = changed.union(&ahead(&old, &bounds));
            }
            self.nodes[parent].set(lane, &changed);
            node = parent;
        }
    }

    /// Rebuilding after a share of the items have changed costs each change a logarithm.
    fn count_churn(&mut self, weight: usize) {
        self.churn += weight;
        if self.churn > CHANGE * BLOCK + self.len {
            self.rebuild();
        }
    }

    /// A world that was filled one by one, and is now in use, soon earns a rebuild.
    #[inline(always)]
    fn wears_out(&mut self, moves: usize) -> bool {
        let len = (self.len + CHANGE * BLOCK) as u64;
        self.wear += moves as u64 * self.churn as u64;
        self.wear > MOVES_PER_REBUILD * len * len
    }

    fn new_node(&mut self, is_leaf: bool) -> u32 {
        let header = Header {
            place: NOWHERE,
            len: 0,
            is_leaf,
            is_mirrored: false,
            allowance: T::ZERO,
        };
        if let Some(node) = self.spare_nodes.pop() {
            self.headers[node as usize] = header;
            return node;
        }
        self.nodes.push(Node::empty());
        self.headers.push(header);
        self.nodes.len() as u32 - 1
    }

    #[inline(always)]
    fn put(&mut self, node: usize, lane: usize, child: u32, bounds: &Aabb<T>) {
        self.nodes[node].set(lane, bounds);
        self.nodes[node].children[lane] = child;
        self.headers[node].is_mirrored = false;
        let place = (node * BLOCK + lane) as u32;
        if self.headers[node].is_leaf {
            self.place_of_item[(child & ITEM) as usize] = place;
        } else {
            self.headers[child as usize].place = place;
        }
    }

    #[inline(always)]
    fn push(&mut self, node: usize, child: u32, bounds: &Aabb<T>) {
        self.put(node, usize::from(self.headers[node].len), child, bounds);
        self.headers[node].len += 1;
    }

    /// The node's bounds, with its allowance set from them.
    fn seal(&mut self, node: usize) -> Aabb<T> {
        let bounds = self.nodes[node].bounds();
        self.headers[node].allowance = girth(&bounds) * T::from_f64(STRETCH);
        bounds
    }

    /// Splits a full node in two, and so on upward.
    fn add_child(&mut self, node: usize, child: u32, bounds: Aabb<T>) {
        if usize::from(self.headers[node].len) < BLOCK {
            return self.push(node, child, &bounds);
        }
        let full = core::mem::replace(&mut self.nodes[node], Node::empty());
        let mut all = [(bounds, child); BLOCK + 1];
        for (lane, entry) in all.iter_mut().take(BLOCK).enumerate() {
            *entry = (full.get(lane), full.children[lane]);
        }
        let ranks = divide::ranks(&all);
        self.headers[node].len = 0;
        let sibling = self.new_node(self.headers[node].is_leaf);
        for (rank, (bounds, child)) in ranks.into_iter().zip(&all) {
            let half = [node, sibling as usize][usize::from(rank >= BLOCK as u32 / 2)];
            self.push(half, *child, bounds);
        }
        let (kept, moved) = (self.seal(node), self.seal(sibling as usize));
        if self.headers[node].place == NOWHERE {
            self.root = self.new_node(false);
            self.height += 1;
            self.push(self.root as usize, node as u32, &kept);
        }
        let (parent, lane) = split_place(self.headers[node].place);
        self.nodes[parent].set(lane, &kept);
        self.add_child(parent, sibling, moved);
    }

    #[inline(never)]
    fn detach(&mut self, item: u32) {
        self.len -= 1;
        let mut place =
            core::mem::replace(&mut self.place_of_item[(item & ITEM) as usize], NOWHERE);
        let mut node = loop {
            let (node, lane) = split_place(place);
            self.headers[node].len -= 1;
            let last = usize::from(self.headers[node].len);
            if lane != last {
                let (child, bounds) = (self.nodes[node].children[last], self.nodes[node].get(last));
                self.put(node, lane, child, &bounds);
            }
            self.nodes[node].set(last, &nothing());
            if last > 0 {
                break node;
            }
            self.spare_nodes.push(node as u32);
            place = self.headers[node].place;
            if place == NOWHERE {
                self.height = 0;
                return;
            }
        };
        while self.headers[node].place != NOWHERE {
            let (parent, lane) = split_place(self.headers[node].place);
            let bounds = self.nodes[node].bounds();
            self.nodes[parent].set(lane, &bounds);
            node = parent;
        }
    }
}
