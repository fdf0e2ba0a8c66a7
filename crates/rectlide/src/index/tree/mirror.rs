//! A copy of the oriented boxes in the order of the leaves, for rays.
//!
//! A ray's time in a large tree goes to fetching boxes from all over memory. The copy is made on
//! request, and a leaf drops its own at its first change, so that moves pay nothing for it.

use fearless_simd::Simd;

use super::{ITEM, Tree, split_place};
use crate::math::simd::{BLOCK, Vector, prefetch_all};
use crate::math::{Lanes, Scalar, Vec2};
use crate::pair::{Ray, WideFrame};
use crate::shape::{Aabb, Obb, Rect};

/// The centres, half extents and axes of a leaf's items.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Mirror<T>([[T; BLOCK]; 6]);

impl<T: Scalar> Mirror<T> {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_all(self.0.as_flattened());
    }

    /// For a register of boxes: no later than an exact raycast's fraction; infinite for a clear miss.
    #[inline(always)]
    pub fn earliest<S: Simd>(&self, simd: S, lane: usize, ray: &Ray<T>) -> T::Vector<S> {
        let mut columns = [T::Vector::<S>::splat(simd, T::ZERO); 6];
        for (column, values) in columns.iter_mut().zip(&self.0) {
            *column = Vector::load(simd, &values[lane..]);
        }
        let [x, y, half_x, half_y, axis_x, axis_y] = columns;
        let (zero, axis) = (x.constant(0.0), Vec2::new(axis_x, axis_y));
        let frame = WideFrame {
            offset: Vec2::new(
                x - Vector::splat(simd, ray.origin.x),
                y - Vector::splat(simd, ray.origin.y),
            ),
            half_a: Vec2::new(zero, zero),
            half_b: Vec2::new(half_x, half_y),
            axis_a: axis,
            axis_b: axis,
        };
        frame.earliest_entry::<T>(Vec2::new(
            Vector::splat(simd, ray.delta.x),
            Vector::splat(simd, ray.delta.y),
        ))
    }
}

impl<T: Scalar> Tree<T> {
    /// Copies the boxes of every leaf that has an oriented one.
    pub fn mirror(&mut self, shape: impl Fn(u32) -> Rect<T>) {
        self.mirrors.clear();
        for (at, (node, header)) in self.nodes.iter().zip(&mut self.headers).enumerate() {
            let items = &node.children[..if header.is_leaf { header.len.into() } else { 0 }];
            let shapes = items.iter().map(|item| shape(item & ITEM));
            header.is_mirrored = shapes
                .clone()
                .any(|shape| matches!(shape, Rect::Oriented(_)));
            if !header.is_mirrored {
                continue;
            }
            self.mirrors.resize(at + 1, Mirror([[T::ZERO; BLOCK]; 6]));
            for (lane, shape) in shapes.enumerate() {
                let obb = match shape {
                    // Its centre rounds, so it is only enclosed.
                    Rect::Aligned(aabb) => aabb.grown(T::ZERO).into(),
                    Rect::Oriented(obb) => obb,
                };
                for (column, value) in self.mirrors[at].0.iter_mut().zip(obb.to_array()) {
                    column[lane] = value;
                }
            }
        }
    }

    #[inline(always)]
    pub fn bounds_at(&self, place: u32) -> Aabb<T> {
        let (node, lane) = split_place(place);
        self.nodes[node].get(lane)
    }

    /// The box of an oriented item, if its leaf has a copy.
    #[inline(always)]
    pub fn mirrored_at(&self, place: u32) -> Option<Obb<T>> {
        let (node, lane) = split_place(place);
        let columns = &self
            .mirrors
            .get(node)
            .filter(|_| self.headers[node].is_mirrored)?
            .0;
        Some(Obb::from_array(core::array::from_fn(|column| {
            columns[column][lane]
        })))
    }
}
