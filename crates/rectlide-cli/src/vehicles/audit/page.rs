//! The page of `--html`.

use std::io::Write;

use anyhow::Result;
use rectlide::{Figure, Hull, Outline, Vec2};
use rectlide_formats::replay::{self, Replay, State, Track};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Sample};

use super::excerpt::{CONTEXT_SECONDS, Excerpt, Incident};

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
const CURVE_POINTS: u32 = 150;
/// The page has its times to the millisecond.
const GAP_SLACK: f64 = 1e-3;

/// A track has one outline, so a vehicle of several pieces is drawn as the box around them.
fn drawn_outline(pieces: &[Figure]) -> Option<Outline> {
    match pieces {
        [only] if only.radius() > 0.0 => Some(Outline::Round),
        [only] => Hull::new(&Vec::from_iter(only.vertices()))
            .ok()
            .map(Outline::Hull),
        _ => None,
    }
}

/// An index into `STATES`.
fn state(incident: &Incident) -> u8 {
    1 + u8::from(incident.is_collision)
}

impl Excerpt<'_> {
    pub fn write_page(
        &self,
        out: &mut dyn Write,
        title: String,
        y_down: bool,
        has_dates: bool,
        warnings: &[String],
    ) -> Result<()> {
        let Findings {
            collisions,
            near_misses,
            vehicles,
            samples,
            gaps,
            jumps,
            span,
            ..
        } = self.findings;
        let AuditOptions {
            clearance,
            ttc,
            pet,
            ..
        } = self.options;
        // Seconds since 1970 make a poor clock.
        let zero = span.filter(|_| has_dates).map_or(0.0, |span| span[0]);

        let counts = [
            ("collisions", collisions.len() as u64),
            ("near misses", near_misses.len() as u64),
            ("vehicles", *vehicles),
            ("samples", *samples),
            ("gaps", *gaps),
            ("jumps", *jumps),
        ];
        let mut summary = counts
            .map(|(label, count)| (label, count.to_string()))
            .to_vec();
        summary.push(("unchecked", super::report::unchecked(self.findings)));
        let pet = pet.map_or(String::new(), |pet| {
            format!(", or {pet} s of post-encroachment")
        });
        summary.push(("near miss", format!("under {clearance} m or {ttc} s{pet}")));
        summary.extend(
            Log::date(zero)
                .filter(|_| has_dates)
                .map(|date| ("time zero", date)),
        );
        summary.extend(self.omission().map(|it| ("listed", it)));
        if !self.is_whole {
            summary.push(("replay", "only around each event".to_owned()));
        }
        summary.extend(warnings.iter().map(|warning| ("warning", warning.clone())));

        let boxes = self.obstacles.iter().filter(|it| it.pieces.is_empty());
        let fixed = Vec::from_iter(boxes.map(|it| it.shape));
        let pieces = Vec::from_iter(self.obstacles.iter().flat_map(|it| it.pieces.clone()));
        let outline = |(index, (id, samples)): (usize, (&String, &Vec<Sample>))| {
            Some((
                index,
                drawn_outline(self.outline(id, samples[samples.len() / 2].time))?,
            ))
        };
        let replay = Replay {
            title,
            summary: summary
                .into_iter()
                .map(|(label, value)| (label.to_owned(), value))
                .collect(),
            y_down,
            fixed: &fixed,
            fixed_figures: &pieces,
            outlines: self
                .samples
                .iter()
                .enumerate()
                .filter_map(outline)
                .collect(),
            states: &STATES,
            tracks: self
                .samples
                .iter()
                .map(|(id, samples)| self.track(id, samples, zero))
                .collect(),
            show_heading: true,
            max_gap: Some(self.options.max_gap + GAP_SLACK),
            events: self
                .incidents
                .iter()
                .map(|incident| self.event(incident, zero))
                .collect(),
        };
        Ok(replay.write_html(out)?)
    }

    /// The vehicle's samples, and one more wherever its colour changes.
    fn track(&self, id: &str, samples: &[Sample], zero: f64) -> Track {
        let own: Vec<_> = self
            .incidents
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
            let footprint = self.footprint(id, time)?;
            let current = own
                .iter()
                .filter(|it| time == it.span[0] || (it.span[0]..it.span[1]).contains(&time));
            let state = current.map(|incident| state(incident)).max().unwrap_or(0);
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

    fn event(&self, incident: &Incident, zero: f64) -> replay::Event {
        let fixed = [0, 1].map(|party| {
            self.obstacles
                .iter()
                .find(|it| incident.is_obstacle(party) && it.id == incident.ids[party])
        });
        let shape = |party: usize, time| match fixed[party] {
            Some(obstacle) => obstacle.figures().collect(),
            None => self.figures(incident.ids[party], time),
        };
        let reading = |step| {
            let time = incident.moment
                + CONTEXT_SECONDS * (2.0 * f64::from(step) / f64::from(CURVE_POINTS) - 1.0);
            let (first, second): (Vec<Figure>, _) = (shape(0, time), shape(1, time));
            let gap = |a: &Figure, b: &Figure| {
                rectlide::contact(a, b)
                    .map_or_else(|| rectlide::distance(a, b), |contact| -contact.depth)
            };
            let gap = first
                .iter()
                .flat_map(|a| second.iter().map(move |b| gap(a, b)))
                .reduce(f64::min)?;
            Some([time - zero, gap].map(|value| (value * 1e4).round() / 1e4))
        };
        // A near miss is listed at its closest, so that choosing it shows that.
        let [start, end] = incident.span.map(|time| time - zero);
        let is_collision = incident.is_collision;
        let during = if is_collision {
            String::new()
        } else {
            format!(", from {start:.3} to {end:.3}")
        };
        replay::Event {
            time: incident.moment - zero,
            end: is_collision.then_some(end),
            kind: STATES[usize::from(state(incident))].label.to_owned(),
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
