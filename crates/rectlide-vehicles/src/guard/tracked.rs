//! What the guard remembers of one vehicle, and the ground that it holds.

use rectlide::{Aabb, Convex, Figure, FigureRef, Obb, Shape, Vec2};

use super::history::Limits;
use super::leg::{AT_REST, Intent, Leg};
use super::{Advice, Conflict, GuardOptions, Mode, Signal, Stopping, Vehicle, Verdict};
use crate::footprint::Body;
use crate::layout::around;
use crate::vehicle::{Frame, oriented};
use crate::{Error, Pose, VehicleOutline, VehicleType};

/// A person who has been missing for longer may be anywhere on a site.
const LONGEST_WANDER: f64 = 3600.0;

#[derive(Debug)]
pub(super) struct Tracked {
    /// The newest valid state, with its age at this tick.
    pub state: Vehicle,
    /// Whether there has been one.
    pub is_placed: bool,
    /// Whether this tick has none, so that it keeps the ground it had.
    pub is_held: bool,
    signal: Signal,
    /// The conflict behind the verdict shown, kept while that verdict is held.
    cause: Option<Conflict>,
    /// Seconds for which an earlier permission to move may still reach the drive.
    permitted_for: f64,
    limits: Limits,
    pub stopping: Stopping,
    pub leg: Leg,
    pub start: Frame,
    pub footprint: Obb,
    /// How much of the leg the zone covers.
    reach: f64,
    pub zone: Vec<Obb>,
    /// For a body that is no box: its pieces, and then figures that fit its zone more closely.
    ground: Vec<Figure>,
    pub near_vehicles: Vec<usize>,
    pub near_obstacles: Vec<usize>,
}

impl Tracked {
    pub fn new(id: u32) -> Self {
        let state = Vehicle::new(id, VehicleType::default(), Pose::default());
        let start = Frame::new(&state.pose, &state.kind);
        Self {
            footprint: start.footprint(&state.kind, 0.0),
            start,
            state,
            is_placed: false,
            is_held: false,
            signal: Signal::default(),
            cause: None,
            permitted_for: 0.0,
            limits: Limits::default(),
            stopping: Stopping::default(),
            leg: Leg::default(),
            reach: 0.0,
            zone: Vec::new(),
            ground: Vec::new(),
            near_vehicles: Vec::new(),
            near_obstacles: Vec::new(),
        }
    }

    /// The body of a valid state, unless it is the one that this has.
    #[inline(always)]
    pub fn new_body(&self, vehicle: &Vehicle) -> Result<Option<Body>, Error> {
        let Vehicle { kind, outline, .. } = vehicle;
        let is_known = self.is_placed && (kind, outline) == (&self.state.kind, &self.state.outline);
        (!is_known).then(|| Body::new(*kind, outline)).transpose()
    }

    /// Takes a valid state, and its body if that is new, unless it was overtaken by the one before it.
    #[inline(always)]
    pub fn update(&mut self, vehicle: &Vehicle, body: Option<Body>, tick: f64) {
        let is_overtaken = self.is_placed
            && vehicle.age > self.state.age + 1.5 * tick
            && (vehicle.pose, vehicle.speed) != (self.state.pose, self.state.speed);
        if is_overtaken {
            self.state.age += tick;
        } else {
            let Vehicle {
                id,
                kind,
                pose,
                speed,
                turn_rate,
                path,
                points,
                age,
                controlled,
                outline,
            } = vehicle;
            // In place, so that the lists keep their memory.
            let state = &mut self.state;
            (state.id, state.controlled) = (*id, *controlled);
            (state.pose, state.age) = (*pose, *age);
            (state.speed, state.turn_rate) = (*speed, *turn_rate);
            state.path.clone_from(path);
            state.points.clone_from(points);
            if let Some(body) = body {
                (state.kind, state.outline) = (*kind, outline.clone());
                self.leg.body = body;
            }
        }
        (self.is_placed, self.is_held) = (true, false);
    }

    /// A newcomer with an invalid state holds at least its footprint, if that much is known.
    pub fn place_if_new(&mut self, vehicle: &Vehicle, options: &GuardOptions) {
        let mut standing = Vehicle {
            outline: vehicle.outline.clone(),
            controlled: vehicle.controlled,
            path: Some(Vec::new()),
            ..Vehicle::new(vehicle.id, vehicle.kind, vehicle.pose)
        };
        if !self.is_placed && standing.validate().is_ok() {
            let body = Body::new(vehicle.kind, &vehicle.outline).unwrap_or_else(|_| {
                standing.outline = VehicleOutline::Full;
                Body::boxed(vehicle.kind)
            });
            self.update(&standing, Some(body), options.tick);
            self.survey(options, false);
        }
    }

    pub fn hold(&mut self, tick: f64) {
        self.is_held = true;
        self.state.age = (self.state.age + tick).min(LONGEST_WANDER);
    }

