//! The poses of a simulation, kept for its replay.

use std::io::{self, Write};

use rectlide::{BodyKind, EventKind, Outline, Rect, Shape};
use rectlide_formats::Scene;
use rectlide_formats::replay::{self, Replay, Sample, State, Track};

use super::event::{Event, SceneWorld};

/// A page with more than these is slow to open.
const MOST_SAMPLES: u64 = 1_000_000;
const MOST_EVENTS: usize = 20_000;

const STATES: [State; 3] = [
    state("dynamic", "#3d84d1"),
    state("kinematic", "#9467d6"),
    state("character", "#2f9e5b"),
];

const fn state(label: &'static str, color: &'static str) -> State {
    State {
        label,
        color,
        badge: "",
    }
}

pub struct Recording<'a> {
    scene: &'a Scene,
    /// By index in the scene; none for a static box.
    tracks: Vec<Option<Track>>,
    steps: u64,
    steps_per_sample: u64,
}

fn sample(time: f64, shape: &Rect, kind: BodyKind) -> Sample {
    Sample {
        time,
        center: shape.center(),
        angle: shape.angle(),
        state: match kind {
            BodyKind::Kinematic => 1,
            BodyKind::Character => 2,
            _ => 0,
        },
        zone: Vec::new(),
    }
}

impl<'a> Recording<'a> {
    pub fn new(scene: &'a Scene, steps: u64) -> Self {
        let track = |(index, shape): (usize, &Rect)| {
            let kind = scene.attributes(index).kind;
            (kind != BodyKind::Static).then(|| Track {
                id: scene.ids.get(index).to_owned(),
                size: shape.size(),
                samples: vec![sample(0.0, shape, kind)],
            })
        };
        let tracks: Vec<_> = scene.shapes.iter().enumerate().map(track).collect();
        let samples = steps.saturating_mul(tracks.iter().flatten().count() as u64);
        Self {
            scene,
            tracks,
            steps,
            steps_per_sample: samples.div_ceil(MOST_SAMPLES).max(1),
        }
    }

    pub fn after_step(&mut self, done: u64, dt: f64, world: &SceneWorld) {
        if !done.is_multiple_of(self.steps_per_sample) && done != self.steps {
            return;
        }
        for (_, body, &index) in world.iter() {
            if let Some(track) = &mut self.tracks[index as usize] {
                (track.samples).push(sample(done as f64 * dt, &body.shape, body.kind));
            }
        }
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        title: String,
        facts: &[(&str, &str)],
        events: &[Event],
    ) -> io::Result<()> {
        let mut summary: Vec<_> = facts.iter().map(|it| (it.0.into(), it.1.into())).collect();
        if self.steps_per_sample > 1 {
            summary.push((
                "poses".into(),
                format!("every {} steps", self.steps_per_sample),
            ));
        }
        if events.len() > MOST_EVENTS {
            summary.push(("events listed".into(), format!("the first {MOST_EVENTS}")));
        }
        let row = |event: &Event| replay::Event {
            time: event.time,
            kind: event.kind().to_owned(),
            ids: event.ids(self.scene).map(str::to_owned).into(),
            point: (event.kind == EventKind::Begin).then_some(event.point),
            ..replay::Event::default()
        };
        let (mut fixed, mut fixed_figures, mut outlines) = (Vec::new(), Vec::new(), Vec::new());
        let mut moving = 0;
        for (index, track) in self.tracks.iter().enumerate() {
            let figure = self.scene.figure(index);
            match (track, figure.outline()) {
                (None, Outline::Full) => fixed.push(figure.frame()),
                (None, _) => fixed_figures.push(figure),
                (Some(_), Outline::Full) => {}
                (Some(_), outline) => outlines.push((moving, *outline)),
            }
            moving += usize::from(track.is_some());
        }
        let replay = Replay {
            title,
            summary,
            y_down: self.scene.y_down,
            fixed: &fixed,
            fixed_figures: &fixed_figures,
            outlines,
            states: &STATES,
            events: events.iter().take(MOST_EVENTS).map(row).collect(),
            tracks: self.tracks.into_iter().flatten().collect(),
            ..Replay::default()
        };
        replay.write_html(out)
    }
}
