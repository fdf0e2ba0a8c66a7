//! The replay of `rectlide fleet`.

use std::io::{self, Write};

use rectlide::{Rect, Vec2};
use rectlide_args::warnings::{self, warn};
use rectlide_formats::replay::{self, Form, Replay, Sample, State, Track};
use rectlide_formats::vehicles::Scenario;
use rectlide_vehicles::fleet::{Event, EventKind, Simulation, VehicleState};
use rectlide_vehicles::guard::{Mode, Verdict};

use super::is_incident;
use crate::vehicles::MOST_PAGE_SAMPLES;

/// Those of `Verdict` in its order, and then two that only an event shows.
const STATES: [State; 6] = [
    State::new("clear", "#2e9e5b", ""),
    State::new("warning", "#e6b400", "!"),
    State::new("braking", "#f07818", "!!"),
    State::new("contact", "#d92b2b", "×"),
    State::new("deadlock", "#9b4fd1", "◆"),
    State::new("starved", "#c9559b", "◇"),
];
const DEADLOCK: u8 = 4;
const STARVED: u8 = 5;
/// With fewer poses than one in this many ticks, vehicles would seem to cut corners.
const COARSEST_STRIDE: u64 = 5;
/// With more events than this, only contacts, deadlocks and starvation are listed.
const MOST_EVENTS: usize = 20_000;

pub struct Recording {
    tracks: Vec<Track>,
    /// Every vehicle at the latest tick.
    latest: Vec<Sample>,
    /// Each with whether it is an incident.
    rows: Vec<(replay::Event, bool)>,
    lists_signals: bool,
    /// Whether a contact stops both vehicles where they met.
    stops_at_contact: bool,
    /// Ticks between two recorded poses.
    stride: u64,
    tick: u64,
    samples: usize,
    /// Where the poses end, if that is before the run does.
    cut_at: Option<f64>,
}

fn poses(simulation: &Simulation) -> Vec<Sample> {
    let pose = |state: VehicleState| Sample {
        time: simulation.time(),
        center: Vec2::new(state.pose.x, state.pose.y),
        angle: state.pose.heading,
        state: state.verdict as u8,
        zone: Vec::new(),
    };
    simulation.vehicles().map(pose).collect()
}

/// The rank of a kind among the others, and the state that shows it.
fn rank_and_state(kind: EventKind) -> (u8, Option<u8>) {
    match kind {
        EventKind::Contact => (6, Some(Verdict::Contact as u8)),
        EventKind::Deadlock => (5, Some(DEADLOCK)),
        EventKind::Starved => (4, Some(STARVED)),
        EventKind::Braking => (3, Some(Verdict::Braking as u8)),
        EventKind::Warning => (2, Some(Verdict::Warning as u8)),
        EventKind::Clear => (0, Some(Verdict::Clear as u8)),
        _ => (1, None),
    }
}

impl Recording {
    pub fn new(scenario: &Scenario, simulation: &Simulation, ticks: u64) -> Self {
        let tracks: Vec<Track> = (simulation.ids().iter().zip(simulation.vehicles()))
            .map(|(id, state)| Track {
                id: id.clone(),
                forms: vec![Form {
                    size: Vec2::new(state.length, state.width),
                    ..Form::default()
                }],
                ..Track::default()
            })
            .collect();
        let stride = ticks
            .saturating_mul(tracks.len() as u64)
            .div_ceil(MOST_PAGE_SAMPLES as u64);
        Self {
            tracks,
            latest: poses(simulation),
            rows: Vec::new(),
            lists_signals: true,
            stops_at_contact: scenario.guard.mode != Mode::Off,
            stride: stride.clamp(1, COARSEST_STRIDE),
            tick: 0,
            samples: 0,
            cut_at: None,
        }
    }

