use std::hash::{BuildHasher, RandomState};

use rayon::slice::ParallelSliceMut;

/// The ids of a scene's boxes, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    /// The id of box `index`. Panics if the scene has no such box.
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

    /// The first use and the repeat, for the earliest id that is used again.
    pub(super) fn first_repeat(&self) -> Option<[usize; 2]> {
        // Sorting hashes walks memory in order, which a hash set of millions does not.
        let hasher = RandomState::new();
        let mut keys: Vec<(u64, usize)> = (self.iter().enumerate())
            .map(|(index, id)| (hasher.hash_one(id), index))
            .collect();
        keys.par_sort_unstable();
        let repeat_in = |group: &[(u64, usize)]| {
            group.iter().enumerate().find_map(|(at, &(_, later))| {
                let same = |key: &&(u64, usize)| self.get(key.1) == self.get(later);
                Some([group[..at].iter().find(same)?.1, later])
            })
        };
        let groups = keys.chunk_by(|a, b| a.0 == b.0);
        groups.filter_map(repeat_in).min_by_key(|pair| pair[1])
    }
}
