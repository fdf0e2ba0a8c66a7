//! One-way lanes on a grid of cells laid over a layout.

mod directions;
mod way;

use rectlide::{Aabb, Ordered, Vec2};

use super::{Floor, Lane, Patch};
use crate::Error;
use crate::layout::{Layout, around};

const MAX_CELLS: f64 = 4e6;
/// Where the grid cuts off a part of a floor with no more cells than this, it is tried at this
/// many offsets along each axis. One that reaches a tenth more is taken.
const MOST_CELLS_TO_SHIFT: usize = 20_000;
const SHIFTS: u32 = 8;
/// An aisle is at most this many cells wide; anything wider is open floor.
const AISLE_WIDTH: usize = 3;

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
    /// The corners of the floor, which the cells may fall short of.
    corners: [Vec2; 2],
    /// The other stretches of free cells: how many, and one of them.
    cut_off: Vec<(usize, usize)>,
}

impl Lanes {
    pub fn new(layout: &Layout, corners: [Vec2; 2], cell: f64) -> Result<Self, Error> {
        let (mut lanes, mut floor) = Self::bare(layout, corners, cell, Vec2::ZERO)?;
        // A door may be lost only because it lies across two cells.
        if !lanes.cut_off.is_empty() && lanes.exits.len() <= MOST_CELLS_TO_SHIFT {
            let mut least = floor.len() + floor.len() / 10;
            for step in 1..SHIFTS * SHIFTS {
                let shift = Vec2::new(f64::from(step % SHIFTS), f64::from(step / SHIFTS))
                    * (cell / f64::from(SHIFTS));
                let shifted = Self::bare(layout, corners, cell, shift)?;
                if shifted.1.len() > least {
                    least = shifted.1.len();
                    (lanes, floor) = shifted;
                }
            }
        }
        lanes.may_wait = lanes.free.clone();
        lanes.direct(&floor);
        lanes.mark_crossings();
        lanes.stops = lanes.shelf_sides(&floor);
        Ok(lanes)
    }

    /// The cells without directions, from `shift` inside the first corner; and those of the floor.
    fn bare(
        layout: &Layout,
        corners: [Vec2; 2],
        cell: f64,
        shift: Vec2,
    ) -> Result<(Self, Vec<usize>), Error> {
        let [min, max] = [corners[0] + shift, corners[1]];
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
            corners,
            cut_off: Vec::new(),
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
                    .any(|&i| rectlide::overlaps(&square, &layout.shape(i)))
        };
        let open: Vec<bool> = (0..count).map(is_open).collect();
        let mut patches = lanes.patches(&open);
        patches.order_by_key(Vec::len);
        let floor = patches.pop().unwrap_or_default();
        lanes.cut_off = patches
            .iter()
            .rev()
            .map(|it| (it.len(), it[it.len() / 2]))
            .collect();
        lanes.free = vec![false; count];
        floor.iter().for_each(|&index| lanes.free[index] = true);
        Ok((lanes, floor))
    }

    pub fn describe(&self, layout: &Layout) -> Floor {
        let (mut lanes, mut unreached_area, mut near) = (Vec::new(), 0.0, Vec::new());
        let [low, high] = self.corners;
        for (index, &is_lane) in self.free.iter().enumerate() {
            let square = around(self.center(index), self.center(index), self.cell / 2.0);
            let inside = Aabb::new(
                [square.min().x.max(low.x), square.min().y.max(low.y)],
                [square.max().x.min(high.x), square.max().y.min(high.y)],
            );
            if is_lane {
                let exits = [0, 1, 2, 3].map(|direction| self.leads(index, direction));
                lanes.push(Lane {
                    center: self.center(index).into(),
                    exits,
                });
            } else if let Ok(inside) = inside {
                layout.near(&inside, &mut near);
                let covered: f64 = near
                    .iter()
                    .map(|&it| rectlide::intersection_area(&inside, &layout.shape(it)))
                    .sum();
                unreached_area += (inside.size().x * inside.size().y - covered).max(0.0);
            }
        }
        // To a square centimetre, so that rounding leaves no area where there is none.
        let area = |area: f64| (area * 1e4).round() / 1e4;
        let of_cells = |count: usize| count as f64 * self.cell * self.cell;
        Floor {
            cell: self.cell,
            free_area: area(of_cells(lanes.len()) + unreached_area),
            unreached_area: area(unreached_area),
            cut_off: self
                .cut_off
                .iter()
                .map(|&(count, index)| Patch {
                    area: area(of_cells(count)),
                    point: self.center(index).into(),
                })
                .collect(),
            lanes,
        }
    }

    /// The centre of the cell that holds `point`.
    pub fn snap(&self, point: Vec2) -> Vec2 {
        let cells = (point - self.origin) * self.cell.recip();
        self.origin + Vec2::new(cells.x.round(), cells.y.round()) * self.cell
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
        // Where one aisle only bends, nobody crosses.
        let is_bend = |index: usize| {
            DIRECTIONS
                .filter(|&it| self.free[self.neighbour(index, it)])
                .count()
                == 2
        };
        let crossings =
            Vec::from_iter(crossings.filter(|patch| !matches!(patch[..], [only] if is_bend(only))));
        crossings
            .into_iter()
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
}
