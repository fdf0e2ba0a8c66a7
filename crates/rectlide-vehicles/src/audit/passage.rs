//! Post-encroachment: one footprint reaches a place soon after the other has left it.
//!
//! Take a time `s` in one stride and a time `u` in the other. Without turning, the pairs `(s, u)`
//! at which the two footprints meet are a convex polygon, with a side for each separating axis,
//! and the least difference of times is at one of its corners. A turning footprint is frozen and
//! grown by all that it can swing, which bounds the answer, and the stride is halved until that
//! growth is negligible.

use std::f64::consts::PI;

use rectlide::{Figure, Ordered, Vec2};

use super::AuditOptions;
use super::encounter::{Part, examine_all};
use super::episode::Episode;
use super::form::Form;
use super::measures::{Moment, REAR_END_ANGLE, Threat, degrees_between};
use super::site::{Site, own_box};
use super::stride::Stride;
use super::timeline::for_each_shared;
use crate::vehicle::closest_points;

/// Halving ends when the footprints swing less than this many metres, or turn less than this
/// many radians.
const LEAST_SWING: f64 = 2e-4;
const LEAST_TURN: f64 = 1e-5;
/// Or when no time in a half can be this many seconds better than the best.
const ACCURACY: f64 = 5e-4;
/// A round edge is bounded along this many axes, which adds 0.03% to its radius.
const ROUND_AXES: u32 = 64;

/// Two vehicles using one place.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Passage {
    /// Over all places that they use within the threshold, one after the other.
    pub spell: [f64; 2],
    pub pet: f64,
    /// When the first leaves the place of that least time, and when the second reaches it.
    pub times: [f64; 2],
    /// When the two strides start, which settles ties wherever the log is cut.
    pub strides: [f64; 2],
    pub point: [f64; 2],
    pub moment: Moment,
    /// The least distance between those times, and when; none if they share no time.
    pub closest: Option<(f64, f64)>,
    pub threat: Threat,
}

impl Passage {
    pub fn absorb(&mut self, other: &Self) {
        let spell = [
            self.spell[0].min(other.spell[0]),
            self.spell[1].max(other.spell[1]),
        ];
        if (other.pet, other.times, other.strides) < (self.pet, self.times, self.strides) {
            self.clone_from(other);
        }
        self.spell = spell;
    }
}

/// The closest use of one place by two strides.
struct Use<'a> {
    parts: [Part<'a>; 2],
    /// Seconds into each stride.
    after: [f64; 2],
    pet: f64,
    times: [f64; 2],
}

/// Reports the passages of two vehicles whose later stride ends within `times`.
pub(super) fn find(
    [a, b]: [&[Stride]; 2],
    times: &std::ops::Range<f64>,
    site: &Site,
    threshold: f64,
    report: &mut impl FnMut(Passage),
) {
    let mut uses = Vec::new();
    for first in a.iter().filter(|it| it.end < times.end) {
        let from = b.partition_point(|it| {
            it.end < first.start - threshold || it.end.max(first.end) < times.start
        });
        let is_in_time = |it: &&Stride| it.end < times.end && it.start <= first.end + threshold;
        for second in b[from..].iter().take_while(is_in_time) {
            if first.may_share_ground(second) {
                for p in site.parts(first) {
                    uses.extend(
                        site.parts(second)
                            .filter_map(|q| closest_use([p, q], threshold)),
                    );
                }
            }
        }
    }
    uses.order_by(|p, q| p.times[0].total_cmp(&q.times[0]));
    let mut uses = uses.into_iter().peekable();
    while let Some(mut best) = uses.next() {
        let mut spell = best.times;
        while let Some(next) = uses.next_if(|it| it.times[0] <= spell[1]) {
            spell[1] = spell[1].max(next.times[1]);
            if (next.pet, next.times, next.strides()) < (best.pet, best.times, best.strides()) {
                best = next;
            }
        }
        report(best.describe(spell, [a, b], site));
    }
}

