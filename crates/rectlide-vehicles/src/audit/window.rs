//! The result for a stretch of time, and how stretches add up to the whole log.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rectlide::Ordered;

use super::breaks::{Breaks, microseconds};
use super::episode::Episode;
use super::ids::Roster;
use super::measures::Threat;
use super::passage::Passage;
use super::{AuditOptions, BreakKind, Collision, Findings, Measures, NearMiss, Side, ids};
use crate::Error;

/// Changes with the stored form of a [`Window`].
pub(super) const VERSION: u32 = 2;

/// A passage this many seconds from an episode is part of it.
const PASSAGE_SLACK: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pair {
    pub a: String,
    pub b: String,
    pub obstacle: Option<Side>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub group: String,
}

impl Pair {
    fn order(&self, other: &Self) -> Ordering {
        ids::order(&self.group, &other.group)
            .then_with(|| ids::order(&self.a, &other.a))
            .then_with(|| ids::order(&self.b, &other.b))
            .then(self.obstacle.cmp(&other.obstacle))
    }
}

/// The audit of one stretch of time, with its episodes still open at both ends.
///
/// With the `serde` feature it can be sent between processes. Use a format that keeps every bit
/// of a float; `serde_json` needs its `float_roundtrip` feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub(super) version: u32,
    pub(super) options: AuditOptions,
    /// `None` where it is unbounded.
    pub(super) start: Option<f64>,
    pub(super) end: Option<f64>,
    pub(super) samples: u64,
    pub(super) breaks: Breaks,
    /// By group, each vehicle's first and last time inside the window.
    pub(super) seen: BTreeMap<String, Roster>,
    /// In order of pair, then time.
    pub(super) episodes: Vec<(Pair, Episode)>,
    pub(super) passages: Vec<(Pair, Passage)>,
}

impl Window {
    /// Joins on the window that starts where this one ends. However a log is cut and the merges
    /// are grouped, the result is bit for bit that of one audit of the whole.
    pub fn merge(mut self, later: Self) -> Result<Self, Error> {
        if self.version.max(later.version) > VERSION || self.options != later.options {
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
        (self.version, self.end) = (VERSION, later.end);
        self.samples += later.samples;
        self.breaks.absorb(later.breaks);
        for (group, vehicles) in later.seen {
            let roster = self.seen.entry(group.clone()).or_default();
            for (id, span) in vehicles.iter() {
                let number = roster.ids.number(id);
                let before = roster.see(number, span);
                if let Some(before) = before.filter(|&it| !self.options.joins(it, span[0])) {
                    self.breaks
                        .add(&group, id, BreakKind::Gap, [before, span[0]]);
                }
            }
        }
        self.episodes.extend(later.episodes);
        self.passages.extend(later.passages);
        self.settle();
        Ok(self)
    }

    /// Orders the lists, and joins what belongs together.
    pub(super) fn settle(&mut self) {
        self.breaks.settle();
        self.episodes.order_by(|(p, first), (q, second)| {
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
        (self.passages)
            .order_by(|p, q| p.0.order(&q.0).then(p.1.spell[0].total_cmp(&q.1.spell[0])));
        self.passages
            .dedup_by(|(pair, later), (earlier_pair, earlier)| {
                let joins = pair == earlier_pair && later.spell[0] <= earlier.spell[1];
                if joins {
                    earlier.absorb(later);
                }
                joins
            });
    }

    /// Closes every episode and lists it as collisions or as a near miss.
    pub fn into_findings(self) -> Findings {
        let spans = || self.seen.values().flat_map(Roster::iter).map(|it| it.1);
        let mut findings = Findings {
            vehicles: spans().count() as u64,
            samples: self.samples,
            gaps: self.breaks.gaps,
            span: spans().reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])]),
            jumps: self.breaks.jumps,
            duration: spans().map(microseconds).fold(0, u64::saturating_add) as f64 / 1e6,
            unchecked: self.breaks.unchecked_microseconds as f64 / 1e6,
            single_sample_vehicles: spans().filter(|span| span[0] == span[1]).count() as u64,
            breaks: self.breaks.listed,
            ..Findings::default()
        };
        let (mut pets, mut alone) = (vec![None::<f64>; self.episodes.len()], Vec::new());
        for (pair, passage) in self.passages {
            let [left, reached] = passage.times;
            let first = self.episodes.partition_point(|(other, episode)| {
                other
                    .order(&pair)
                    .then(episode.end.total_cmp(&(left - PASSAGE_SLACK)))
                    .is_lt()
            });
            match self.episodes.get(first) {
                Some((other, episode))
                    if *other == pair && episode.start <= reached + PASSAGE_SLACK =>
                {
                    pets[first] = Some(pets[first].map_or(passage.pet, |it| it.min(passage.pet)));
                }
                _ => alone.push(encroachment(pair, passage)),
            }
        }
        for ((pair, episode), pet) in self.episodes.into_iter().zip(pets) {
            let crashes = collisions(&pair, &episode, self.options.min_depth);
            if crashes.is_empty() {
                findings.near_misses.push(near_miss(pair, episode, pet));
            }
            findings.collisions.extend(crashes);
        }
        findings.near_misses.extend(alone);
        (findings.collisions)
            .order_by(|p, q| ids::order(&p.group, &q.group).then(p.start.total_cmp(&q.start)));
        findings.near_misses.order_by(|p, q| {
            (ids::order(&p.group, &q.group).then(p.start.total_cmp(&q.start)))
                .then_with(|| ids::order(&p.a, &q.a))
                .then_with(|| ids::order(&p.b, &q.b))
        });
        findings
    }
}

