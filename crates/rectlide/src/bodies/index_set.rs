use alloc::vec::Vec;

/// A set of indices that is listed in the order in which they joined.
#[derive(Clone, Debug, Default)]
pub(crate) struct IndexSet {
    pub list: Vec<u32>,
    pub(super) member: Vec<bool>,
}

impl IndexSet {
    #[inline]
    pub fn insert(&mut self, index: u32) {
        if !core::mem::replace(&mut self.member[index as usize], true) {
            self.list.push(index);
        }
    }

    pub(super) fn extend(&mut self, indices: &[u32]) {
        if self.list.len() < self.member.len() {
            indices.iter().for_each(|&index| self.insert(index));
        }
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.member[index as usize]
    }

    pub fn clear(&mut self) {
        self.list
            .drain(..)
            .for_each(|index| self.member[index as usize] = false);
    }

    #[inline]
    pub(super) fn add_slot(&mut self) {
        self.member.push(false);
        self.list.reserve(self.member.len() - self.list.len());
    }
}
