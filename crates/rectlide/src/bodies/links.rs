//! A changing set of pairs of bodies, in which each body can list its own.

use alloc::vec::Vec;

use crate::stored::{Stored, ensure, take, take_count};

const NONE: u32 = u32::MAX;

/// Half of a pair, in one body's list. Pair `k` has the links `2k` and `2k + 1`.
#[derive(Clone, Copy, Debug)]
struct Link {
    other: u32,
    previous: u32,
    next: u32,
}

/// A place in one body's list. The pair that it gave last may be parted meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct Cursor(u32);

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    heads: Vec<u32>,
    links: Vec<Link>,
    spare: Vec<u32>,
    changes: u64,
}

impl Links {
    pub fn make_room(&mut self, bodies: usize) {
        self.heads.resize(bodies, NONE);
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.links.len() / 2 - self.spare.len()
    }

    /// A count that rises whenever the set changes.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Every pair, with its lower body first.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let higher = |body| self.of(body).map(move |it| [body, it.1]);
        (0..self.heads.len() as u32)
            .flat_map(higher)
            .filter(|[a, b]| a < b)
    }

    /// Adds a pair, and returns its number. The numbers of parted pairs are used again.
    pub fn join(&mut self, [a, b]: [u32; 2]) -> u32 {
        let unused = Link {
            other: NONE,
            previous: NONE,
            next: NONE,
        };
        self.changes += 1;
        let pair = self.spare.pop().unwrap_or_else(|| {
            self.links.extend([unused; 2]);
            self.spare.reserve(self.links.capacity() / 2);
            self.links.len() as u32 / 2 - 1
        });
        for (link, owner, other) in [(2 * pair, a, b), (2 * pair + 1, b, a)] {
            let next = core::mem::replace(&mut self.heads[owner as usize], link);
            self.links[link as usize] = Link {
                other,
                next,
                ..unused
            };
            if next != NONE {
                self.links[next as usize].previous = link;
            }
        }
        pair
    }

    pub fn part(&mut self, pair: u32) {
        for half in [2 * pair, 2 * pair + 1] {
            let Link { previous, next, .. } = self.links[half as usize];
            match previous {
                NONE => self.heads[self.links[half as usize ^ 1].other as usize] = next,
                _ => self.links[previous as usize].next = next,
            }
            if next != NONE {
                self.links[next as usize].previous = previous;
            }
        }
        self.spare.push(pair);
        self.changes += 1;
    }

    #[inline]
    pub fn start(&self, body: u32) -> Cursor {
        Cursor(self.heads.get(body as usize).copied().unwrap_or(NONE))
    }

    /// The next pair's number, and the other body.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(u32, u32)> {
        let link = self.links.get(cursor.0 as usize)?;
        Some((core::mem::replace(&mut cursor.0, link.next) / 2, link.other))
    }

    #[inline]
    pub fn of(&self, body: u32) -> impl Iterator<Item = (u32, u32)> {
        let mut cursor = self.start(body);
        core::iter::from_fn(move || self.next(&mut cursor))
    }

    pub fn ends(&self, pair: u32) -> [u32; 2] {
        [2 * pair + 1, 2 * pair].map(|half| self.links[half as usize].other)
    }

    pub fn between(&self, [a, b]: [u32; 2]) -> Option<u32> {
        // Walking both lists in step ends with the shorter: a floor's can be very long.
        self.of(a).zip(self.of(b)).find_map(|(of_a, of_b)| {
            let from_a = (of_a.1 == b).then_some(of_a.0);
            from_a.or((of_b.1 == a).then_some(of_b.0))
        })
    }
}

impl Links {
    pub fn clear(&mut self) {
        self.changes += 1;
        self.heads.clear();
        self.links.clear();
        self.spare.clear();
    }

    /// Writes each body's list, with the pairs numbered as they first come up. Returns their old numbers.
    pub fn save(&self, bodies: &mut dyn Iterator<Item = u32>, out: &mut Vec<u8>) -> Vec<u32> {
        let (mut numbers, mut pairs) = (
            alloc::vec![NONE; self.links.len() / 2],
            Vec::with_capacity(self.len()),
        );
        for body in bodies {
            (self.of(body).count() as u32).put(out);
            for (pair, _) in self.of(body) {
                let number = &mut numbers[pair as usize];
                if *number == NONE {
                    *number = pairs.len() as u32;
                    pairs.push(pair);
                }
                number.put(out);
            }
        }
        pairs
    }

    pub fn load(
        &mut self,
        slots: usize,
        bodies: &mut dyn Iterator<Item = u32>,
        from: &mut &[u8],
    ) -> Option<()> {
        self.clear();
        self.make_room(slots);
        for body in bodies {
            let mut previous = NONE;
            for _ in 0..take_count(from)? {
                let half = self.claim(take(from)?, body)?;
                match previous {
                    NONE => self.heads[body as usize] = half,
                    _ => self.links[previous as usize].next = half,
                }
                self.links[half as usize].previous = core::mem::replace(&mut previous, half);
            }
        }
        ensure(self.links.iter().all(|link| link.other != NONE))
    }

    /// The half of a pair that is this body's, unless two have had it.
    fn claim(&mut self, pair: u32, body: u32) -> Option<u32> {
        if pair as usize == self.links.len() / 2 {
            self.links.extend([NONE, body].map(|other| Link {
                other,
                previous: NONE,
                next: NONE,
            }));
            return Some(2 * pair);
        }
        let [first, second] = self.links.as_chunks_mut().0.get_mut(pair as usize)?;
        ensure(first.other == NONE && second.other != body)?;
        first.other = body;
        Some(2 * pair + 1)
    }
}
