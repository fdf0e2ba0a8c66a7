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

mod leg;
mod signal;
mod stopping;
mod types;

use std::collections::BTreeMap;

use rectlide::{Aabb, Obb, Rect, Shape};

use crate::Error;
use crate::layout::{Layout, for_each_pair};
use crate::vehicle::Frame;
use crate::vehicle::rounding_depth;
use leg::{AT_REST, Intent, Leg};
pub(crate) use signal::Signal;
pub(crate) use stopping::Stopping;
pub use types::{Advice, Conflict, GuardOptions, Mode, Party, Vehicle, Verdict};

/// Judges a fleet tick after tick. It remembers each vehicle's last answers by id.
#[derive(Debug)]
pub struct Guard {
    options: GuardOptions,
    layout: Layout,
    tracked: Vec<Tracked>,
    advice: Vec<Advice>,
    footprints: Vec<Obb>,
    regions: Vec<Aabb>,
}

#[derive(Debug, Default)]
struct Tracked {
    id: u32,
    signal: Signal,
    /// The conflict behind the verdict shown, kept while that verdict is held.
    cause: Option<Conflict>,
    /// Seconds for which an earlier permission to move may still reach the drive.
    permitted_for: f64,
    stopping: Stopping,
    leg: Leg,
    /// How much of the leg the zone covers.
    reach: f64,
    zone: Vec<Obb>,
    near_vehicles: Vec<usize>,
    near_obstacles: Vec<usize>,
}

impl Guard {
    /// A guard for vehicles among the walls and shelves of `layout`.
    pub fn new(layout: &[Rect], options: GuardOptions) -> Result<Self, Error> {
        options.validate()?;
        Ok(Self {
            options,
            layout: Layout::new(layout)?,
            tracked: Vec::new(),
            advice: Vec::new(),
            footprints: Vec::new(),
            regions: Vec::new(),
        })
    }

    /// Judges one tick, and answers in the order of `vehicles`. Where two want the same free
    /// ground, the earlier one gets it. The cost grows in step with the number of vehicles.
    ///
    /// An invalid number or a repeated id is an error, and leaves the guard as it was.
    pub fn tick(&mut self, vehicles: &[Vehicle]) -> Result<&[Advice], Error> {
        for vehicle in vehicles {
            vehicle
                .validate()
                .map_err(|error| Error::vehicle(vehicle.id, error))?;
        }
        self.match_ids(vehicles)?;
        self.survey(vehicles);
        self.advice.clear();
        for (index, vehicle) in vehicles.iter().enumerate() {
            let advice = self.judge(index, vehicle);
            let advice = self.tracked[index].remember(advice, &self.options);
            self.advice.push(advice);
        }
        Ok(&self.advice)
    }

