//! Vehicles on fixed routes: checks the routes, and finds where they cross.

use std::collections::HashSet;

use rectlide::{Obb, Shape, Vec2};

use super::agent::Agent;
use super::route::{Action, Block, NEGLIGIBLE, Route, Step};
use super::traffic::Traffic;
use super::{RoutedVehicle, Waypoint, Work};
use crate::error::{COORDINATES, Error, check};
use crate::layout::{Layout, for_each_pair};
use crate::path::Segment;
use crate::{Move, VehicleType};

/// A route is cut into blocks of this share of its vehicle's length.
const BLOCK_SHARE: f64 = 0.5;
const MAX_BLOCKS: f64 = 2e6;
const MAX_SHARED_BLOCKS: usize = 20_000_000;
/// Headings whose cosine is above this are the same lane, where vehicles simply queue.
const SAME_LANE: f64 = 0.999;

/// The lap that a repeating vehicle adds to its route again and again.
#[derive(Debug)]
pub(super) struct Lap(Route);

impl Lap {
    pub fn extend(&self, route: &mut Route) {
        let Lap(lap) = self;
        let shift = route.end - lap.steps[0].start;
        route.steps.extend(lap.steps.iter().map(|&step| Step {
            start: step.start + shift,
            end: step.end + shift,
            ..step
        }));
        route.blocks.extend(lap.blocks.iter().map(|&block| Block {
            reach: block.reach + shift,
            ..block
        }));
        route.tasks += lap.tasks;
        route.end = lap.end + shift;
    }
}

pub(super) fn build(
    vehicles: &[RoutedVehicle],
    layout: &Layout,
    margin: f64,
) -> Result<(Vec<Agent>, Work, Traffic), Error> {
    let mut ground = Ground::default();
    let mut ids = HashSet::new();
    let (mut agents, mut laps) = (Vec::new(), Vec::new());
    for (index, vehicle) in vehicles.iter().enumerate() {
        let refuse = |problem: String| Error::vehicle(&vehicle.id, problem);
        if !ids.insert(&vehicle.id) {
            return Err(refuse("its id is used twice".into()));
        }
        validate(vehicle).map_err(|error| refuse(error.to_string()))?;
        let (mut route, mut lap) = plan(vehicle).map_err(refuse)?;
        let start = Segment {
            from: route.steps.front().map_or(route.last, |step| step.from),
            travel: Move::default(),
        };
        route
            .blocks
            .push_back(ground.add(index, &vehicle.kind, margin, &start, 0.0));
        check_start(&start, &vehicle.kind, layout).map_err(refuse)?;
        for route in [Some(&mut route), lap.as_mut()].into_iter().flatten() {
            check_fit(route, &vehicle.kind, layout, margin).map_err(refuse)?;
            ground
                .cut(index, &vehicle.kind, margin, route)
                .map_err(refuse)?;
        }
        agents.push(Agent::new(vehicle.kind, route));
        laps.push(lap.map(Lap));
    }
    check_apart(vehicles, &agents)?;

    let (rivals, may_wait) = ground.rivals()?;
    let routes = agents
        .iter_mut()
        .map(|agent| &mut agent.route)
        .chain(laps.iter_mut().flatten().map(|lap| &mut lap.0));
    routes
        .flat_map(|route| &mut route.blocks)
        .for_each(|block| block.may_wait = may_wait[block.key]);
    Ok((
        agents,
        Work::Routes(laps),
        Traffic::new(rivals.len(), rivals),
    ))
}

fn validate(vehicle: &RoutedVehicle) -> Result<(), Error> {
    vehicle.kind.validate()?;
    check("heading", vehicle.heading.unwrap_or(0.0), COORDINATES)?;
    vehicle.route.iter().try_for_each(|point| {
        check("route x", point.x, COORDINATES)?;
        check("route y", point.y, COORDINATES)?;
        check("stop", point.stop.unwrap_or(0.0), 0.0..=1e9)
    })
}

fn position(point: &Waypoint) -> Vec2 {
    Vec2::new(point.x, point.y)
}

fn place(point: Vec2) -> String {
    format!("({:.2}, {:.2})", point.x, point.y)
}

/// The first pass through the waypoints and, if the vehicle repeats, every later one.
fn plan(vehicle: &RoutedVehicle) -> Result<(Route, Option<Route>), String> {
    let Some((first, rest)) = vehicle.route.split_first() else {
        return Err("has no route; give it waypoints, or one to park it".into());
    };
    let start = position(first);
    let away = rest
        .iter()
        .map(|point| position(point) - start)
        .find(|offset| offset.length() > NEGLIGIBLE);
    if vehicle.repeat && away.is_none() {
        return Err(format!(
            "has no route to repeat: it never leaves {}",
            place(start)
        ));
    }
    let pass = |route: &mut Route| {
        for (index, point) in rest.iter().enumerate() {
            route.drive_to(position(point));
            if let Some(seconds) = point.stop.or((index + 1 == rest.len()).then_some(0.0)) {
                route.stop(seconds, true);
            }
        }
    };
    let mut route = Route::new(
        start,
        vehicle
            .heading
            .or(away.map(|to| libm::atan2(to.y, to.x)))
            .unwrap_or(0.0),
    );
    first
        .stop
        .into_iter()
        .for_each(|seconds| route.stop(seconds, false));
    pass(&mut route);
    let lap = vehicle.repeat.then(|| {
        let mut lap = Route::new(route.last.pivot, route.heading);
        lap.drive_to(start);
        first
            .stop
            .into_iter()
            .for_each(|seconds| lap.stop(seconds, true));
        pass(&mut lap);
        lap
    });
    Ok((route, lap))
}

