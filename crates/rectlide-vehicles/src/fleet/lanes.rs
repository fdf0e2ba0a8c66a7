//! One-way lanes on a grid of cells laid over a layout.

use pathfinding::prelude::astar;
use rectlide::Vec2;

use crate::Error;
use crate::layout::{Layout, around};

const MAX_CELLS: f64 = 4e6;
/// An aisle is at most this many cells wide; anything wider is open floor.
const AISLE_WIDTH: usize = 3;
/// Route costs: stopping to turn takes about as long as driving three cells.
const CELL_COST: u32 = 4;
const TURN_COST: u32 = 12;
/// Overestimating the cost to go keeps the search narrow; routes cost at most a quarter more.
const ESTIMATED_CELL_COST: u32 = 5;

/// Directions are quarter turns from +x.
const DIRECTIONS: std::ops::Range<usize> = 0..4;

/// A cell, and the direction in which a vehicle faces or enters it.
pub(super) type Place = (usize, usize);

/// The grid has a border of blocked cells, so every free cell has four neighbours.
#[derive(Debug)]
pub(super) struct Lanes {
    origin: Vec2,
    pub cell: f64,
    columns: usize,
    /// The largest connected stretch of floor.
    free: Vec<bool>,
    /// For each cell, a bit for each direction in which it may be left.
    exits: Vec<u8>,
    pub may_wait: Vec<bool>,
    /// The cells beside a shelf.
    pub stops: Vec<usize>,
}

impl Lanes {
    pub fn new(layout: &Layout, [min, max]: [Vec2; 2], cell: f64) -> Result<Self, Error> {
        // A box that reaches into a cell only by rounding does not block it.
        const SLACK: f64 = 1e-6;
        let [columns, rows] =
            [max.x - min.x, max.y - min.y].map(|side| (side / cell + SLACK).floor().max(0.0) + 2.0);
        if columns * rows > MAX_CELLS {
            return Err(Error::Setup(format!(
                "the floor has over {MAX_CELLS} cells of {cell}; use a larger cell"
            )));
        }
        let (columns, rows) = (columns as usize, rows as usize);
        let count = columns * rows;
        let origin = min - Vec2::new(cell, cell) * 0.5;
        let mut lanes = Self {
            origin,
            cell,
            columns,
            free: Vec::new(),
            exits: vec![0; count],
            may_wait: Vec::new(),
            stops: Vec::new(),
        };

        let mut near = Vec::new();
        let is_open = |index: usize| {
            let square = around(
                lanes.center(index),
                lanes.center(index),
                cell * (0.5 - SLACK),
            );
            layout.near(&square, &mut near);
            (1..columns - 1).contains(&(index % columns))
                && (1..rows - 1).contains(&(index / columns))
                && !near
                    .iter()
                    .any(|&i| rectlide::overlaps(&square, &layout.boxes()[i]))
        };
        let open: Vec<bool> = (0..count).map(is_open).collect();
        let floor = lanes
            .patches(&open)
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap_or_default();
        lanes.free = vec![false; count];
        floor.iter().for_each(|&index| lanes.free[index] = true);
        lanes.may_wait = lanes.free.clone();
        lanes.direct(&floor);
        lanes.mark_crossings();
        lanes.stops = lanes.shelf_sides(&floor);
        Ok(lanes)
    }

    pub fn center(&self, index: usize) -> Vec2 {
        self.origin
            + Vec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.cell
    }

    /// Off the top or bottom of the grid, the index is out of range.
    fn neighbour(&self, index: usize, direction: usize) -> usize {
        match direction {
            0 => index + 1,
            1 => index + self.columns,
            2 => index.wrapping_sub(1),
            _ => index.wrapping_sub(self.columns),
        }
    }

    pub fn leads(&self, index: usize, direction: usize) -> bool {
        self.exits[index] & (1 << direction) != 0
    }

    /// The unclaimed cells that `linked(cell, direction)` leads to from `seed`, which it claims.
    fn flood(
        &self,
        seed: usize,
        unclaimed: &mut [bool],
        linked: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        let mut patch = Vec::from_iter(std::mem::take(&mut unclaimed[seed]).then_some(seed));
        let mut done = 0;
        while let Some(&index) = patch.get(done) {
            done += 1;
            for direction in DIRECTIONS {
                let next = self.neighbour(index, direction);
                if unclaimed.get(next) == Some(&true) && linked(index, direction) {
                    unclaimed[next] = false;
                    patch.push(next);
                }
            }
        }
        patch
    }

    /// The connected groups of marked cells, in order of their first cell.
    fn patches(&self, marked: &[bool]) -> Vec<Vec<usize>> {
        let mut unclaimed = marked.to_vec();
        (0..marked.len())
            .map(|seed| self.flood(seed, &mut unclaimed, |_, _| true))
            .filter(|p| !p.is_empty())
            .collect()
    }

