//! The picture of `--svg`: the tracks, and the parties to each event at its worst moment.

use anyhow::Result;
use rectlide::Vec2;
use rectlide_formats::picture::Mark;
use rectlide_formats::{Attributes, Scene};
use rectlide_vehicles::audit::Sample;

use super::excerpt::Excerpt;
use crate::counted;
use crate::picture::Picture;

/// A track has a corner no more often than this share of the vehicle's length.
const SHORTEST_LINE: f64 = 0.5;

impl Excerpt<'_> {
    pub fn draw(&self, picture: &mut Picture, title: &str, y_down: bool) -> Result<()> {
        let mut scene = Scene::default();
        scene.y_down = y_down;
        for obstacle in self.obstacles {
            scene.push_figures(
                "",
                &Vec::from_iter(obstacle.figures()),
                Attributes::wall(None),
            );
        }
        let mut marks = Vec::new();
        for kept in self.vehicles.values() {
            let joined = kept.samples.chunk_by(|a, b| kept.joins(a.time, b.time));
            joined.for_each(|samples| trace(samples, &mut marks));
        }
        let mut collided = Vec::new();
        for incident in self.incidents.iter().filter(|it| it.is_among_worst) {
            for id in incident.vehicles() {
                let first = scene.shapes.len();
                scene.push_figures(
                    id,
                    &self.figures(id, incident.moment),
                    Attributes::default(),
                );
                collided.extend((first..scene.shapes.len()).filter(|_| incident.is_collision));
            }
            let mark = if incident.is_collision {
                Mark::Cross
            } else {
                Mark::Ring
            };
            marks.push(mark(incident.point.into()));
        }
        let mut caption = format!(
            "{title}: {} (×), {} (○)",
            counted(self.findings.collisions.len(), "collision", "collisions"),
            counted(self.findings.near_misses.len(), "near miss", "near misses"),
        );
        if let Some(shown) = self.omission(|it| it.is_among_worst) {
            caption += &format!("; drawn: {shown}");
        }
        if !self.is_whole {
            caption += "; tracks only around each event";
        }
        picture.draw(
            &caption,
            &scene,
            collided.into_iter(),
            marks.iter().copied(),
        )
    }
}

fn trace(samples: &[Sample], marks: &mut Vec<Mark>) {
    let place = |sample: &Sample| Vec2::new(sample.pose.x, sample.pose.y);
    let mut from = place(&samples[0]);
    for (count, sample) in (1..).zip(samples) {
        let to = place(sample);
        if (to - from).length() > SHORTEST_LINE * sample.length || count == samples.len() {
            marks.push(Mark::Track(std::mem::replace(&mut from, to), to));
        }
    }
}
