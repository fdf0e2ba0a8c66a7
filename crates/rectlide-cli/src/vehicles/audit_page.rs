//! The report of `rectlide audit`, from a second reading of the log.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use rectlide::{Rect, Vec2};
use rectlide_formats::replay::{self, Replay, State, Track};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Obstacle, Sample, Side, footprint_at};

use super::MOST_PAGE_SAMPLES;

const STATES: [State; 3] = [
    State {
        label: "clear",
        color: "#3b82c4",
        badge: "",
    },
    State {
        label: "near miss",
        color: "#e6b400",
        badge: "!",
    },
    State {
        label: "collision",
        color: "#d92b2b",
        badge: "×",
    },
];
const NEAR_MISS: u8 = 1;
const COLLISION: u8 = 2;
const MOST_EVENTS: usize = 500;
/// Of a long log, the page keeps this many seconds before and after the worst moment of each
/// event, and there the vehicles within this many of their own lengths.
const CONTEXT_SECONDS: f64 = 3.0;
const CONTEXT_LENGTHS: f64 = 6.0;
const CURVE_POINTS: u32 = 150;

pub struct Page<'a> {
    pub findings: &'a Findings,
    pub obstacles: &'a [Obstacle],
    pub options: AuditOptions,
    pub has_dates: bool,
    pub y_down: bool,
}

/// A collision or a near miss.
struct Incident<'a> {
    ids: [&'a str; 2],
    obstacle: Option<Side>,
    span: [f64; 2],
    /// The first touch, or the least clearance.
    moment: f64,
    point: [f64; 2],
    /// An index into `STATES`.
    state: u8,
    detail: String,
}

impl Incident<'_> {
    fn is_obstacle(&self, party: usize) -> bool {
        self.obstacle == Some([Side::A, Side::B][party])
    }
}

type Samples = BTreeMap<String, Vec<Sample>>;

