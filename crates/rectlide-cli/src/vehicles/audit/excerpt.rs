//! The part of a log that a page or a picture shows, from a second reading.

use std::collections::BTreeMap;

use anyhow::Result;
use rectlide::{Figure, Obb, Vec2};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Obstacle, Sample, Side, footprint_at};

use crate::vehicles::MOST_PAGE_SAMPLES;

const MOST_EVENTS: usize = 500;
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
/// Of the vehicles that are no boxes: each outline, and the time from which it holds.
type Outlines = BTreeMap<String, Vec<(f64, Vec<Figure>)>>;

pub struct Excerpt<'a> {
    pub findings: &'a Findings,
    pub obstacles: &'a [Obstacle],
    pub options: AuditOptions,
    pub incidents: Vec<Incident<'a>>,
    pub samples: Samples,
    outlines: Outlines,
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
                .map(|it| worst_incidents(findings, it))
                .unwrap_or_default(),
            samples: Samples::new(),
            outlines: Outlines::new(),
            group: group.cloned(),
            is_whole: findings.samples <= MOST_PAGE_SAMPLES as u64,
        };
        excerpt.gather(log)?;
        Ok(excerpt)
    }

    /// Says which events are left out, if any are.
    pub fn omission(&self) -> Option<String> {
        let all = self.findings.collisions.len() + self.findings.near_misses.len();
        match self.group.as_deref().unwrap_or_default() {
            "" => (self.incidents.len() < all).then(|| format!("the worst {MOST_EVENTS} events")),
            group => Some(format!("only group {group}")),
        }
    }

    /// A vehicle's pieces about its centre; none for a box.
    pub fn outline(&self, id: &str, time: f64) -> &[Figure] {
        let held = self
            .outlines
            .get(id)
            .and_then(|all| all.iter().rfind(|it| it.0 <= time));
        held.map_or(&[], |it| &it.1)
    }

    /// A vehicle's pieces where they are; none if it is absent.
    pub fn figures(&self, id: &str, time: f64) -> Vec<Figure> {
        let Some(frame) = self.footprint(id, time) else {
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
        match self.outline(id, time) {
            [] => vec![frame.into()],
            pieces => pieces.iter().filter_map(placed).collect(),
        }
    }

    fn gather(&mut self, mut log: Log) -> Result<()> {
        let mut bystanders = 0;
        while let Some((party, sample)) = log.next_row()? {
            if *self.group.get_or_insert_with(|| party.group.to_owned()) != party.group {
                continue;
            }
            let first = self
                .incidents
                .partition_point(|it| it.moment + CONTEXT_SECONDS < sample.time);
            let mut current = self.incidents[first..]
                .iter()
                .take_while(|it| it.moment - CONTEXT_SECONDS <= sample.time);
            let is_party = current
                .clone()
                .any(|incident| incident.ids.contains(&party.id));
            let position = Vec2::new(sample.pose.x, sample.pose.y);
            let is_near = |incident: &Incident| {
                (position - incident.point.into()).length() < CONTEXT_LENGTHS * sample.length
            };
            if self.is_whole || is_party || (bystanders < MOST_PAGE_SAMPLES && current.any(is_near))
            {
                bystanders += usize::from(!is_party);
                self.samples
                    .entry(party.id.to_owned())
                    .or_default()
                    .push(sample);
                if self.outline(party.id, sample.time) != party.outline {
                    let outlines = self.outlines.entry(party.id.to_owned()).or_default();
                    outlines.push((sample.time, party.outline.to_vec()));
                }
            }
        }
        Ok(())
    }

    pub fn footprint(&self, id: &str, time: f64) -> Option<Obb> {
        footprint_at(self.samples.get(id)?, time, &self.options)
    }
}

/// The deepest collisions, then the closest near misses, in order of their moments.
fn worst_incidents<'a>(findings: &'a Findings, group: &str) -> Vec<Incident<'a>> {
    let mut collisions: Vec<_> = findings
        .collisions
        .iter()
        .filter(|it| it.group == group)
        .collect();
    collisions.sort_by(|p, q| q.max_depth.total_cmp(&p.max_depth));
    let collisions = collisions.into_iter().map(|it| Incident {
        ids: [&it.a, &it.b],
        obstacle: it.obstacle,
        span: [it.start, it.end],
        moment: it.start,
        point: it.point,
        is_collision: true,
        detail: format!(
            "{:.3} m deep, closing at {:.2} m/s{}",
            it.max_depth,
            it.closing_speed,
            if it.sampled == Some(false) {
                ", between samples"
            } else {
                ""
            }
        ),
    });
    let mut near_misses: Vec<_> = findings
        .near_misses
        .iter()
        .filter(|it| it.group == group)
        .collect();
    near_misses.sort_by(|p, q| p.min_clearance.total_cmp(&q.min_clearance));
    let near_misses = near_misses.into_iter().map(|it| {
        let ttc = it
            .min_ttc
            .map_or(String::new(), |ttc| format!(", {ttc:.2} s to collision"));
        let pet = it.pet.map_or(String::new(), |pet| {
            format!(", {pet:.2} s of post-encroachment")
        });
        let detail = match it.min_clearance.is_finite() {
            true => format!("{:.3} m clear{ttc}{pet}", it.min_clearance),
            false => format!("not present together{pet}"),
        };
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
