use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::search::{Search, Wanted};
use super::sorted::{Bins, merge};
use super::{Entry, MAX_BOXES, SECOND_SET};
use crate::error::{Error, check_length};
use crate::math::Scalar;
use crate::pair::{Policy, Touch};
use crate::shape::Shape;

/// Starts a search for every pair of `boxes` that overlap. A pair is two indices, `i < j`.
///
/// There is nothing to tune. Time and memory grow with the boxes plus the pairs of bounds that meet.
///
/// ```
/// use rectlide::{Aabb, Touch, pairs};
/// let row = [0.0, 1.0, 1.5].map(|x| Aabb::from_corner_size([x, 0.0], [1.0, 1.0]).unwrap());
/// assert_eq!(pairs(&row).collect()?, [[1, 2]]);
/// assert_eq!(pairs(&row).policy(Touch::Include).collect()?, [[0, 1], [1, 2]]);
/// # Ok::<(), rectlide::Error>(())
/// ```
pub fn pairs<T: Scalar, S: Shape<T>>(boxes: &[S]) -> PairSearch<'_, T, S> {
    PairSearch::new(boxes, None)
}

/// As [`pairs`], for pairs of a box `i` of `a` and a box `j` of `b`.
pub fn pairs_between<'a, T: Scalar, A: Shape<T>, B: Shape<T>>(
    a: &'a [A],
    b: &'a [B],
) -> PairSearch<'a, T, A, B> {
    PairSearch::new(a, Some(b))
}

type Filter<'a> = dyn Fn(usize, usize) -> bool + Sync + 'a;

/// A search begun by [`pairs`] or [`pairs_between`]. Set its options, then ask for the answer.
///
/// Each way of asking fails past [`max_pairs`](Self::max_pairs), and on more than 2²⁹ boxes.
#[derive(Clone, Copy)]
#[must_use = "nothing is searched until `for_each`, `collect` or `count`"]
pub struct PairSearch<'a, T, A, B = A> {
    first: &'a [A],
    second: &'a [B],
    wanted: Wanted<T>,
    filter: Option<&'a Filter<'a>>,
}

impl<'a, T: Scalar, A: Shape<T>, B: Shape<T>> PairSearch<'a, T, A, B> {
    fn new(first: &'a [A], second: Option<&'a [B]>) -> Self {
        Self {
            first,
            second: second.unwrap_or_default(),
            wanted: Wanted {
                policy: Policy::new(Touch::Exclude),
                within: None,
                two_sets: second.is_some(),
                max_pairs: usize::MAX,
            },
            filter: None,
        }
    }

    /// What counts as a collision: a [`Touch`] or a [`Policy`].
    pub fn policy(mut self, policy: impl Into<Policy<T>>) -> Self {
        self.wanted.policy = policy.into();
        self
    }

    /// Adds the pairs that touch, and those no further apart than `distance` plus the tolerance.
    ///
    /// # Errors
    /// If the distance is negative or out of range.
    pub fn within(mut self, distance: T) -> Result<Self, Error> {
        self.wanted.within = Some(check_length("within", distance)?);
        Ok(self)
    }

