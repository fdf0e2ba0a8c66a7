//! The part of one core that is inside another.

use super::faces::Placed;
use crate::math::{Lanes, Vec2};
use crate::shape::MAX_VERTICES;

/// Each cut adds at most one vertex to a convex polygon. The rest is room for rounding, which can
/// make a polygon with no area wind about a cut.
const ROOM: usize = 3 * MAX_VERTICES;

pub(super) struct Clipped {
    vertices: [Vec2; ROOM],
    count: usize,
}

impl Clipped {
    const EMPTY: Self = Self {
        vertices: [Vec2::ZERO; ROOM],
        count: 0,
    };

    /// The part of `core` that is behind every face of `by`.
    pub fn new(core: &Placed, by: &Placed) -> Self {
        let mut kept = Self::EMPTY;
        (core.vertices[..core.faces].iter()).for_each(|&vertex| kept.push(vertex));
        for face in 0..by.faces {
            kept = kept.cut(by.vertices[face], by.normals[face]);
        }
        kept
    }

    fn push(&mut self, vertex: Vec2) {
        if let Some(slot) = self.vertices.get_mut(self.count) {
            *slot = vertex;
            self.count += 1;
        }
    }

    fn vertices(&self) -> &[Vec2] {
        &self.vertices[..self.count]
    }

    fn cut(&self, on: Vec2, outward: Vec2) -> Self {
        let mut kept = Self::EMPTY;
        let Some(&(mut from)) = self.vertices().last() else {
            return kept;
        };
        let height = |point: Vec2| outward.dot(point - on);
        for &to in self.vertices() {
            let (before, after) = (height(from), height(to));
            if before.lesser(after) < 0.0 && 0.0 < before.greater(after) {
                kept.push(from + (to - from) * (before / (before - after)));
            }
            if after <= 0.0 {
                kept.push(to);
            }
            from = to;
        }
        kept
    }

    pub fn area(&self) -> f64 {
        let (first, fan) = (self.vertices[0], self.vertices().windows(2));
        fan.fold(0.0, |sum, edge| {
            sum + (edge[0] - first).cross(edge[1] - first)
        }) * 0.5
    }
}
