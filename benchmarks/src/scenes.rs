//! Seeded inputs, as plain numbers that each library turns into its own types.

use std::f32::consts::{FRAC_PI_4, TAU};

use rectlide::{Aabb, Obb, Scalar, Shape, Vec2};

pub struct Random(pub u64);

impl Random {
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self
            .0
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(0x1405_7b7e_f767_814f);
        let mixed = (self.0 ^ (self.0 >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        low + (high - low) * ((mixed >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn pair(&mut self, low: f32, high: f32) -> [f32; 2] {
        [self.range(low, high), self.range(low, high)]
    }

    pub fn usual_box(&mut self, center: [f32; 2]) -> Plain {
        let half = [self.range(0.5, 1.5), self.range(0.25, 1.0)];
        Plain {
            center,
            half,
            angle: self.range(0.0, TAU),
        }
    }

    pub fn box_within(&mut self, low: f32, high: f32) -> Plain {
        let center = self.pair(low, high);
        self.usual_box(center)
    }
}

#[derive(Clone, Copy)]
pub struct Plain {
    pub center: [f32; 2],
    pub half: [f32; 2],
    pub angle: f32,
}

pub fn vector<T: Scalar>(v: [f32; 2]) -> Vec2<T> {
    v.map(|coordinate| T::from_f64(coordinate.into())).into()
}

impl Plain {
    pub fn obb<T: Scalar>(&self) -> Obb<T> {
        let size = vector(self.half.map(|half| 2.0 * half));
        Obb::new(
            vector::<T>(self.center),
            size,
            T::from_f64(self.angle.into()),
        )
        .unwrap()
    }

    /// The box without its angle, with the same bounds in either precision.
    pub fn aabb<T: Scalar>(&self) -> Aabb<T> {
        let [min, max] = [-1.0, 1.0]
            .map(|side| vector::<T>([0, 1].map(|k| self.center[k] + side * self.half[k])));
        Aabb::new(min, max).unwrap()
    }
}

pub fn obbs<T: Scalar>(scene: &[Plain]) -> Vec<Obb<T>> {
    scene.iter().map(Plain::obb).collect()
}

pub fn aabbs<T: Scalar>(scene: &[Plain]) -> Vec<Aabb<T>> {
    scene.iter().map(Plain::aabb).collect()
}

pub const PAIRS: usize = 65_536;

/// Two lists of boxes, of which about half the rows collide.
pub fn pair_lists() -> [Vec<Plain>; 2] {
    let mut random = Random(1);
    let first: Vec<_> = (0..PAIRS)
        .map(|_| random.box_within(-100.0, 100.0))
        .collect();
    let second = first.iter().map(|a| {
        let offset = random.pair(-2.25, 2.25);
        random.usual_box([a.center[0] + offset[0], a.center[1] + offset[1]])
    });
    let second = second.collect();
    [first, second]
}

/// The side of the uniform scene, which has 5.8 square units for each box.
pub fn side(count: usize) -> f32 {
    (count as f32 * 5.8).sqrt()
}

pub fn uniform(count: usize) -> Vec<Plain> {
    let mut random = Random(2);
    (0..count)
        .map(|_| random.box_within(0.0, side(count)))
        .collect()
}

/// 40 clusters, and 20 walls that cross the whole scene.
pub fn mixed(count: usize) -> Vec<Plain> {
    let (mut random, side) = (Random(3), 4.0 * side(count));
    let clusters: Vec<_> = (0..40).map(|_| random.pair(0.0, side)).collect();
    let mut next = |k: usize| {
        if k.is_multiple_of(count / 20) {
            let mut wall = Plain {
                center: [side / 2.0, random.range(0.0, side)],
                half: [side / 2.0, 0.5],
                angle: 0.0,
            };
            if k.is_multiple_of(count / 10) {
                wall.center.reverse();
                wall.half.reverse();
            }
            return wall;
        }
        let center = clusters[k % 40]
            .map(|middle| middle + (0..3).map(|_| random.range(-30.0, 30.0)).sum::<f32>());
        random.usual_box(center)
    };
    (0..count).map(&mut next).collect()
}

/// Nearly every box meets every other.
pub fn pile() -> Vec<Plain> {
    let mut random = Random(4);
    (0..3000).map(|_| random.box_within(0.0, 2.0)).collect()
}

/// Each hostile scene's name, whether its boxes are oriented, and the boxes.
pub fn hostile() -> Vec<(&'static str, bool, Vec<Plain>)> {
    let mut random = Random(4);
    let mut scene = |count: usize, next: &dyn Fn(&mut Random, usize) -> Plain| {
        (0..count).map(|k| next(&mut random, k)).collect()
    };
    let tile = |k: usize| Plain {
        center: [(k % 316) as f32, (k / 316) as f32],
        half: [0.5; 2],
        angle: 0.0,
    };
    let diagonal = |random: &mut Random, angle| Plain {
        center: random.pair(0.0, 2000.0),
        half: [50.0, 0.05],
        angle,
    };
    let in_line = |random: &mut Random, axis: usize| {
        let mut center = [0.0; 2];
        center[axis] = random.range(0.0, 200_000.0);
        random.usual_box(center)
    };
    let any_size = |random: &mut Random| {
        let half = 0.05 * 1e4f32.powf(random.range(0.0, 1.0));
        Plain {
            center: random.pair(0.0, 50_000.0),
            half: [half, half * random.range(0.5, 1.0)],
            angle: 0.0,
        }
    };
    let mut outlier = uniform(100_000);
    outlier[7].center = [1e8, -1e8];
    vec![
        (
            "row",
            false,
            scene(100_000, &|random, _| in_line(random, 0)),
        ),
        (
            "column",
            false,
            scene(100_000, &|random, _| in_line(random, 1)),
        ),
        ("tiles", false, scene(100_000, &|_, k| tile(k))),
        (
            "sizes",
            false,
            scene(100_000, &|random, _| any_size(random)),
        ),
        ("outlier", false, outlier),
        (
            "diagonals",
            true,
            scene(20_000, &|random, _| diagonal(random, FRAC_PI_4)),
        ),
        (
            "crossing",
            true,
            scene(20_000, &|random, k| diagonal(random, k as f32)),
        ),
        ("pile", false, pile()),
    ]
}

/// As `[min_x, min_y, max_x, max_y]`.
pub fn edges(shape: &impl Shape<f32>) -> [f32; 4] {
    let bounds = shape.bounds();
    [
        bounds.min().x,
        bounds.min().y,
        bounds.max().x,
        bounds.max().y,
    ]
}
