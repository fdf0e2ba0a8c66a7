//! Gathers the bodies that press on one another into the solver, and applies its answer.

use super::Engine;
use super::contact::Contact;
use super::group::Freedom;
use super::pair::{CREEP, Pair};
use super::solver::{Aim, Member, Row, WALL};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::pair::faces::TOUCH;

/// The steps for which a body counts as part of a crowd, once it could not be solved exactly.
const CROWDED_STEPS: u8 = 4;
/// The impacts in one step for which a body with company is solved exactly.
const MAX_SOLVES: u32 = 32;
const SHAKEN_STEPS: u8 = 12;
const FEW: usize = 32;
/// More pairs than this are worth sifting.
const SIFTED: usize = 8;
/// Of an overlap past this share of what is allowed, `RECOVERY` is pushed out in a step.
const OVERLOOKED: f64 = 0.25;
const RECOVERY: f64 = 0.2;
/// A moving wall gives an island at most this many times the impulse that brings it all up to
/// speed. Past that it is a wedge or a crush, which the sweep sees to.
const PUSH_LIMIT: f64 = 8.0;

#[derive(Clone, Copy)]
enum Occasion {
    /// The start of the step.
    Start,
    /// This pair has met on this face.
    Impact(u32, Contact),
}

impl Engine {
    /// Solves every island that has an awake body. Crowds come first, as they take in what is near.
    pub(super) fn solve_islands(&mut self) {
        self.stamp += 1;
        let mut at = 0;
        while let Some(&index) = self.awake.get(at) {
            at += 1;
            let actor = &self.actors[index as usize];
            if actor.crowded != 0 {
                self.solve_island(index);
            } else if actor.touches != 0 {
                self.seeds.push(index);
            }
        }
        for at in 0..self.seeds.len() {
            self.solve_island(self.seeds[at]);
        }
        self.seeds.clear();
        // What these have woken was asleep on them, but may reach further.
        while let Some(&index) = self.awake.get(at) {
            at += 1;
            self.solve_island(index);
        }
    }

    /// Solves the island of a body, unless that has been done since the last new stamp.
    pub(super) fn solve_island(&mut self, index: u32) {
        if self.marks[index as usize] != self.stamp && self.actors[index as usize].is_dynamic() {
            self.gather(index, 0.0, Occasion::Start);
            if !self.solver.rows.is_empty() {
                self.solve_start();
            }
        }
    }

    fn solve_start(&mut self) {
        let aim = self.aim();
        let is_exact = self.solver.solve_exactly(aim);
        if !is_exact {
            self.solver.solve_roughly(aim);
        }
        let freedom = self.record_rows(0.0, true);
        if !self.is_untangling {
            self.guard_island(freedom);
            if !is_exact {
                self.withhold_unpaid_lifts();
            }
        }
        for place in 1..self.solver.members.len() {
            let (index, velocity) = self.solution(place, aim);
            let actor = &mut self.actors[index as usize];
            actor.velocity = velocity;
            actor.crowded = if is_exact {
                actor.crowded
            } else {
                CROWDED_STEPS
            };
        }
    }

    /// Solves the bodies that touch a pair at its impact. If they are too many, or have had too
    /// many impacts, it changes nothing and returns false.
    pub(super) fn solve_impact(&mut self, id: u32, contact: Contact, time: f64) -> bool {
        self.stamp += 1;
        let Pair { a, b, .. } = self.pairs[id as usize];
        let seed = if self.yields(a) { a } else { b };
        let is_gathered = self.gather(seed, time, Occasion::Impact(id, contact));
        let aim = self.aim();
        if !(is_gathered && self.solver.solve_exactly(aim)) {
            // A few bodies that rattle are no crowd.
            let is_crowd = is_gathered || self.solver.members.len() > FEW;
            for member in self.solver.members[1..].iter().filter(|_| is_crowd) {
                self.actors[member.actor as usize].crowded = CROWDED_STEPS;
            }
            return false;
        }
        if self.lifts_for_free(self.dt - time) && !self.solver.solve_exactly(aim) {
            return false;
        }
        self.record_rows(time, false);
        for place in 1..self.solver.members.len() {
            let (index, velocity) = self.solution(place, aim);
            if self.solver.members.len() > 2 && self.solver.rows.len() > 2 {
                self.actors[index as usize].shaken = SHAKEN_STEPS;
            }
            if velocity != self.actors[index as usize].velocity || index == seed {
                self.redirect(index, velocity, time);
            }
        }
        true
    }

    /// A member and its velocity, less the rounding that would keep it from being at rest.
    fn solution(&self, place: usize, aim: Aim) -> (u32, Vec2) {
        let Vec2 { x, y } = self.solver.velocities[place];
        let cleaned = |speed: f64| if speed.abs() > aim.noise { speed } else { 0.0 };
        (
            self.solver.members[place].actor,
            Vec2::new(cleaned(x), cleaned(y)),
        )
    }

