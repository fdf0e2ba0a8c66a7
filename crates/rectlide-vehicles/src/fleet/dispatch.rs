//! Seeded starting places and tasks for a warehouse fleet.

use std::f64::consts::FRAC_PI_2;

use rectlide::{Shape, Vec2};

use super::Warehouse;
use super::agent::Agent;
use super::lanes::{Lanes, Place};
use super::route::{Block, NEGLIGIBLE, Route};
use super::traffic::Traffic;
use crate::error::{COORDINATES, Error, check};
use crate::layout::Layout;

/// SplitMix64, so that a seed means the same tasks in every version and on every platform.
#[derive(Debug)]
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }
}

/// Where a vehicle's planned route ends, and its own stream of tasks.
#[derive(Debug)]
struct Errands {
    end: Place,
    /// The last of these are the tasks in its route.
    goals: Vec<usize>,
    random: Random,
}

#[derive(Debug)]
pub(super) struct Dispatcher {
    pub lanes: Lanes,
    errands: Vec<Errands>,
    stop_time: f64,
    /// How far past a cell's centre a vehicle has left the cell.
    tail: f64,
}

impl Dispatcher {
    pub fn build(
        warehouse: &Warehouse,
        layout: &Layout,
        margin: f64,
    ) -> Result<(Vec<Agent>, Self, Traffic), Error> {
        let Warehouse {
            vehicles,
            kind,
            cell,
            stop_time,
            seed,
            ..
        } = *warehouse;
        kind.validate()?;
        check("cell", cell, 0.001..=1e4)?;
        check("stop_time", stop_time, 0.0..=1e9)?;
        let lanes = Lanes::new(layout, floor(warehouse, layout)?, cell)?;
        let [stop, _, ..] = lanes.stops[..] else {
            return Err(Error::vehicle(
                1,
                format!("has no route: no two free cells of {cell} x {cell} are connected"),
            ));
        };
        let needed = Vec2::new(
            kind.length + 2.0 * (kind.pivot.abs() + margin),
            kind.width + 2.0 * margin,
        )
        .length();
        if needed > cell {
            let Vec2 { x, y } = lanes.center(stop);
            let problem = format!(
                "does not fit its aisle at ({x:.2}, {y:.2}): turning needs a cell of {:.2}, and the cell is {cell}",
                (needed * 100.0).ceil() / 100.0
            );
            return Err(Error::vehicle(1, problem));
        }
        let cells = 0..lanes.may_wait.len();
        let mut places: Vec<usize> = cells.filter(|&index| lanes.may_wait[index]).collect();
        if places.len() < vehicles {
            // A floor of single-lane aisles has no better places to offer.
            places = lanes.stops.clone();
        }
        if places.len() < vehicles {
            return Err(Error::Setup(format!(
                "the floor has no room for {vehicles} vehicles"
            )));
        }

        let traffic = Traffic::new(lanes.may_wait.len(), Vec::new());
        let tail = (cell + kind.length) / 2.0 + kind.pivot.abs() + margin;
        let mut dispatcher = Self {
            lanes,
            errands: Vec::new(),
            stop_time,
            tail,
        };
        let mut random = Random(seed);
        let place_vehicle = |_| {
            let cell = places.swap_remove(random.below(places.len()));
            let facing = (0..4)
                .find(|&direction| dispatcher.lanes.leads(cell, direction))
                .unwrap_or(0);
            let mut route = Route::new(dispatcher.lanes.center(cell), facing as f64 * FRAC_PI_2);
            dispatcher.add_block(&mut route, cell);
            dispatcher.errands.push(Errands {
                end: (cell, facing),
                goals: Vec::new(),
                random: Random(random.next()),
            });
            Agent::new(kind, route)
        };
        Ok((
            (0..vehicles).map(place_vehicle).collect(),
            dispatcher,
            traffic,
        ))
    }

    fn add_block(&self, route: &mut Route, key: usize) {
        route.blocks.push_back(Block {
            key,
            reach: route.end,
            tail: self.tail,
            may_wait: self.lanes.may_wait[key],
        });
    }

    /// Adds the vehicle's next task to its route.
    pub fn extend(&mut self, vehicle: usize, route: &mut Route) {
        let (errands, stops) = (&mut self.errands[vehicle], &self.lanes.stops);
        // The first turn of the new task extends the reach of the block that was last.
        let was_held = route.held > 0 && route.held == route.blocks.len();
        let mut goal = errands.end.0;
        while goal == errands.end.0 {
            goal = stops[errands.random.below(stops.len())];
        }
        errands.goals.drain(..errands.goals.len() - route.tasks);
        errands.goals.push(goal);
        self.errands[vehicle].end = self.add_task(route, self.errands[vehicle].end, goal);
        if was_held {
            route.hold(route.held);
        }
    }

    fn add_task(&self, route: &mut Route, from: Place, goal: usize) -> Place {
        let end = self.follow(route, from, &self.lanes.find_way(from, goal));
        route.stop(self.stop_time, true);
        end
    }

    fn follow(&self, route: &mut Route, from: Place, way: &[Place]) -> Place {
        for &(cell, _) in way {
            // The turn towards a cell happens inside the one before it.
            route.face(self.lanes.center(cell));
            if let Some(block) = route.blocks.back_mut() {
                block.reach = route.end;
            }
            route.drive_to(self.lanes.center(cell));
            self.add_block(route, cell);
        }
        way.last().copied().unwrap_or(from)
    }

    /// Sends a waiting vehicle to its tasks by way of a nearby free place, if there is one.
    pub fn divert(&mut self, me: usize, agents: &mut [Agent], traffic: &mut Traffic) -> bool {
        let Agent {
            route, progress, ..
        } = &agents[me];
        if route.held > 1 || *progress + NEGLIGIBLE < route.cleared {
            return false;
        }
        let heading = agents[me].pose().heading;
        let here = (
            route.head().key,
            (heading / FRAC_PI_2).round().rem_euclid(4.0) as usize,
        );
        let goals = &self.errands[me].goals[self.errands[me].goals.len() - route.tasks..];
        let mut standing = Route::new(self.lanes.center(here.0), heading);
        standing.end = *progress;
        self.add_block(&mut standing, here.0);

        for way in self.lanes.ways_aside(here, |cell| traffic.is_free(cell)) {
            let mut detour = standing.clone();
            let aside = self.follow(&mut detour, here, &way);
            let wanted = detour.end;
            detour.hold(1);
            let end = goals
                .iter()
                .fold(aside, |from, &goal| self.add_task(&mut detour, from, goal));
            let planned = std::mem::replace(&mut agents[me].route, detour);
            if traffic.claim(agents, me, wanted).is_none() {
                self.errands[me].end = end;
                return true;
            }
            agents[me].route = planned;
        }
        false
    }
}

fn floor(warehouse: &Warehouse, layout: &Layout) -> Result<[Vec2; 2], Error> {
    let bounds = layout
        .boxes()
        .iter()
        .map(|shape| [shape.bounds().min(), shape.bounds().max()]);
    let union = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        [
            Vec2::new(a.x.min(c.x), a.y.min(c.y)),
            Vec2::new(b.x.max(d.x), b.y.max(d.y)),
        ]
    };
    let floor = warehouse
        .floor
        .map(|corners| corners.map(Vec2::from))
        .or_else(|| bounds.reduce(union));
    let floor = floor.ok_or_else(|| {
        Error::Setup("the layout is empty, so there is no floor to drive on".into())
    })?;
    floor
        .iter()
        .flat_map(|corner| [corner.x, corner.y])
        .try_for_each(|value| check("floor", value, COORDINATES))?;
    Ok(floor)
}
