//! A fleet simulator: vehicles with bounded acceleration, braking and turn rate, under the guard.
//!
//! ```
//! use rectlide_vehicles::VehicleType;
//! use rectlide_vehicles::fleet::{RoutedVehicle, Simulation};
//! use rectlide_vehicles::guard::GuardOptions;
//!
//! let vehicles = [
//!     RoutedVehicle::new("east", VehicleType::default(), &[[-8.0, 0.0], [8.0, 0.0]]),
//!     RoutedVehicle::new("north", VehicleType::default(), &[[0.0, -8.0], [0.0, 8.0]]),
//! ];
//! let mut simulation = Simulation::on_routes(&[], &vehicles, GuardOptions::default())?;
//! while !simulation.is_finished() {
//!     for event in simulation.step() {
//!         println!("{:.1} s: {}", event.time, event.kind.name());
//!     }
//! }
//! assert_eq!(simulation.summary().contacts, 0);
//! assert_eq!(simulation.summary().tasks_completed, 2);
//! # Ok::<(), rectlide_vehicles::Error>(())
//! ```

mod agent;
mod contacts;
mod deadlock;
mod dispatch;
mod lanes;
mod right_of_way;
mod route;
mod routed;
mod traffic;
mod types;
mod waits;

use rectlide::{Figure, Obb, Rect};

use crate::guard::{Advice, Guard, GuardOptions, Mode, Party, Vehicle, Verdict};
use crate::{Error, Move};
use agent::{Agent, Order};
use contacts::Contacts;
use deadlock::Deadlocks;
use dispatch::Dispatcher;
use route::{Action, NEGLIGIBLE, Route};
use routed::Lap;
use traffic::Traffic;
pub use types::{
    Event, EventKind, Floor, Lane, Patch, RoutedVehicle, Summary, VehicleState, Wait, Warehouse,
    Waypoint,
};

/// Routes are planned this many tasks ahead, so that the way out of a dead end is known on entry.
const TASKS_AHEAD: usize = 2;

#[derive(Debug)]
enum Work {
    Routes(Vec<Option<Lap>>),
    Tasks(Dispatcher),
}

impl Work {
    fn top_up(&mut self, vehicle: usize, route: &mut Route) {
        while route.tasks < TASKS_AHEAD {
            match self {
                Self::Tasks(dispatcher) => dispatcher.extend(vehicle, route),
                Self::Routes(laps) => match &laps[vehicle] {
                    Some(lap) => lap.extend(route),
                    None => break,
                },
            }
        }
    }
}

fn figures(boxes: &[Rect]) -> Vec<Figure> {
    boxes.iter().map(|&it| it.into()).collect()
}

/// A running simulation. Vehicles are named by their index, in the order they were given.
#[derive(Debug)]
pub struct Simulation {
    options: GuardOptions,
    guard: Guard,
    ids: Vec<String>,
    agents: Vec<Agent>,
    work: Work,
    traffic: Traffic,
    contacts: Contacts,
    deadlocks: Deadlocks,
    waiting: waits::Waiting,
    /// What the guard was shown of the present moment, its answers, and the orders that follow.
    shown: Vec<Vehicle>,
    advice: Vec<Advice>,
    orders: Vec<Order>,
    ticks: u64,
    events: Vec<Event>,
    summary: Summary,
}

impl Simulation {
    /// Vehicles on fixed routes among the walls of `layout`. One that starts in a wall or on
    /// another, has no route or does not fit along it is refused, with the place.
    pub fn on_routes(
        layout: &[Rect],
        vehicles: &[RoutedVehicle],
        options: GuardOptions,
    ) -> Result<Self, Error> {
        Self::on_routes_with_figures(&figures(layout), vehicles, options)
    }

    /// As [`on_routes`](Self::on_routes), for a layout with round shapes and polygons.
    pub fn on_routes_with_figures(
        layout: &[Figure],
        vehicles: &[RoutedVehicle],
        options: GuardOptions,
    ) -> Result<Self, Error> {
        let guard = Guard::with_figures(layout, options)?;
        let (agents, work, traffic) = routed::build(vehicles, guard.layout(), options.margin)?;
        let ids = vehicles.iter().map(|vehicle| vehicle.id.clone()).collect();
        Ok(Self::start(options, guard, ids, agents, work, traffic))
    }

