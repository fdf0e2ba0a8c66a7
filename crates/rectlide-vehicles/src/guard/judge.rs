//! One vehicle's answer: what it touches, and what lies ahead of it.

use rectlide::FigureRef;

use super::leg::{AT_REST, Intent};
use super::tracked::Tracked;
use super::{Advice, Conflict, Guard, GuardOptions, Mode, Party, Vehicle, Verdict};
use crate::vehicle::{contact_points, rounding_depth};

impl Guard {
    #[inline(always)]
    pub(super) fn judge(&self, index: usize) -> Advice {
        let vehicle = &self.tracked[index].state;
        let unhindered = Advice {
            safe_speed: vehicle.kind.top_speed,
            may_spin: true,
            ..Advice::default()
        };
        if self.options.mode == Mode::Off {
            return unhindered;
        }
        if self.tracked[index].is_held {
            return Advice {
                verdict: Verdict::Braking,
                ..Advice::default()
            };
        }
        let contacts = self.contacts(index);
        if !vehicle.controlled {
            let conflict = contacts.first().map(|it| it.conflict);
            let verdict = conflict.map_or(Verdict::Clear, |_| Verdict::Contact);
            return Advice {
                verdict,
                conflict,
                ..unhindered
            };
        }
        let mut advice = match self.options.mode {
            Mode::Predictive => self.give_room(index, self.look_ahead(index, vehicle, &contacts)),
            Mode::Reactive | Mode::Off => unhindered,
        };
        if let Some(deepest) = contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) {
            let tracked = &self.tracked[index];
            let crawl = self.options.crawl_speed;
            let reach = match tracked.leg.intent {
                Intent::Spin => tracked.leg.length,
                Intent::Drive | Intent::Halt => tracked.stopping.with_limit(crawl),
            };
            let may_leave = tracked.stopping.speed() <= crawl + AT_REST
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

        advice
    }

    fn near_obstacles(&self, index: usize) -> impl Iterator<Item = (Party, FigureRef<'_, f64>)> {
        self.tracked[index]
            .near_obstacles
            .iter()
            .map(|&i| (Party::Obstacle(i), self.layout.shape(i)))
    }

    fn contacts(&self, index: usize) -> Vec<Overlap<'_>> {
        let vehicles = self.tracked[index].near_vehicles.iter();
        let vehicles = (vehicles.map(|&i| &self.tracked[i])).flat_map(|it| {
            it.pieces()
                .map(|piece| (Party::Vehicle(it.state.id), piece))
        });
        let overlap = |(other, shape)| {
            let found = (self.tracked[index].pieces())
                .filter_map(|own| contact_points(&own, &shape))
                .max_by(|p, q| p.contact.depth.total_cmp(&q.contact.depth))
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
        let zones = (zones.filter(|other| other.state.controlled)).flat_map(|other| {
            other
                .held_ground()
                .map(|part| (Party::Vehicle(other.state.id), part))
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
                        distance / (leg.body.kind.turning_radius() * vehicle.kind.turn_rate),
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
        let speed = stopping.speed();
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

struct Overlap<'a> {
    conflict: Conflict,
    shape: FigureRef<'a, f64>,
    depth: f64,
}
