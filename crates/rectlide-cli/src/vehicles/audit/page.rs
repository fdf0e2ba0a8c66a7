//! The page of `--html`.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use rectlide::{Figure, Ordered, Vec2};
use rectlide_args::warnings;
use rectlide_formats::replay::{self, Form, Replay, State, Track};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{AuditOptions, Findings, Sample};

use super::excerpt::{Excerpt, TIME_ROUNDING};
use super::incident::Incident;
use super::kept::{Kept, Spans};

const STATES: [State; 3] = [
    State::new("clear", "#3b82c4", ""),
    State::new("near miss", "#e6b400", "!"),
    State::new("collision", "#d92b2b", "×"),
];

/// An index into `STATES`.
fn state(incident: &Incident) -> u8 {
    1 + u8::from(incident.is_collision)
}

/// What the rows of a page refer to.
struct Cast<'a> {
    /// The log's time at the page's time zero.
    zero: f64,
    tracks: HashMap<&'a str, usize>,
    fixed: Vec<Figure>,
    /// The parts of `fixed` with each id.
    obstacles: HashMap<&'a str, Vec<Range<usize>>>,
}

impl Excerpt<'_> {
    pub fn write_page(
        &self,
        out: &mut dyn Write,
        title: String,
        y_down: bool,
        has_dates: bool,
    ) -> Result<()> {
        // Seconds since 1970 make a poor clock.
        let epoch = self.findings.span.filter(|_| has_dates).map(|span| span[0]);
        let mut cast = Cast {
            zero: epoch.unwrap_or(0.0),
            tracks: self.vehicles.keys().map(String::as_str).zip(0..).collect(),
            fixed: Vec::new(),
            obstacles: HashMap::new(),
        };
        for obstacle in self.obstacles {
            let start = cast.fixed.len();
            cast.fixed.extend(obstacle.figures());
            (cast.obstacles.entry(&obstacle.id).or_default()).push(start..cast.fixed.len());
        }
        let incidents = self.incidents_by_vehicle();
        let track = |(id, kept): (&String, &Kept)| {
            track(
                id,
                kept,
                incidents.get(id.as_str()).map_or(&[], Vec::as_slice),
                cast.zero,
            )
        };
        let replay = Replay {
            title,
            summary: self.summary(epoch),
            warnings: warnings::for_page(),
            y_down,
            epoch,
            fixed: cast.fixed.iter().map(|&it| it.into()).collect(),
            states: &STATES,
            tracks: self.vehicles.iter().map(track).collect(),
            are_vehicles: true,
            events: self
                .incidents
                .iter()
                .map(|it| self.row(it, &cast))
                .collect(),
        };
        Ok(replay.write_html(out)?)
    }

    fn summary(&self, epoch: Option<f64>) -> Vec<(&'static str, String)> {
        let Findings {
            collisions,
            near_misses,
            vehicles,
            samples,
            gaps,
            jumps,
            ..
        } = self.findings;
        let AuditOptions {
            clearance,
            ttc,
            pet,
            ..
        } = self.options;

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
        summary.extend(epoch.and_then(Log::date).map(|date| ("time zero", date)));
        summary.extend(self.omission(|_| true).map(|it| ("listed", it)));
        if !self.is_whole {
            summary.push(("replay", "only around each event".to_owned()));
        }
        summary
    }

    fn row(&self, incident: &Incident, cast: &Cast) -> replay::Event {
        let times = [incident.moment, incident.span[0], incident.span[1]]
            .map(|it| self.unrounded(incident, it));
        // Of two that only used one place in turn, one may be absent at the moment.
        let pose = |id| {
            let kept = self.vehicles.get(id)?;
            let pose = times
                .iter()
                .find_map(|&time| pose(kept, time, cast.zero, state(incident)));
            Some((cast.tracks[id], pose?))
        };
        let obstacle = incident
            .obstacle()
            .and_then(|id| cast.obstacles.get_key_value(id));
        let fixed = Vec::from_iter(
            obstacle
                .into_iter()
                .flat_map(|(&id, parts)| parts.iter().map(move |it| (id.to_owned(), it.clone()))),
        );
        let walls = Vec::from_iter(
            fixed
                .iter()
                .flat_map(|it| &cast.fixed[it.1.clone()])
                .copied(),
        );
        let [time, start, end] = times.map(|time| time - cast.zero);
        replay::Event {
            time,
            end: incident.is_collision.then_some(end),
            kind: STATES[usize::from(state(incident))].label,
            severity: (state(incident), -incident.least_gap.min(f32::MAX.into())),
            ids: incident.ids.map(str::to_owned).to_vec(),
            poses: incident.vehicles().filter_map(pose).collect(),
            fixed,
            // A near miss is listed at its closest, so that choosing it shows that.
            detail: match incident.is_collision {
                true => incident.detail.clone(),
                false => format!("{}, from {start:.3} to {end:.3}", incident.detail),
            },
            point: Some(incident.point.into()),
            curve: Some(Box::new(self.curve(incident, &walls, cast.zero))),
        }
    }
}

fn pose(kept: &Kept, time: f64, zero: f64, state: u8) -> Option<replay::Sample> {
    let footprint = kept.footprint(time)?;
    Some(replay::Sample {
        time: time - zero,
        center: footprint.center(),
        angle: footprint.angle(),
        state,
        zone: Vec::new(),
    })
}

/// The vehicle's samples, and one more wherever its colour changes.
fn track(id: &str, kept: &Kept, own: &[&Incident], zero: f64) -> Track {
    let mut times = Vec::from_iter(kept.samples.iter().map(|sample| sample.time));
    times.extend(own.iter().flat_map(|it| it.span));
    // Where a heading flips, the audit does not turn the vehicle, so neither may the page.
    let is_half_turn =
        |it: &&[Sample]| Vec2::from_angle(it[1].pose.heading - it[0].pose.heading).x < 0.0;
    times.extend(
        (kept.samples.windows(2).filter(is_half_turn)).map(|it| it[1].time - TIME_ROUNDING),
    );
    times.order_by(f64::total_cmp);
    times.dedup();

    let spells = [1, 2].map(|wanted| {
        Spans::new(
            own.iter()
                .filter(|it| state(it) == wanted)
                .map(|it| it.span),
        )
    });
    let mut track = Track {
        id: id.to_owned(),
        forms: forms(kept, zero),
        ..Track::default()
    };
    times.retain(|&time| kept.footprint(time).is_some());
    for (index, &time) in times.iter().enumerate() {
        let next = times
            .get(index + 1)
            .copied()
            .filter(|&next| kept.joins(time, next));
        // A state holds until the next sample.
        let during = next.map_or(time, |next| (time + next) / 2.0);
        let state = spells
            .iter()
            .rposition(|it| it.meets(during, during))
            .map_or(0, |it| it as u8 + 1);
        track.samples.extend(pose(kept, time, zero, state));
        track.breaks.extend(next.is_none().then_some(index));
    }
    track.breaks.pop();
    track
}

fn forms(kept: &Kept, zero: f64) -> Vec<Form> {
    let shape = |it: &Sample| (Vec2::new(it.length, it.width), kept.outline(it.time));
    let form = |alike: &[Sample]| {
        let (size, pieces) = shape(&alike[0]);
        Form {
            since: alike[0].time - zero,
            size,
            pieces: pieces.iter().map(|&it| it.into()).collect(),
        }
    };
    kept.samples
        .chunk_by(|a, b| shape(a) == shape(b))
        .map(form)
        .collect()
}