    /// Neighbouring rows, and neighbouring columns, run opposite ways. Where that would leave a
    /// cell without a way there or back, the lane runs both ways and nobody waits in it.
    fn direct(&mut self, floor: &[usize]) {
        for &index in floor {
            let along_row = if (index / self.columns).is_multiple_of(2) {
                0
            } else {
                2
            };
            let along_column = if (index % self.columns).is_multiple_of(2) {
                1
            } else {
                3
            };
            for direction in [along_row, along_column] {
                self.exits[index] |=
                    u8::from(self.free[self.neighbour(index, direction)]) << direction;
            }
        }
        let circuit = self.circuits(floor);
        for &index in floor {
            for direction in DIRECTIONS {
                let next = self.neighbour(index, direction);
                if self.free[next] && circuit[next] != circuit[index] {
                    self.exits[index] |= 1 << direction;
                    self.may_wait[index] = false;
                }
            }
        }
    }

    /// Labels the cells so that those which can reach each other share a label. This is
    /// Kosaraju's method without recursion, which a large floor would overflow.
    fn circuits(&self, floor: &[usize]) -> Vec<usize> {
        let mut unseen = self.free.clone();
        let (mut finished, mut trail) = (Vec::new(), Vec::new());
        for &seed in floor {
            trail.extend(std::mem::take(&mut unseen[seed]).then_some(seed));
            while let Some(&index) = trail.last() {
                let mut onward = DIRECTIONS
                    .filter(|&d| self.leads(index, d))
                    .map(|d| self.neighbour(index, d));
                match onward.find(|&next| unseen[next]) {
                    Some(next) => {
                        unseen[next] = false;
                        trail.push(next);
                    }
                    None => finished.extend(trail.pop()),
                }
            }
        }
        let (mut unclaimed, mut labels) = (self.free.clone(), vec![0; self.free.len()]);
        let leads_here =
            |index, direction| self.leads(self.neighbour(index, direction), (direction + 2) % 4);
        for &seed in finished.iter().rev() {
            self.flood(seed, &mut unclaimed, leads_here)
                .into_iter()
                .for_each(|index| labels[index] = seed);
        }
        labels
    }

    /// A crossing is a small patch from which the floor runs on along both axes.
    fn mark_crossings(&mut self) {
        let run = |index: usize, direction: usize| {
            let ray = std::iter::successors(Some(index), |&at| Some(self.neighbour(at, direction)));
            ray.skip(1)
                .take(AISLE_WIDTH)
                .take_while(|&at| self.free[at])
                .count()
        };
        let is_wide = |index| {
            self.free[index] && (0..2).all(|d| run(index, d) + run(index, d + 2) >= AISLE_WIDTH)
        };
        let wide: Vec<bool> = (0..self.free.len()).map(is_wide).collect();
        let crossings = self
            .patches(&wide)
            .into_iter()
            .filter(|patch| patch.len() <= AISLE_WIDTH * AISLE_WIDTH);
        crossings
            .flatten()
            .for_each(|index| self.may_wait[index] = false);
    }

    /// The cells beside a shelf; where nothing stands free of the outer wall, beside that.
    fn shelf_sides(&self, floor: &[usize]) -> Vec<usize> {
        let blocked: Vec<bool> = self.free.iter().map(|free| !free).collect();
        let mut shelves = blocked.clone();
        self.flood(0, &mut shelves, |_, _| true);
        let beside = |solid: &[bool]| -> Vec<usize> {
            floor
                .iter()
                .copied()
                .filter(|&i| DIRECTIONS.into_iter().any(|d| solid[self.neighbour(i, d)]))
                .collect()
        };
        Some(beside(&shelves))
            .filter(|cells| cells.len() > 1)
            .unwrap_or_else(|| beside(&blocked))
    }

    /// The shortest ways over free cells to the next places where a vehicle may wait.
    pub fn ways_aside(&self, from: Place, is_free: impl Fn(usize) -> bool) -> Vec<Vec<Place>> {
        const MOST_CELLS: usize = 64;
        let mut ways = vec![vec![from]];
        let mut done = 0;
        while done < ways.len().min(MOST_CELLS) {
            let (index, _) = ways[done][ways[done].len() - 1];
            let goes_on = done == 0 || !self.may_wait[index];
            for direction in DIRECTIONS.filter(|&direction| goes_on && self.leads(index, direction))
            {
                let next = self.neighbour(index, direction);
                if is_free(next) && ways.iter().all(|way| way[way.len() - 1].0 != next) {
                    ways.push([&ways[done][..], &[(next, direction)]].concat());
                }
            }
            done += 1;
        }
        ways[1..]
            .iter()
            .filter(|way| self.may_wait[way[way.len() - 1].0])
            .map(|way| way[1..].to_vec())
            .collect()
    }

    /// The places after `from`, up to `goal`.
    pub fn find_way(&self, from: Place, goal: usize) -> Vec<Place> {
        let onward = |&(index, facing): &Place| {
            DIRECTIONS
                .filter(move |&direction| self.leads(index, direction))
                .map(move |direction| {
                    let cost = CELL_COST + if direction == facing { 0 } else { TURN_COST };
                    ((self.neighbour(index, direction), direction), cost)
                })
        };
        let estimate = |&(index, _): &Place| {
            let across = (index % self.columns).abs_diff(goal % self.columns);
            let along = (index / self.columns).abs_diff(goal / self.columns);
            (across + along) as u32 * ESTIMATED_CELL_COST
                + if across > 0 && along > 0 {
                    TURN_COST
                } else {
                    0
                }
        };
        let (mut way, _) = astar(&from, onward, estimate, |&(index, _)| index == goal)
            .expect("the lanes lead from every free cell to every other");
        way.remove(0);
        way
    }
}