    /// The stopping zone of the vehicle at `index` in the last tick, as overlapping boxes.
    /// Only [`Mode::Predictive`] has zones.
    pub fn zone(&self, index: usize) -> &[Obb] {
        self.tracked.get(index).map_or(&[], |tracked| &tracked.zone)
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    fn match_ids(&mut self, vehicles: &[Vehicle]) -> Result<(), Error> {
        if self
            .tracked
            .iter()
            .map(|t| t.id)
            .eq(vehicles.iter().map(|v| v.id))
        {
            return Ok(());
        }
        let mut ids: Vec<u32> = vehicles.iter().map(|vehicle| vehicle.id).collect();
        ids.sort_unstable();
        if let Some(pair) = ids.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::vehicle(pair[0], "its id is used twice"));
        }
        let mut known: BTreeMap<u32, Tracked> = self.tracked.drain(..).map(|t| (t.id, t)).collect();
        let recall = |v: &Vehicle| {
            known.remove(&v.id).unwrap_or_else(|| Tracked {
                id: v.id,
                ..Tracked::default()
            })
        };
        self.tracked.extend(vehicles.iter().map(recall));
        Ok(())
    }

    /// Lays out every leg and the zone it is already committed to, and finds what is near.
    fn survey(&mut self, vehicles: &[Vehicle]) {
        let options = &self.options;
        self.footprints.clear();
        self.regions.clear();
        if options.mode == Mode::Off {
            return;
        }
        for (tracked, vehicle) in self.tracked.iter_mut().zip(vehicles) {
            let (kind, speed) = (&vehicle.kind, vehicle.speed.abs());
            let start = Frame::new(&vehicle.pose, kind);
            let footprint = start.footprint(kind, 0.0);
            let permitted = tracked.permitted_for > 0.0;
            let stopping = Stopping::new(kind, options.tick, speed, permitted || speed >= AT_REST);
            let horizon = stopping.with_limit(kind.top_speed)
                + speed * options.warning_time
                + 2.0 * options.standoff;
            tracked.leg.plan(
                vehicle,
                start,
                options.tick,
                stopping.unavoidable(),
                horizon,
            );
            tracked.stopping = stopping;
            tracked.reach = match tracked.leg.intent {
                Intent::Spin if permitted || vehicle.turn_rate.abs() >= AT_REST => {
                    tracked.leg.length
                }
                Intent::Spin => 0.0,
                Intent::Drive | Intent::Halt => stopping.committed(),
            };
            let region = if options.mode == Mode::Predictive {
                tracked
                    .leg
                    .zone(footprint, tracked.reach, &mut tracked.zone);
                tracked.leg.bounds(start, options.margin)
            } else {
                footprint.bounds()
            };
            tracked.near_vehicles.clear();
            self.layout.near(&region, &mut tracked.near_obstacles);
            self.footprints.push(footprint);
            self.regions.push(region);
        }
        for_each_pair(&self.regions, |i, j| {
            self.tracked[i].near_vehicles.push(j);
            self.tracked[j].near_vehicles.push(i);
        });
        self.tracked
            .iter_mut()
            .for_each(|tracked| tracked.near_vehicles.sort_unstable());
    }

    fn judge(&mut self, index: usize, vehicle: &Vehicle) -> Advice {
        let unhindered = Advice {
            safe_speed: vehicle.kind.top_speed,
            may_spin: true,
            ..Advice::default()
        };
        if self.options.mode == Mode::Off {
            return unhindered;
        }
        let contacts = self.contacts(index);
        let mut advice = match self.options.mode {
            Mode::Predictive => self.look_ahead(index, vehicle, &contacts),
            Mode::Reactive | Mode::Off => unhindered,
        };
        if let Some(deepest) = contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) {
            let tracked = &self.tracked[index];
            let crawl = self.options.crawl_speed;
            let reach = match tracked.leg.intent {
                Intent::Spin => tracked.leg.length,
                Intent::Drive | Intent::Halt => tracked.stopping.with_limit(crawl),
            };
            let may_leave = vehicle.speed.abs() <= crawl + AT_REST
                && tracked.leg.intent != Intent::Halt
                && contacts
                    .iter()
                    .all(|touch| tracked.leg.backs_away(reach, &touch.shape, touch.depth));
            advice = Advice {
                verdict: Verdict::Contact,
                safe_speed: if may_leave {
                    advice.safe_speed.min(crawl)
                } else {
                    0.0
                },
                may_spin: advice.may_spin && may_leave,
                conflict: Some(deepest.conflict),
            };
        }
        if self.options.mode == Mode::Predictive {
            self.tracked[index].grant(&advice, self.footprints[index], &self.options);
        }
        advice
    }

    fn near_obstacles(&self, index: usize) -> impl Iterator<Item = (Party, Rect)> {
        self.tracked[index]
            .near_obstacles
            .iter()
            .map(|&i| (Party::Obstacle(i), self.layout.boxes()[i]))
    }

    fn contacts(&self, index: usize) -> Vec<Overlap> {
        let vehicles = self.tracked[index].near_vehicles.iter();
        let vehicles = vehicles.map(|&i| {
            (
                Party::Vehicle(self.tracked[i].id),
                Rect::from(self.footprints[i]),
            )
        });
        let overlap = |(other, shape): (Party, Rect)| {
            let found = rectlide::contact_points(&self.footprints[index], &shape)
                .filter(|found| found.contact.depth > rounding_depth(found.points()[0]))?;
            let points = found.points();
            let point = ((points[0] + points[points.len() - 1]) * 0.5).into();
            let conflict = Conflict {
                other,
                distance: 0.0,
                time: 0.0,
                point,
            };
            Some(Overlap {
                conflict,
                shape,
                depth: found.contact.depth,
            })
        };
        vehicles
            .chain(self.near_obstacles(index))
            .filter_map(overlap)
            .collect()
    }

    /// The nearest thing along the leg, other than what the vehicle is in contact with.
    fn first_conflict(
        &self,
        index: usize,
        vehicle: &Vehicle,
        contacts: &[Overlap],
    ) -> Option<Conflict> {
        let Tracked {
            leg, near_vehicles, ..
        } = &self.tracked[index];
        let zones = near_vehicles.iter().map(|&i| &self.tracked[i]);
        let zones = zones.flat_map(|other| {
            other
                .zone
                .iter()
                .map(|part| (Party::Vehicle(other.id), Rect::from(*part)))
        });
        let mut nearest: Option<Conflict> = None;
        for (other, shape) in zones.chain(self.near_obstacles(index)) {
            if contacts.iter().any(|touch| touch.conflict.other == other) {
                continue;
            }
            let reach = nearest.map_or(leg.length, |conflict| conflict.distance);
            if let Some((distance, point)) = leg.first_hit(reach, self.options.margin, &shape) {
                nearest = Some(Conflict {
                    other,
                    distance,
                    time: 0.0,
                    point: point.into(),
                });
            }
        }
        nearest.map(
            |Conflict {
                 distance,
                 other,
                 point,
                 ..
             }| {
                let (distance, time) = match leg.intent {
                    Intent::Spin => (
                        0.0,
                        distance / (vehicle.kind.turning_radius() * vehicle.kind.turn_rate),
                    ),
                    _ if vehicle.speed.abs() >= AT_REST => {
                        (distance, distance / vehicle.speed.abs())
                    }
                    _ => (
                        distance,
                        (2.0 * distance / vehicle.kind.acceleration).sqrt(),
                    ),
                };
                Conflict {
                    other,
                    distance,
                    time,
                    point,
                }
            },
        )
    }

    fn look_ahead(&self, index: usize, vehicle: &Vehicle, contacts: &[Overlap]) -> Advice {
        let Tracked { leg, stopping, .. } = &self.tracked[index];
        let GuardOptions {
            standoff,
            warning_time,
            ..
        } = self.options;
        let speed = vehicle.speed.abs();
        let allowed = if leg.intent == Intent::Drive {
            vehicle.kind.top_speed
        } else {
            0.0
        };
        let Some(conflict) = self.first_conflict(index, vehicle, contacts) else {
            return Advice {
                safe_speed: allowed,
                may_spin: leg.intent == Intent::Spin,
                ..Advice::default()
            };
        };
        let free = conflict.distance - standoff;
        // A vehicle at rest waits for real room instead of inching forward.
        let waits = speed < AT_REST && free < standoff;
        let limit = if waits {
            0.0
        } else {
            stopping.safe_speed(free)
        };
        let verdict = if limit < speed || limit == 0.0 {
            Verdict::Braking
        } else if free < stopping.with_limit(speed) + speed * warning_time {
            Verdict::Warning
        } else {
            Verdict::Clear
        };
        Advice {
            verdict,
            safe_speed: limit.min(allowed),
            may_spin: false,
            conflict: Some(conflict),
        }
    }
}

