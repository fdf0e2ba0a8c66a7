//! Pairs in which a body turns: when they will meet, and how fast they then have to part.
//!
//! Take a direction that turns with one body, its owner, at w. Seen from the owner, a vertex of the
//! other, which turns at w', is at `R(-wt)·P(t) + R((w' - w)t)·r`, where P runs from centre to centre
//! at velocity V. So its height over the owner curves by at most `w²|P| + 2|w||V| + (w' - w)²|r|`,
//! and stays above the parabola with that curvature and the present height and rate.

use super::Engine;
use super::actor::Actor;
use super::contact::Contact;
use super::near::FORESIGHT;
use super::pair::Pair;
use super::slabs::{Slabs, Widths};
use crate::math::{Bound, Vec2};
use crate::pair::envelope::side_normals;
use crate::pair::faces::{Faces, Nearest, TOUCH};
use crate::shape::{Core, Obb};

/// The radians for which a push keeps a pair clear. A longer one would throw harder.
const CLEAR_TURN: f64 = 0.05;
/// Parting changes V, so the curvature is allowed for with this margin.
const CURVE_MARGIN: f64 = 1.5;
/// A touching pair that is safe for less than this share of `CLEAR_TURN` has an impact.
const TOO_SOON: f64 = 0.25;
/// After this many advances the search is put off, to go on from the time that it has reached.
const MAX_ADVANCES: u32 = 24;

pub(super) enum Outlook {
    Clear,
    Hit(f64),
    /// Clear up to this time.
    Unknown(f64),
}

/// One direction that separates a pair, with what is needed to follow the other body's vertices.
struct Separator<'a> {
    face: Nearest,
    /// From the owner towards the other.
    outward: Vec2,
    other: &'a Core,
    /// The rate of a vertex at the other's centre, the two spins' difference, and the curvature.
    rate: f64,
    spin: f64,
    curve: f64,
}

impl Separator<'_> {
    /// Each vertex's height over the face, and its rate.
    fn vertices(&self) -> impl Iterator<Item = (f64, f64)> {
        let lowest = -self.other.support(-self.outward);
        self.other.vertices().iter().map(move |&vertex| {
            let height = self.outward.dot(vertex) - lowest - self.face.depth;
            (height, self.rate + self.spin * self.outward.cross(vertex))
        })
    }

    /// How long every vertex stays less than `depth` deep.
    fn safe_time(&self, depth: f64) -> f64 {
        if self.face.depth > depth {
            return 0.0;
        }
        let time = |(height, rate): (f64, f64)| {
            let doubled = 2.0 * (height + depth).at_least(0.0);
            let sum = libm::sqrt(rate * rate + self.curve * doubled) + rate.abs();
            match (rate < 0.0, self.curve > 0.0) {
                (true, _) => doubled / sum,
                (false, true) => sum / self.curve,
                (false, false) => f64::INFINITY,
            }
        };
        self.vertices().map(time).fold(f64::INFINITY, f64::at_most)
    }

    /// The speed to add, outward, that keeps every vertex clear for `span`.
    fn shortfall(&self, span: f64) -> f64 {
        // What is deeper than a skin is not pushed out, but it goes no deeper.
        let depth = (self.face.depth - self.face.skin).at_least(0.0);
        let lack = |(height, rate): (f64, f64)| -rate - (height + depth) / span;
        let most = self
            .vertices()
            .map(lack)
            .fold(f64::NEG_INFINITY, f64::at_least);
        most + 0.5 * CURVE_MARGIN * self.curve * span
    }
}

impl Engine {
    fn spins(&self, pair: &Pair) -> [f64; 2] {
        self.actors_of(pair)
            .map(|actor| if actor.turns { actor.spin } else { 0.0 })
    }

    pub(super) fn is_turning(&self, pair: &Pair) -> bool {
        pair.turns && self.spins(pair) != [0.0; 2]
    }

    /// Whether the frames are apart by more than this step's turns and the rest of its travel.
    pub(super) fn stays_clear(&self, pair: &Pair, time: f64) -> bool {
        let actors @ [a, b] = self.actors_of(pair);
        let arc = |it: &Actor| {
            if it.turns {
                it.half.length() * (it.omega * self.dt).abs()
            } else {
                0.0
            }
        };
        let [p, q] = actors.map(
            |&Actor {
                 center, half, axis, ..
             }| Obb { center, half, axis }.into(),
        );
        let widths = Widths::new(&Faces::new(p, q, self.skin(actors)));
        let (offset, rate) = self.path(pair, time);
        let (ways, margin) = (
            [Vec2::ZERO, rate * (self.dt - time)],
            FORESIGHT * pair.thickness(),
        );
        Slabs::new(&widths, [a.axis, b.axis]).stays_apart(offset, ways, margin + arc(a) + arc(b))
    }

