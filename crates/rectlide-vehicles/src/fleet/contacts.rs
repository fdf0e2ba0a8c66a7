//! Watches what the vehicles really do, apart from the guard: contacts and least clearance.

use rectlide::{Aabb, Motion, Obb, Ordered, Policy, Sweep, SweepOptions, Tolerance, Vec2};

use super::agent::Agent;
use crate::layout::{around, for_each_pair};
use crate::path::Segment;
use crate::vehicle::rounding_depth;

/// How deep a vehicle is in the other by the time an emergency stop has worked.
const STOPPING_DEPTH: f64 = 0.01;

/// Two vehicles begin to overlap.
#[derive(Debug)]
pub(super) struct Crash {
    pub pair: [usize; 2],
    /// The shares of the tick at which they meet, and at which an emergency stop holds them.
    pub fraction: f64,
    pub stopped_at: f64,
    pub point: Vec2,
}

#[derive(Debug, Default)]
pub(super) struct Contacts {
    pub min_clearance: Option<f64>,
    /// The pairs that overlapped at the start of the last tick, or met during it.
    touching: Vec<[usize; 2]>,
    ways: Vec<(Obb, Segment)>,
    regions: Vec<Aabb>,
    neighbours: Neighbours,
}

/// The pairs of vehicles that may be near, until one of them leaves its room.
#[derive(Debug, Default)]
struct Neighbours {
    rooms: Vec<Aabb>,
    pairs: Vec<[usize; 2]>,
}

impl Neighbours {
    /// The pairs of `regions` that overlap. It searches only once in several ticks.
    fn overlapping<'a>(&'a mut self, regions: &'a [Aabb]) -> impl Iterator<Item = [usize; 2]> {
        let width = |it: &Aabb| it.size().x.min(it.size().y);
        // A room that a region has shrunk away from would keep pairs that are far apart.
        let fits = |(room, region): (&Aabb, &Aabb)| {
            let (below, above) = (region.min() - room.min(), room.max() - region.max());
            let spare = 0.0..=2.0 * width(region);
            [below.x, below.y, above.x, above.y]
                .iter()
                .all(|it| spare.contains(it))
        };
        if self.rooms.len() != regions.len() || !self.rooms.iter().zip(regions).all(fits) {
            let room = |it: &Aabb| around(it.min(), it.max(), width(it) / 2.0);
            self.rooms.clear();
            self.rooms.extend(regions.iter().map(room));
            self.pairs.clear();
            for_each_pair(&self.rooms, |i, j| self.pairs.push([i, j]));
        }
        (self.pairs.iter().copied()).filter(|&[i, j]| rectlide::overlaps(&regions[i], &regions[j]))
    }
}

impl Contacts {
    /// The crashes, earliest first, if each vehicle moves on to its progress in `targets`.
    pub fn watch(&mut self, agents: &[Agent], targets: &[f64]) -> Vec<Crash> {
        self.ways.clear();
        self.ways
            .extend(agents.iter().zip(targets).map(|(agent, &target)| {
                let way = agent.way_to(target);
                (way.from.footprint(&agent.kind, 0.0), way)
            }));
        // Of so many chance pairs one is close, which keeps the first search small.
        let first_guess = || {
            let apart = |it: &[(Obb, Segment)]| rectlide::distance(&it[0].0, &it[1].0);
            self.ways.windows(2).map(apart).reduce(f64::min)
        };
        let Some(mut least) = self.min_clearance.or_else(first_guess) else {
            return Vec::new();
        };
        self.regions.clear();
        self.regions.extend(
            agents
                .iter()
                .zip(&self.ways)
                .map(|(agent, (_, way))| way.bounds(&agent.kind, least / 2.0)),
        );

        let (mut crashes, mut touching) = (Vec::new(), Vec::new());
        for [i, j] in self.neighbours.overlapping(&self.regions) {
            let clearance = rectlide::distance(&self.ways[i].0, &self.ways[j].0);
            least = least.min(clearance);
            let travel = |k: usize| {
                let travel = self.ways[k].1.travel;
                travel.distance.abs() + travel.turn.abs() * agents[k].kind.turning_radius()
            };
            let closing = travel(i) + travel(j);
            if clearance > closing {
                continue;
            }
            let Some((fraction, point)) = meeting(&self.ways[i], &self.ways[j]) else {
                continue;
            };
            least = 0.0;
            touching.push([i, j]);
            if self.touching.binary_search(&[i, j]).is_err() {
                let stopped_at = (fraction + STOPPING_DEPTH / closing).min(1.0);
                crashes.push(Crash {
                    pair: [i, j],
                    fraction,
                    stopped_at,
                    point,
                });
            }
        }
        touching.order_by(Ord::cmp);
        (self.min_clearance, self.touching) = (Some(least), touching);
        crashes.order_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.pair.cmp(&b.pair)));
        crashes
    }
}

fn meeting((a, way_a): &(Obb, Segment), (b, way_b): &(Obb, Segment)) -> Option<(f64, Vec2)> {
    let [motion_a, motion_b] = [way_a, way_b].map(|way| way.motion().unwrap_or(Motion::STILL));
    let policy = Policy::default().with_tolerance(Tolerance::Absolute(rounding_depth(a.center())));
    let options = SweepOptions::default().with_policy(policy.unwrap_or_default());
    match rectlide::sweep(a, &motion_a, b, &motion_b, &options) {
        Sweep::Miss => None,
        Sweep::Hit(impact) => Some((impact.time, impact.point)),
        // They graze too closely to tell apart, which must not pass as a miss.
        Sweep::Unresolved { safe_time } => Some((safe_time, (a.center() + b.center()) * 0.5)),
    }
}
