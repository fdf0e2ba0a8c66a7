//! Gathers the bodies that press on one another at one moment, and resolves their contacts.

use super::Stage;
use super::actor::{Actor, blocks};
use super::solver::Constraint;
use crate::bodies::narrow_bounds;
use crate::math::{Scalar, Vec2, widen};
use crate::pair::faces::{Faces, Nearest, Skin, TOUCH};
use crate::pair::{Policy, Touch};
use crate::shape::{Aabb, Rect, Shape};

/// Pushing bodies apart can make new overlaps. What is left after this waits for the next step.
const MAX_PUSHES: u32 = 8;
/// Bounces passed along an island at one moment, for each of its contacts.
const MAX_BOUNCES: usize = 64;
/// What being held costs a body of its impacts, so that a jam is given up quickly.
const COST_OF_HOLD: u32 = 32;

impl<T: Scalar> Stage<'_, T> {
    pub(super) fn skin(&self, a: &Actor, b: &Actor) -> Skin {
        Skin {
            epsilon: T::EPSILON.to_f64(),
            least: (1e-9 * a.size().min(b.size())).max(T::TINY.to_f64()),
        }
    }

    /// Fills `found` with the other actors that `actor` can meet within `bounds`.
    pub(super) fn find_near(&mut self, actor: usize, bounds: &Aabb) {
        let actor = &self.buffers.actors[actor];
        let scale = bounds.largest() + self.bodies.largest_size.to_f64();
        let (index, skin) = (actor.index, self.skin(actor, actor).thickest(scale));
        let (bodies, found) = (&*self.bodies, &mut self.buffers.found);
        found.clear();
        bodies.near(&narrow_bounds(&bounds.grown(TOUCH * skin)), |other| {
            if other != index && bodies.get(index).meets(bodies.get(other)) {
                found.push(other);
            }
        });
        // The order of insertion, so that the tree's shape decides nothing.
        found.sort_unstable_by_key(|&other| bodies.order[other as usize]);
        for at in 0..self.buffers.found.len() {
            self.buffers.found[at] = self.actor_for(self.buffers.found[at]) as u32;
        }
    }

    pub(super) fn is_sensor(&self, actor: usize) -> bool {
        self.bodies.get(self.buffers.actors[actor].index).sensor
    }

    pub(super) fn note_impact(&mut self, pair: [usize; 2], time: f64) {
        let pair = pair.map(|actor| self.buffers.actors[actor].index);
        self.contacts
            .note_impact(self.bodies, pair, T::from_f64(time));
    }

    /// Reports that `pusher` moves into `actor`, with the contact in hand that most opposes it.
    pub(super) fn note_crush(&mut self, actor: usize, pusher: usize, normal: Vec2, time: f64) {
        let Self {
            buffers, bodies, ..
        } = self;
        let own =
            buffers
                .solver
                .constraints
                .iter()
                .filter_map(|c| match (c.a == actor, c.b == actor) {
                    (true, _) => Some((c.b, c.normal.dot(normal))),
                    (_, true) => Some((c.a, -c.normal.dot(normal))),
                    _ => None,
                });
        let against = own
            .filter(|(_, facing)| *facing < 0.0)
            .min_by(|p, q| p.1.total_cmp(&q.1));
        let handle = |actor: usize| bodies.handle(buffers.actors[actor].index);
        let against = against.map(|(other, _)| handle(other));
        self.contacts
            .note_crush(handle(actor), handle(pusher), against, T::from_f64(time));
    }

    fn enlist(&mut self, actor: usize) {
        let buffers = &mut *self.buffers;
        let member = &mut buffers.actors[actor];
        if member.yields() && member.island != buffers.island {
            (member.island, member.turn) = (buffers.island, buffers.members.len());
            buffers.members.push(actor);
        }
    }

    pub(super) fn constrain(&mut self, [a, b]: [usize; 2], face: &Nearest) {
        self.buffers.solver.constraints.push(Constraint {
            a,
            b,
            normal: face.normal,
            depth: if face.depth > 2.0 * face.skin {
                face.depth
            } else {
                0.0
            },
            skin: face.skin,
            target: 0.0,
            slack: 0.0,
            impulse: 0.0,
        });
    }

    /// Finds the yielding bodies joined to `seeds` by contacts, and those contacts.
    pub(super) fn gather(&mut self, seeds: &[usize], time: f64) {
        self.buffers.island += 1;
        self.buffers.members.clear();
        self.buffers.solver.constraints.clear();
        seeds.iter().for_each(|&seed| self.enlist(seed));
        let mut turn = 0;
        while let Some(&a) = self.buffers.members.get(turn) {
            let pose = self.buffers.actors[a].pose(time);
            self.find_near(a, &pose.loose_bounds());
            for at in 0..self.buffers.found.len() {
                let b = self.buffers.found[at] as usize;
                let pair = [&self.buffers.actors[a], &self.buffers.actors[b]];
                let done = pair[1].island == self.buffers.island && pair[1].turn < turn;
                if done || self.is_sensor(a) || self.is_sensor(b) {
                    continue;
                }
                let poses = [pose, pair[1].pose(time)];
                let face =
                    Faces::new(pose, poses[1], self.skin(pair[0], pair[1])).contact(Vec2::ZERO);
                if let Some(face) = face.filter(|face| blocks(pair, poses, face)) {
                    self.constrain([a, b], &face);
                    self.enlist(b);
                }
            }
            turn += 1;
        }
    }

    /// Pushes apart, and then resolves the velocities of, every island with an awake body.
    pub(super) fn resolve_islands(&mut self, time: f64) {
        let before = self.buffers.island;
        let mut seed = 0;
        while seed < self.buffers.actors.len() {
            let actor = &self.buffers.actors[seed];
            let awake = seed < self.buffers.indices.len();
            if !actor.yields() && (awake || actor.moves()) {
                // It may have been put or moved onto a body that is asleep.
                self.find_near(seed, &actor.bounds(time, 0.0));
            } else if actor.yields() && actor.island <= before {
                self.gather(&[seed], time);
                self.push_apart(time);
                self.resolve_velocities(time);
            }
            seed += 1;
        }
    }

    fn push_apart(&mut self, time: f64) {
        for round in 0..=MAX_PUSHES {
            let mut overlaps = false;
            for at in 0..self.buffers.solver.constraints.len() {
                let constraint = &mut self.buffers.solver.constraints[at];
                (constraint.target, constraint.slack) = (constraint.depth, constraint.skin);
                let Constraint {
                    a,
                    b,
                    depth,
                    normal,
                    ..
                } = *constraint;
                self.buffers.actors[a].value = Vec2::ZERO;
                self.buffers.actors[b].value = Vec2::ZERO;
                if depth > 0.0 {
                    overlaps = true;
                    self.note_impact([a, b], time);
                    if round == MAX_PUSHES && self.buffers.actors[b].is_platform() {
                        self.note_crush(a, b, normal, time);
                    }
                }
            }
            if !overlaps || round == MAX_PUSHES {
                return;
            }
            let buffers = &mut *self.buffers;
            buffers.solver.solve(&mut buffers.actors, &buffers.members);
            // The members of this round seed the next, so that none is lost if the island splits.
            let mut seeds = core::mem::take(&mut self.buffers.seeds);
            seeds.clone_from(&self.buffers.members);
            seeds.iter().for_each(|&member| self.push(member, time));
            self.gather(&seeds, time);
            self.buffers.seeds = seeds;
        }
    }

    /// Applies a member's push, but never through a body that does not yield.
    fn push(&mut self, member: usize, time: f64) {
        let (way, pose) = (
            self.buffers.actors[member].value,
            self.buffers.actors[member].pose(time),
        );
        if way == Vec2::ZERO {
            return;
        }
        self.find_near(member, &pose.loose_bounds().stretched(way));
        let mut share = 1.0f64;
        for &other in &self.buffers.found {
            let pair = [
                &self.buffers.actors[member],
                &self.buffers.actors[other as usize],
            ];
            if pair[1].yields() || self.is_sensor(other as usize) {
                continue;
            }
            let poses = [pose, pair[1].pose(time)];
            let faces = Faces::new(pose, poses[1], self.skin(pair[0], pair[1]));
            let hit = faces.hit(Vec2::ZERO, way, way.taxicab());
            if let Some(hit) =
                hit.filter(|hit| hit.speed > hit.face.skin && blocks(pair, poses, &hit.face))
            {
                // The solver sends a body into a platform that it touches only in a crush.
                if hit.face.depth < -TOUCH * hit.face.skin || !pair[1].is_platform() {
                    share = share.min(hit.time);
                }
            }
        }
        self.buffers.actors[member].offset += way * share;
        self.stretch(member, time, 0.0);
    }

    /// Gives the tree, and returns, what an actor covers from `time` on for `span` seconds.
    pub(super) fn stretch(&mut self, actor: usize, time: f64, span: f64) -> Aabb {
        let actor = &mut self.buffers.actors[actor];
        actor.stretched = true;
        let (item, bounds) = (self.bodies.item(actor.index), actor.bounds(time, span));
        self.bodies.tree.update(item, narrow_bounds(&bounds));
        bounds
    }

    /// Sets each constraint's target for velocities, and says whether any is broken.
    pub(super) fn aim_velocities(&mut self, time: f64) -> bool {
        let (actors, mut broken) = (&mut self.buffers.actors, false);
        for constraint in &mut self.buffers.solver.constraints {
            for actor in [constraint.a, constraint.b] {
                actors[actor].value = actors[actor].velocity;
            }
            let pair = [&actors[constraint.a], &actors[constraint.b]];
            let speed = pair[0].velocity.taxicab() + pair[1].velocity.taxicab();
            constraint.target = turning_speed(pair, constraint, time, self.dt);
            constraint.slack = (0.25 * constraint.skin / self.dt).max(16.0 * f64::EPSILON * speed);
            broken |= constraint.shortfall(actors) > 0.0;
        }
        broken
    }

    pub(super) fn resolve_velocities(&mut self, time: f64) {
        if !self.aim_velocities(time) {
            return;
        }
        for at in 0..self.buffers.solver.constraints.len() {
            let constraint = self.buffers.solver.constraints[at];
            if constraint.is_broken(&self.buffers.actors) {
                self.note_impact([constraint.a, constraint.b], time);
            }
        }
        self.bounce();
        let buffers = &mut *self.buffers;
        let solved = buffers.solver.solve(&mut buffers.actors, &buffers.members);
        for at in 0..self.buffers.members.len() {
            let member = self.buffers.members[at];
            let actor = &mut self.buffers.actors[member];
            if actor.value != actor.velocity {
                actor.advance(time);
                actor.velocity = actor.value;
                self.mark_changed(member);
            }
        }
        if !solved {
            self.hold_jammed(time);
        }
    }

    /// Bounces go from pair to pair, which conserves energy however many bodies touch.
    fn bounce(&mut self) {
        let (actors, constraints) = (&mut self.buffers.actors, &self.buffers.solver.constraints);
        let gained = widen(self.options.gravity) * self.dt;
        for _ in 0..MAX_BOUNCES {
            let mut bounced = false;
            for constraint in constraints {
                let (a, b) = (&actors[constraint.a], &actors[constraint.b]);
                // A dynamic body's spin never runs down, so it must not feed the bounce.
                let driven = if b.is_platform() && a.omega == 0.0 {
                    0.0
                } else {
                    constraint.target
                };
                let closing = constraint.shortfall(actors) - driven;
                let restitution = a.restitution.max(b.restitution);
                // What gravity adds in a step or two is the speed of a body at rest.
                if restitution > 0.0
                    && closing > 2.5 * gained.dot(constraint.normal).abs() + constraint.slack
                {
                    constraint.part(actors, closing * (1.0 + restitution));
                    bounced = true;
                }
            }
            if !bounced {
                return;
            }
        }
    }

    fn hold_jammed(&mut self, time: f64) {
        let (actors, constraints) = (&self.buffers.actors, &self.buffers.solver.constraints);
        let bearing = constraints
            .iter()
            .filter(|c| c.impulse > 0.0 && !actors[c.b].yields());
        let mut carriers = bearing.map(|constraint| actors[constraint.b].velocity);
        let first = carriers.next().unwrap_or(Vec2::ZERO);
        let carrier = if carriers.all(|other| other == first) {
            first
        } else {
            Vec2::ZERO
        };
        for at in 0..constraints.len() {
            let constraint = self.buffers.solver.constraints[at];
            if !constraint.is_broken(&self.buffers.actors) {
                continue;
            }
            for jammed in [constraint.a, constraint.b] {
                let actor = &mut self.buffers.actors[jammed];
                if actor.yields() {
                    actor.hold(time, carrier);
                    actor.impacts = actor.impacts.saturating_add(COST_OF_HOLD);
                    self.mark_changed(jammed);
                }
            }
        }
    }

    pub(super) fn mark_changed(&mut self, actor: usize) {
        if !core::mem::replace(&mut self.buffers.actors[actor].pending, true) {
            self.buffers.changed.push(actor);
        }
    }
}

