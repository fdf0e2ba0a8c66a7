//! The poses of a simulation, kept for its replay.

use std::io::{self, Write};

use rectlide::{Body, BodyKind, Convex, EventKind, Figure, Outline, Shape, Vec2};
use rectlide_args::warnings::{self, warn};
use rectlide_formats::Scene;
use rectlide_formats::replay::{self, Form, Piece, Replay, Sample, State, Track};

use super::event::{Event, SceneWorld};

/// A page with more than this is slow to open.
const MOST_SAMPLES: u64 = 1_000_000;
/// With more events than this, the ends of contacts are not listed.
const MOST_EVENTS: usize = 20_000;
const MOST_CONTACTS: usize = 100_000;

/// The kinds of body, and then the kinds of event.
const STATES: [State; 6] = [
    State::new("dynamic", "#3d84d1", ""),
    State::new("kinematic", "#9467d6", ""),
    State::new("character", "#2f9e5b", ""),
    State::new("end", "#12939a", "○"),
    State::new("begin", "#f07818", "!"),
    State::new("crushed", "#d92b2b", "×"),
];
const BODY_STATES: u8 = 3;

/// Where a shape of the scene is on the page.
#[derive(Clone, Copy)]
enum Place {
    Fixed(usize),
    Track(usize),
}

/// A body between two steps.
#[derive(Clone, Default)]
struct Moment {
    pose: Sample,
    velocity: Vec2,
}

impl Moment {
    fn of(time: f64, body: &Body) -> Self {
        let pose = Sample {
            time,
            center: body.shape.center(),
            angle: body.shape.angle(),
            state: match body.kind {
                BodyKind::Kinematic => 1,
                BodyKind::Character => 2,
                _ => 0,
            },
            zone: Vec::new(),
        };
        Self {
            pose,
            velocity: body.velocity,
        }
    }
}

pub struct Recording<'a> {
    scene: &'a Scene,
    /// By index in the scene.
    places: Vec<Place>,
    fixed: Vec<Piece>,
    tracks: Vec<Track>,
    /// Of each track, at the start of the latest step and at its end.
    before: Vec<Moment>,
    after: Vec<Moment>,
    rows: Vec<replay::Event>,
    events: usize,
    contacts: usize,
    dt: f64,
    gravity: Vec2,
    steps: u64,
    steps_per_sample: u64,
}

