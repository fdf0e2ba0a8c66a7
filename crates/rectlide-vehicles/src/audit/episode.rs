//! Spells of closeness, and how the spells of neighbouring times join.
//!
//! Joining takes only minima, maxima and the earliest of equals, so the result does not depend
//! on where the log was cut.

use rectlide::Ordered;

use super::measures::{Moment, Threat};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Overlap {
    pub start: f64,
    pub end: f64,
    pub depth: f64,
    pub point: [f64; 2],
    pub closing_speed: f64,
    /// A window of the first version has none.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub detail: Option<OverlapDetail>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct OverlapDetail {
    /// When it is deepest.
    pub time: f64,
    pub sampled: bool,
    /// At the first touch.
    pub moment: Moment,
    /// Since the overlap before it.
    pub threat: Threat,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Episode {
    pub start: f64,
    pub end: f64,
    pub clearance: f64,
    /// When and where the clearance is least.
    pub time: f64,
    pub point: [f64; 2],
    pub ttc: Option<f64>,
    pub overlaps: Vec<Overlap>,
    /// At `time`.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub moment: Option<Moment>,
    /// Since the last overlap.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub threat: Threat,
}

/// Of a pair's episode so far, what tells whether the place of its next part will be kept.
#[derive(Clone, Copy)]
pub(super) struct SoFar {
    end: f64,
    clearance: f64,
    overlap: Option<[f64; 2]>,
}

impl SoFar {
    /// Whether a part joins on, and comes no nearer.
    pub fn keeps_its_place(&self, start: f64, clearance: f64) -> bool {
        start <= self.end && !is_clearly_less(clearance, self.clearance)
    }

    pub fn overlaps_at(&self, time: f64) -> bool {
        (self.overlap).is_some_and(|[start, end]| start <= time && time <= end)
    }
}

/// Where a length is steady, its time and place must not be chosen by rounding.
fn is_clearly_less(length: f64, other: f64) -> bool {
    (length * 1e6).round() < (other * 1e6).round()
}

impl Overlap {
    pub fn threat(&self) -> Threat {
        self.detail.as_ref().map(|it| it.threat).unwrap_or_default()
    }

    fn absorb(&mut self, later: &Self) {
        if let (Some(own), Some(other)) = (&mut self.detail, &later.detail) {
            own.sampled |= other.sampled;
            if is_clearly_less(self.depth, later.depth) {
                own.time = other.time;
            }
        }
        (self.end, self.depth) = (self.end.max(later.end), self.depth.max(later.depth));
    }
}

impl Episode {
    pub fn leads_into(&self, later: &Self) -> bool {
        later.start <= self.end
    }

    pub fn so_far(&self) -> SoFar {
        SoFar {
            end: self.end,
            clearance: self.clearance,
            overlap: self.overlaps.last().map(|it| [it.start, it.end]),
        }
    }

    /// Joins on an episode that starts no earlier.
    pub fn absorb(&mut self, mut later: Self) {
        if is_clearly_less(later.clearance, self.clearance) {
            (self.time, self.point, self.moment) = (later.time, later.point, later.moment);
        }
        self.end = self.end.max(later.end);
        self.clearance = self.clearance.min(later.clearance);
        self.ttc = self.ttc.into_iter().chain(later.ttc).reduce(f64::min);
        if let Some(start) = later.overlaps.first().map(|it| it.start) {
            // Two pieces of one outline overlap at the same times.
            let earlier = self.overlaps.partition_point(|it| it.start <= start);
            later.overlaps.extend(self.overlaps.drain(earlier..));
            later.overlaps.order_by(|p, q| p.start.total_cmp(&q.start));
            if let Some(first) = &mut later.overlaps[0].detail {
                first.threat = first.threat.and(std::mem::take(&mut self.threat));
            }
        }
        self.threat = self.threat.and(later.threat);
        for overlap in later.overlaps {
            match self.overlaps.last_mut() {
                Some(last) if overlap.start <= last.end => last.absorb(&overlap),
                _ => self.overlaps.push(overlap),
            }
        }
    }

    /// Exchanges the two parties.
    pub fn swap(&mut self) {
        let details = self.overlaps.iter_mut().filter_map(|it| it.detail.as_mut());
        (details.map(|it| &mut it.moment).chain(&mut self.moment)).for_each(Moment::swap);
    }

    /// The worst of all its samples.
    pub fn whole_threat(&self) -> Threat {
        self.overlaps
            .iter()
            .map(Overlap::threat)
            .fold(self.threat, Threat::and)
    }
}
