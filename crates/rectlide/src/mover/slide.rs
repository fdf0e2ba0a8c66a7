//! The legs of a move: go to the first face, respond, and go on with the time that is left.

use alloc::vec::Vec;

use super::nearby::{Blocker, Nearby, Support};
use super::options::Rules;
use super::{Crush, MoveContact, Response};
use crate::bodies::narrow;
use crate::math::{Scalar, Vec2};
use crate::pair::faces::{Hit, TOUCH};
use crate::response::planes::{Plane, nearest_allowed};
use crate::response::{bounce, slide};
use crate::shape::Shape;

const MAX_LEGS: u32 = 64;

/// Time runs from 0 to 1, so a velocity is a displacement over the whole move.
pub(super) struct Slide<'a, T> {
    pub nearby: Nearby<'a, T>,
    pub rules: &'a Rules,
    pub supports: &'a mut Vec<Support>,
    pub planes: &'a mut Vec<Plane>,
    pub contacts: Vec<MoveContact<T>>,
    pub at: Vec2,
    pub time: f64,
    pub crush: Option<Crush<T>>,
    pub unfinished: bool,
}

impl<T: Scalar> Slide<'_, T> {
    pub fn run(&mut self, mut wanted: Vec2) {
        let rules = self.rules;
        let needs_ground = rules.dt > 0.0 || rules.step_height > 0.0 || rules.snap_distance > 0.0;
        let start = needs_ground
            .then(|| self.nearby.surfaces(self.at, 0.0, &[])[0])
            .flatten();
        let mut ground = start.map(|ground| (ground.normal, ground.travel));
        let jumping = wanted.dot(rules.up) > 0.0;
        let mut velocity = wanted + carry(ground, wanted);
        // The face that the last leg ran along. Its next tile is no new contact.
        let mut followed = None;
        for _ in 0..MAX_LEGS {
            let Some((obstacle, hit)) = self.advance(velocity, &mut followed) else {
                if !jumping && ground.is_some() {
                    self.snap();
                }
                return;
            };
            let normal = hit.face.normal;
            let is_ground = rules.is_ground(normal);
            let slides = obstacle.response == Response::Slide;
            if slides
                && !is_ground
                && !jumping
                && ground.is_some()
                && self.step_up(normal, velocity)
            {
                self.supports.clear();
                continue;
            }
            if !(slides && followed == Some(normal) && hit.time == 0.0) {
                self.report(
                    obstacle.index,
                    obstacle.response,
                    (self.at, self.time),
                    normal,
                );
            }
            match obstacle.response {
                Response::Stop => wanted = Vec2::ZERO,
                Response::Bounce => wanted = bounce(velocity, normal, 1.0),
                _ if is_ground => {
                    ground = Some((normal, obstacle.travel));
                    if rules.grip && !jumping {
                        // Straight down onto the slope, so that the sideways speed stays.
                        let level = rules.sideways(wanted);
                        wanted = level - rules.up * (level.dot(normal) / rules.up.dot(normal));
                    }
                }
                _ => {}
            }
            self.supports.push(Support {
                index: obstacle.index,
                normal,
                travel: obstacle.travel,
                is_ground,
            });
            match self.allowed(wanted + carry(ground, wanted)) {
                Some(allowed) => velocity = allowed,
                None => return,
            }
        }
        self.unfinished = true;
    }

    /// Goes on at `velocity` to the first solid, or to the end of the move.
    fn advance(&mut self, velocity: Vec2, followed: &mut Option<Vec2>) -> Option<(Blocker, Hit)> {
        let (from, since, span) = (self.at, self.time, 1.0 - self.time);
        let (way, known) = (velocity * span, self.contacts.len());
        let (bodies, center, contacts) = (
            self.nearby.bodies,
            self.nearby.shape.center(),
            &mut self.contacts,
        );
        let first = self
            .nearby
            .first_hit((from, since), (way, span), |index, share, normal| {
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
            });
        let share = first.map_or(1.0, |(_, hit)| hit.time);
        (self.at, self.time) = (from + way * share, since + span * share);
        if self.contacts.len() > known {
            let key = |contact: &MoveContact<T>| (contact.time.to_f64().to_bits(), contact.body);
            self.contacts[known..].sort_unstable_by_key(key);
            self.contacts
                .retain(|contact| contact.time <= T::from_f64(self.time));
        }
        if share > 0.0 && first.is_some() {
            *followed = self.supports.last().map(|support| support.normal);
            let (obstacles, at, time) = (&*self.nearby.obstacles, self.at, self.time);
            self.supports.retain(|support| {
                obstacles
                    .iter()
                    .filter(|obstacle| obstacle.index == support.index)
                    .any(|obstacle| {
                        obstacle
                            .faces
                            .touches(obstacle.relative(at, time), support.normal)
                    })
            });
        }
        first
    }

    fn report(&mut self, index: u32, response: Response, (at, time): (Vec2, f64), normal: Vec2) {
        self.contacts.push(MoveContact {
            body: self.nearby.bodies.handle(index),
            response,
            time: T::from_f64(time),
            normal: narrow(normal),
            position: narrow(self.nearby.shape.center() + at),
        });
    }

    /// The velocity nearest to `wanted` that enters none of the supports; `None` in a crush.
    fn allowed(&mut self, wanted: Vec2) -> Option<Vec2> {
        let plane = |normal: Vec2, support: &Support| Plane {
            normal,
            limit: normal.dot(support.travel),
        };
        self.planes.clear();
        self.planes.extend(
            self.supports
                .iter()
                .map(|support| plane(support.normal, support)),
        );
        let velocity = match nearest_allowed(wanted, self.planes) {
            Ok(velocity) => velocity,
            Err(conflict) => {
                let mut pair = conflict.planes;
                if self.planes[pair[0]]
                    .limit
                    .total_cmp(&self.planes[pair[1]].limit)
                    .is_gt()
                {
                    pair.reverse();
                }
                let [by, against] =
                    pair.map(|plane| self.nearby.bodies.handle(self.supports[plane].index));
                let time = T::from_f64(self.time);
                self.crush = Some(Crush { time, by, against });
                return None;
            }
        };
        let up = self.rules.up;
        let steep = self
            .supports
            .iter()
            .find(|support| !support.is_ground && support.normal.dot(up) < -1e-6);
        let Some(steep) = steep.filter(|_| velocity.dot(up) > wanted.dot(up).max(0.0)) else {
            return Some(velocity);
        };
        // Sliding would climb a slope that is too steep. Going down it is still allowed.
        let upright = self.rules.sideways(steep.normal).direction();
        self.planes
            .extend(upright.map(|normal| plane(normal, steep)));
        Some(nearest_allowed(wanted, self.planes).unwrap_or(velocity))
    }

    /// Where the box ends if it goes `way` from `at` with the clock stopped, and what stops it.
    fn probe(&mut self, at: Vec2, way: Vec2) -> (Vec2, Option<(Blocker, Hit)>) {
        let first = self
            .nearby
            .first_hit((at, self.time), (way, 0.0), |_, _, _| ());
        (at + way * first.map_or(1.0, |(_, hit)| hit.time), first)
    }

    /// Lifts the box onto the ledge that it has run into, if there is room and ground up there.
    fn step_up(&mut self, normal: Vec2, velocity: Vec2) -> bool {
        let (up, height) = (self.rules.up, self.rules.step_height);
        let forward = self.rules.sideways(velocity) * (1.0 - self.time);
        if height == 0.0 || forward.dot(normal) <= 0.0 {
            return false;
        }
        // A foothold just past the skin is enough; the rest of the move goes on from there.
        let skin = self
            .nearby
            .obstacles
            .iter()
            .flat_map(|obstacle| obstacle.faces.slabs());
        let foothold = 4.0 * TOUCH * skin.fold(0.0, |most, slab| slab.skin.max(most));
        let forward = forward * (foothold / forward.length());
        let (lifted, _) = self.probe(self.at, up * height);
        let (ahead, blocked) = self.probe(lifted, forward);
        let (landed, ledge) = self.probe(ahead, self.at - lifted);
        let stands = blocked.is_none()
            && ledge.is_some_and(|(_, hit)| self.rules.is_ground(hit.face.normal));
        let rise = (landed - self.at).dot(up);
        if stands && rise > 0.0 {
            self.time = (self.time + foothold / self.rules.sideways(velocity).length()).min(1.0);
            self.at = landed;
        }
        stands && rise > 0.0
    }

    fn snap(&mut self) {
        if self.rules.snap_distance == 0.0 {
            return;
        }
        let (landed, below) = self.probe(self.at, self.rules.up * -self.rules.snap_distance);
        if below.is_some_and(|(_, hit)| self.rules.is_ground(hit.face.normal)) {
            self.at = landed;
        }
    }
}

/// What the ground adds to a move: its motion along its face, and its descent unless the box
/// is leaving it. Its ascent pushes anyway.
fn carry(ground: Option<(Vec2, Vec2)>, wanted: Vec2) -> Vec2 {
    let Some((normal, travel)) = ground else {
        return Vec2::ZERO;
    };
    let onward = slide(travel, -normal);
    if wanted.dot(normal) < 0.0 {
        slide(onward, normal)
    } else {
        onward
    }
}