    /// Keeps only the pairs `(i, j)` for which `keep` is true.
    pub fn filter(mut self, keep: &'a (dyn Fn(usize, usize) -> bool + Sync + 'a)) -> Self {
        self.filter = Some(keep);
        self
    }

    /// Gives up with [`Error::TooManyPairs`] soon after finding more than `limit`. There is no
    /// limit by default, and 100,000 boxes on one spot make five billion pairs.
    ///
    /// A pile that would take 50 times as many tests, and over 100 million, is refused too, even if
    /// its pairs would only touch or be filtered out.
    pub fn max_pairs(mut self, limit: usize) -> Self {
        self.wanted.max_pairs = limit;
        self
    }

    /// Calls `visit` with each pair, on this thread, and stores none. The order is repeatable but
    /// unspecified.
    pub fn for_each(self, mut visit: impl FnMut(usize, usize)) -> Result<(), Error> {
        let found = AtomicUsize::new(0);
        self.check_size()?;
        self.within_limit(self.on_this_thread(&mut |pairs| {
            self.pass(pairs, &found, |[i, j]| visit(i as usize, j as usize))
        }))
    }

    /// The pairs, sorted. With the `parallel` feature they are found on rayon's threads; the
    /// answer is the same on any number of them.
    pub fn collect(self) -> Result<Vec<[u32; 2]>, Error> {
        let (bins, _) = self.on_all_threads(|| Bins::new(self.first.len()), Bins::push)?;
        Ok(merge(bins))
    }

    /// The number of pairs, found as by [`collect`](Self::collect) but not stored.
    pub fn count(self) -> Result<usize, Error> {
        Ok(self.on_all_threads(|| (), |(), _| ())?.1)
    }

    fn len(&self) -> usize {
        self.first.len() + self.second.len()
    }

    fn check_size(&self) -> Result<(), Error> {
        if self.len() > MAX_BOXES {
            return Err(Error::TooManyBoxes { limit: MAX_BOXES });
        }
        Ok(())
    }

    fn within_limit(&self, search: ControlFlow<()>) -> Result<(), Error> {
        let limit = self.wanted.max_pairs;
        search.continue_value().ok_or(Error::TooManyPairs { limit })
    }

    /// Hands on the pairs that the filter keeps, and stops the search past the limit.
    #[inline(always)]
    fn pass(
        &self,
        pairs: &[[u32; 2]],
        found: &AtomicUsize,
        mut take: impl FnMut([u32; 2]),
    ) -> ControlFlow<()> {
        let mut kept = 0;
        let hand_on = |&pair| {
            take(pair);
            kept += 1;
        };
        match self.filter {
            None => pairs.iter().for_each(hand_on),
            Some(keep) => pairs
                .iter()
                .filter(|[i, j]| keep(*i as usize, *j as usize))
                .for_each(hand_on),
        }
        if found
            .fetch_add(kept, Ordering::Relaxed)
            .saturating_add(kept)
            > self.wanted.max_pairs
        {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn entry_of_one_set(&self, at: usize) -> Entry<A> {
        let (shape, tag) = (self.first[at], at as u32);
        Entry { shape, tag }
    }

    #[inline(always)]
    fn entry_of_two_sets(&self, at: usize) -> Entry<crate::Rect<T>> {
        let (shape, tag) = match at.checked_sub(self.first.len()) {
            None => (self.first[at].rect(), at as u32),
            Some(at) => (self.second[at].rect(), at as u32 | SECOND_SET),
        };
        Entry { shape, tag }
    }

    fn on_this_thread(&self, sink: &mut super::scan::Sink<'_>) -> ControlFlow<()> {
        let (wanted, count) = (&self.wanted, self.len());
        if wanted.two_sets {
            Search::default().run(wanted, count, |at| self.entry_of_two_sets(at), sink)
        } else {
            Search::default().run(wanted, count, |at| self.entry_of_one_set(at), sink)
        }
    }

    /// What each thread has gathered, and the number of pairs.
    fn on_all_threads<W: Send>(
        &self,
        start: impl Fn() -> W,
        gather: impl Fn(&mut W, [u32; 2]) + Sync,
    ) -> Result<(Vec<W>, usize), Error> {
        self.check_size()?;
        let found = AtomicUsize::new(0);
        let take = |worker: &mut W, pairs: &[[u32; 2]]| {
            self.pass(pairs, &found, |pair| gather(worker, pair))
        };
        let mut workers = alloc::vec![start()];
        #[cfg(feature = "parallel")]
        if self.len() >= super::parallel::WORTH_THREADS && rayon::current_num_threads() > 1 {
            use super::parallel::search;
            workers.resize_with(rayon::current_num_threads(), start);
            let (wanted, count) = (&self.wanted, self.len());
            self.within_limit(match wanted.two_sets {
                true => search(
                    wanted,
                    count,
                    |at| self.entry_of_two_sets(at),
                    &mut workers,
                    take,
                ),
                false => search(
                    wanted,
                    count,
                    |at| self.entry_of_one_set(at),
                    &mut workers,
                    take,
                ),
            })?;
            return Ok((workers, found.into_inner()));
        }
        self.within_limit(self.on_this_thread(&mut |pairs| take(&mut workers[0], pairs)))?;
        Ok((workers, found.into_inner()))
    }
}