fn check_start(start: &Segment, kind: &VehicleType, layout: &Layout) -> Result<(), String> {
    let footprint = start.from.footprint(kind, 0.0);
    let mut near = Vec::new();
    layout.near(&footprint.bounds(), &mut near);
    if near
        .iter()
        .any(|&i| rectlide::overlaps(&footprint, &layout.shape(i)))
    {
        return Err(format!(
            "starts in a wall or shelf at {}",
            place(start.from.pivot)
        ));
    }
    Ok(())
}

fn check_fit(
    route: &Route,
    kind: &VehicleType,
    layout: &Layout,
    margin: f64,
) -> Result<(), String> {
    let mut near = Vec::new();
    for step in route.steps.iter().filter(|step| step.end > step.start) {
        let way = step.between(step.start, step.end);
        layout.near(&way.bounds(kind, margin), &mut near);
        let hits = near
            .iter()
            .filter_map(|&i| way.first_hit(kind, margin, &layout.shape(i)));
        if let Some(hit) = hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction)) {
            let (from, to) = (place(way.from.pivot), place(way.at(1.0).pivot));
            let doing = if step.action == Action::Drive {
                format!("driving from {from} to {to}")
            } else {
                format!("turning at {from}")
            };
            return Err(format!(
                "does not fit: {doing} it meets a wall or shelf at {} (it is {} x {}, and keeps a margin of {margin})",
                place(hit.point),
                kind.length,
                kind.width,
            ));
        }
    }
    Ok(())
}

fn check_apart(vehicles: &[RoutedVehicle], agents: &[Agent]) -> Result<(), Error> {
    let footprints: Vec<Obb> = agents
        .iter()
        .map(|agent| agent.frame().footprint(&agent.kind, 0.0))
        .collect();
    let mut clash = None;
    for_each_pair(
        &footprints.iter().map(Shape::bounds).collect::<Vec<_>>(),
        |i, j| {
            if rectlide::overlaps(&footprints[i], &footprints[j])
                && clash.is_none_or(|first| (i, j) < first)
            {
                clash = Some((i, j));
            }
        },
    );
    clash.map_or(Ok(()), |(i, j)| {
        let problem = format!(
            "starts on top of vehicle {:?} at {}",
            vehicles[i].id,
            place(footprints[j].center())
        );
        Err(Error::vehicle(&vehicles[j].id, problem))
    })
}

/// The ground of every block of every route.
#[derive(Default)]
struct Ground {
    boxes: Vec<Obb>,
    /// The block of each box.
    keys: Vec<usize>,
    /// For each block, its vehicle and its direction unless it is a turn.
    blocks: Vec<(usize, Option<Vec2>)>,
}

impl Ground {
    fn add(
        &mut self,
        vehicle: usize,
        kind: &VehicleType,
        margin: f64,
        way: &Segment,
        reach: f64,
    ) -> Block {
        let key = self.blocks.len();
        // Between them two blocks keep a little more than the guard's margin, so that the guard
        // never stops a vehicle for one that is waiting in its proper place.
        way.cover(kind, 0.75 * margin, &mut self.boxes);
        self.keys.resize(self.boxes.len(), key);
        self.blocks
            .push((vehicle, (way.travel.turn == 0.0).then_some(way.from.axis)));
        Block {
            key,
            reach,
            tail: 0.0,
            may_wait: true,
        }
    }

    fn cut(
        &mut self,
        vehicle: usize,
        kind: &VehicleType,
        margin: f64,
        route: &mut Route,
    ) -> Result<(), String> {
        for step in route.steps.iter().filter(|step| step.end > step.start) {
            let length = step.end - step.start;
            let count = if step.action == Action::Drive {
                (length / (BLOCK_SHARE * kind.length)).ceil()
            } else {
                1.0
            };
            if self.blocks.len() as f64 + count > MAX_BLOCKS {
                return Err(format!(
                    "with it the routes are over {} vehicle lengths long",
                    MAX_BLOCKS * BLOCK_SHARE
                ));
            }
            for part in 0..count as u32 {
                let [start, end] =
                    [part, part + 1].map(|i| step.start + length * f64::from(i) / count);
                route.blocks.push_back(self.add(
                    vehicle,
                    kind,
                    margin,
                    &step.between(start, end),
                    end,
                ));
            }
        }
        Ok(())
    }

    /// For each block, the blocks of other vehicles that overlap it, and whether one may wait there.
    fn rivals(&self) -> Result<(Vec<Vec<usize>>, Vec<bool>), Error> {
        let mut rivals = vec![Vec::new(); self.blocks.len()];
        let mut may_wait = vec![true; self.blocks.len()];
        let mut shared = 0;
        for_each_pair(
            &self.boxes.iter().map(Shape::bounds).collect::<Vec<_>>(),
            |i, j| {
                let (a, b) = (self.keys[i], self.keys[j]);
                let ((owner_a, lane_a), (owner_b, lane_b)) = (self.blocks[a], self.blocks[b]);
                if owner_a == owner_b
                    || shared > MAX_SHARED_BLOCKS
                    || !rectlide::overlaps(&self.boxes[i], &self.boxes[j])
                {
                    return;
                }
                shared += 1;
                let same_lane = lane_a
                    .zip(lane_b)
                    .is_some_and(|(a, b)| a.dot(b) > SAME_LANE);
                for (key, rival) in [(a, b), (b, a)] {
                    rivals[key].push(rival);
                    may_wait[key] &= same_lane;
                }
            },
        );
        if shared > MAX_SHARED_BLOCKS {
            return Err(Error::Setup(format!(
                "the routes overlap in more than {MAX_SHARED_BLOCKS} places"
            )));
        }
        for list in &mut rivals {
            list.sort_unstable();
            list.dedup();
        }
        Ok((rivals, may_wait))
    }
}