    /// Searches outward from `seed`. Returns whether the island may be solved exactly.
    fn gather(&mut self, seed: u32, time: f64, occasion: Occasion) -> bool {
        self.solver.clear();
        self.sifted.clear();
        self.list_pairs(seed, self.stamp);
        let (is_start, mut searched) = (matches!(occasion, Occasion::Start), 2);
        loop {
            if is_start && self.sifted.len() > SIFTED {
                self.sift_contacts();
            }
            for at in 0..self.sifted.len() {
                let id = self.sifted[at];
                if let Some(contact) = self.contact_for(id, time, occasion) {
                    if self.solver.rows.is_empty() {
                        self.place_of(seed);
                    }
                    self.add_row(id, contact, time, is_start);
                }
            }
            let found = self.solver.members.len();
            if !is_start && !self.count_solve(searched - 1, seed) {
                return false;
            }
            if searched >= found {
                return true;
            }
            self.sifted.clear();
            // An impact stops at the first body that is in a crowd.
            let next = if is_start { found } else { searched + 1 };
            for place in core::mem::replace(&mut searched, next)..next {
                self.list_pairs(self.solver.members[place].actor, self.stamp);
            }
        }
    }

    /// Counts an exact solve for a member, and returns whether it may have that.
    fn count_solve(&mut self, place: usize, seed: u32) -> bool {
        let index = self.solver.members.get(place).map_or(seed, |it| it.actor);
        let actor = &self.actors[index as usize];
        let part = &mut self.parts[actor.part as usize];
        part.solves += u32::from(self.solver.members.len() > 2);
        part.solves <= MAX_SOLVES && actor.crowded == 0
    }

    #[inline]
    fn contact_for(&self, id: u32, time: f64, occasion: Occasion) -> Option<Contact> {
        let pair = &self.pairs[id as usize];
        let contact = match occasion {
            Occasion::Impact(struck, contact) if struck == id => return Some(contact),
            _ if !pair.is_plain && pair.is_crushed => None,
            Occasion::Impact(..) => self.touch(pair, time),
            Occasion::Start if self.is_soft(pair) && !self.is_untangling => {
                self.foreseen_touch(pair)
            }
            Occasion::Start if pair.is_touching && self.is_shaken(pair) => {
                self.foreseen_touch(pair)
            }
            Occasion::Start if pair.is_touching => self.touch(pair, 0.0),
            Occasion::Start => None,
        };
        let [a, b] = self.actors_of(pair);
        contact.filter(|Contact { face, .. }| {
            let rate = || match occasion {
                Occasion::Start => b.before - a.before,
                Occasion::Impact(..) => b.velocity - a.velocity,
            };
            // A bounce has a time of its own, and a rider follows its ground afterwards.
            (!pair.is_bouncy || -face.normal.dot(rate()) <= self.bounce_threshold(pair, face))
                && (pair.is_plain || b.ground != pair.a)
        })
    }

    #[inline]
    fn place_of(&mut self, index: u32) -> u32 {
        if !self.yields(index) {
            return WALL;
        }
        let part = self.part_of(index);
        let (part, actor) = (&mut self.parts[part], &self.actors[index as usize]);
        if part.island != self.stamp {
            (part.island, part.place) = (self.stamp, self.solver.members.len() as u32);
            self.solver.members.push(Member {
                actor: index,
                mass: actor.mass,
                wanted: actor.velocity,
            });
        }
        part.place
    }

