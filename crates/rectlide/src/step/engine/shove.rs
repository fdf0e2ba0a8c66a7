//! Passes a kinematic body's push along, through dynamic bodies and characters alike.
//!
//! A pushed body gives way to walls and to those that were pushed before it, whatever their
//! masses. If they leave it no way, it goes with the kinematic body, and they give way to it. If
//! even that is barred, it is jammed, and a wall to what is behind it. So a crush is reported only
//! at the near end of a chain whose far end is immovable.

use alloc::vec::Vec;

use super::contact::Contact;
use super::group::State;
use super::pair::Pair;
use super::{Engine, Happening};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::response::planes::{Plane, WEDGE, nearest_allowed};

/// Pushes in quick succession after which a body goes with the kinematic one, and is then jammed.
const MAX_PUSHES: u32 = 8;
const MAX_RIDES: u32 = 64;
/// How often a body takes the lead of a chain in one step. Two kinematic bodies would trade it for ever.
const MAX_OVERTAKES: u32 = 2;
/// A kinematic body's pushes that are this share of the step apart are not in quick succession.
const QUICK: f64 = 1.0 / 256.0;
/// A body that a wedge has thrown keeps, after the step, at most this many times the push's speed.
const KEPT: f64 = 2.0;
/// In a chain of wedges, each multiplies the speed. It is a jam past this many times the push's.
const RUNAWAY: f64 = WEDGE * WEDGE * WEDGE;

/// A character is in the way of a push within this cosine. Further aside, it is only leant on.
const BEYOND: f64 = 0.5;

/// What a pushed body knows of the kinematic one behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Drive {
    /// Its place in the order of precedence: those that go with the kinematic body come first.
    rank: (bool, u32),
    /// The velocity of the surface that pushes, and the direction of the push.
    velocity: Vec2,
    direction: Vec2,
    /// The speed of the kinematic body's own surface, whichever body has taken the lead since.
    source: f64,
}

/// Which body of a pair has to give way, and to what.
#[derive(Clone, Copy)]
pub(super) struct Push {
    target: u32,
    drive: Drive,
}

impl Engine {
    fn drive_of(&self, index: u32) -> Option<Drive> {
        match self.state(index) {
            State::Driven(drive) => Some(drive),
            _ => None,
        }
    }

    fn is_wall(&self, index: u32) -> bool {
        let kind = self.actors[index as usize].kind;
        matches!(kind, BodyKind::Static | BodyKind::Kinematic) || self.state(index) == State::Jammed
    }

    /// Whether a body with this drive has to give way to `other`, which lies along `normal`.
    fn bars(&self, other: u32, normal: Vec2, drive: Option<Drive>) -> bool {
        let is_character = self.actors[other as usize].kind == BodyKind::Character;
        self.is_wall(other)
            || drive.is_some_and(|own| match self.drive_of(other) {
                Some(it) => it.rank < own.rank,
                None => is_character && own.rank.0 && normal.dot(own.direction) < BEYOND,
            })
    }

    /// The push in an impact, if a kinematic body is behind it.
    pub(super) fn push_in(&self, id: u32, contact: &Contact, time: f64) -> Option<Push> {
        let (pair, normal) = (&self.pairs[id as usize], contact.face.normal);
        let [a, b] = self.actors_of(pair);
        let push = |target, drive| Some(Push { target, drive });
        if b.kind == BodyKind::Kinematic {
            let turning = if b.omega == 0.0 { 0.0 } else { contact.turning };
            let speed = turning - normal.dot(b.velocity);
            if speed > 0.0 || pair.is_crushed || a.kind == BodyKind::Character {
                let surface = self.surface_velocity(pair, &contact.face, time);
                let velocity = normal.perp() * normal.cross(surface) - normal * speed;
                let drive = Drive {
                    rank: (true, 0),
                    velocity,
                    direction: -normal,
                    source: velocity.length(),
                };
                return push(pair.a, self.drive_of(pair.a).unwrap_or(drive));
            }
        }
        match [pair.a, pair.b].map(|index| self.drive_of(index)) {
            [None, None] => None,
            [Some(p), Some(q)] if p.rank < q.rank => push(pair.b, q),
            [Some(p), Some(_)] => push(pair.a, p),
            [Some(drive), None] if self.bars(pair.b, normal, Some(drive)) => push(pair.a, drive),
            [None, Some(drive)] if !self.bars(pair.a, -normal, Some(drive)) => push(pair.a, drive),
            [Some(drive), None] | [None, Some(drive)] => push(pair.b, drive),
        }
    }