impl Page<'_> {
    pub fn write(
        &self,
        out: &mut dyn Write,
        title: String,
        log: Log,
        warnings: &[String],
    ) -> Result<()> {
        let Findings {
            collisions,
            near_misses,
            vehicles,
            samples,
            gaps,
            span,
            ..
        } = self.findings;
        let AuditOptions { clearance, ttc, .. } = self.options;
        let incidents = self.worst_incidents();
        let is_whole = *samples <= MOST_PAGE_SAMPLES as u64;
        let kept = self.gather(log, &incidents, is_whole)?;
        // Seconds since 1970 make a poor clock.
        let zero = span.filter(|_| self.has_dates).map_or(0.0, |span| span[0]);

        let counts = [
            ("collisions", collisions.len() as u64),
            ("near misses", near_misses.len() as u64),
            ("vehicles", *vehicles),
            ("samples", *samples),
            ("gaps", *gaps),
        ];
        let mut summary = counts
            .map(|(label, count)| (label, count.to_string()))
            .to_vec();
        summary.push(("near miss", format!("under {clearance} m or {ttc} s")));
        summary.extend(
            Log::date(zero)
                .filter(|_| self.has_dates)
                .map(|date| ("time zero", date)),
        );
        if incidents.len() < collisions.len() + near_misses.len() {
            summary.push(("listed", format!("the worst {MOST_EVENTS} events")));
        }
        if !is_whole {
            summary.push(("replay", "only around each event".to_owned()));
        }
        summary.extend(warnings.iter().map(|warning| ("warning", warning.clone())));

        let fixed: Vec<Rect> = self
            .obstacles
            .iter()
            .map(|obstacle| obstacle.shape)
            .collect();
        let replay = Replay {
            title,
            summary: summary
                .into_iter()
                .map(|(label, value)| (label.to_owned(), value))
                .collect(),
            y_down: self.y_down,
            fixed: &fixed,
            states: &STATES,
            tracks: kept
                .iter()
                .map(|(id, samples)| self.track(id, samples, &incidents, zero))
                .collect(),
            show_heading: true,
            max_gap: Some(self.options.overlap()),
            events: incidents
                .iter()
                .map(|incident| self.event(incident, &kept, zero))
                .collect(),
        };
        Ok(replay.write_html(out)?)
    }

    /// The deepest collisions, then the closest near misses, in order of their moments.
    fn worst_incidents(&self) -> Vec<Incident<'_>> {
        let mut collisions: Vec<_> = self.findings.collisions.iter().collect();
        collisions.sort_by(|p, q| q.max_depth.total_cmp(&p.max_depth));
        let collisions = collisions.into_iter().map(|it| Incident {
            ids: [&it.a, &it.b],
            obstacle: it.obstacle,
            span: [it.start, it.end],
            moment: it.start,
            point: it.point,
            state: COLLISION,
            detail: format!(
                "{:.3} m deep, closing at {:.2} m/s",
                it.max_depth, it.closing_speed
            ),
        });
        let mut near_misses: Vec<_> = self.findings.near_misses.iter().collect();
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
                state: NEAR_MISS,
                detail,
            }
        });
        let mut worst: Vec<Incident> = collisions.chain(near_misses).take(MOST_EVENTS).collect();
        worst.sort_by(|p, q| p.moment.total_cmp(&q.moment));
        worst
    }

    fn gather(&self, mut log: Log, incidents: &[Incident], is_whole: bool) -> Result<Samples> {
        let (mut kept, mut bystanders) = (Samples::new(), 0);
        while let Some((id, sample)) = log.next_sample()? {
            let first = incidents
                .partition_point(|incident| incident.moment + CONTEXT_SECONDS < sample.time);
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

    /// The vehicle's samples, and one more wherever its colour changes.
    fn track(&self, id: &str, samples: &[Sample], incidents: &[Incident], zero: f64) -> Track {
        let own: Vec<_> = incidents
            .iter()
            .filter(|it| (0..2).any(|party| it.ids[party] == id && !it.is_obstacle(party)))
            .collect();
        let mut times: Vec<f64> = samples
            .iter()
            .map(|sample| sample.time)
            .chain(own.iter().flat_map(|it| it.span))
            .collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let pose = |time: f64| {
            let footprint = footprint_at(samples, time, &self.options)?;
            let current = own
                .iter()
                .filter(|it| time == it.span[0] || (it.span[0]..it.span[1]).contains(&time));
            let state = current.map(|incident| incident.state).max().unwrap_or(0);
            Some(replay::Sample {
                time: time - zero,
                center: footprint.center(),
                angle: footprint.angle(),
                state,
                zone: Vec::new(),
            })
        };
        let middle = &samples[samples.len() / 2];
        Track {
            id: id.to_owned(),
            size: Vec2::new(middle.length, middle.width),
            samples: times.into_iter().filter_map(pose).collect(),
        }
    }

    fn event(&self, incident: &Incident, kept: &Samples, zero: f64) -> replay::Event {
        let fixed = [0, 1].map(|party| {
            self.obstacles
                .iter()
                .find(|it| incident.is_obstacle(party) && it.id == incident.ids[party])
        });
        let shape = |party: usize, time| match fixed[party] {
            Some(obstacle) => Some(obstacle.shape),
            None => {
                footprint_at(kept.get(incident.ids[party])?, time, &self.options).map(Rect::from)
            }
        };
        let reading = |step| {
            let time = incident.moment
                + CONTEXT_SECONDS * (2.0 * f64::from(step) / f64::from(CURVE_POINTS) - 1.0);
            let (a, b) = (shape(0, time)?, shape(1, time)?);
            let gap = rectlide::contact(&a, &b)
                .map_or_else(|| rectlide::distance(&a, &b), |contact| -contact.depth);
            Some([time - zero, gap].map(|value| (value * 1e4).round() / 1e4))
        };
        // A near miss is listed at its closest, so that choosing it shows that.
        let [start, end] = incident.span.map(|time| time - zero);
        let is_collision = incident.state == COLLISION;
        let during = if is_collision {
            String::new()
        } else {
            format!(", from {start:.3} to {end:.3}")
        };
        replay::Event {
            time: incident.moment - zero,
            end: is_collision.then_some(end),
            kind: STATES[usize::from(incident.state)].label.to_owned(),
            ids: incident.ids.map(str::to_owned).to_vec(),
            detail: format!("{}{during}", incident.detail),
            point: Some(incident.point.into()),
            curve: Some((
                "clearance in m; below zero, depth".to_owned(),
                (0..=CURVE_POINTS).filter_map(reading).collect(),
            )),
        }
    }
}
