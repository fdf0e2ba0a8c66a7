//! Watches what the vehicles really do, apart from the guard: contacts and least clearance.

use rectlide::{Aabb, Motion, Obb, Ordered, Policy, Sweep, SweepOptions, Tolerance, Vec2};

use super::agent::Agent;
use crate::layout::for_each_pair;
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
        let [(first, _), (second, _), ..] = &self.ways[..] else {
            return Vec::new();
        };
        let mut least = self
            .min_clearance
            .unwrap_or_else(|| rectlide::distance(first, second));
        self.regions.clear();
        self.regions.extend(
            agents
                .iter()
                .zip(&self.ways)
                .map(|(agent, (_, way))| way.bounds(&agent.kind, least / 2.0)),
        );

        let (mut crashes, mut touching) = (Vec::new(), Vec::new());
        for_each_pair(&self.regions, |i, j| {
            let clearance = rectlide::distance(&self.ways[i].0, &self.ways[j].0);
            least = least.min(clearance);
            let travel = |k: usize| {
                let travel = self.ways[k].1.travel;
                travel.distance.abs() + travel.turn.abs() * agents[k].kind.turning_radius()
            };
            let closing = travel(i) + travel(j);
            if clearance > closing {
                return;
            }
            let Some((fraction, point)) = meeting(&self.ways[i], &self.ways[j]) else {
                return;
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
        });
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