    fn next_rank(&mut self) -> u32 {
        self.ranks += 1;
        self.ranks
    }

    pub(super) fn shove(
        &mut self,
        id: u32,
        Push { target, mut drive }: Push,
        contact: Contact,
        time: f64,
    ) {
        let b = self.pairs[id as usize].b;
        let (part, is_direct) = (self.part_of(target), self.actors[b as usize].is_driver());
        if self.parts[part].state == State::Jammed {
            return self.crush(id, time);
        }
        if self.drive_of(target).is_none() {
            drive.rank = (true, self.next_rank());
            let speed = self.actors[target as usize].velocity.length();
            self.parts[part].speed_limit = speed.at_least(KEPT * drive.source);
            self.parts[part].stalls = 0;
        }
        let entry = &mut self.parts[part];
        let is_fresh = is_direct && time - entry.stalled_at >= QUICK * self.dt;
        (entry.stalls, entry.stalled_at) = (if is_fresh { 0 } else { entry.stalls + 1 }, time);
        (entry.is_damped, entry.was_held) = (true, false);
        let stalls = entry.stalls;
        let group = self.group_of(target);
        (group.is_powered, group.carrier) = (true, group.carrier.or(Some(drive.velocity)));

        let own = self.actors[target as usize].velocity;
        if drive.rank.0 && stalls <= MAX_PUSHES {
            self.list_planes(target, Some(drive), (id, contact), time);
            let most = own.length() + WEDGE * drive.velocity.length();
            let found = nearest_allowed(own, &self.planes).ok();
            if let Some(velocity) = found.filter(|it| it.length() <= most) {
                self.parts[part].state = State::Driven(drive);
                return self.redirect(target, velocity, time);
            }
        }
        self.jam_spin(target, time);
        if drive.rank.0 {
            drive.rank = (false, self.next_rank());
        }
        let contact = self.turning_contact(&self.pairs[id as usize], time, contact.face);
        self.list_planes(target, Some(drive), (id, contact), time);
        // It keeps ahead of the kinematic body, unless it answers to one itself.
        if !(self.plane_owners.iter()).any(|&owner| self.actors[owner as usize].is_driver()) {
            let (normal, limit) = (-drive.direction, -drive.direction.dot(drive.velocity));
            self.planes.push(Plane { normal, limit });
        }
        let wanted = drive.direction * drive.direction.dot(drive.velocity);
        match nearest_allowed(wanted, &self.planes) {
            Ok(velocity) if stalls <= MAX_RIDES && !self.is_thrown(velocity, drive) => {
                self.parts[part].state = State::Driven(drive);
                self.redirect(target, velocity, time);
            }
            _ if self.overtake(target, drive.source, time) => {}
            _ => self.jam(target, time),
        }
    }

    /// Frees the bodies that bar the hardest push only because they were pushed first, more
    /// slowly or in another direction. Returns whether that has made room.
    fn overtake(&mut self, target: u32, source: f64, time: f64) -> bool {
        let part = self.part_of(target);
        let listed = || self.plane_owners.iter().zip(&self.planes);
        let pushers = listed().filter(|it| it.1.limit < 0.0);
        let Some((&pusher, &Plane { normal, .. })) =
            pushers.min_by(|p, q| p.1.limit.total_cmp(&q.1.limit))
        else {
            return false;
        };
        let (velocity, direction) = (self.actors[pusher as usize].velocity, -normal);
        let is_pushed =
            |owner: u32| owner != target && owner != pusher && self.drive_of(owner).is_some();
        if !listed().any(|it| is_pushed(*it.0)) || self.parts[part].overtakes >= MAX_OVERTAKES {
            return false;
        }
        let walls: Vec<_> = listed()
            .filter(|it| !is_pushed(*it.0))
            .map(|it| *it.1)
            .collect();
        let drive = Drive {
            rank: (false, self.next_rank()),
            velocity,
            direction,
            source,
        };
        let found = nearest_allowed(direction * direction.dot(velocity), &walls).ok();
        let Some(velocity) = found.filter(|&it| !self.is_thrown(it, drive)) else {
            return false;
        };
        for at in 0..self.plane_owners.len() {
            let owner = self.plane_owners[at];
            if owner != pusher && self.drive_of(owner).is_some() {
                self.parts[self.actors[owner as usize].part as usize].state = State::Loose;
            }
        }
        self.parts[part].overtakes += 1;
        self.parts[part].state = State::Driven(drive);
        self.redirect(target, velocity, time);
        true
    }

