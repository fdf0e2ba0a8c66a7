//! The replay of `rectlide fleet`.

use std::io::{self, Write};

use rectlide::{Figure, Outline, Rect, Vec2};
use rectlide_formats::replay::{self, Replay, Sample, State, Track};
use rectlide_formats::vehicles::Scenario;
use rectlide_vehicles::fleet::{Event, EventKind, Simulation};
use rectlide_vehicles::guard::Verdict;

use super::is_incident;
use crate::vehicles::MOST_PAGE_SAMPLES;

/// In the order of `Verdict`.
const STATES: [State; 4] = [
    State {
        label: "clear",
        color: "#2e9e5b",
        badge: "",
    },
    State {
        label: "warning",
        color: "#e6b400",
        badge: "!",
    },
    State {
        label: "braking",
        color: "#f07818",
        badge: "!!",
    },
    State {
        label: "contact",
        color: "#d92b2b",
        badge: "×",
    },
];
/// With fewer poses than one in this many ticks, vehicles would seem to cut corners.
const COARSEST_STRIDE: u64 = 5;
/// With more events than this, only contacts, deadlocks and starvation are listed.
const MOST_EVENTS: usize = 20_000;

pub struct Recording {
    tracks: Vec<Track>,
    /// Ticks between two recorded poses.
    stride: u64,
    tick: u64,
    samples: usize,
    /// Where the page ends, if that is before the run does.
    cut_at: Option<f64>,
}

impl Recording {
    pub fn new(simulation: &Simulation, ticks: u64) -> Self {
        let tracks: Vec<Track> = (simulation.ids().iter().zip(simulation.vehicles()))
            .map(|(id, state)| Track {
                id: id.clone(),
                size: Vec2::new(state.length, state.width),
                samples: Vec::new(),
            })
            .collect();
        let stride = ticks
            .saturating_mul(tracks.len() as u64)
            .div_ceil(MOST_PAGE_SAMPLES as u64);
        Self {
            tracks,
            stride: stride.clamp(1, COARSEST_STRIDE),
            tick: 0,
            samples: 0,
            cut_at: None,
        }
    }

    /// Call this at every tick.
    pub fn add(&mut self, simulation: &Simulation) {
        let is_due = self.tick.is_multiple_of(self.stride);
        self.tick += 1;
        if !is_due {
            return;
        }
        if self.samples > MOST_PAGE_SAMPLES {
            self.cut_at.get_or_insert(simulation.time());
            return;
        }
        self.samples += self.tracks.len();
        for (index, (track, state)) in self
            .tracks
            .iter_mut()
            .zip(simulation.vehicles())
            .enumerate()
        {
            track.samples.push(Sample {
                time: simulation.time(),
                center: Vec2::new(state.pose.x, state.pose.y),
                angle: state.pose.heading,
                state: state.verdict as u8,
                zone: simulation
                    .zone(index)
                    .iter()
                    .copied()
                    .map(Rect::from)
                    .collect(),
            });
        }
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        title: String,
        scenario: &Scenario,
        simulation: &Simulation,
        events: &[Event],
    ) -> io::Result<()> {
        let totals = simulation.summary();
        let mut summary = vec![
            ("guard", scenario.guard.mode.name().to_owned()),
            ("vehicles", self.tracks.len().to_string()),
            ("contacts", totals.contacts.to_string()),
            ("deadlocks", totals.deadlocks.to_string()),
            ("starved", totals.starved.to_string()),
            ("tasks completed", totals.tasks_completed.to_string()),
            ("longest wait", format!("{:.1} s", totals.longest_wait)),
        ];
        summary.extend(
            totals
                .min_clearance
                .map(|least| ("least clearance", format!("{least:.2} m"))),
        );
        if let Some(time) = self.cut_at {
            let shown = format!("the first {time} s of {} s", simulation.time());
            crate::warn(&format!("the replay shows {shown}; --log keeps everything"));
            summary.push(("replay", shown));
        }
        let events = &events
            [..events.partition_point(|event| self.cut_at.is_none_or(|end| event.time < end))];
        let lists_all = events.len() <= MOST_EVENTS;
        if !lists_all {
            summary.push((
                "listed",
                "contacts, deadlocks and starvation only".to_owned(),
            ));
        }
        let listed = events
            .iter()
            .filter(|event| lists_all || is_incident(event));
        let events = listed.map(|event| describe(event, &self.tracks)).collect();
        let (boxes, figures): (Vec<Figure>, Vec<Figure>) =
            (scenario.figures().into_iter()).partition(|it| *it.outline() == Outline::Full);
        let replay = Replay {
            title,
            summary: summary
                .into_iter()
                .map(|(label, value)| (label.to_owned(), value))
                .collect(),
            y_down: scenario.y_down,
            fixed: &Vec::from_iter(boxes.iter().map(Figure::frame)),
            fixed_figures: &figures,
            states: &STATES,
            tracks: self.tracks,
            show_heading: true,
            max_gap: None,
            events,
            ..Replay::default()
        };
        replay.write_html(out)
    }
}

fn describe(event: &Event, tracks: &[Track]) -> replay::Event {
    // When the vehicle was last shown in this contact.
    let held_until = |&vehicle: &usize| {
        let samples = &tracks[vehicle].samples;
        let later = &samples[samples.partition_point(|sample| sample.time <= event.time)..];
        let held = later
            .iter()
            .take_while(|sample| sample.state == Verdict::Contact as u8);
        held.last().map(|sample| sample.time)
    };
    let [x, y] = event.point;
    replay::Event {
        time: event.time,
        end: event
            .vehicles
            .iter()
            .filter(|_| event.kind == EventKind::Contact)
            .filter_map(held_until)
            .reduce(f64::min),
        kind: event.kind.name().to_owned(),
        ids: event
            .vehicles
            .iter()
            .map(|&vehicle| tracks[vehicle].id.clone())
            .collect(),
        detail: format!("at ({x:.1}, {y:.1})"),
        point: is_incident(event).then_some(event.point.into()),
        curve: None,
    }
}