    /// Lays out the leg, and the zone that the vehicle is already committed to.
    pub fn survey(&mut self, options: &GuardOptions, minds_people: bool) {
        let (vehicle, kind) = (&self.state, self.leg.body.kind);
        self.start = Frame::new(&vehicle.pose, &kind);
        self.footprint = self.start.footprint(&kind, 0.0);
        if !vehicle.controlled {
            self.leg.ground(self.start, 0.0, &mut self.ground);
            let size = [2.0 * self.range_after(0.0); 2];
            self.zone.clear();
            (self.zone).extend(
                (options.mode == Mode::Predictive)
                    .then(|| oriented(self.start.pivot, size, self.start.axis)),
            );
            return;
        }
        let (come, speed) =
            (self.limits).since(vehicle.age, vehicle.speed.abs(), &kind, options.tick);
        let permitted = self.permitted_for > 0.0;
        self.stopping =
            Stopping::new(&kind, options.tick, speed, permitted || speed >= AT_REST).after(come);
        let stopping = &self.stopping;
        let mut room = stopping.with_limit(kind.top_speed);
        if minds_people {
            room = room.max(
                stopping
                    .rest_from(kind.top_speed.max(stopping.late_speed()))
                    .1,
            );
        }
        let horizon = room + speed * options.warning_time + 2.0 * options.standoff;
        self.leg.plan(vehicle, self.start, options, horizon);
        let may_be_turning =
            self.permitted_for + vehicle.age > 0.0 || vehicle.turn_rate.abs() >= AT_REST;
        match self.leg.intent {
            _ if options.mode != Mode::Predictive => {
                self.leg.ground(self.start, 0.0, &mut self.ground)
            }
            Intent::Spin if may_be_turning => self.occupy(self.leg.length),
            Intent::Spin => self.occupy(0.0),
            Intent::Drive | Intent::Halt => self.occupy(stopping.committed()),
        }
    }

    fn occupy(&mut self, reach: f64) {
        self.reach = reach;
        self.leg.zone(self.footprint, reach, &mut self.zone);
        self.leg.ground(self.start, reach, &mut self.ground);
    }

    /// For one that is not controlled: how far from its pivot any part can be, `seconds` from now.
    pub fn range_after(&self, seconds: f64) -> f64 {
        let speed = self.state.kind.top_speed.max(self.state.speed.abs());
        self.leg.body.reach()[0] + speed * (self.state.age + seconds)
    }

    /// Bounds of all that can concern it. No vehicle takes more than `patience` to stand.
    #[inline(always)]
    pub fn region(&self, options: &GuardOptions, patience: f64) -> Aabb {
        match options.mode {
            Mode::Predictive if !self.state.controlled => around(
                self.start.pivot,
                self.start.pivot,
                self.range_after(patience) + options.margin,
            ),
            Mode::Predictive => self.leg.bounds(self.start, options.margin),
            Mode::Reactive | Mode::Off => self.footprint.bounds(),
        }
    }

    pub fn center(&self) -> Vec2 {
        self.state.pose.center()
    }

    /// The footprint, as convex pieces.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = FigureRef<'_, f64>> {
        let whole = self.leg.body.is_box().then(|| self.footprint.figure_ref());
        let pieces = self.ground.iter().take(self.leg.body.pieces.len());
        pieces.map(Convex::figure_ref).chain(whole)
    }

    /// The zone, as convex pieces.
    #[inline]
    pub fn held_ground(&self) -> impl Iterator<Item = FigureRef<'_, f64>> {
        let boxes = self.zone.iter().filter(|_| self.ground.is_empty());
        (boxes.map(Convex::figure_ref)).chain(self.ground.iter().map(Convex::figure_ref))
    }

    /// Grows the zone over the ground that `advice` lets the vehicle use, short of a conflict that
    /// lies along the leg.
    pub fn grant(&mut self, advice: &Advice, is_along_leg: bool, options: &GuardOptions) {
        let reach = match advice.conflict {
            _ if advice.may_spin => self.leg.length,
            _ if advice.safe_speed == 0.0 => 0.0,
            Some(conflict) if advice.verdict != Verdict::Contact && is_along_leg => self
                .stopping
                .usable(advice.safe_speed)
                .min(conflict.distance - options.standoff),
            _ => self.stopping.usable(advice.safe_speed),
        };
        if reach > self.reach {
            self.occupy(reach);
        }
    }

    /// Notes the answer, and gives it with the verdict that is to be shown.
    #[inline(always)]
    pub fn remember(&mut self, now: Advice, options: &GuardOptions) -> Advice {
        let Vehicle { kind, age, .. } = &self.state;
        self.limits.push(now.safe_speed, *age, kind, options.tick);
        self.permitted_for -= options.tick;
        if options.mode == Mode::Predictive && (now.may_spin || now.safe_speed > 0.0) {
            self.permitted_for = kind.reaction_time + options.tick / 2.0;
        }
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
