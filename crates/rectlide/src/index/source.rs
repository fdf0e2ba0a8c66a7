//! Where a search takes its boxes from. Each kind of source compiles the search's loops again.

use super::Entry;
use crate::math::simd::prefetch;

pub(super) trait Source<S>: Copy + Sync {
    fn count(self) -> usize;
    fn entry(self, at: usize) -> Entry<S>;
    fn prefetch(self, at: usize);
}

/// The caller's own slice, which is numbered on the way and never copied whole.
#[derive(Clone, Copy)]
pub(super) struct Numbered<'a, S>(pub &'a [S]);

impl<S: Copy + Sync> Source<S> for Numbered<'_, S> {
    #[inline(always)]
    fn count(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn entry(self, at: usize) -> Entry<S> {
        let (shape, tag) = (self.0[at], at as u32);
        Entry { shape, tag }
    }

    #[inline(always)]
    fn prefetch(self, at: usize) {
        prefetch(&self.0[at]);
    }
}

impl<S: Copy + Sync> Source<S> for &[Entry<S>] {
    #[inline(always)]
    fn count(self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn entry(self, at: usize) -> Entry<S> {
        self[at]
    }

    #[inline(always)]
    fn prefetch(self, at: usize) {
        prefetch(&self[at]);
    }
}
