use std::hash::{BuildHasher, RandomState};

#[cfg(feature = "parallel")]
use rayon::slice::ParallelSliceMut;

/// The ids of a scene's boxes, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    /// The id of box `index`. Panics if the scene has no such box.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    /// Every id, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    pub(super) fn push(&mut self, id: &str) {
        self.text.push_str(id);
        self.ends.push(self.text.len());
    }

    /// The first use and the repeat, for the earliest id that is used again among those that count.
    pub(super) fn first_repeat(&self, counts: impl Fn(usize) -> bool) -> Option<[usize; 2]> {
        // Sorting hashes walks memory in order, which a hash set of millions does not.
        // A key is half a hash, then the index.
        let hasher = RandomState::new();
        let mut keys: Vec<u64> = (self.iter().enumerate())
            .filter(|&(index, _)| counts(index))
            .map(|(index, id)| hasher.hash_one(id) << 32 | index as u64)
            .collect();
        #[cfg(feature = "parallel")]
        keys.par_sort_unstable();
        #[cfg(not(feature = "parallel"))]
        keys.sort_unstable();
        let repeat_in = |group: &[u64]| {
            let indices = group.iter().map(|&key| key as u32 as usize);
            indices.clone().enumerate().find_map(|(at, later)| {
                let same = |&earlier: &usize| self.get(earlier) == self.get(later);
                Some([indices.clone().take(at).find(same)?, later])
            })
        };
        let groups = keys.chunk_by(|a, b| a >> 32 == b >> 32);
        groups.filter_map(repeat_in).min_by_key(|pair| pair[1])
    }
}
