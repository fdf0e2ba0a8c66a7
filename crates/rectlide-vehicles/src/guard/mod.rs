//! One control tick: a verdict and a speed limit for every vehicle.
//!
//! Each vehicle owns a *stopping zone*, the ground its footprint covers along its path until
//! it can stand. The guard lets a zone grow only over ground that is free of the layout and of
//! every other zone, so it does not matter how hard another vehicle brakes.
//!
//! This is not a certified safety function. `docs/guard.md` lists its assumptions.
//!
//! ```
//! use rectlide_vehicles::guard::{Guard, GuardOptions, Party, Vehicle, Verdict};
//! use rectlide_vehicles::{Pose, VehicleType};
//!
//! let mut guard = Guard::new(&[], GuardOptions::default())?;
//! let mut driving = Vehicle::new(1, VehicleType::default(), Pose::new(0.0, 0.0, 0.0));
//! driving.speed = 1.5;
//! let standing = Vehicle::new(2, VehicleType::default(), Pose::new(2.8, 0.0, 0.0));
//!
//! let advice = guard.tick(&[driving, standing])?;
//! assert_eq!(advice[0].verdict, Verdict::Braking);
//! assert!(advice[0].safe_speed < 1.5);
//! assert_eq!(advice[0].conflict.map(|c| c.other), Some(Party::Vehicle(2)));
//! assert_eq!(advice[1].verdict, Verdict::Clear);
//! # Ok::<(), rectlide_vehicles::Error>(())
//! ```

mod history;
mod judge;
mod leg;
mod signal;
mod stopping;
mod tracked;
mod types;
mod uncontrolled;

use rectlide::{Aabb, Figure, Obb, Ordered, Rect};

use crate::Error;
use crate::footprint::Body;
use crate::layout::{Layout, for_each_pair};
pub(crate) use signal::Signal;
pub(crate) use stopping::Stopping;
use tracked::Tracked;
pub use types::{Advice, Conflict, Fault, GuardOptions, Mode, Party, Vehicle, Verdict};

/// Judges a fleet tick after tick. It remembers each vehicle's last answers by id.
#[derive(Debug)]
pub struct Guard {
    options: GuardOptions,
    layout: Layout,
    /// In the order of the last list, and then those that were missing from it.
    tracked: Vec<Tracked>,
    advice: Vec<Advice>,
    faults: Vec<Fault>,
}

impl Guard {
    /// A guard for vehicles among the walls and shelves of `layout`.
    pub fn new(layout: &[Rect], options: GuardOptions) -> Result<Self, Error> {
        Self::of_layout(Layout::new(layout)?, options)
    }

    /// As [`new`](Self::new), for a layout with round shapes and polygons.
    pub fn with_figures(layout: &[Figure], options: GuardOptions) -> Result<Self, Error> {
        Self::of_layout(Layout::of_figures(layout)?, options)
    }

    fn of_layout(layout: Layout, options: GuardOptions) -> Result<Self, Error> {
        options.validate()?;
        Ok(Self {
            options,
            layout,
            tracked: Vec::new(),
            advice: Vec::new(),
            faults: Vec::new(),
        })
    }

    /// Judges one tick, and answers in the order of `vehicles`. Where two want the same free
    /// ground, the earlier one gets it. The cost grows in step with the number of vehicles.
    ///
    /// An invalid number or a repeated id is an error, and leaves the guard as it was. With
    /// [`GuardOptions::fail_safe`] it is one of the [`faults`](Self::faults), and that vehicle is told to stop.
    pub fn tick(&mut self, vehicles: &[Vehicle]) -> Result<&[Advice], Error> {
        self.take_states(vehicles)?;
        self.survey();
        self.advice.clear();
        for index in 0..self.tracked.len() {
            let advice = self.judge(index);
            let is_along_leg = advice
                .conflict
                .is_none_or(|it| !self.is_uncontrolled(index, it.other));
            let tracked = &mut self.tracked[index];
            if self.options.mode == Mode::Predictive && tracked.state.controlled {
                tracked.grant(&advice, is_along_leg, &self.options);
            }
            self.advice.push(tracked.remember(advice, &self.options));
        }
        Ok(&self.advice[..vehicles.len()])
    }

    /// The stopping zone of the vehicle at `index` in the last tick, as overlapping boxes. For one
    /// that is not controlled, it holds wherever that can be now. Only [`Mode::Predictive`] has zones.
    pub fn zone(&self, index: usize) -> &[Obb] {
        self.tracked.get(index).map_or(&[], |tracked| &tracked.zone)
    }

