//! Plain polygon geometry and seeded numbers that share no code with the engine.

#![allow(dead_code)]

use rectlide_vehicles::Pose;

pub type Corners = [[f64; 2]; 4];

pub fn corners(pose: Pose, length: f64, width: f64) -> Corners {
    let (sin, cos) = pose.heading.sin_cos();
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|[along, across]: [f64; 2]| {
        let (u, v) = (along * length / 2.0, across * width / 2.0);
        [pose.x + u * cos - v * sin, pose.y + u * sin + v * cos]
    })
}

/// The distance between two rectangles, or minus the depth of their overlap.
pub fn gap(a: &Corners, b: &Corners) -> f64 {
    let (mut outside, mut distance) = (f64::NEG_INFINITY, f64::INFINITY);
    for (edges, points) in [(a, b), (b, a)] {
        for i in 0..4 {
            let (from, to) = (edges[i], edges[(i + 1) % 4]);
            let length = (to[0] - from[0]).hypot(to[1] - from[1]);
            let [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
            let mut nearest = f64::INFINITY;
            for point in points {
                let [x, y] = [point[0] - from[0], point[1] - from[1]];
                let (along, out) = (x * dx + y * dy, x * dy - y * dx);
                nearest = nearest.min(out);
                distance = distance.min((along - along.clamp(0.0, length)).powi(2) + out * out);
            }
            outside = outside.max(nearest);
        }
    }
    if outside < 0.0 {
        outside
    } else {
        distance.sqrt()
    }
}

/// Knuth's linear congruential generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(23))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