    fn runs_away(&self, velocity: Vec2, drive: Drive) -> bool {
        drive.source > 0.0 && velocity.length() > RUNAWAY * drive.source + WEDGE * self.fastest
    }

    /// Whether the listed planes are a wedge, with a wall in it, that asks too much of a body.
    fn is_thrown(&self, velocity: Vec2, drive: Drive) -> bool {
        if self.runs_away(velocity, drive) {
            return true;
        }
        let (mut push, mut walls, mut drivers) = (drive.velocity.length(), 0, 0);
        for (plane, &owner) in self.planes.iter().zip(&self.plane_owners) {
            walls += u32::from(self.is_wall(owner));
            drivers += u32::from(self.actors[owner as usize].is_driver());
            push = push.at_least(-plane.limit);
        }
        // Once the kinematic body has stopped, even a narrow wedge lets a crushed one out.
        (drivers > 0 || drive.velocity != Vec2::ZERO)
            && walls > drivers.min(1)
            && velocity.length() > WEDGE * push
    }

    fn jam(&mut self, target: u32, time: f64) {
        self.hold(target, State::Jammed, Vec2::ZERO, time);
        let mut cursor = self.links.start(target);
        while let Some((id, _)) = self.links.next(&mut cursor) {
            if self.pairs[id as usize].is_crushed {
                self.crush(id, time);
            }
        }
    }

    /// Reports that a kinematic body is in the other of the pair, and lets it go on.
    pub(super) fn crush(&mut self, id: u32, time: f64) {
        let Pair { a, b, normal, .. } = self.pairs[id as usize];
        let opposing = self.links.of(a).filter_map(|(id, other)| {
            let pair = &self.pairs[id as usize];
            let towards = if pair.a == a {
                pair.normal
            } else {
                -pair.normal
            };
            let presses = other != b && pair.is_touching && self.touch(pair, time).is_some();
            presses.then_some(((self.is_wall(other), -towards.dot(normal)), other))
        });
        let against = opposing
            .filter(|it| it.0.1 > 0.0)
            .reduce(|p, q| if q.0 > p.0 { q } else { p });
        self.happenings.push(Happening::Crush {
            bodies: [a, b],
            against: against.map(|it| it.1),
            normal,
            time,
        });
        self.lock(id, Some(normal), time);
        self.pairs[id as usize].is_crushed = true;
    }

    /// The velocity nearest to a spinner's own that clears all its walls, if it has room to turn.
    pub(super) fn slide_along_walls(
        &mut self,
        index: u32,
        id: u32,
        contact: Contact,
        time: f64,
    ) -> Option<Vec2> {
        self.list_planes(index, None, (id, contact), time);
        let own = self.actors[index as usize].velocity;
        let asked = (self.planes.iter()).fold(0f64, |most, plane| most.at_least(-plane.limit));
        let found = nearest_allowed(own, &self.planes).ok();
        found.filter(|velocity| velocity.length() <= own.length() + WEDGE * asked)
    }

    /// Lists what a body has to give way to, among the faces that it touches and the one it struck.
    fn list_planes(&mut self, index: u32, drive: Option<Drive>, struck: (u32, Contact), time: f64) {
        self.planes.clear();
        self.plane_owners.clear();
        let mut cursor = self.links.start(index);
        while let Some((id, other)) = self.links.next(&mut cursor) {
            let (pair, actor) = (&self.pairs[id as usize], &self.actors[other as usize]);
            let contact = match id == struck.0 {
                _ if !self.bars(other, Vec2::ZERO, drive) => None,
                true => Some(struck.1),
                false => self.touch(pair, time),
            };
            let Some(Contact { face, turning }) = contact else {
                continue;
            };
            let normal = if pair.a == index {
                face.normal
            } else {
                -face.normal
            };
            if !self.bars(other, normal, drive) {
                continue;
            }
            // A crushed body gets out as soon as there is room.
            let escape = if pair.is_crushed {
                face.depth.at_least(0.0) / (self.dt - time).at_least(0.5 * self.dt)
            } else {
                0.0
            };
            let (limit, owner) = match self.is_foreseen(pair, time) {
                true => (0.0, index),
                false => (normal.dot(actor.velocity) - turning - escape, other),
            };
            // What stands still comes first, and so wins a conflict.
            let at = if limit == 0.0 { 0 } else { self.planes.len() };
            self.planes.insert(at, Plane { normal, limit });
            self.plane_owners.insert(at, owner);
            self.pairs[id as usize].normal = face.normal;
        }
    }
}
