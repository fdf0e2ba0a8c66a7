//! The clearance over an event, for its chart.

use rectlide::{Figure, Ordered};
use rectlide_formats::replay::Curve;

use super::excerpt::{Excerpt, TIME_ROUNDING};
use super::incident::Incident;

/// A curve is read this often at even times, and at up to as many of each vehicle's samples.
const READINGS: usize = 100;
/// The same, of an event that is not among the worst.
const FEW_READINGS: usize = 8;
/// In a sparse log, a curve goes on to the samples before and after, if they are this near.
const FARTHEST_SECONDS: f64 = 60.0;

fn gap(a: &Figure, b: &Figure) -> f64 {
    rectlide::contact(a, b).map_or_else(|| rectlide::distance(a, b), |contact| -contact.depth)
}

impl Excerpt<'_> {
    /// `walls` are the pieces of the incident's obstacle, if it has one.
    pub fn curve(&self, incident: &Incident, walls: &[Figure], zero: f64) -> Curve {
        let reading = |time: f64| {
            let mut vehicles = incident.vehicles().map(|id| self.figures(id, time));
            let (first, second) = (vehicles.next()?, vehicles.next());
            let second = second.as_deref().unwrap_or(walls);
            let gaps = first
                .iter()
                .flat_map(|a| second.iter().map(move |b| gap(a, b)));
            gaps.reduce(f64::min)
        };
        let span = incident.span.map(|time| self.unrounded(incident, time));
        let times = self.times(incident, span).into_iter();
        let mut points = Vec::from_iter(times.map(|time| (time - zero, reading(time))));
        points.dedup_by(|later, earlier| later.1.or(earlier.1).is_none());
        let thresholds = [
            ("near miss", self.options.clearance),
            ("collision", -self.options.min_depth),
        ];
        Curve {
            label: "clearance; below zero, depth",
            unit: "m",
            points,
            span: span.map(|time| time - zero),
            thresholds: thresholds.into_iter().filter(|it| it.1 != 0.0).collect(),
        }
    }

    fn times(&self, incident: &Incident, [start, end]: [f64; 2]) -> Vec<f64> {
        let count = if incident.is_among_worst {
            READINGS
        } else {
            FEW_READINGS
        };
        let worst = self.unrounded(incident, incident.worst);
        // At a sample a size can change, and the worst may be the last instant of the old one.
        let mut times = vec![start, end, worst, worst - TIME_ROUNDING];
        let [mut from, mut to] = incident.around([start, end]);
        for kept in self.parties(incident) {
            let before = kept
                .between(start - FARTHEST_SECONDS, start - TIME_ROUNDING)
                .last();
            let after = kept
                .between(end + TIME_ROUNDING, end + FARTHEST_SECONDS)
                .first();
            from = before.map_or(from, |it| from.min(it.time));
            to = after.map_or(to, |it| to.max(it.time));
        }
        for samples in self.parties(incident).map(|it| it.between(from, to)) {
            let some = samples.iter().step_by(samples.len() / count + 1);
            times.extend(some.map(|it| it.time));
        }
        for ([from, to], count) in [([from, to], count), ([start, end], count / 4)] {
            times.extend((0..=count).map(|step| from + (to - from) * step as f64 / count as f64));
        }
        times.order_by(f64::total_cmp);
        times.dedup();
        times
    }
}