    /// Call this at every tick, with the events that led up to it.
    pub fn add(&mut self, simulation: &Simulation, events: &[Event], is_last: bool) {
        let before = std::mem::replace(&mut self.latest, poses(simulation));
        let mut crash = None;
        for event in events {
            if event.kind == EventKind::Contact {
                crash = Some((event.time, &event.vehicles));
            }
            self.list(event, &before, crash == Some((event.time, &event.vehicles)));
        }
        let is_due = self.tick.is_multiple_of(self.stride) || is_last;
        self.tick += 1;
        if !is_due {
            return;
        }
        if self.samples > MOST_PAGE_SAMPLES {
            self.cut_at.get_or_insert(simulation.time());
            return;
        }
        self.samples += self.tracks.len();
        for (index, (track, pose)) in self.tracks.iter_mut().zip(&self.latest).enumerate() {
            let zone = simulation
                .zone(index)
                .iter()
                .copied()
                .map(Rect::from)
                .collect();
            track.samples.push(Sample {
                zone,
                ..pose.clone()
            });
        }
    }

    /// A contact `is_of_crash`, and so are the signals that it raises in both vehicles.
    fn list(&mut self, event: &Event, before: &[Sample], is_of_crash: bool) {
        if self.lists_signals && self.rows.len() == MOST_EVENTS {
            self.lists_signals = false;
            self.rows.retain(|&(_, is_incident)| is_incident);
        }
        let is_played = self.cut_at.is_none();
        if !(is_incident(event) || self.lists_signals && is_played) {
            return;
        }
        let (rank, state) = rank_and_state(event.kind);
        let mut poses = Vec::new();
        for &vehicle in &event.vehicles {
            let after = &self.latest[vehicle];
            let from = if is_of_crash && self.stops_at_contact {
                after
            } else {
                &before[vehicle]
            };
            let mut pose = from.towards(after, event.time);
            // Otherwise the second vehicle is only the cause, and has a signal of its own.
            if poses.is_empty() || is_of_crash || event.kind == EventKind::Deadlock {
                pose.state = state.unwrap_or(pose.state);
            }
            if event.kind == EventKind::Contact && is_played {
                self.tracks[vehicle].samples.push(pose.clone());
            }
            poses.push((vehicle, pose));
        }
        let [x, y] = event.point;
        let lateness = if is_played {
            ""
        } else {
            ", after the replay ends"
        };
        let row = replay::Event {
            time: event.time,
            kind: event.kind.name(),
            severity: (rank, 0.0),
            ids: (event.vehicles.iter())
                .map(|&vehicle| self.tracks[vehicle].id.clone())
                .collect(),
            poses,
            detail: format!("at ({x:.1}, {y:.1}){lateness}"),
            point: (is_incident(event) || is_of_crash).then_some(event.point.into()),
            ..replay::Event::default()
        };
        self.rows.push((row, is_incident(event)));
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        title: String,
        scenario: &Scenario,
        simulation: &Simulation,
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
            warn(&format!(
                "the replay shows the first {time} s of {} s, and after that only each contact, \
                 deadlock and starvation; --log keeps everything",
                simulation.time()
            ));
        }
        if !self.lists_signals {
            summary.push((
                "listed",
                "contacts, deadlocks and starvation only".to_owned(),
            ));
        }
        let with_end = |(row, _)| replay::Event {
            end: end_of_contact(&row, &self.tracks),
            ..row
        };
        let replay = Replay {
            title,
            summary,
            warnings: warnings::for_page(),
            y_down: scenario.y_down,
            fixed: scenario.figures().into_iter().map(Into::into).collect(),
            states: &STATES,
            events: self.rows.into_iter().map(with_end).collect(),
            tracks: self.tracks,
            are_vehicles: true,
            epoch: None,
        };
        replay.write_html(out)
    }
}

/// When both vehicles were last shown in this contact.
fn end_of_contact(row: &replay::Event, tracks: &[Track]) -> Option<f64> {
    let held_until = |(vehicle, _): &(usize, Sample)| {
        let samples = &tracks[*vehicle].samples;
        let later = &samples[samples.partition_point(|sample| sample.time <= row.time)..];
        let held = later
            .iter()
            .take_while(|sample| sample.state == Verdict::Contact as u8);
        held.last().map(|sample| sample.time)
    };
    let is_contact = row.kind == EventKind::Contact.name();
    (row.poses.iter().filter(|_| is_contact))
        .filter_map(held_until)
        .reduce(f64::min)
}
