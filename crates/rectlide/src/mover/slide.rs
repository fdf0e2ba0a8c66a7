//! The legs of a move: go to the first face, respond, and go on with the time that is left.

use alloc::vec::Vec;
use core::mem::{replace, take};

use super::limits::{allowed, pinch, upright};
use super::nearby::{Blocker, Nearby};
use super::options::Side;
use super::platform::Clock;
use super::surfaces::{Support, Touched, chief};
use super::{Crush, Move, MoveContact, Response};
use crate::bodies::BodyKind;
use crate::math::{Bound, Scalar, Vec2, narrow};
use crate::ordered::Ordered;
use crate::pair::faces::Hit;
use crate::response::bounce;
use crate::response::planes::Plane;
use crate::shape::{Aabb, Shape};

const MAX_LEGS: u32 = 64;

/// The memory of a [`Slide`].
#[derive(Clone, Debug, Default)]
pub(super) struct Faced {
    pub supports: Vec<Support>,
    pub touched: Vec<Touched>,
    planes: Vec<Plane>,
}

/// What the body stands on.
#[derive(Clone, Copy)]
struct Ground {
    normal: Vec2,
    travel: Vec2,
    /// How high a riser may go from here.
    step: f64,
}

/// Time runs from 0 to 1, so a velocity is a displacement over the whole move.
pub(super) struct Slide<'s, 'a, T> {
    pub nearby: &'s mut Nearby<'a, T>,
    pub faced: &'s mut Faced,
    pub moved: &'s mut Move<T>,
    pub at: Vec2,
    pub time: f64,
    /// With the normal towards the body that pushes.
    pub crush: Option<(Crush<T>, Vec2)>,
    /// Whether a step follows, which passes a push on to dynamic bodies and characters.
    defers: bool,
    /// The move that was asked for, less what risers have taken, and that as the ground bends it.
    asked: Vec2,
    wanted: Vec2,
    ground: Option<Ground>,
    is_leaving: bool,
    has_cornered: bool,
}

impl<'s, 'a, T: Scalar> Slide<'s, 'a, T> {
    #[inline(always)]
    pub fn new(
        nearby: &'s mut Nearby<'a, T>,
        faced: &'s mut Faced,
        moved: &'s mut Move<T>,
        at: Vec2,
        defers: bool,
    ) -> Self {
        Self {
            nearby,
            faced,
            moved,
            at,
            time: 0.0,
            crush: None,
            defers,
            asked: Vec2::ZERO,
            wanted: Vec2::ZERO,
            ground: None,
            is_leaving: false,
            has_cornered: false,
        }
    }

    pub fn run(&mut self, way: Vec2) {
        let start = self.at;
        self.run_phases(way);
        let bodies = self.nearby.bodies;
        let gives_way = |it: &Support| {
            matches!(
                bodies.get(it.index).kind,
                BodyKind::Dynamic | BodyKind::Character
            )
        };
        if !(self.defers && self.crush.is_some() && self.faced.supports.iter().any(gives_way)) {
            return;
        }
        // It goes again among kinematic bodies that stand still, and the step does their pushing.
        let carried = (self.ground).map_or(Vec2::ZERO, |it| self.nearby.rules.sideways(it.travel));
        (self.at, self.time, self.crush, self.has_cornered) = (start, 0.0, None, false);
        self.moved.contacts.clear();
        self.faced.supports.clear();
        self.nearby.clock = Clock {
            stop: 0.0,
            ..Clock::WHOLE
        };
        self.nearby.follow_clock();
        self.run_phases(way + carried);
    }

    fn run_phases(&mut self, way: Vec2) {
        let rules = self.nearby.rules;
        let needs_ground = rules.dt > 0.0 || rules.step_height > 0.0 || rules.snap_distance > 0.0;
        let foresees = rules.dt > 0.0 && self.nearby.clock.stop.is_infinite();
        let phases = if foresees { self.nearby.phases() } else { 1 };
        (self.asked, self.wanted) = (way, way);
        let mut is_grounded = false;
        for phase in 1..=phases {
            if foresees {
                self.nearby.clock = Clock {
                    from: self.time,
                    to: f64::from(phase) / f64::from(phases),
                    at: self.at,
                    ..Clock::WHOLE
                };
                self.nearby.follow_clock();
                self.faced.supports.clear();
            }
            // Among still bodies, a move that is not upward mostly runs into its ground anyway.
            let is_put_off = needs_ground && rules.dt == 0.0 && way.dot(rules.up) <= 0.0;
            self.ground = if needs_ground && !is_put_off {
                self.find_ground()
            } else {
                None
            };
            if phase == 1 {
                let leaves = self
                    .ground
                    .is_none_or(|ground| way.dot(ground.normal) < 0.0);
                self.is_leaving = leaves && way.dot(rules.up) > 0.0;
            }
            self.wanted = self.asked;
            if !self.run_legs(f64::from(phase) / f64::from(phases), is_put_off) {
                return;
            }
            is_grounded |= self.ground.is_some();
            if is_grounded && !self.is_leaving && rules.snap_distance > 0.0 && !self.stands() {
                self.at = self.nearby.snapped(self.at, self.time).unwrap_or(self.at);
            }
        }
    }