    #[inline]
    fn add_row(&mut self, id: u32, Contact { face, turning }: Contact, time: f64, is_start: bool) {
        let Pair { a, b, .. } = self.pairs[id as usize];
        let (mut places, mut normal) = ([self.place_of(a), self.place_of(b)], face.normal);
        let pair = &self.pairs[id as usize];
        let mut actors = self.actors_of(pair);
        let mut wall_velocity = Vec2::ZERO;
        if places[0] == WALL {
            (wall_velocity, normal) = (actors[0].velocity, -normal);
            places.reverse();
            actors.reverse();
        } else if places[1] == WALL {
            wall_velocity = actors[1].velocity;
        }
        let inverse = |k: usize| {
            if places[k] == WALL {
                0.0
            } else {
                1.0 / actors[k].mass
            }
        };
        let mut row = Row {
            a: places[0],
            b: places[1],
            normal,
            inverse_masses: [inverse(0), inverse(1)],
            mass: 1.0 / (inverse(0) + inverse(1)),
            target: -normal.dot(wall_velocity),
            grip: -normal.cross(wall_velocity),
            friction: if self.is_untangling {
                0.0
            } else {
                pair.friction
            },
            limit: if wall_velocity == Vec2::ZERO {
                f64::INFINITY
            } else {
                0.0
            },
            pair: id,
            ..Row::default()
        };
        // A spinner's own push is left to the sweep, which can stop the spin if there is no room.
        if actors[1].kind == BodyKind::Kinematic && actors[1].omega != 0.0 {
            row.target += if actors[0].turns { 0.0 } else { turning };
            row.grip = -normal.cross(self.surface_velocity(pair, &face, time));
            row.limit = 0.0;
        }
        if is_start {
            row.target += self.parting_speed(pair, &Contact { face, turning });
            let kept = if self.is_untangling || !self.bears_load(pair) {
                0.0
            } else {
                face.normal.dot(pair.normal).at_least(0.0)
            };
            (row.impulse, row.rub) = (pair.impulse * kept, pair.rub * kept);
        }
        if is_start && self.is_soft(pair) {
            for index in [a, b] {
                let actor = &mut self.actors[index as usize];
                actor.crowded = actor.crowded.max(actor.is_dynamic().into());
            }
        }
        let pair = &mut self.pairs[id as usize];
        pair.normal = face.normal;
        self.solver.rows.push(row);
    }

    /// How fast a pair should part: a gap may close, and an overlap is worked off.
    #[inline]
    fn parting_speed(&self, pair: &Pair, Contact { face, turning }: &Contact) -> f64 {
        if self.is_untangling {
            return if self.is_tangle(pair, face) {
                face.depth
            } else {
                face.depth.at_most(0.0)
            };
        }
        if face.depth <= 0.0 {
            let is_rounding = -face.depth <= TOUCH * pair.creep() || *turning != 0.0;
            return if is_rounding {
                0.0
            } else {
                face.depth / self.dt
            };
        }
        let excess = face.depth - OVERLOOKED * (2.0 * face.skin + self.slop(pair));
        let [a, b] = self.actors_of(pair);
        if excess <= 0.0 || pair.is_locked || a.spent_until.max(b.spent_until) >= self.tick {
            return 0.0;
        }
        // No faster than the scene moves anyway, however short the step.
        let pace = self.gravity.taxicab() * self.dt + RECOVERY * (b.before - a.before).taxicab();
        (RECOVERY * excess / self.dt).at_most(pace)
    }

    /// The island's scale of speeds. It also sets the limits of the moving walls.
    fn aim(&mut self) -> Aim {
        let (mut mass, mut speed, mut thinnest, mut smallest) = (0.0, 0f64, f64::MAX, f64::MAX);
        for member in &self.solver.members[1..] {
            let actor = &self.actors[member.actor as usize];
            mass += member.mass;
            speed = speed.at_least(member.wanted.taxicab());
            (thinnest, smallest) = (
                thinnest.at_most(actor.thickness),
                smallest.at_most(actor.size()),
            );
        }
        let mut is_pushed = false;
        for row in self.solver.rows.iter_mut().filter(|row| row.limit == 0.0) {
            speed = speed.at_least(row.target.abs() + row.grip.abs());
            row.limit = PUSH_LIMIT * mass * speed;
            row.impulse = row.impulse.at_most(row.limit);
            is_pushed = true;
        }
        Aim {
            noise: 0.1 * CREEP * smallest / self.dt + 8.0 * f64::EPSILON * speed,
            pace: thinnest / self.dt,
            is_pushed,
        }
    }

    /// Notes the solved contacts in their pairs and their group, and returns what the walls leave free.
    fn record_rows(&mut self, time: f64, is_start: bool) -> Freedom {
        let first = self.actors[self.solver.members[1].actor as usize].part as usize;
        for place in 1..self.solver.members.len() {
            let part = self.actors[self.solver.members[place].actor as usize].part as usize;
            self.parts[part].is_damped = true;
            if place > 1 {
                self.unite([first, part]);
            }
        }
        let mut freedom = Freedom::Any;
        for at in 0..self.solver.rows.len() {
            let row = &self.solver.rows[at];
            let (id, pair) = (row.pair, &mut self.pairs[row.pair as usize]);
            if is_start && !self.is_untangling {
                (pair.impulse, pair.rub) = (row.impulse, row.rub);
            }
            let is_pressed = row.impulse > 0.0;
            if is_pressed {
                pair.pressed = self.tick;
            }
            let is_new = is_pressed && !pair.is_touching;
            if row.b == WALL {
                let (member, normal) = (self.solver.members[row.a as usize].actor, row.normal);
                let wall = pair.a ^ pair.b ^ member;
                freedom = freedom.and(Freedom::Along(normal.perp()));
                self.note_press(member, wall, normal);
            }
            if is_new {
                self.meet_ahead(id, time);
            }
        }
        freedom
    }
}
