//! Where a body is, packed so that moving every body touches little memory.

use super::{BodyKind, Traits};
use crate::layers::Layers;
use crate::math::simd::prefetch;
use crate::math::{Scalar, Vec2};
use crate::shape::{Aabb, Obb, Rect};

/// The flags of an item in the tree. The body is aligned, so its bounds there are the body.
pub(crate) const ALIGNED: u32 = 1 << 29;
pub(crate) const STATIC: u32 = 1 << 30;
/// Its layers are not the default ones.
pub(crate) const CHOOSY: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pose<T> {
    /// Centre, half extents and axis. If aligned: minimum, maximum, and the size as it was given,
    /// since the bounds round at every move and their difference would drift.
    vectors: [Vec2<T>; 3],
    flags: u32,
}

impl<T: Scalar> Pose<T> {
    pub const UNSET: Self = Self {
        vectors: [Vec2::ZERO; 3],
        flags: 0,
    };

    #[inline(always)]
    pub fn set(&mut self, shape: Rect<T>, size: Vec2<T>) {
        (self.vectors, self.flags) = match shape {
            Rect::Aligned(aabb) => ([aabb.min, aabb.max, size], self.flags | ALIGNED),
            Rect::Oriented(obb) => ([obb.center, obb.half, obb.axis], self.flags & !ALIGNED),
        };
    }

    pub fn set_traits(&mut self, traits: &Traits<T>) {
        let (is_static, is_choosy) = (
            traits.kind == BodyKind::Static,
            traits.layers != Layers::default(),
        );
        self.flags = (self.flags & ALIGNED)
            | (u32::from(is_static) * STATIC)
            | (u32::from(is_choosy) * CHOOSY);
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.vectors);
        prefetch(&self.flags);
    }

    #[inline(always)]
    pub fn flags(&self) -> u32 {
        self.flags
    }

    #[inline(always)]
    pub fn shape(&self) -> Rect<T> {
        match (self.flags & ALIGNED != 0, self.vectors) {
            (true, [min, max, _]) => Rect::Aligned(Aabb { min, max }),
            (false, [center, half, axis]) => Rect::Oriented(Obb { center, half, axis }),
        }
    }

    #[inline(always)]
    pub fn size(&self) -> Vec2<T> {
        if self.flags & ALIGNED != 0 {
            self.vectors[2]
        } else {
            self.vectors[1] * T::TWO
        }
    }
}