    /// The seconds for which a push keeps this pair clear.
    pub(super) fn clear_time(&self, pair: &Pair) -> f64 {
        let [a, b] = self.spins(pair);
        // Past the time in which they pass each other, a push would grow with their speed, and feed it.
        let [p, q] = self.actors_of(pair);
        let passing = 0.5 * (p.size() + q.size()) / (q.velocity - p.velocity).length();
        (CLEAR_TURN / (a.abs() + b.abs()))
            .at_most(self.dt)
            .at_most(passing)
    }

    /// Visits the directions that may separate a pair, and returns its nearest face.
    fn separators(&self, pair: &Pair, time: f64, visit: &mut dyn FnMut(&Separator<'_>)) -> Nearest {
        let cores = self.cores(pair, time);
        let ((offset, velocity), spins) = (self.path(pair, time), self.spins(pair));
        let nearest = self
            .envelope(pair, [&cores[0], &cores[1]], time)
            .nearest(offset);
        let radius = cores[0].radius + cores[1].radius;
        let furthest = offset
            .length()
            .at_least((offset + velocity * self.dt).length());
        for (owner, sign) in [(0, 1.0), (1, -1.0)] {
            let (own, other, spin) = (&cores[owner], &cores[1 - owner], spins[owner]);
            let (between, relative) = (offset * sign, spin - spins[1 - owner]);
            let arm = other
                .vertices()
                .iter()
                .fold(0f64, |most, v| most.at_least(v.length()));
            let curve = spin.abs() * (spin.abs() * furthest + 2.0 * velocity.length())
                + relative * relative * arm;
            let rounded = (radius > 0.0).then_some(nearest.normal * sign);
            for outward in side_normals(own).chain(rounded) {
                let reach = own.support(outward) + other.support(-outward) + radius;
                // The nearest face's depth has what makes flat bodies block each other.
                let depth = (reach - outward.dot(between)).at_least(nearest.depth);
                visit(&Separator {
                    face: Nearest {
                        normal: outward * sign,
                        depth,
                        skin: nearest.skin,
                    },
                    outward,
                    other,
                    rate: outward.dot(velocity * sign) + spin * outward.cross(between),
                    spin: relative,
                    curve,
                });
            }
        }
        nearest
    }

    /// Of the faces that are about as shallow as `nearest`, the one that asks least of the pair.
    pub(super) fn turning_contact(&self, pair: &Pair, time: f64, nearest: Nearest) -> Contact {
        if !self.is_turning(pair) {
            return nearest.into();
        }
        let (span, deepest) = (
            self.clear_time(pair),
            nearest.depth.at_least(0.0) + nearest.skin,
        );
        let mut best = (f64::INFINITY, nearest);
        self.separators(pair, time, &mut |separator| {
            if separator.face.depth <= deepest && separator.shortfall(span) < best.0 {
                best = (separator.shortfall(span), separator.face);
            }
        });
        let (shortfall, face) = best;
        let turning = shortfall + face.normal.dot(self.path(pair, time).1);
        Contact {
            face,
            turning: if shortfall.is_finite() { turning } else { 0.0 },
        }
    }

    /// Advances by steps that some direction is proved to survive.
    pub(super) fn turning_outlook(&self, pair: &Pair, mut time: f64) -> Outlook {
        let start = self.nearest(pair, time);
        let noise = self.creep(pair, self.path(pair, time).1);
        let deepest = (start.skin + self.slop(pair)).at_least(start.depth + noise);
        let (soon, mut nearest) = (TOO_SOON * self.clear_time(pair), start);
        for _ in 0..MAX_ADVANCES {
            let mut safe = [0f64; 2];
            nearest = self.separators(pair, time, &mut |separator| {
                safe[0] = safe[0].at_least(separator.safe_time(0.0));
                safe[1] = safe[1].at_least(separator.safe_time(deepest));
            });
            if time + safe[1] >= self.dt {
                return Outlook::Clear;
            }
            let has_arrived = nearest.depth >= -nearest.skin;
            if has_arrived && safe[1] < soon {
                return Outlook::Hit(time);
            }
            time += safe[usize::from(has_arrived)];
        }
        match nearest.depth >= -TOUCH * nearest.skin {
            true => Outlook::Hit(time),
            false => Outlook::Unknown(time),
        }
    }

    /// The velocity of a kinematic body's surface where it meets the other body of the pair.
    pub(super) fn surface_velocity(&self, pair: &Pair, face: &Nearest, time: f64) -> Vec2 {
        let wall = &self.actors[pair.b as usize];
        if wall.is_dynamic() || wall.omega == 0.0 {
            return wall.velocity;
        }
        wall.velocity + (self.contact_point(pair, face, time) - wall.at(time)).perp() * wall.omega
    }
}
