//! Clearance and time to collision over time, for the pairs that an audit found.

use std::collections::HashMap;
use std::ops::Range;

use rectlide::Ordered;

use super::encounter::{Part, measure};
use super::site::Site;
use super::timeline::{Feed, Slab, Worker, for_each_shared};
use super::{AuditOptions, Findings, Obstacle, Sample, Side, Subject, ids};
use crate::Error;

/// A pair at a sample of either.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reading {
    /// The smaller id, as [`Side::A`] defines it.
    pub a: String,
    /// The other id.
    pub b: String,
    /// Which of the two is an [`Obstacle`], if either.
    pub obstacle: Option<Side>,
    /// In seconds.
    pub time: f64,
    /// The distance; below zero, the depth.
    pub clearance: f64,
    /// The time to collision; `None` off a collision course.
    pub ttc: Option<f64>,
    /// Their [group](Subject::group).
    pub group: String,
}

/// A second reading of a log, which follows every pair that had an event for as long as both
/// are present.
#[derive(Debug)]
pub struct Series {
    feed: Feed,
    watch: Watch,
}

/// By vehicle: each other party's id, and its side if it is an obstacle.
type Partners = HashMap<String, Vec<(String, Option<Side>)>>;

#[derive(Debug, Default)]
struct Watch {
    /// By group.
    partners: HashMap<String, Partners>,
    /// The pieces of the obstacles with each id.
    pieces: HashMap<String, Vec<usize>>,
    readings: Vec<Reading>,
}

impl Series {
    /// For the `findings` of an audit with these obstacles and options.
    pub fn new(
        findings: &Findings,
        obstacles: &[Obstacle],
        options: AuditOptions,
    ) -> Result<Self, Error> {
        Self::of_window(
            findings,
            obstacles,
            options,
            f64::NEG_INFINITY..f64::INFINITY,
        )
    }

    /// The readings within `window`, from the samples that [`Audit::of_window`](super::Audit::of_window) needs.
    pub fn of_window(
        findings: &Findings,
        obstacles: &[Obstacle],
        options: AuditOptions,
        window: Range<f64>,
    ) -> Result<Self, Error> {
        let site = Site::new(
            obstacles,
            AuditOptions {
                pet: None,
                ..options
            },
            window,
        )?;
        let mut watch = Watch::default();
        let crashes = findings
            .collisions
            .iter()
            .map(|it| (&it.group, &it.a, &it.b, it.obstacle));
        let misses = findings
            .near_misses
            .iter()
            .map(|it| (&it.group, &it.a, &it.b, it.obstacle));
        for (group, a, b, obstacle) in crashes.chain(misses) {
            let (vehicle, other) = if obstacle == Some(Side::A) {
                (b, a)
            } else {
                (a, b)
            };
            let partners = watch.partners.entry(group.clone()).or_default();
            let (own, partner) = (
                partners.entry(vehicle.clone()).or_default(),
                (other.clone(), obstacle),
            );
            if let Err(at) = own.binary_search(&partner) {
                own.insert(at, partner);
            }
        }
        for (index, piece) in site.standing.iter().enumerate() {
            let id = site.obstacle_ids[piece.obstacle].clone();
            watch.pieces.entry(id).or_default().push(index);
        }
        let feed = Feed::new(site);
        Ok(Self { feed, watch })
    }

    /// Adds the next sample, as [`Audit::push_as`](super::Audit::push_as) does, and gives the
    /// readings that are now known. Those of one group come in order of time.
    pub fn push_as(&mut self, subject: &Subject, sample: Sample) -> Result<Vec<Reading>, Error> {
        let entrant = self.feed.enter(subject, &sample)?;
        self.feed.push(&entrant, &sample, &mut self.watch)?;
        Ok(std::mem::take(&mut self.watch.readings))
    }

    /// Ends the log, and gives the last readings.
    pub fn finish(mut self) -> Result<Vec<Reading>, Error> {
        self.feed.finish(&mut self.watch)?;
        Ok(self.watch.readings)
    }
}

impl Worker for Watch {
    fn work(&mut self, slab: &Slab) -> Result<(), Error> {
        let (site, group) = (slab.site, slab.site.groups.name(slab.group));
        let Some(partners) = self.partners.get(group) else {
            return Ok(());
        };
        let present: HashMap<_, _> = slab.tracks.iter().map(|it| (slab.name(it), it)).collect();
        let mut found = Vec::new();
        for (&id, &track) in &present {
            for (other, obstacle) in partners.get(id).into_iter().flatten() {
                let (a, b) = if *obstacle == Some(Side::A) {
                    (&**other, id)
                } else {
                    (id, &**other)
                };
                let mut read = |time: f64, all: &mut dyn Iterator<Item = [Part; 2]>| {
                    let measured = all.map(|parts| measure(parts, &site.options));
                    let worst = measured
                        .reduce(|p, q| (p.0.min(q.0), p.1.into_iter().chain(q.1).reduce(f64::min)));
                    found.extend(worst.map(|(clearance, ttc)| Reading {
                        a: a.to_owned(),
                        b: b.to_owned(),
                        obstacle: *obstacle,
                        time,
                        clearance,
                        ttc,
                        group: group.to_owned(),
                    }));
                };
                if let Some(pieces) = self.pieces.get(other).filter(|_| obstacle.is_some()) {
                    let strides = track.strides_in(&slab.times).iter();
                    for stride in strides.filter(|it| slab.times.contains(&it.start)) {
                        let pieces = pieces.iter().map(|&it| &site.standing[it]);
                        let own = Vec::from_iter(pieces.map(|it| (it, it.stride.during(stride))));
                        let with = |p| own.iter().map(move |(it, own)| [p, it.part(own)]);
                        read(stride.start, &mut site.parts(stride).flat_map(with));
                    }
                } else if let Some(&second) = present.get(&**other).filter(|_| obstacle.is_none()) {
                    let [p, q] = slab
                        .in_order([track, second])
                        .map(|it| it.strides_in(&slab.times));
                    for_each_shared(p, q, &slab.times, |p, q| {
                        let with = |first| site.parts(q).map(move |second| [first, second]);
                        read(p.start.max(q.start), &mut site.parts(p).flat_map(with));
                    });
                }
            }
        }
        found.order_by(|p, q| {
            (p.time
                .total_cmp(&q.time)
                .then_with(|| ids::order(&p.a, &q.a)))
            .then_with(|| ids::order(&p.b, &q.b))
            .then(p.obstacle.cmp(&q.obstacle))
        });
        self.readings.append(&mut found);
        Ok(())
    }
}