impl Use<'_> {
    fn strides(&self) -> [f64; 2] {
        self.parts.map(|it| it.stride.start)
    }

    fn describe(&self, spell: [f64; 2], tracks: [&[Stride]; 2], site: &Site) -> Passage {
        let origin = self.parts[0].stride.center;
        let [a, b] = [0, 1].map(|it| {
            let (part, after) = (&self.parts[it], self.after[it]);
            Figure::place(
                part,
                part.stride.center_after(after, origin),
                part.stride.axis_after(after),
            )
        });
        let nearest = closest_points(&a, &b);
        let own_times = [0, 1].map(|it| self.parts[it].stride.start + self.after[it]);
        let between = self.between(tracks, site);
        Passage {
            spell,
            pet: self.pet,
            times: self.times,
            strides: self.strides(),
            point: (origin + (nearest.on_a + nearest.on_b) * 0.5).into(),
            moment: Moment::new(self.parts.each_ref(), own_times, Vec2::ZERO),
            closest: between.as_ref().map(|it| (it.clearance, it.time)),
            threat: between.map(|it| it.whole_threat()).unwrap_or_default(),
        }
    }

    /// All of the time from leaving to reaching, as one episode.
    fn between(&self, tracks: [&[Stride]; 2], site: &Site) -> Option<Episode> {
        let [a, b] =
            tracks.map(|it| Vec::from_iter(it.iter().filter_map(|it| it.within(self.times))));
        let anything = AuditOptions {
            clearance: 1e9,
            ttc: 0.0,
            ..site.options
        };
        let mut whole: Option<Episode> = None;
        for_each_shared(&a, &b, &(f64::NEG_INFINITY..f64::INFINITY), |a, b| {
            let mut found = Vec::new();
            examine_all(site.parts(a), site.parts(b), (&anything, None), &mut found);
            for episode in found {
                match &mut whole {
                    Some(whole) => whole.absorb(episode),
                    None => whole = Some(episode),
                }
            }
        });
        whole
    }
}