/// How fast a pair has to part so that their turning does not carry them into each other.
fn turning_speed(pair: [&Actor; 2], constraint: &Constraint, time: f64, dt: f64) -> f64 {
    let [a, b] = pair;
    if a.omega == 0.0 && b.omega == 0.0 {
        return 0.0;
    }
    let poses: [Rect; 2] = pair.map(|actor| actor.pose(time));
    let touching = Policy {
        absolute: 2.0 * TOUCH * constraint.skin,
        ..Policy::new(Touch::Include)
    };
    let Some(found) = touching.contact_points(&poses[0], &poses[1]) else {
        return 0.0;
    };
    let closing = |point: Vec2| {
        let [from_a, from_b] = poses.map(|pose| (point - pose.center()).perp());
        constraint.normal.dot(from_a * a.omega - from_b * b.omega)
    };
    let fastest = found
        .points()
        .iter()
        .fold(f64::NEG_INFINITY, |most, &point| most.max(closing(point)));
    // The paths curve. A little more speed keeps the next impact a twentieth of a radian away.
    let (spin, reach) = (
        a.omega.abs() + b.omega.abs(),
        (poses[1].center() - poses[0].center()).length(),
    );
    let speed = spin * reach + 2.0 * (a.velocity - b.velocity).length();
    fastest + spin * (speed * dt).min(0.05 * reach)
}