    /// A fleet that drives from one shelf-side cell of `layout` to the next, without end.
    pub fn in_warehouse(
        layout: &[Rect],
        warehouse: &Warehouse,
        options: GuardOptions,
    ) -> Result<Self, Error> {
        Self::in_warehouse_with_figures(&figures(layout), warehouse, options)
    }

    /// As [`in_warehouse`](Self::in_warehouse), for a layout with round shapes and polygons.
    pub fn in_warehouse_with_figures(
        layout: &[Figure],
        warehouse: &Warehouse,
        options: GuardOptions,
    ) -> Result<Self, Error> {
        let guard = Guard::with_figures(layout, options)?;
        let (agents, dispatcher, traffic) =
            Dispatcher::build(warehouse, guard.layout(), options.margin)?;
        let ids = (1..=agents.len())
            .map(|number| number.to_string())
            .collect();
        Ok(Self::start(
            options,
            guard,
            ids,
            agents,
            Work::Tasks(dispatcher),
            traffic,
        ))
    }

    fn start(
        options: GuardOptions,
        guard: Guard,
        ids: Vec<String>,
        mut agents: Vec<Agent>,
        mut work: Work,
        mut traffic: Traffic,
    ) -> Self {
        for (index, agent) in agents.iter_mut().enumerate() {
            work.top_up(index, &mut agent.route);
            traffic.take(index, &mut agent.route);
        }
        let mut simulation = Self {
            shown: agents
                .iter()
                .zip(0..)
                .map(|(agent, id)| Vehicle::new(id, agent.kind, agent.pose()))
                .collect(),
            options,
            guard,
            ids,
            agents,
            work,
            traffic,
            contacts: Contacts::default(),
            deadlocks: Deadlocks::default(),
            waiting: waits::Waiting::new(),
            advice: Vec::new(),
            orders: Vec::new(),
            ticks: 0,
            events: Vec::new(),
            summary: Summary::default(),
        };
        simulation.decide();
        simulation
    }

    /// Advances by one tick of the guard, and returns what happened, in order of time.
    pub fn step(&mut self) -> &[Event] {
        // What was decided at time zero is reported with the first tick.
        if self.ticks > 0 {
            self.events.clear();
        }
        self.drive();
        self.ticks += 1;
        self.decide();
        self.watch_waits();
        &self.events
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.time_after(self.ticks as f64)
    }

    /// Dividing gives 0.3 where multiplying gives 0.30000000000000004.
    fn time_after(&self, ticks: f64) -> f64 {
        ticks / self.options.tick.recip()
    }

    /// The vehicles' ids.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// Every vehicle as it is now.
    pub fn vehicles(&self) -> impl ExactSizeIterator<Item = VehicleState> {
        self.agents.iter().map(Agent::state)
    }

    /// A vehicle's stopping zone, as [`Guard::zone`] gives it.
    pub fn zone(&self, vehicle: usize) -> &[Obb] {
        self.guard.zone(vehicle)
    }

    /// The lanes, and the floor that they do not reach. `None` on fixed routes.
    pub fn floor(&self) -> Option<Floor> {
        match &self.work {
            Work::Tasks(dispatcher) => Some(dispatcher.lanes.describe(self.guard.layout())),
            Work::Routes(_) => None,
        }
    }

    /// Whether every vehicle has reached the end of its route.
    pub fn is_finished(&self) -> bool {
        self.agents.iter().all(|agent| agent.route.steps.is_empty())
    }

    /// The totals so far.
    pub fn summary(&self) -> Summary {
        Summary {
            tasks_completed: self.agents.iter().map(|agent| agent.tasks_completed).sum(),
            min_clearance: self.contacts.min_clearance,
            ..self.summary
        }
    }

