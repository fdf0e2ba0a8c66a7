//! Where a search's pairs go, which decides on how many threads it runs.

use core::ops::ControlFlow;

use super::scan::Sink;
use super::search::{Search, Wanted};
use super::source::Source;
use crate::math::Scalar;
use crate::shape::Convex;

pub(super) enum Sinks<'a, 'b> {
    ThisThread(&'a mut Sink<'b>),
    /// One for each of rayon's threads.
    #[cfg(feature = "parallel")]
    Threads(&'a mut [super::parallel::OwnedSink<'b>]),
}

impl Sinks<'_, '_> {
    /// Takes every wanted pair of `source`, once. Breaks if there are too many.
    pub fn search<T: Scalar, S: Convex<T>>(
        &mut self,
        wanted: &Wanted<T>,
        source: impl Source<S>,
    ) -> ControlFlow<()> {
        let sink: &mut Sink<'_> = match self {
            Self::ThisThread(sink) => sink,
            #[cfg(feature = "parallel")]
            Self::Threads(sinks) if source.count() >= super::parallel::WORTH_THREADS => {
                return super::parallel::search(wanted, source, sinks);
            }
            #[cfg(feature = "parallel")]
            Self::Threads(sinks) => &mut sinks[0],
        };
        Search::default().run(wanted, source, sink)
    }
}
