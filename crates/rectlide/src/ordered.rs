//! A stable sort that is compiled once.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// A list this short is sorted where it stands, with no allocation.
const SHORT: usize = 32;

/// For sorts that take little of a run's time. The standard ones are compiled anew for every
/// closure, which adds up to seconds of each build.
pub trait Ordered<T> {
    /// As `sort_by`.
    fn order_by(&mut self, order: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Ordered<T> for [T] {
    fn order_by(&mut self, mut order: impl FnMut(&T, &T) -> Ordering) {
        if self.len() <= SHORT {
            for next in 1..self.len() {
                let mut at = next;
                while at > 0 && order(&self[at - 1], &self[at]).is_gt() {
                    self.swap(at - 1, at);
                    at -= 1;
                }
            }
            return;
        }
        let swaps = swaps(self.len(), &mut |a, b| order(&self[a], &self[b]));
        for (at, from) in swaps.into_iter().enumerate() {
            self.swap(at, from);
        }
    }
}

/// For each place in turn, the one to exchange it with. Empty if all are in order.
fn swaps(count: usize, order: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| order(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|&a, &b| order(a, b));
    for at in 0..count {
        // An item from an earlier place has been exchanged away from there.
        while places[at] < at {
            places[at] = places[places[at]];
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_the_standard_stable_sort() {
        for count in 0..200_u64 {
            let item = |k: u64| {
                (
                    ((k + count).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) % 13,
                    k,
                )
            };
            let mut ours = Vec::from_iter((0..count).map(item));
            let mut expected = ours.clone();
            ours.order_by_key(|it| it.0);
            expected.sort_by_key(|it| it.0);
            assert_eq!(ours, expected);
        }
    }
}
