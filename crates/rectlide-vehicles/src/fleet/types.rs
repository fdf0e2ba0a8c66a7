//! What a simulation is made from and what it reports.

use crate::guard::Verdict;
use crate::{Pose, VehicleType};

/// A vehicle with a fixed route. It starts at rest on the first waypoint, drives its pivot in
/// straight lines and turns on the spot between them.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct RoutedVehicle {
    /// Its name in events and errors.
    pub id: String,
    /// Its footprint and drive.
    pub kind: VehicleType,
    /// Its waypoints. With only one, it is parked there.
    pub route: Vec<Waypoint>,
    /// Its heading at the start, in radians. By default it faces the second waypoint.
    pub heading: Option<f64>,
    /// Whether it returns from the last waypoint to the first and goes round again.
    pub repeat: bool,
}

impl RoutedVehicle {
    /// A vehicle that drives through `points` once.
    pub fn new(id: impl Into<String>, kind: VehicleType, points: &[[f64; 2]]) -> Self {
        let route = points.iter().map(|&[x, y]| Waypoint::new(x, y)).collect();
        Self {
            id: id.into(),
            kind,
            route,
            ..Self::default()
        }
    }
}

/// A point of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Waypoint {
    /// The pivot's x.
    pub x: f64,
    /// The pivot's y.
    pub y: f64,
    /// Seconds to stand here. On the first waypoint this delays the start; any later stop
    /// completes a task, as does the last waypoint.
    #[cfg_attr(feature = "serde", serde(default))]
    pub stop: Option<f64>,
}

impl Waypoint {
    /// A point to drive through.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y, stop: None }
    }
}

/// A fleet that drives seeded tasks on a grid of lanes laid over the layout.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Warehouse {
    /// How many vehicles there are, named `1` upwards. Default 10.
    pub vehicles: usize,
    /// The type of all of them.
    pub kind: VehicleType,
    /// The side of a cell, and so the width of a lane. Default 1.6.
    pub cell: f64,
    /// The floor as minimum and maximum corner. By default the bounds of the layout.
    pub floor: Option<[[f64; 2]; 2]>,
    /// Seconds at each stop. Default 5.
    pub stop_time: f64,
    /// Chooses starting cells and tasks, which are the same in every guard mode.
    pub seed: u64,
}

impl Default for Warehouse {
    fn default() -> Self {
        Self {
            vehicles: 10,
            kind: VehicleType::default(),
            cell: 1.6,
            floor: None,
            stop_time: 5.0,
            seed: 0,
        }
    }
}

/// One vehicle after a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VehicleState {
    /// Where it is; the heading runs from -π to π.
    pub pose: Pose,
    /// Size along the heading.
    pub length: f64,
    /// Size across the heading.
    pub width: f64,
    /// In m/s.
    pub speed: f64,
    /// Its signal, from the guard or from giving way.
    pub verdict: Verdict,
    /// Stops completed so far.
    pub tasks_completed: u64,
    /// Whether it has reached the end of its route.
    pub arrived: bool,
}

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum EventKind {
    /// A warning signal is raised.
    Warning,
    /// A vehicle brakes for another, or makes an emergency stop.
    Braking,
    /// Two vehicles begin to overlap.
    Contact,
    /// A vehicle's signal is cleared.
    Clear,
    /// Vehicles wait for each other, or for one that will never move.
    Deadlock,
    /// One of the vehicles of a deadlock has moved again.
    #[cfg_attr(feature = "serde", serde(rename = "deadlock_end"))]
    DeadlockEnd,
    /// A vehicle has waited for 180 s, and is in no deadlock.
    Starved,
}

impl EventKind {
    /// `warning`, `braking`, `contact`, `clear`, `deadlock`, `deadlock_end` or `starved`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Braking => "braking",
            Self::Contact => "contact",
            Self::Clear => "clear",
            Self::Deadlock => "deadlock",
            Self::DeadlockEnd => "deadlock_end",
            Self::Starved => "starved",
        }
    }
}

/// Something that happened during a tick.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// Seconds from the start.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// Indices of the vehicles. For a signal, the one that shows it and then the cause.
    pub vehicles: Vec<usize>,
    /// The point of contact; for other kinds, the first vehicle's centre.
    pub point: [f64; 2],
}

/// Totals of a simulation so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// Times that two vehicles began to overlap, between ticks too.
    pub contacts: u64,
    /// Deadlocks reported.
    pub deadlocks: u64,
    /// Stops completed by all vehicles.
    pub tasks_completed: u64,
    /// The least distance between two vehicles at a tick; `None` with fewer than two.
    pub min_clearance: Option<f64>,
    /// The longest that a vehicle with somewhere to go stood still, in seconds.
    pub longest_wait: f64,
    /// Times that a vehicle was reported as starved.
    #[cfg_attr(feature = "serde", serde(default))]
    pub starved: u64,
}

/// The lanes of a [`Warehouse`], and how much of the floor they reach. Areas are in m².
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The side of a cell.
    pub cell: f64,
    /// The cells that vehicles use.
    pub lanes: Vec<Lane>,
    /// All that the layout leaves free.
    pub free_area: f64,
    /// The part of that outside the lanes: along walls, in narrow gaps, and cut off.
    pub unreached_area: f64,
    /// The stretches of free cells that no lane leads to, largest first.
    pub cut_off: Vec<Patch>,
}

/// A stretch of a [`Floor`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// In m².
    pub area: f64,
    /// A place in it.
    pub point: [f64; 2],
}

/// A square of the floor in which vehicles have waited.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// The square's centre.
    pub center: [f64; 2],
    /// The square's side.
    pub side: f64,
    /// Of all vehicles together.
    pub seconds: f64,
}

/// One cell of a [`Floor`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lane {
    /// Its centre.
    pub center: [f64; 2],
    /// Whether it may be left towards +x, +y, -x and -y.
    pub exits: [bool; 4],
}
