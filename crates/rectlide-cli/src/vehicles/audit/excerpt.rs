//! The part of a log that a page or a picture shows, from a second reading.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rectlide::{Figure, Vec2};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Obstacle, Sample};

use super::incident::{self, CONTEXT_SECONDS, Incident};
use super::kept::{Kept, SAMPLES_PER_STRIDE, Spans};
use crate::vehicles::MOST_PAGE_SAMPLES;

/// Of a long log, an excerpt keeps the vehicles within this many of their own lengths of an event.
const CONTEXT_LENGTHS: f64 = 6.0;
/// Events have their times to the microsecond, and samples may have finer ones.
pub const TIME_ROUNDING: f64 = 1e-6;

pub struct Excerpt<'a> {
    pub findings: &'a Findings,
    pub obstacles: &'a [Obstacle],
    pub options: AuditOptions,
    pub incidents: Vec<Incident<'a>>,
    pub vehicles: BTreeMap<String, Kept>,
    /// The one group that is shown, since two would lie on top of each other: that of the worst
    /// event, or else the first.
    pub group: Option<String>,
    /// Whether no sample was left out.
    pub is_whole: bool,
}

impl<'a> Excerpt<'a> {
    pub fn read(
        log: Log,
        findings: &'a Findings,
        obstacles: &'a [Obstacle],
        options: AuditOptions,
    ) -> Result<Self> {
        let deepest = findings
            .collisions
            .iter()
            .max_by(|p, q| p.max_depth.total_cmp(&q.max_depth));
        let closest = findings
            .near_misses
            .iter()
            .min_by(|p, q| p.min_clearance.total_cmp(&q.min_clearance));
        let group = deepest.map(|it| &it.group).or(closest.map(|it| &it.group));
        let mut excerpt = Self {
            findings,
            obstacles,
            options,
            incidents: group
                .map(|it| incident::worst(findings, it))
                .unwrap_or_default(),
            vehicles: BTreeMap::new(),
            group: group.cloned(),
            is_whole: findings.samples <= MOST_PAGE_SAMPLES as u64,
        };
        excerpt.gather(log)?;
        Ok(excerpt)
    }

    /// Says which events are shown, if some are left out.
    pub fn omission(&self, is_shown: fn(&&Incident) -> bool) -> Option<String> {
        let all = self.findings.collisions.len() + self.findings.near_misses.len();
        let shown = self.incidents.iter().filter(is_shown).count();
        match self.group.as_deref().unwrap_or_default() {
            "" => (shown < all).then(|| format!("the worst {shown} events")),
            group => Some(format!("only group {group}")),
        }
    }

    /// The incidents of each vehicle that has any, in order of their moments.
    pub fn incidents_by_vehicle(&self) -> HashMap<&'a str, Vec<&Incident<'a>>> {
        let mut all = HashMap::<_, Vec<_>>::new();
        for incident in &self.incidents {
            incident
                .vehicles()
                .for_each(|id| all.entry(id).or_default().push(incident));
        }
        all
    }

    /// What is kept of the vehicles of an incident.
    pub fn parties(&self, incident: &Incident) -> impl Iterator<Item = &Kept> {
        incident.vehicles().filter_map(|id| self.vehicles.get(id))
    }

    /// A time of an incident, or that of the sample which it was rounded from.
    pub fn unrounded(&self, incident: &Incident, time: f64) -> f64 {
        let mut near = (self.parties(incident))
            .flat_map(|it| it.between(time - TIME_ROUNDING, time + TIME_ROUNDING));
        near.next().map_or(time, |sample| sample.time)
    }

    /// A vehicle's pieces where they are; none if it is absent.
    pub fn figures(&self, id: &str, time: f64) -> Vec<Figure> {
        let kept = self.vehicles.get(id);
        let Some((kept, frame)) = kept.and_then(|it| Some((it, it.footprint(time)?))) else {
            return Vec::new();
        };
        let placed = |piece: &Figure| {
            let center = frame.center() + piece.center().rotated(frame.axis());
            piece
                .rotated(frame.angle())
                .ok()?
                .translated(center - piece.center())
                .ok()
        };
        match kept.outline(time) {
            [] => vec![frame.into()],
            pieces => pieces.iter().filter_map(placed).collect(),
        }
    }

    fn with_spans(&self, own: &[&Incident]) -> Kept {
        let highlights = |it: &&Incident| {
            [
                it.around([it.moment; 2]),
                it.around([it.worst; 2]),
                [it.span[0]; 2],
                [it.span[1]; 2],
            ]
        };
        let widened = |[start, end]: [f64; 2]| [start - TIME_ROUNDING, end + TIME_ROUNDING];
        Kept::new(
            self.options,
            Spans::new(own.iter().map(|it| widened(it.around(it.span)))),
            Spans::new(own.iter().flat_map(highlights).map(widened)),
        )
    }

    fn gather(&mut self, mut log: Log) -> Result<()> {
        let mut vehicles = BTreeMap::new();
        for (id, own) in self.incidents_by_vehicle() {
            vehicles.insert(id.to_owned(), self.with_spans(&own));
        }
        // Between its highlights, an event keeps one stride in this many seconds.
        let seconds: f64 = vehicles.values().map(|it| it.events.seconds()).sum();
        let spacing = seconds * SAMPLES_PER_STRIDE as f64 / MOST_PAGE_SAMPLES as f64;
        let worst = Vec::from_iter(self.incidents.iter().filter(|it| it.is_among_worst));
        let mut bystanders = 0;
        while let Some((subject, sample)) = log.next_with_subject()? {
            if *self.group.get_or_insert_with(|| subject.group.to_owned()) != subject.group {
                continue;
            }
            let is_bystander = bystanders < MOST_PAGE_SAMPLES && is_near_any(&worst, &sample);
            bystanders += usize::from(is_bystander);
            let is_wanted = self.is_whole || is_bystander;
            if is_wanted && !vehicles.contains_key(subject.id) {
                vehicles.insert(subject.id.to_owned(), self.with_spans(&[]));
            }
            if let Some(kept) = vehicles.get_mut(subject.id) {
                let (from, to) = (kept.latest().unwrap_or(f64::NEG_INFINITY), sample.time);
                let is_due = (from / spacing).floor() != (to / spacing).floor();
                let is_of_event =
                    kept.highlights.meets(from, to) || (is_due && kept.events.meets(from, to));
                kept.offer(sample, subject.pieces, is_wanted || is_of_event);
            }
        }
        // `retain` would compile all of the map's code for removal.
        for (id, kept) in vehicles {
            if !kept.samples.is_empty() {
                self.vehicles.insert(id, kept);
            }
        }
        Ok(())
    }
}

/// `incidents` are in order of their moments.
fn is_near_any(incidents: &[&Incident], sample: &Sample) -> bool {
    let first = incidents.partition_point(|it| it.moment + CONTEXT_SECONDS < sample.time);
    let mut current =
        (incidents[first..].iter()).take_while(|it| it.moment - CONTEXT_SECONDS <= sample.time);
    let position = Vec2::new(sample.pose.x, sample.pose.y);
    current.any(|it| (position - it.point.into()).length() < CONTEXT_LENGTHS * sample.length)
}
