//! The part of a log that a page or a picture shows, from a second reading.

use std::collections::BTreeMap;

use anyhow::Result;
use rectlide::{Obb, Vec2};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Obstacle, Sample, Side, footprint_at};

use crate::vehicles::MOST_PAGE_SAMPLES;

pub const MOST_EVENTS: usize = 500;
/// Of a long log, an excerpt keeps this many seconds before and after the worst moment of each
/// event, and there the vehicles within this many of their own lengths.
pub const CONTEXT_SECONDS: f64 = 3.0;
const CONTEXT_LENGTHS: f64 = 6.0;

/// A collision or a near miss.
pub struct Incident<'a> {
    pub ids: [&'a str; 2],
    obstacle: Option<Side>,
    pub span: [f64; 2],
    /// The first touch, or the least clearance.
    pub moment: f64,
    pub point: [f64; 2],
    pub is_collision: bool,
    pub detail: String,
}

impl Incident<'_> {
    pub fn is_obstacle(&self, party: usize) -> bool {
        self.obstacle == Some([Side::A, Side::B][party])
    }
}

pub type Samples = BTreeMap<String, Vec<Sample>>;

pub struct Excerpt<'a> {
    pub findings: &'a Findings,
    pub obstacles: &'a [Obstacle],
    pub options: AuditOptions,
    pub incidents: Vec<Incident<'a>>,
    pub samples: Samples,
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
        let incidents = worst_incidents(findings);
        let is_whole = findings.samples <= MOST_PAGE_SAMPLES as u64;
        Ok(Self {
            samples: gather(log, &incidents, is_whole)?,
            findings,
            obstacles,
            options,
            incidents,
            is_whole,
        })
    }

    /// Whether no event was left out.
    pub fn lists_all(&self) -> bool {
        self.incidents.len() == self.findings.collisions.len() + self.findings.near_misses.len()
    }

    pub fn footprint(&self, id: &str, time: f64) -> Option<Obb> {
        footprint_at(self.samples.get(id)?, time, &self.options)
    }
}

/// The deepest collisions, then the closest near misses, in order of their moments.
fn worst_incidents(findings: &Findings) -> Vec<Incident<'_>> {
    let mut collisions: Vec<_> = findings.collisions.iter().collect();
    collisions.sort_by(|p, q| q.max_depth.total_cmp(&p.max_depth));
    let collisions = collisions.into_iter().map(|it| Incident {
        ids: [&it.a, &it.b],
        obstacle: it.obstacle,
        span: [it.start, it.end],
        moment: it.start,
        point: it.point,
        is_collision: true,
        detail: format!(
            "{:.3} m deep, closing at {:.2} m/s",
            it.max_depth, it.closing_speed
        ),
    });
    let mut near_misses: Vec<_> = findings.near_misses.iter().collect();
    near_misses.sort_by(|p, q| p.min_clearance.total_cmp(&q.min_clearance));
    let near_misses = near_misses.into_iter().map(|it| {
        let ttc = it
            .min_ttc
            .map_or(String::new(), |ttc| format!(", {ttc:.2} s to collision"));
        let detail = format!("{:.3} m clear{ttc}", it.min_clearance);
        Incident {
            ids: [&it.a, &it.b],
            obstacle: it.obstacle,
            span: [it.start, it.end],
            moment: it.time,
            point: it.point,
            is_collision: false,
            detail,
        }
    });
    let mut worst: Vec<Incident> = collisions.chain(near_misses).take(MOST_EVENTS).collect();
    worst.sort_by(|p, q| p.moment.total_cmp(&q.moment));
    worst
}

fn gather(mut log: Log, incidents: &[Incident], is_whole: bool) -> Result<Samples> {
    let (mut kept, mut bystanders) = (Samples::new(), 0);
    while let Some((id, sample)) = log.next_sample()? {
        let first =
            incidents.partition_point(|incident| incident.moment + CONTEXT_SECONDS < sample.time);
        let mut current = incidents[first..]
            .iter()
            .take_while(|incident| incident.moment - CONTEXT_SECONDS <= sample.time);
        let is_party = current.clone().any(|incident| incident.ids.contains(&id));
        let position = Vec2::new(sample.pose.x, sample.pose.y);
        let is_near = |incident: &Incident| {
            (position - incident.point.into()).length() < CONTEXT_LENGTHS * sample.length
        };
        if is_whole || is_party || (bystanders < MOST_PAGE_SAMPLES && current.any(is_near)) {
            bystanders += usize::from(!is_party);
            kept.entry(id.to_owned()).or_default().push(sample);
        }
    }
    Ok(kept)
}
