//! The result for a stretch of time, and how stretches add up to the whole log.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::episode::Episode;
use super::{AuditOptions, Collision, Findings, NearMiss, Side, ids};
use crate::Error;

/// Changes with the stored form of a [`Window`].
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pair {
    pub a: String,
    pub b: String,
    pub obstacle: Option<Side>,
}

impl Pair {
    fn order(&self, other: &Self) -> Ordering {
        ids::order(&self.a, &other.a)
            .then_with(|| ids::order(&self.b, &other.b))
            .then(self.obstacle.cmp(&other.obstacle))
    }
}

/// The audit of one stretch of time, with its episodes still open at both ends.
///
/// With the `serde` feature it can be sent between processes. Use a format that keeps every bit
/// of a float; `serde_json` needs its `float_roundtrip` feature.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Window {
    pub(super) version: u32,
    pub(super) options: AuditOptions,
    /// `None` where it is unbounded.
    pub(super) start: Option<f64>,
    pub(super) end: Option<f64>,
    pub(super) samples: u64,
    pub(super) gaps: u64,
    /// Each vehicle's first and last time inside the window.
    pub(super) seen: BTreeMap<String, [f64; 2]>,
    /// In order of pair, then time.
    pub(super) episodes: Vec<(Pair, Episode)>,
}

impl Window {
    /// Joins on the window that starts where this one ends. However a log is cut and the merges
    /// are grouped, the result is bit for bit that of one audit of the whole.
    pub fn merge(mut self, later: Self) -> Result<Self, Error> {
        if [self.version, later.version] != [VERSION; 2] || self.options != later.options {
            return Err(Error::Setup(
                "the windows were audited with different options or versions".into(),
            ));
        }
        if self.end.is_none() || self.end != later.start {
            let (end, start) = (
                self.end.unwrap_or(f64::INFINITY),
                later.start.unwrap_or(f64::NEG_INFINITY),
            );
            return Err(Error::Setup(format!(
                "one window ends at {end} and the next starts at {start}"
            )));
        }
        self.end = later.end;
        self.samples += later.samples;
        self.gaps += later.gaps;
        for (id, [first, last]) in later.seen {
            let span = self.seen.entry(id).or_insert([first; 2]);
            self.gaps += u64::from(!self.options.joins(span[1], first));
            span[1] = last;
        }
        self.episodes.extend(later.episodes);
        self.join_episodes();
        Ok(self)
    }

    pub(super) fn join_episodes(&mut self) {
        self.episodes.sort_by(|(p, first), (q, second)| {
            p.order(q).then(first.start.total_cmp(&second.start))
        });
        self.episodes
            .dedup_by(|(pair, later), (earlier_pair, earlier)| {
                let joins = pair == earlier_pair && earlier.leads_into(later);
                if joins {
                    earlier.absorb(later.clone());
                }
                joins
            });
    }

    /// Closes every episode and lists it as collisions or as a near miss.
    pub fn into_findings(self) -> Findings {
        let microsecond = |time: f64| (time * 1e6).round() / 1e6;
        let mut findings = Findings {
            vehicles: self.seen.len() as u64,
            samples: self.samples,
            gaps: self.gaps,
            span: self
                .seen
                .into_values()
                .reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])]),
            ..Findings::default()
        };
        for (Pair { a, b, obstacle }, episode) in self.episodes {
            let crashes = episode
                .overlaps
                .iter()
                .filter(|overlap| overlap.depth > self.options.min_depth);
            let before = findings.collisions.len();
            findings.collisions.extend(crashes.map(|overlap| Collision {
                a: a.clone(),
                b: b.clone(),
                obstacle,
                start: microsecond(overlap.start),
                end: microsecond(overlap.end),
                max_depth: overlap.depth,
                point: overlap.point,
                closing_speed: overlap.closing_speed,
            }));
            if findings.collisions.len() == before {
                let [start, end, time] =
                    [episode.start, episode.end, episode.time].map(microsecond);
                let (min_clearance, min_ttc, point) =
                    (episode.clearance, episode.ttc, episode.point);
                findings.near_misses.push(NearMiss {
                    a,
                    b,
                    obstacle,
                    start,
                    end,
                    min_clearance,
                    min_ttc,
                    time,
                    point,
                });
            }
        }
        findings
            .collisions
            .sort_by(|p, q| p.start.total_cmp(&q.start));
        findings
            .near_misses
            .sort_by(|p, q| p.start.total_cmp(&q.start));
        findings
    }
}