struct Overlap {
    conflict: Conflict,
    shape: Rect,
    depth: f64,
}

impl Tracked {
    /// Grows the zone over the ground that `advice` lets the vehicle use.
    fn grant(&mut self, advice: &Advice, footprint: Obb, options: &GuardOptions) {
        let reach = match advice.conflict {
            _ if advice.may_spin => self.leg.length,
            _ if advice.safe_speed == 0.0 => 0.0,
            Some(conflict) if advice.verdict != Verdict::Contact => self
                .stopping
                .usable(advice.safe_speed)
                .min(conflict.distance - options.standoff),
            _ => self.stopping.usable(advice.safe_speed),
        };
        if reach > self.reach {
            self.reach = reach;
            self.leg.zone(footprint, reach, &mut self.zone);
        }
        self.permitted_for -= options.tick;
        if advice.may_spin || advice.safe_speed > 0.0 {
            self.permitted_for = self.stopping.reaction_time() + options.tick / 2.0;
        }
    }

    fn remember(&mut self, now: Advice, options: &GuardOptions) -> Advice {
        let verdict = self.signal.update(now.verdict, options);
        if now.conflict.is_some() || verdict == Verdict::Clear {
            self.cause = now.conflict;
        }
        Advice {
            verdict,
            conflict: self.cause,
            ..now
        }
    }
}