    fn drive(&mut self) {
        let tick = self.options.tick;
        let mut targets: Vec<f64> = self
            .agents
            .iter_mut()
            .zip(&self.orders)
            .map(|(a, &order)| a.drive(order, tick))
            .collect();
        let crashes = self.contacts.watch(&self.agents, &targets);
        let planned = if crashes.is_empty() {
            Vec::new()
        } else {
            targets.clone()
        };
        for crash in crashes {
            let time = self.time_after(self.ticks as f64 + crash.fraction);
            let event = |kind| Event {
                time,
                kind,
                vehicles: crash.pair.to_vec(),
                point: crash.point.into(),
            };
            self.summary.contacts += 1;
            self.events.push(event(EventKind::Contact));
            if self.options.mode != Mode::Off {
                self.events
                    .extend([event(EventKind::Braking), event(EventKind::Warning)]);
                for index in crash.pair {
                    let agent = &mut self.agents[index];
                    let stop =
                        agent.progress + (planned[index] - agent.progress) * crash.stopped_at;
                    targets[index] = targets[index].min(stop);
                    agent.emergency_stop();
                }
            }
        }
        self.agents
            .iter_mut()
            .zip(targets)
            .for_each(|(agent, target)| agent.arrive_at(target, tick));
        let longest = self
            .agents
            .iter()
            .map(|agent| agent.waited)
            .max()
            .unwrap_or(0);
        self.summary.longest_wait = self
            .summary
            .longest_wait
            .max(self.time_after(f64::from(longest)));
    }

    /// Plans routes, settles right of way and asks the guard, all for the present moment.
    fn decide(&mut self) {
        self.plan_routes();
        let has_right_of_way = self.options.mode == Mode::Predictive;
        if has_right_of_way {
            self.settle_right_of_way();
        }
        self.orders.clear();
        for (agent, shown) in self.agents.iter().zip(&mut self.shown) {
            let cleared = if has_right_of_way {
                agent.route.cleared
            } else {
                f64::INFINITY
            };
            let until = agent
                .moving_step()
                .map_or(agent.progress, |step| step.end.min(cleared));
            (shown.pose, shown.speed, shown.turn_rate) =
                (agent.pose(), agent.speed, agent.turn_rate);
            let path = shown.path.get_or_insert_default();
            path.clear();
            path.push(if until > agent.progress {
                agent.way_to(until).travel
            } else {
                Move::default()
            });
            self.orders.push(Order { speed: 0.0, until });
        }
        self.advice.clear();
        self.advice.extend(
            self.guard
                .tick(&self.shown)
                .expect("the vehicles were validated at the start"),
        );
        for index in 0..self.agents.len() {
            let (agent, advice, order) = (
                &self.agents[index],
                &self.advice[index],
                &mut self.orders[index],
            );
            order.speed = advice.safe_speed;
            if !advice.may_spin
                && agent
                    .moving_step()
                    .is_some_and(|step| step.action != Action::Drive)
            {
                order.until = agent.progress;
            }
            self.show_signal(index);
        }
    }

    fn plan_routes(&mut self) {
        for (
            index,
            Agent {
                route, progress, ..
            },
        ) in self.agents.iter_mut().enumerate()
        {
            self.work.top_up(index, route);
            if self.options.mode == Mode::Predictive {
                self.traffic.release_passed(route, *progress);
            } else {
                route.blocks.clear();
            }
        }
    }

    /// The vehicle that `index` is slowed by or waits for.
    fn blocker(&self, index: usize) -> Option<usize> {
        let advice = &self.advice[index];
        let guarded = match advice.conflict.map(|conflict| conflict.other) {
            Some(Party::Vehicle(other)) if advice.verdict != Verdict::Clear => Some(other as usize),
            _ => None,
        };
        guarded.or(self.agents[index].yields_to)
    }

    fn show_signal(&mut self, index: usize) {
        let agent = &self.agents[index];
        let giving_way = match agent.yields_to {
            None => Verdict::Clear,
            Some(_)
                if agent.route.cleared - agent.progress
                    < self.braking_distance(agent) + NEGLIGIBLE =>
            {
                Verdict::Braking
            }
            Some(_) => Verdict::Warning,
        };
        let agent = &mut self.agents[index];
        let verdict = agent
            .yield_signal
            .update(giving_way, &self.options)
            .max(self.advice[index].verdict);
        let before = std::mem::replace(&mut agent.verdict, verdict);
        let kind = match verdict {
            Verdict::Clear if before != verdict => EventKind::Clear,
            Verdict::Warning if before < verdict => EventKind::Warning,
            Verdict::Braking if before < verdict => EventKind::Braking,
            _ => return,
        };
        let cause = self.blocker(index).filter(|_| kind != EventKind::Clear);
        self.report(kind, [index].into_iter().chain(cause).collect());
    }

    fn report(&mut self, kind: EventKind, vehicles: Vec<usize>) {
        let point = self.agents[vehicles[0]].pose().center().into();
        self.events.push(Event {
            time: self.time(),
            kind,
            vehicles,
            point,
        });
    }
}
