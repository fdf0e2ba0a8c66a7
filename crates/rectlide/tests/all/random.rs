//! Seeded generators of ordinary and awkward boxes.

use rectlide::{Aabb, Obb, Rect, Scalar, Shape, Vec2, axes};

pub struct Random(pub u64);

pub fn vector<T: Scalar>(x: f64, y: f64) -> Vec2<T> {
    Vec2::new(T::from_f64(x), T::from_f64(y))
}

impl Random {
    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub fn pick<V: Copy>(&mut self, values: &[V]) -> V {
        values[self.below(values.len())]
    }

    pub fn vector<T: Scalar>(&mut self, reach: f64) -> Vec2<T> {
        vector(self.range(-reach, reach), self.range(-reach, reach))
    }

    pub fn obb<T: Scalar>(&mut self, reach: f64) -> Obb<T> {
        let size = vector(self.range(0.2, 3.0), self.range(0.2, 3.0));
        Obb::new(self.vector(reach), size, T::from_f64(self.range(-7.0, 7.0))).unwrap()
    }

    /// Often flat, on a grid, aligned, quarter-turned, or turned by next to nothing.
    pub fn awkward<T: Scalar>(&mut self, around: f64) -> Rect<T> {
        let mut number = |low: f64, high: f64| {
            let value = self.range(low, high);
            self.pick(&[value, value.round(), (value * 10.0).round() / 10.0])
        };
        let center = vector::<T>(around + number(-2.0, 2.0), number(-2.0, 2.0) - around);
        let size = vector(number(-0.4, 3.0).max(0.0), number(-0.4, 3.0).max(0.0));
        let any = self.range(-400.0, 400.0);
        let degrees = self.pick(&[0.0, 90.0, 180.0, 45.0, 30.0, 30.0, 1e-30, 1e-300, any, any]);
        match self.below(4) {
            0 => Aabb::from_center_size(center, size).unwrap().into(),
            _ => Obb::from_degrees(center, size, T::from_f64(degrees))
                .unwrap()
                .into(),
        }
    }

    /// Half of these pairs are moved to within rounding of touching.
    pub fn awkward_pair<T: Scalar>(&mut self) -> (Rect<T>, Rect<T>) {
        let around = self.pick(&[0.0, 0.0, 0.0, 1e3, 4e6, T::LIMIT.to_f64() * 1e-3]);
        let (a, b) = (self.awkward::<T>(around), self.awkward::<T>(around));
        if self.below(2) == 0 {
            return (a, b);
        }
        let by_depth = |p: &&rectlide::AxisProjection<T>, q: &&rectlide::AxisProjection<T>| {
            p.depth.partial_cmp(&q.depth).unwrap()
        };
        let least = *axes(&a, &b).iter().min_by(by_depth).unwrap();
        let ahead = (b.center() - a.center()).dot(least.axis).to_f64() > 0.0;
        let shift = least.axis * least.depth;
        (a, b.translated(if ahead { shift } else { -shift }).unwrap())
    }
}
