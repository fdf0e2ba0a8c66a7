//! The events that a page or a picture shows.

use rectlide::Ordered;
use rectlide_vehicles::audit::{Collision, Findings, NearMiss, Side};

/// This many events are shown with what went on around them.
const MOST_WITH_CONTEXT: usize = 500;
/// Further collisions are shown without, up to this many in all.
const MOST_COLLISIONS: usize = 20_000;
/// The seconds before and after an event that are its context.
pub const CONTEXT_SECONDS: f64 = 3.0;

/// A collision or a near miss.
pub struct Incident<'a> {
    pub ids: [&'a str; 2],
    obstacle: Option<Side>,
    pub span: [f64; 2],
    /// The time of `point`: the first touch, or the least clearance.
    pub moment: f64,
    /// The time of the greatest depth, or of the least clearance.
    pub worst: f64,
    /// The clearance then; below zero, the depth.
    pub least_gap: f64,
    pub point: [f64; 2],
    pub is_collision: bool,
    pub is_among_worst: bool,
    pub detail: String,
}

impl<'a> Incident<'a> {
    fn of_collision(it: &'a Collision) -> Self {
        let between = if it.sampled == Some(false) {
            ", between samples"
        } else {
            ""
        };
        Self {
            ids: [&it.a, &it.b],
            obstacle: it.obstacle,
            span: [it.start, it.end],
            moment: it.start,
            worst: it.time,
            least_gap: -it.max_depth,
            point: it.point,
            is_collision: true,
            is_among_worst: false,
            detail: format!(
                "{:.3} m deep, closing at {:.2} m/s{between}",
                it.max_depth, it.closing_speed
            ),
        }
    }

    fn of_near_miss(it: &'a NearMiss) -> Self {
        let ttc = (it.min_ttc).map_or(String::new(), |ttc| format!(", {ttc:.2} s to collision"));
        let pet = (it.pet).map_or(String::new(), |pet| {
            format!(", {pet:.2} s of post-encroachment")
        });
        Self {
            ids: [&it.a, &it.b],
            obstacle: it.obstacle,
            span: [it.start, it.end],
            moment: it.time,
            worst: it.time,
            least_gap: it.min_clearance,
            point: it.point,
            is_collision: false,
            is_among_worst: false,
            detail: match it.min_clearance.is_finite() {
                true => format!("{:.3} m clear{ttc}{pet}", it.min_clearance),
                false => format!("not present together{pet}"),
            },
        }
    }

    /// The id of the party that is an obstacle.
    pub fn obstacle(&self) -> Option<&'a str> {
        self.obstacle.map(|side| self.ids[side as usize])
    }

    /// The ids of the others.
    pub fn vehicles(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let obstacle = self.obstacle;
        let sides = [Side::A, Side::B].into_iter().zip(self.ids);
        sides
            .filter(move |it| Some(it.0) != obstacle)
            .map(|it| it.1)
    }

    /// These times with the event's context on either side.
    pub fn around(&self, [start, end]: [f64; 2]) -> [f64; 2] {
        let context = if self.is_among_worst {
            CONTEXT_SECONDS
        } else {
            0.0
        };
        [start - context, end + context]
    }
}

/// The deepest collisions, then the closest near misses, in order of their moments.
pub fn worst<'a>(findings: &'a Findings, group: &str) -> Vec<Incident<'a>> {
    let mut collisions = Vec::from_iter(findings.collisions.iter().filter(|it| it.group == group));
    collisions.order_by(|p, q| q.max_depth.total_cmp(&p.max_depth));
    collisions.truncate(MOST_COLLISIONS);
    let mut near_misses =
        Vec::from_iter(findings.near_misses.iter().filter(|it| it.group == group));
    near_misses.order_by(|p, q| p.min_clearance.total_cmp(&q.min_clearance));
    near_misses.truncate(MOST_WITH_CONTEXT.saturating_sub(collisions.len()));

    let mut all = Vec::from_iter(collisions.into_iter().map(Incident::of_collision));
    all.extend(near_misses.into_iter().map(Incident::of_near_miss));
    (all.iter_mut().take(MOST_WITH_CONTEXT)).for_each(|it| it.is_among_worst = true);
    all.order_by(|p, q| p.moment.total_cmp(&q.moment));
    all
}