fn microsecond(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

fn collisions(pair: &Pair, episode: &Episode, min_depth: f64) -> Vec<Collision> {
    let (mut found, mut threat) = (Vec::new(), Threat::default());
    for overlap in &episode.overlaps {
        threat = threat.and(overlap.threat());
        if overlap.depth > min_depth {
            let (detail, threat) = (overlap.detail.as_ref(), std::mem::take(&mut threat));
            found.push(Collision {
                a: pair.a.clone(),
                b: pair.b.clone(),
                obstacle: pair.obstacle,
                start: microsecond(overlap.start),
                end: microsecond(overlap.end),
                max_depth: overlap.depth,
                point: overlap.point,
                closing_speed: overlap.closing_speed,
                time: microsecond(detail.map_or(overlap.start, |it| it.time)),
                sampled: detail.map(|it| it.sampled),
                min_ttc: threat.ttc,
                measures: Measures::new(detail.map(|it| &it.moment), threat),
                group: pair.group.clone(),
            });
        }
    }
    found
}

fn near_miss(pair: Pair, episode: Episode, pet: Option<f64>) -> NearMiss {
    NearMiss {
        a: pair.a,
        b: pair.b,
        obstacle: pair.obstacle,
        start: microsecond(episode.start),
        end: microsecond(episode.end),
        min_clearance: episode.clearance,
        min_ttc: episode.ttc,
        time: microsecond(episode.time),
        point: episode.point,
        pet: pet.map(microsecond),
        measures: Measures::new(episode.moment.as_ref(), episode.whole_threat()),
        group: pair.group,
    }
}

/// A near miss by post-encroachment alone.
fn encroachment(pair: Pair, passage: Passage) -> NearMiss {
    let [start, end] = passage.times;
    let (clearance, time) = passage.closest.unwrap_or((f64::INFINITY, end));
    let episode = Episode {
        start,
        end,
        clearance,
        time,
        point: passage.point,
        ttc: passage.threat.ttc,
        overlaps: Vec::new(),
        moment: Some(passage.moment),
        threat: passage.threat,
    };
    near_miss(pair, episode, Some(passage.pet))
}