    /// Under [`GuardOptions::fail_safe`], the vehicles that were missing or invalid at the last tick.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Frees the ground of a vehicle that has left for good. False if the id is not known.
    pub fn remove(&mut self, id: u32) -> bool {
        self.faults.retain(|it| it.id != id);
        let known = (self.tracked.iter_mut()).filter(|it| it.state.id == id && it.is_placed);
        // It keeps its index until the next tick.
        known.map(|it| *it = Tracked::new(id)).count() > 0
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    fn is_uncontrolled(&self, index: usize, other: Party) -> bool {
        let mut near = self.tracked[index]
            .near_vehicles
            .iter()
            .map(|&it| &self.tracked[it].state);
        near.any(|it| !it.controlled && Party::Vehicle(it.id) == other)
    }

    fn take_states(&mut self, vehicles: &[Vehicle]) -> Result<(), Error> {
        let GuardOptions {
            fail_safe, tick, ..
        } = self.options;
        let is_same_list =
            (self.tracked.iter().map(|it| it.state.id)).eq(vehicles.iter().map(|it| it.id));
        let repeated = if is_same_list && !fail_safe {
            Vec::new()
        } else {
            repeated_ids(vehicles)
        };
        let check = |it: &Vehicle| match repeated.binary_search(&it.id) {
            Ok(_) => Err(Error::Setup("its id is used twice".into())),
            Err(_) => it.validate(),
        };
        if !fail_safe {
            (vehicles.iter()).try_for_each(|it| {
                check(it)
                    .and_then(|()| Body::new(it.kind, &it.outline).map(drop))
                    .map_err(|error| Error::vehicle(it.id, error))
            })?;
        }
        if !is_same_list {
            self.relist(vehicles, fail_safe);
        }
        self.faults.clear();
        for (index, tracked) in self.tracked.iter_mut().enumerate() {
            let checked = |it: &Vehicle| {
                if fail_safe {
                    check(it)?;
                }
                tracked.new_body(it)
            };
            let problem = match vehicles.get(index).map(|it| (it, checked(it))) {
                Some((vehicle, Ok(body))) => {
                    tracked.update(vehicle, body, tick);
                    continue;
                }
                Some((vehicle, Err(error))) => {
                    tracked.place_if_new(vehicle, &self.options);
                    error.to_string()
                }
                None => "it is missing from the list".to_owned(),
            };
            tracked.hold(tick);
            self.faults.push(Fault {
                id: tracked.state.id,
                problem,
            });
        }
        Ok(())
    }

    /// Lays out every leg and the zone it is already committed to, and finds what is near.
    fn survey(&mut self) {
        let options = &self.options;
        if options.mode == Mode::Off {
            return;
        }
        let has_people = self.tracked.iter().any(|it| !it.state.controlled);
        let mut patience = 0f64;
        for tracked in self.tracked.iter_mut().filter(|it| it.is_placed) {
            // One that is held has been told to stop, unless it takes no advice.
            if !tracked.is_held || !tracked.state.controlled {
                tracked.survey(options, has_people);
            }
            if has_people && tracked.state.controlled {
                patience = patience.max(tracked.patience(options));
            }
        }
        let regions: Vec<Aabb> = self
            .tracked
            .iter()
            .map(|it| it.region(options, patience))
            .collect();
        for (tracked, region) in self.tracked.iter_mut().zip(&regions) {
            tracked.near_vehicles.clear();
            self.layout.near(region, &mut tracked.near_obstacles);
        }
        for_each_pair(&regions, |i, j| {
            if self.tracked[i].is_placed && self.tracked[j].is_placed {
                self.tracked[i].near_vehicles.push(j);
                self.tracked[j].near_vehicles.push(i);
            }
        });
        (self.tracked.iter_mut()).for_each(|tracked| tracked.near_vehicles.sort_unstable());
    }

    /// Puts what is known of each vehicle at its index, and then any that are missing, by id.
    fn relist(&mut self, vehicles: &[Vehicle], keeps_missing: bool) {
        self.tracked.retain(|it| it.is_placed);
        self.tracked.order_by_key(|it| it.state.id);
        let ids = Vec::from_iter(self.tracked.iter().map(|it| it.state.id));
        let mut known = Vec::from_iter(self.tracked.drain(..).map(Some));
        for vehicle in vehicles {
            let found = ids
                .binary_search(&vehicle.id)
                .ok()
                .and_then(|at| known[at].take());
            self.tracked
                .push(found.unwrap_or_else(|| Tracked::new(vehicle.id)));
        }
        if keeps_missing {
            self.tracked.extend(known.into_iter().flatten());
        }
    }
}

/// In ascending order.
fn repeated_ids(vehicles: &[Vehicle]) -> Vec<u32> {
    let mut ids: Vec<u32> = vehicles.iter().map(|vehicle| vehicle.id).collect();
    ids.order_by(Ord::cmp);
    ids.windows(2)
        .filter(|pair| pair[0] == pair[1])
        .map(|pair| pair[0])
        .collect()
}