fn closest_use(parts: [Part<'_>; 2], threshold: f64) -> Option<Use<'_>> {
    let whole = parts.map(|it| [0.0, it.stride.end - it.stride.start]);
    if !may_cross(&parts, whole) {
        return None;
    }
    let mut search = Search {
        figures: parts.map(|it| {
            it.piece
                .copied()
                .unwrap_or_else(|| own_box(it.stride).into())
        }),
        parts,
        best: None,
        limit: threshold,
    };
    search.refine(whole);
    let (pet, [s, u]) = search.best?;
    let [a, b] = [parts[0].stride.start + s, parts[1].stride.start + u];
    Some(Use {
        parts,
        after: [s, u],
        pet,
        times: [a.min(b), a.max(b)],
    })
}

/// A span of seconds into each of the two strides.
type Cell = [[f64; 2]; 2];

/// The heading in the middle of a span, and how far it turns to either end.
fn heading(part: &Part, [from, to]: [f64; 2]) -> (f64, f64) {
    let stride = part.stride;
    (
        stride.heading_after((from + to) / 2.0),
        stride.turn_rate.abs() * (to - from) / 2.0,
    )
}

fn may_cross(parts: &[Part; 2], cell: Cell) -> bool {
    let [a, b] = [0, 1].map(|it| heading(&parts[it], cell[it]));
    degrees_between(a.0, b.0) + (a.1 + b.1).to_degrees() >= REAR_END_ANGLE
}

struct Search<'a> {
    parts: [Part<'a>; 2],
    /// In their vehicles' frames.
    figures: [Figure; 2],
    /// The least time, and the seconds into each stride.
    best: Option<(f64, [f64; 2])>,
    /// A time has to be under this to count.
    limit: f64,
}

impl Search<'_> {
    fn refine(&mut self, cell: Cell) {
        let turns = [0, 1].map(|it| heading(&self.parts[it], cell[it]).1);
        // Even a point has a heading to get right.
        let swings = [0, 1].map(|it| turns[it] * self.parts[it].stride.radius.max(1.0));
        let is_leaf = swings[0] + swings[1] < LEAST_SWING || turns[0] + turns[1] < LEAST_TURN;
        let growth = if is_leaf { 0.0 } else { swings[0] + swings[1] };
        let bound = may_cross(&self.parts, cell).then(|| self.least(cell, growth));
        let Some(found) = bound.flatten().filter(|it| it.0 < self.limit) else {
            return;
        };
        if is_leaf {
            (self.best, self.limit) = (Some(found), found.0 - ACCURACY);
            return;
        }
        let wider = usize::from(swings[1] > swings[0]);
        let middle = (cell[wider][0] + cell[wider][1]) / 2.0;
        let mut halves = [cell; 2];
        (halves[0][wider][1], halves[1][wider][0]) = (middle, middle);
        if found.1[wider] > middle {
            halves.reverse();
        }
        halves.into_iter().for_each(|half| self.refine(half));
    }

    /// The least time in `cell` for frozen footprints that have grown by `growth` together.
    fn least(&self, cell: Cell, growth: f64) -> Option<(f64, [f64; 2])> {
        let [a, b] = self.parts.map(|it| it.stride);
        let facing = [0, 1].map(|it| Vec2::from_angle(heading(&self.parts[it], cell[it]).0));
        let corners = [0, 1]
            .map(|it| Vec::from_iter(self.figures[it].vertices().map(|v| v.rotated(facing[it]))));
        let rounding = self.figures[0].radius() + self.figures[1].radius();
        let edges = (0..2).flat_map(|it| {
            self.figures[it]
                .edges()
                .into_iter()
                .map(move |edge| edge.rotated(facing[it]))
        });
        let fan = (0..if rounding > 0.0 { ROUND_AXES } else { 0 })
            .map(|step| Vec2::from_angle(PI * f64::from(step) / f64::from(ROUND_AXES)));

        let [[s0, s1], [u0, u1]] = cell;
        let mut polygon = Vec::from([[s0, u0], [s1, u0], [s1, u1], [s0, u1]].map(Vec2::from));
        for axis in edges.chain(fan).flat_map(|it| [it.perp(), -it.perp()]) {
            let front = corners[0]
                .iter()
                .map(|it| it.dot(axis))
                .fold(f64::MIN, f64::max);
            let back = corners[1]
                .iter()
                .map(|it| it.dot(axis))
                .fold(f64::MAX, f64::min);
            let apart = (b.center - a.center).dot(axis) + back
                - front
                - (rounding + growth) * axis.length();
            let slope = Vec2::new(-a.drift.dot(axis), b.drift.dot(axis));
            polygon = clipped(&polygon, |at| apart + slope.dot(at));
        }
        let delay = |at: Vec2| (b.start - a.start) + (at.y - at.x);
        let order = |p: &Vec2, q: &Vec2| delay(*p).total_cmp(&delay(*q));
        let (low, high) = (
            polygon.iter().copied().min_by(order)?,
            polygon.iter().copied().max_by(order)?,
        );
        Some(match (delay(low), delay(high)) {
            (least, _) if least >= 0.0 => (least, low.into()),
            (_, most) if most <= 0.0 => (most.abs(), high.into()),
            (least, most) => (0.0, (low + (high - low) * (least / (least - most))).into()),
        })
    }
}

/// The part of a convex polygon where a linear function is not above zero.
fn clipped(polygon: &[Vec2], value: impl Fn(Vec2) -> f64) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (value(from), value(to));
        kept.extend((here <= 0.0).then_some(from));
        if here * there < 0.0 {
            kept.push(from + (to - from) * (here / (here - there)));
        }
    }
    kept
}
