//! The module behind the package's main entry point: its fast paths, and the crate `questions`.

mod bulk;
mod relation;

use rectlide::{Aabb, Obb, Rect};

/// Only a pair of aligned boxes is answered otherwise than the same pair of oriented ones.
#[inline(always)]
fn both_aligned(a: Obb, b: Obb) -> Option<[Aabb; 2]> {
    if a.axis().y != 0.0 || b.axis().y != 0.0 {
        return None;
    }
    match (Rect::aligned_if_exact(a), Rect::aligned_if_exact(b)) {
        (Rect::Aligned(a), Rect::Aligned(b)) => Some([a, b]),
        _ => None,
    }
}