    /// Whether it is still on the ground that it ran into last, so that it cannot be snapped lower.
    fn stands(&self) -> bool {
        let Some(support) = self.faced.supports.last().filter(|it| it.is_ground) else {
            return false;
        };
        let down = self.nearby.rules.up * -self.nearby.rules.snap_distance;
        let mut own = (self.nearby.barriers()).filter(|it| it.0.index == support.index);
        own.any(|(obstacle, barrier)| {
            let at = obstacle.relative(self.at, self.time);
            let hit = || barrier.hit(at, down, down.taxicab());
            (obstacle.one_way.is_none() && barrier.is_flush(at, support.normal))
                || hit()
                    .is_some_and(|it| it.time == 0.0 && !it.at_corner && obstacle.blocks(&it.face))
        })
    }

    /// Whether the ground holds the body down, as snapping does.
    pub fn clings(&self) -> bool {
        self.nearby.rules.clings() && !self.is_leaving
    }

    /// Lists what the body touches, with a riser that it is on as ground. Returns how high a riser
    /// may go from there.
    pub fn list_touched(&mut self, with_supports: bool) -> f64 {
        let Faced {
            supports, touched, ..
        } = &mut *self.faced;
        let supports = if with_supports { &supports[..] } else { &[] };
        self.nearby
            .list_touched(self.at, self.time, supports, touched);
        let height = self.nearby.rules.step_height;
        if height == 0.0 || touched.iter().any(|it| it.side == Side::Ground) {
            return height;
        }
        let climbed = touched.iter_mut().find_map(|it| {
            let rest = self.nearby.rest_of_riser(self.at, self.time, it.normal)?;
            it.side = Side::Ground;
            Some(rest)
        });
        climbed.unwrap_or(height)
    }

    fn find_ground(&mut self) -> Option<Ground> {
        let step = self.list_touched(false);
        let &Touched { normal, travel, .. } =
            chief(&self.faced.touched, Side::Ground, self.nearby.tie())?;
        Some(Ground {
            normal,
            travel,
            step,
        })
    }

    /// The ground that it had at an earlier place, among bodies that are still.
    fn find_ground_at(&mut self, earlier: Vec2) -> Option<Ground> {
        let now = replace(&mut self.at, earlier);
        let ground = self.find_ground();
        self.at = now;
        // What follows a hit counts on having the obstacles around it.
        self.nearby.cover(Aabb::point(now));
        ground
    }

    /// The velocity that is wanted, with what the ground adds. Level ground that rises pushes
    /// anyway, and a jump takes only the sideways part.
    fn carried(&self) -> Vec2 {
        let (rules, Some(ground)) = (self.nearby.rules, self.ground) else {
            return self.wanted;
        };
        let pushes = ground.travel.dot(rules.up) > 0.0 && rules.is_level(ground.normal);
        self.wanted
            + if self.is_leaving || pushes {
                rules.sideways(ground.travel)
            } else {
                ground.travel
            }
    }

    /// Returns whether the time `end` was reached.
    fn run_legs(&mut self, end: f64, mut ground_is_put_off: bool) -> bool {
        let (mut velocity, start) = (self.carried(), self.at);
        // The face that the last leg ran along. Its next tile is no new contact.
        let mut followed = None;
        for _ in 0..MAX_LEGS {
            let first = self.advance(velocity, end, &mut followed);
            let slides = first.is_some_and(|it| it.0.response == Response::Slide);
            let is_ground = first.is_some_and(|it| self.nearby.rules.is_ground(it.1.face.normal));
            if take(&mut ground_is_put_off) && !(slides && is_ground) {
                self.ground = self.find_ground_at(start);
            }
            let Some((obstacle, hit)) = first else {
                return true;
            };
            let normal = hit.face.normal;
            if slides
                && !is_ground
                && (self.climb(obstacle, normal, velocity)
                    || self.corner(obstacle, normal, velocity))
            {
                velocity = self.carried();
                continue;
            }
            let is_known = |it: &MoveContact<T>| it.body.index == obstacle.index;
            let is_repeat =
                self.nearby.clock.from > 0.0 && self.moved.contacts.iter().any(is_known);
            if !(slides && hit.time == 0.0 && (followed == Some(normal) || is_repeat)) {
                self.report(obstacle, normal);
            }
            self.respond(obstacle, normal, velocity);
            self.faced.supports.push(Support {
                index: obstacle.index,
                normal,
                travel: obstacle.travel,
                is_ground,
            });
            match self.allowed() {
                Some(allowed) => velocity = allowed,
                None => return false,
            }
        }
        self.moved.unfinished = true;
        self.nearby.clock.stop = self.nearby.clock.stop.at_most(self.time);
        false
    }

