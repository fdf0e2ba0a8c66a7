//! Joins boxes that share a whole side, so that a wall of tiles becomes one box.

use rectlide::Face;

use crate::Cells;

/// An axis-aligned tile, or several joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub min: [f64; 2],
    pub max: [f64; 2],
    pub one_way: Option<Face>,
    pub cells: Cells,
}

impl Block {
    /// Grows along `axis` over `next`, if their union is a box with the same solid faces.
    fn absorb(&mut self, next: &Self, axis: usize) -> bool {
        let across = 1 - axis;
        let buries_a_face = match self.one_way {
            Some(Face::MinX | Face::MaxX) => axis == 0,
            Some(Face::MinY | Face::MaxY) => axis == 1,
            None => false,
        };
        let joins = self.one_way == next.one_way
            && !buries_a_face
            && (self.min[across], self.max[across]) == (next.min[across], next.max[across])
            && (self.min[axis]..=self.max[axis]).contains(&next.min[axis]);
        if joins {
            self.max[axis] = self.max[axis].max(next.max[axis]);
            self.cells = self.cells.union(next.cells);
        }
        joins
    }
}

/// Collects blocks, best given row by row.
pub(crate) struct Merger {
    blocks: Vec<Block>,
    enabled: bool,
}

impl Merger {
    pub fn new(enabled: bool) -> Self {
        let blocks = Vec::new();
        Self { blocks, enabled }
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn push(&mut self, block: Block) {
        let last = self.blocks.last_mut().filter(|_| self.enabled);
        if !last.is_some_and(|last| last.absorb(&block, 0)) {
            self.blocks.push(block);
        }
    }

    /// Rows are joined first, which gives a floor one unbroken top. The result is in row order.
    pub fn finish(mut self) -> Vec<Block> {
        if self.enabled {
            for (axis, across) in [(0, 1), (1, 0)] {
                self.sort_by(&|block| [block.min[across], block.max[across], block.min[axis]]);
                self.blocks.dedup_by(|next, kept| kept.absorb(next, axis));
            }
            self.sort_by(&|block| [block.min[1], block.min[0], block.max[0]]);
        }
        self.blocks
    }

    fn sort_by(&mut self, key: &dyn Fn(&Block) -> [f64; 3]) {
        let equal = std::cmp::Ordering::Equal;
        self.blocks.sort_by(|a, b| {
            let orders = key(a).into_iter().zip(key(b)).map(|(a, b)| a.total_cmp(&b));
            orders.fold(equal, std::cmp::Ordering::then)
        });
    }
}