impl<'a> Recording<'a> {
    pub fn new(scene: &'a Scene, steps: u64, dt: f64, gravity: Vec2) -> Self {
        let (mut fixed, mut tracks, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let place = |index| {
            let (body, figure) = (scene.body(index), scene.figure(index));
            if body.kind == BodyKind::Static {
                fixed.push(figure.into());
                return Place::Fixed(fixed.len() - 1);
            }
            let piece =
                (*figure.outline() != Outline::Full).then(|| Piece::from(figure).centered());
            let start = Moment::of(0.0, &body);
            tracks.push(Track {
                id: scene.ids.get(index).to_owned(),
                forms: vec![Form {
                    since: 0.0,
                    size: body.shape.size(),
                    pieces: Vec::from_iter(piece),
                }],
                samples: vec![start.pose.clone()],
                breaks: Vec::new(),
            });
            after.push(start);
            Place::Track(tracks.len() - 1)
        };
        let places = (0..scene.shapes.len()).map(place).collect();
        let samples = steps.saturating_mul(tracks.len() as u64);
        Self {
            scene,
            places,
            fixed,
            tracks,
            before: after.clone(),
            after,
            rows: Vec::new(),
            events: 0,
            contacts: 0,
            dt,
            gravity,
            steps,
            steps_per_sample: samples.div_ceil(MOST_SAMPLES).max(1),
        }
    }

    /// Takes the world after `done` steps, and the events of the last one.
    pub fn after_step(&mut self, done: u64, world: &SceneWorld, events: &[Event]) {
        std::mem::swap(&mut self.before, &mut self.after);
        for (_, body, &index) in world.iter() {
            if let Place::Track(track) = self.places[index as usize] {
                self.after[track] = Moment::of(done as f64 * self.dt, &body);
            }
        }
        events.iter().for_each(|event| self.list(event));
        if done.is_multiple_of(self.steps_per_sample) || done == self.steps {
            for (track, moment) in self.tracks.iter_mut().zip(&self.after) {
                track.samples.push(moment.pose.clone());
            }
        }
    }

    fn list(&mut self, event: &Event) {
        let is_end = event.kind == EventKind::End;
        self.events += 1;
        self.contacts += usize::from(!is_end);
        if self.events == MOST_EVENTS + 1 {
            self.rows.retain(|row| row.kind != "end");
        }
        if self.contacts > MOST_CONTACTS || (is_end && self.events > MOST_EVENTS) {
            return;
        }
        let is_begin = event.kind == EventKind::Begin;
        let rank = u8::from(!is_end) + u8::from(event.kind == EventKind::Crushed);
        let mut row = replay::Event {
            time: event.time,
            kind: event.kind(),
            severity: (rank, event.speed),
            ids: event.ids(self.scene).map(str::to_owned).into(),
            point: is_begin.then_some(event.point),
            ..replay::Event::default()
        };
        if is_begin {
            row.detail = format!("closing at {:.3}", event.speed);
        }
        for (first, towards_other) in event.bodies.into_iter().zip([event.normal, -event.normal]) {
            let pieces = self.scene.pieces(first as usize);
            if let Place::Fixed(start) = self.places[pieces.start] {
                let id = self.scene.ids.get(pieces.start).to_owned();
                row.fixed.push((id, start..start + pieces.len()));
            }
            for index in pieces {
                let Place::Track(track) = self.places[index] else {
                    break;
                };
                let (before, after) = (&self.before[track].pose, &self.after[track].pose);
                let mut pose = before.towards(after, event.time);
                let is_within_step = before.time < event.time && event.time < after.time;
                if is_begin
                    && is_within_step
                    && self.scene.attributes(index).kind != BodyKind::Kinematic
                {
                    let met =
                        self.center_at_impact(index, track, &pose, event.point, towards_other);
                    pose.center = met.unwrap_or(pose.center);
                    self.tracks[track].samples.push(pose.clone());
                }
                pose.state = BODY_STATES + rank;
                row.poses.push((track, pose));
            }
        }
        self.rows.push(row);
    }

    /// A body that bounces within a step leaves the line between its two poses. Its first impact
    /// lies on the way that it came and its last on the way that it left, and each is at `point`.
    fn center_at_impact(
        &self,
        index: usize,
        track: usize,
        pose: &Sample,
        point: Vec2,
        normal: Vec2,
    ) -> Option<Vec2> {
        let figure = self.scene.figure(index);
        let figure = figure.translated(-figure.center()).ok()?;
        let figure = figure.rotated(pose.angle - figure.frame().angle()).ok()?;
        let put_against_point = |guess: Vec2| {
            let center =
                guess + normal * ((point - guess).dot(normal) - figure.project(normal).max());
            let spot = Figure::circle(point - center, 0.0).ok()?;
            let nearest = rectlide::closest_points(&figure.figure_ref(), &spot.figure_ref());
            let center = center + nearest.on_b - nearest.on_a;
            Some(((center - guess).length(), center))
        };
        let (before, after) = (&self.before[track], &self.after[track]);
        let came = (before.velocity + self.gravity * self.dt) * (pose.time - before.pose.time);
        let left = after.velocity * (after.pose.time - pose.time);
        let guesses = [
            before.pose.center + came,
            after.pose.center - left,
            pose.center,
        ];
        let met = guesses.into_iter().filter_map(put_against_point);
        met.min_by(|p, q| p.0.total_cmp(&q.0)).map(|it| it.1)
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        title: String,
        mut summary: Vec<(&str, String)>,
    ) -> io::Result<()> {
        if self.steps_per_sample > 1 {
            summary.push(("poses", format!("every {} steps", self.steps_per_sample)));
        }
        if self.events > MOST_EVENTS {
            summary.push(("listed", "contacts, without their ends".to_owned()));
        }
        if self.contacts > MOST_CONTACTS {
            warn(&format!(
                "the page lists the first {MOST_CONTACTS} of {} contacts; --events lists all",
                self.contacts
            ));
        }
        let replay = Replay {
            title,
            summary,
            warnings: warnings::for_page(),
            y_down: self.scene.y_down,
            fixed: self.fixed,
            states: &STATES,
            tracks: self.tracks,
            events: self.rows,
            ..Replay::default()
        };
        replay.write_html(out)
    }
}