    fn respond(&mut self, obstacle: Blocker, normal: Vec2, velocity: Vec2) {
        let rules = self.nearby.rules;
        match obstacle.response {
            Response::Stop => (self.asked, self.wanted) = (Vec2::ZERO, Vec2::ZERO),
            Response::Bounce => {
                self.wanted = bounce(velocity, normal, 1.0);
                self.asked = self.wanted;
            }
            _ if rules.is_ground(normal) => {
                // Of two grounds that lie alike, the one that it mostly stands on carries it.
                let kept = self
                    .ground
                    .filter(|it| it.normal == normal && self.time == self.nearby.clock.from);
                self.ground = Some(Ground {
                    normal,
                    travel: kept.map_or(obstacle.travel, |ground| ground.travel),
                    step: rules.step_height,
                });
                if rules.grip && self.asked.dot(rules.up) <= 0.0 {
                    // Straight down onto the slope, so that the sideways speed stays.
                    let level = rules.sideways(self.wanted);
                    self.wanted = level - rules.up * (level.dot(normal) / rules.up.dot(normal));
                }
            }
            _ => {}
        }
    }

    /// Goes on at `velocity` to the first solid, or to the time `end`.
    fn advance(
        &mut self,
        velocity: Vec2,
        end: f64,
        followed: &mut Option<Vec2>,
    ) -> Option<(Blocker, Hit)> {
        let (from, since, span) = (self.at, self.time, end - self.time);
        let (way, known) = (velocity * span, self.moved.contacts.len());
        let (bodies, center) = (self.nearby.bodies, self.nearby.shape.center());
        let contacts = &mut self.moved.contacts;
        let mut cross = |index, share, normal| {
            let body = bodies.handle(index);
            if contacts.iter().all(|contact| contact.body != body) {
                contacts.push(MoveContact {
                    body,
                    response: Response::Cross,
                    time: T::from_f64(since + span * share),
                    normal: narrow(normal),
                    position: narrow(center + from + way * share),
                });
            }
        };
        let first = self
            .nearby
            .first_hit((from, since), (way, span), &mut cross);
        let share = first.map_or(1.0, |(_, hit)| hit.time);
        (self.at, self.time) = (
            from + way * share,
            if first.is_some() {
                since + span * share
            } else {
                end
            },
        );
        if self.moved.contacts.len() > known {
            let key = |contact: &MoveContact<T>| (contact.time.to_f64().to_bits(), contact.body);
            self.moved.contacts[known..].order_by_key(key);
            let now = T::from_f64(self.time.at_least(since + span * share));
            self.moved.contacts.retain(|contact| contact.time <= now);
        }
        if share > 0.0 && first.is_some() {
            *followed = self.faced.supports.last().map(|support| support.normal);
            let (nearby, at, time) = (&self.nearby, self.at, self.time);
            self.faced.supports.retain(|support| {
                let mut own = nearby.barriers().filter(|it| it.0.index == support.index);
                own.any(|(obstacle, barrier)| {
                    barrier.touches(obstacle.relative(at, time), support.normal)
                })
            });
        }
        first
    }

    fn report(&mut self, obstacle: Blocker, normal: Vec2) {
        self.moved.meet(MoveContact {
            body: self.nearby.bodies.handle(obstacle.index),
            response: obstacle.response,
            time: T::from_f64(self.time),
            normal: narrow(normal),
            position: narrow(self.nearby.shape.center() + self.at),
        });
    }

