//! Spells of closeness, and how the spells of neighbouring times join.
//!
//! Joining takes only minima, maxima and the earliest of equals, so the result does not depend
//! on where the log was cut.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Overlap {
    pub start: f64,
    pub end: f64,
    pub depth: f64,
    pub point: [f64; 2],
    pub closing_speed: f64,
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
}

impl Episode {
    pub fn leads_into(&self, later: &Self) -> bool {
        later.start <= self.end
    }

    pub fn absorb(&mut self, later: Self) {
        // Where the clearance is steady, its time and place must not be chosen by rounding.
        let [now, then] =
            [self.clearance, later.clearance].map(|clearance| (clearance * 1e6).round());
        if then < now {
            (self.time, self.point) = (later.time, later.point);
        }
        self.end = self.end.max(later.end);
        self.clearance = self.clearance.min(later.clearance);
        self.ttc = self.ttc.into_iter().chain(later.ttc).reduce(f64::min);
        for overlap in later.overlaps {
            match self.overlaps.last_mut() {
                Some(last) if overlap.start <= last.end => {
                    (last.end, last.depth) =
                        (last.end.max(overlap.end), last.depth.max(overlap.depth));
                }
                _ => self.overlaps.push(overlap),
            }
        }
    }
}
