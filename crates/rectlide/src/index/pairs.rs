use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::search::Wanted;
use super::sinks::Sinks;
use super::sorted::{Bins, merge};
use super::source::Numbered;
use super::{Entry, MAX_BOXES, SECOND_SET, figures};
use crate::error::{Error, check_length};
use crate::layers::Layers;
use crate::math::Scalar;
use crate::pair::{Policy, Touch};
use crate::shape::{Convex, Framed};

/// Starts a search for every pair of `boxes`, or of figures, that overlap. A pair is two indices, `i < j`.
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
pub fn pairs<T: Scalar, S: Convex<T>>(boxes: &[S]) -> PairSearch<'_, T, S> {
    PairSearch::new(boxes, None, |boxes, _, _, wanted, sinks| {
        if const { S::OUTLINED } {
            return figures::search(boxes, &boxes[..0], &[], wanted, sinks);
        }
        sinks.search(wanted, Numbered(boxes))
    })
}

/// As [`pairs`], for pairs of a box `i` of `a` and a box `j` of `b`.
pub fn pairs_between<'a, T: Scalar, A: Convex<T>, B: Convex<T>>(
    a: &'a [A],
    b: &'a [B],
) -> PairSearch<'a, T, A, B> {
    PairSearch::new(a, Some(b), |a, b, _, wanted, sinks| {
        if const { A::OUTLINED || B::OUTLINED } {
            return figures::search(a, b, &[], wanted, sinks);
        }
        let first = a.iter().map(Framed::frame).zip(0..);
        let both = first.chain(b.iter().map(Framed::frame).zip(SECOND_SET..));
        let entries: Vec<_> = both.map(|(shape, tag)| Entry { shape, tag }).collect();
        sinks.search(wanted, &entries[..])
    })
}

type Filter<'a> = dyn Fn(usize, usize) -> bool + Sync + 'a;

/// Chosen as the search is set up, so that a program compiles only the methods that it uses.
type Method<T, A, B> = fn(&[A], &[B], &[Layers], &Wanted<T>, &mut Sinks<'_, '_>) -> ControlFlow<()>;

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
    /// Empty if all boxes meet.
    layers: &'a [Layers],
    method: Method<T, A, B>,
}

impl<'a, T: Scalar, S: Convex<T>> PairSearch<'a, T, S> {
    /// Keeps only the pairs whose [`Layers`] meet. Unlike a [`filter`](Self::filter), it spends no
    /// time on a crowd that ignores itself, as long as there are at most 16 kinds of layers.
    ///
    /// `layers` has one for each box; with two sets, those of the first set and then the second's.
    ///
    /// ```
    /// use rectlide::{Aabb, Layers, pairs};
    /// let (ship, bullet) = (Layers { layer: 1, mask: 2 }, Layers { layer: 2, mask: 1 });
    /// let pile = [Aabb::new([0.0, 0.0], [1.0, 1.0])?; 3];
    /// assert_eq!(pairs(&pile).layers(&[bullet, ship, bullet])?.collect()?, [[0, 1], [1, 2]]);
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are more or fewer layers than boxes.
    pub fn layers(mut self, layers: &'a [Layers]) -> Result<Self, Error> {
        let (a, b) = (self.len(), layers.len());
        if a != b {
            return Err(Error::LengthMismatch { a, b });
        }
        self.layers = layers;
        self.method = if const { S::OUTLINED } {
            figures::search
        } else {
            super::layers::search
        };
        Ok(self)
    }
}

impl<'a, T: Scalar, A: Convex<T>, B: Convex<T>> PairSearch<'a, T, A, B> {
    fn new(first: &'a [A], second: Option<&'a [B]>, method: Method<T, A, B>) -> Self {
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
            layers: &[],
            method,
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
        self.run(Sinks::ThisThread(&mut |pairs| {
            self.pass(pairs, &found, |kept| {
                kept.iter()
                    .for_each(|&[i, j]| visit(i as usize, j as usize))
            })
        }))
    }

    /// The pairs, sorted. With the `parallel` feature they are found on rayon's threads; the
    /// answer is the same on any number of them.
    pub fn collect(self) -> Result<Vec<[u32; 2]>, Error> {
        let (bins, _) =
            self.on_all_threads(|threads| Bins::new(self.first.len(), threads), Bins::extend)?;
        Ok(merge(bins))
    }

    /// The number of pairs, found as by [`collect`](Self::collect) but not stored.
    pub fn count(self) -> Result<usize, Error> {
        Ok(self.on_all_threads(|_| (), |(), _| ())?.1)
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

    fn run(&self, mut sinks: Sinks<'_, '_>) -> Result<(), Error> {
        let search = (self.method)(
            self.first,
            self.second,
            self.layers,
            &self.wanted,
            &mut sinks,
        );
        let limit = self.wanted.max_pairs;
        search.continue_value().ok_or(Error::TooManyPairs { limit })
    }

    /// Hands on the pairs that the layers and the filter keep, and stops the search past the limit.
    #[inline(always)]
    fn pass(
        &self,
        pairs: &[[u32; 2]],
        found: &AtomicUsize,
        mut take: impl FnMut(&[[u32; 2]]),
    ) -> ControlFlow<()> {
        let mut kept = 0;
        let mut hand_on = |pairs: &[[u32; 2]]| {
            take(pairs);
            kept += pairs.len();
        };
        if self.filter.is_none() && self.layers.is_empty() {
            hand_on(pairs);
        } else {
            pairs
                .iter()
                .filter_map(|&pair| self.kept(pair))
                .for_each(|pair| hand_on(&[pair]));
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
    fn kept(&self, [i, j]: [u32; 2]) -> Option<[u32; 2]> {
        let (pair, second_from) = match self.wanted.two_sets {
            true => ([i, j], self.first.len()),
            false => ([i.min(j), i.max(j)], 0),
        };
        let [i, j] = pair.map(|number| number as usize);
        let meet = self.layers.is_empty() || self.layers[i].meets(self.layers[second_from + j]);
        (meet && self.filter.is_none_or(|keep| keep(i, j))).then_some(pair)
    }

    /// What each thread has gathered, and the number of pairs. `start` is told how many there are.
    fn on_all_threads<W: Send>(
        &self,
        start: impl Fn(usize) -> W,
        gather: impl Fn(&mut W, &[[u32; 2]]) + Sync,
    ) -> Result<(Vec<W>, usize), Error> {
        self.check_size()?;
        let found = AtomicUsize::new(0);
        let take = |worker: &mut W, pairs: &[[u32; 2]]| {
            self.pass(pairs, &found, |kept| gather(worker, kept))
        };
        #[cfg(feature = "parallel")]
        if self.len() >= super::parallel::WORTH_THREADS && rayon::current_num_threads() > 1 {
            use super::parallel::OwnedSink;
            let threads = rayon::current_num_threads();
            let mut workers = Vec::from_iter((0..threads).map(|_| start(threads)));
            let (mut sinks, take) = (Vec::<OwnedSink<'_>>::new(), &take);
            for worker in &mut workers {
                sinks.push(alloc::boxed::Box::new(move |pairs| take(worker, pairs)));
            }
            self.run(Sinks::Threads(&mut sinks))?;
            drop(sinks);
            return Ok((workers, found.into_inner()));
        }
        let mut worker = start(1);
        self.run(Sinks::ThisThread(&mut |pairs| take(&mut worker, pairs)))?;
        Ok((alloc::vec![worker], found.into_inner()))
    }
}