    /// The velocity nearest to the wanted one that enters none of the supports; `None` in a crush.
    fn allowed(&mut self) -> Option<Vec2> {
        let (rules, bodies) = (self.nearby.rules, self.nearby.bodies);
        let is_barred = |it: &Support| !it.is_ground && it.normal.dot(self.wanted) > 0.0;
        if self.wanted != self.asked && self.faced.supports.iter().any(is_barred) {
            // The rise that grip gave it on a slope would take it up the wall.
            self.wanted = rules.sideways(self.asked);
        }
        let wanted = self.carried();
        let Faced {
            supports, planes, ..
        } = &mut *self.faced;
        let limit = |normal: Vec2, support: &Support| normal.dot(support.travel);
        planes.clear();
        planes.extend(supports.iter().map(|it| Plane {
            normal: it.normal,
            limit: limit(it.normal, it),
        }));
        planes.extend(upright(rules, supports, limit));
        let velocity = allowed(wanted, planes, planes.len() > supports.len(), rules.up);
        let Some([by, against]) = pinch(supports, wanted, velocity.ok()) else {
            return velocity.ok();
        };
        let crush = Crush {
            time: T::from_f64(self.time),
            by: bodies.handle(by.index),
            against: bodies.handle(against.index),
        };
        self.crush = Some((crush, by.normal));
        None
    }

    /// Takes the body up the riser or the lip that it has run into, as far as the move goes.
    fn climb(&mut self, obstacle: Blocker, normal: Vec2, velocity: Vec2) -> bool {
        let rules = self.nearby.rules;
        let speed = rules.sideways(velocity - obstacle.travel);
        if (self.is_leaving && self.ground.is_none() && rules.step_height > 0.0)
            || speed.dot(normal) <= 0.0
        {
            return false;
        }
        let is_upright_box = !self.nearby.bodies.is_outlined(obstacle.index)
            && self.nearby.stored(obstacle.index).to_obb().is_aligned();
        let is_flat = |ground: Option<Ground>| ground.is_some_and(|it| rules.is_level(it.normal));
        if rules.up == Vec2::ZERO
            || (rules.step_height == 0.0 && is_upright_box && is_flat(self.ground))
        {
            return false;
        }
        let Some(ground) = self.ground.or_else(|| self.find_ground()) else {
            return false;
        };
        if self.asked.dot(rules.up) > 0.0 && self.asked.dot(ground.normal) < 0.0 {
            return false;
        }
        let (at, time, height) = (self.at, self.time, ground.step.at_least(self.nearby.lip()));
        let ledge = self.nearby.ledge(at, time, normal, height).filter(|ledge| {
            let is_lip = !(rules.is_level(ground.normal) && rules.is_level(ledge.top));
            is_lip || ledge.rise <= ground.step + self.nearby.foothold()
        });
        let Some(ledge) = ledge else { return false };
        let (left, behind) = (1.0 - time, (at - ledge.lifted).dot(ledge.forward));
        let run = (ledge.run - behind)
            .at_most((speed.dot(ledge.forward) * left).at_least(self.nearby.foothold()));
        let (ahead, _) = self
            .nearby
            .probe(ledge.lifted, time, ledge.forward * (behind + run));
        let (landed, hit) = self
            .nearby
            .probe(ahead, time, rules.up * (at - ahead).dot(rules.up));
        let Some((below, hit)) = hit else {
            return false;
        };
        let own = self.asked.dot(ledge.forward).at_least(0.0);
        self.asked -= ledge.forward * if run < own * left { run / left } else { own };
        self.faced.supports.clear();
        if !rules.is_ground(hit.face.normal) {
            // Part of the way up, it stands as on a tread.
            self.asked = rules.sideways(self.asked);
            self.faced.supports.push(Support {
                index: below.index,
                normal: -rules.up,
                travel: below.travel,
                is_ground: true,
            });
        }
        let step = match rules.is_ground(hit.face.normal) {
            true => rules.step_height,
            false => ground.step - (landed - at).dot(rules.up),
        };
        self.ground = Some(Ground {
            normal: hit.face.normal,
            travel: below.travel,
            step,
        });
        (self.at, self.wanted) = (landed, self.asked);
        true
    }

    /// Nudges the body round a corner that it has only just clipped, once in a move.
    fn corner(&mut self, obstacle: Blocker, normal: Vec2, velocity: Vec2) -> bool {
        let rules = self.nearby.rules;
        let applies = match rules.up == Vec2::ZERO {
            true => velocity.dot(normal) >= velocity.cross(normal).abs(),
            false => rules.side(normal) == Side::Ceiling && self.asked.dot(rules.up) > 0.0,
        };
        if rules.corner_correction == 0.0 || self.has_cornered || !applies {
            return false;
        }
        let beside =
            self.nearby
                .way_round((self.at, self.time), obstacle.index, normal, self.asked);
        if let Some(beside) = beside {
            (self.at, self.has_cornered) = (beside, true);
            self.faced.supports.clear();
        }
        beside.is_some()
    }
}
