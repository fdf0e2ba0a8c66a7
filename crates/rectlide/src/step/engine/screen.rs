//! Sifts many pairs at once, with no branch on any one of them.
//!
//! In a heap, whether a pair needs a look is a coin toss at the end of a long chain of arithmetic.
//! Taken one by one, the processor waits out each chain and then guesses wrong.

use super::Engine;
use super::near::FORESIGHT;
use super::pair::Pair;
use super::slabs::Slabs;

impl Engine {
    /// Marks an actor, and adds to `sifted` its pairs with those that are not marked.
    #[inline(always)]
    pub(super) fn list_pairs(&mut self, index: u32, search: u64) {
        self.marks[index as usize] = search;
        for (id, other) in self.links.of(index) {
            self.sifted.push(id);
            let is_known = self.marks[other as usize] == search;
            self.sifted
                .truncate(self.sifted.len() - usize::from(is_known));
        }
    }

    /// Drops the plain pairs of `sifted` for which `is_idle` holds.
    #[inline(always)]
    fn sift(&mut self, is_idle: impl Fn(&Self, &Pair, Slabs) -> bool) {
        let (mut sifted, mut kept) = (core::mem::take(&mut self.sifted), 0);
        for at in 0..sifted.len() {
            let pair = &self.pairs[sifted[at] as usize];
            let [a, b] = self.actors_of(pair);
            let slabs = Slabs::new(&pair.widths, [a.axis, b.axis]);
            sifted[kept] = sifted[at];
            kept += usize::from(!(pair.is_plain & is_idle(self, pair, slabs)));
        }
        sifted.truncate(kept);
        self.sifted = sifted;
    }

    /// Keeps the pairs that may come to touch, if nothing speeds either body up.
    pub(super) fn sift_contacts(&mut self) {
        self.sift(|engine, pair, slabs| {
            let [a, b] = engine.actors_of(pair);
            let ways = [a.velocity * engine.dt, b.velocity * engine.dt];
            slabs.stays_apart(
                b.center - a.center,
                ways,
                2.0 * FORESIGHT * pair.thickness(),
            )
        });
    }

    /// Keeps the pairs that may hit, begin or end, as they move at the start of the sweep.
    pub(super) fn sift_events(&mut self) {
        self.sift(|engine, pair, slabs| {
            let [a, b] = engine.actors_of(pair);
            let path = (b.center - a.center, b.velocity - a.velocity);
            let (misses, ends_apart) = slabs.passes(path, engine.dt, engine.slop(pair));
            misses & (ends_apart != pair.is_touching)
        });
    }
}
