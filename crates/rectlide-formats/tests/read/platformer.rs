//! The mover on LDtk's platformer sample, judged against the level's own grid of cells.

use std::collections::BTreeSet;

use rectlide::{Aabb, Body, Handle, MoveOptions, Obb, Rect, Scalar, Shape, Vec2, World};

use crate::real_data::open;
use crate::solid;

const TILE: f64 = 16.0;

struct Level<T: Scalar> {
    cells: BTreeSet<[i64; 2]>,
    world: World<T>,
    hero: Handle,
    options: MoveOptions<T>,
    random: u64,
}

fn narrow<T: Scalar>(v: Vec2) -> Vec2<T> {
    Vec2::new(T::from_f64(v.x), T::from_f64(v.y))
}

fn wide<T: Scalar>(v: Vec2<T>) -> Vec2 {
    Vec2::new(v.x.to_f64(), v.y.to_f64())
}

impl<T: Scalar> Level<T> {
    fn load(merge: bool) -> Self {
        let read = |merge| {
            let mut options = solid(&["intgrid=1,3"]);
            options.merge = merge;
            open("levels/ldtk/Typical_2D_platformer_example.ldtk", &options).shapes
        };
        let cell =
            |shape: &Rect| <[f64; 2]>::from(shape.center() / TILE).map(|at| at.floor() as i64);
        let mut world = World::new();
        for bounds in read(merge).iter().map(Shape::bounds) {
            let shape = Aabb::new(narrow::<T>(bounds.min()), narrow(bounds.max())).unwrap();
            world.insert(Body::new(shape), ()).unwrap();
        }
        let hero = world
            .insert(Body::new(Aabb::new(Vec2::ZERO, Vec2::ZERO).unwrap()), ())
            .unwrap();
        let mut options = MoveOptions::default();
        options.up = narrow(Vec2::new(0.0, -1.0));
        let cells = read(false).iter().map(cell).collect();
        Self {
            cells,
            world,
            hero,
            options,
            random: 1,
        }
    }

    fn range(&mut self, low: f64, high: f64) -> f64 {
        self.random = self
            .random
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(1);
        low + (high - low) * (self.random >> 11) as f64 / (1u64 << 53) as f64
    }

    fn is_floor(&self, [x, y]: [i64; 2]) -> bool {
        self.cells.contains(&[x, y]) && !self.cells.contains(&[x, y - 1])
    }

    /// Stands a new hero of a fractional size at `x` on the row `y`, and returns its size.
    fn stand(&mut self, x: f64, y: i64) -> Vec2 {
        let size = Vec2::new(self.range(3.0, 15.0), self.range(3.0, 15.9));
        let center = narrow::<T>(Vec2::new(x * TILE, y as f64 * TILE - size.y / 2.0));
        let shape: Rect<T> = match self.range(0.0, 1.0) < 0.5 {
            true => Aabb::from_center_size(center, narrow(size)).unwrap().into(),
            false => Obb::new(center, narrow(size), T::from_f64(0.0))
                .unwrap()
                .into(),
        };
        self.world.set_shape(self.hero, shape).unwrap();
        size
    }

    /// Walks every flat run both ways, and returns the number of walks.
    fn walk(&mut self, within: f64) -> usize {
        let starts = self
            .cells
            .iter()
            .filter(|&&[x, y]| self.is_floor([x, y]) && !self.is_floor([x - 1, y]));
        let runs: Vec<_> = starts
            .map(|&[x, y]| (x, y, (x..).take_while(|&x| self.is_floor([x, y])).count()))
            .collect();
        for &(x, y, length) in &runs {
            for (from, sign) in [(0.5, 1.0), (length as f64 - 0.5, -1.0)] {
                self.stand(x as f64 + from, y);
                let way = Vec2::new(sign * self.range(0.3, 5.0), self.range(0.01, 9.0));
                for _ in 0..((length - 1) as f64 * TILE / way.x.abs()) as usize {
                    let moved = self
                        .world
                        .move_and_slide(self.hero, narrow(way), &self.options)
                        .unwrap();
                    assert!(
                        (wide(moved.offset) - Vec2::new(way.x, 0.0)).length() < within,
                        "{moved:?}"
                    );
                    assert!(moved.ground.is_some());
                }
            }
        }
        2 * runs.len()
    }

    fn is_in_a_cell(&self, min: Vec2, max: Vec2) -> bool {
        let span = |low: f64, high: f64| (low / TILE).floor() as i64..(high / TILE).ceil() as i64;
        span(min.x, max.x).any(|x| span(min.y, max.y).any(|y| self.cells.contains(&[x, y])))
    }

    /// Every leg between two contacts is sampled, so that no solid is passed through either.
    fn leap(&mut self, moves: usize, within: f64) {
        let floors: Vec<_> = self
            .cells
            .iter()
            .copied()
            .filter(|&cell| self.is_floor(cell))
            .collect();
        let mut half = Vec2::ZERO;
        for count in 0..moves {
            if count % 10 == 0 {
                let [x, y] = floors[self.range(0.0, floors.len() as f64) as usize];
                half = self.stand(x as f64 + 0.5, y) * 0.5 - Vec2::new(within, within);
            }
            let mut from = wide(self.world.body(self.hero).unwrap().shape.center());
            let way = Vec2::from_angle(self.range(0.0, 7.0))
                * (100.0 * TILE * self.range(0.0, 1.0).powi(2));
            let moved = self
                .world
                .move_and_slide(self.hero, narrow(way), &self.options)
                .unwrap();
            let bounds = moved.shape.bounds();
            assert!(
                !moved.stuck && !self.is_in_a_cell(wide(bounds.min()), wide(bounds.max())),
                "{moved:?}"
            );
            for to in moved
                .contacts
                .iter()
                .map(|contact| contact.position)
                .chain([moved.position])
                .map(wide)
            {
                let samples = ((to - from).length() / 8.0).ceil();
                for at in (0..samples as u32).map(|k| from + (to - from) * (f64::from(k) / samples))
                {
                    assert!(!self.is_in_a_cell(at - half, at + half), "{moved:?}");
                }
                from = to;
            }
        }
    }
}

fn walks_and_leaps(moves: usize) {
    for merge in [true, false] {
        let (mut narrow, mut wide) = (Level::<f32>::load(merge), Level::<f64>::load(merge));
        // Each time with other sizes and speeds.
        for _ in 0..8 {
            assert_eq!((narrow.walk(1e-3), wide.walk(1e-9)), (64, 64));
        }
        narrow.leap(moves, 0.02);
        wide.leap(moves, 1e-3);
    }
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_no_walk_snags_and_no_move_passes_a_solid() {
    walks_and_leaps(5000);
}

#[test]
#[ignore = "long, and needs RECTLIDE_DATA"]
fn soak_a_million_moves() {
    walks_and_leaps(1_000_000);
}
