//! The first impact of two figures that move in straight lines.
//!
//! B's path is clipped by every face, moved out by the radii. That is the whole answer for
//! polygons. Round figures are then at most a mitred corner away, where the path either meets the
//! circle around the nearest vertex or leaves again.

use fearless_simd::Simd;

use super::faces::{Faces, Span};
use super::solid::{Kind, Pair};
use super::track::Unclear;
use crate::math::eight::{Eight, widest};
use crate::math::simd::Vector;
use crate::math::{Lanes, Vec2, root};
use crate::pair::{Impact, Relation};
use crate::shape::unit;

/// An impact that floats have found, or could not rule out.
struct Found {
    /// Its point is relative to A's centre.
    impact: Impact,
    is_sure: bool,
    may_start_in_contact: bool,
}

/// For each face of one core: how deep the other figure is at the start, and how fast that grows.
#[derive(Clone, Copy)]
struct Closing<S: Simd> {
    depth: Eight<S>,
    speed: Eight<S>,
}

impl<S: Simd> Closing<S> {
    /// When each face, moved out by `slack`, is first reached and when it is left again.
    #[inline(always)]
    fn window(self, slack: f64) -> [Eight<S>; 2] {
        let (zero, never) = (self.depth.constant(0.0), self.depth.constant(f64::INFINITY));
        let gap = self.depth.constant(-slack) - self.depth;
        let time = gap / self.speed;
        let reached = Eight::choose(zero.below(self.speed), time, never);
        [
            Eight::choose(zero.below(gap), reached, zero),
            Eight::choose(self.speed.below(zero), time, never),
        ]
    }

    /// How long before the start each face was reached, and when it is left.
    #[inline(always)]
    fn times(self, slack: f64) -> [Eight<S>; 2] {
        let (zero, never) = (self.depth.constant(0.0), self.depth.constant(f64::INFINITY));
        // A gap within the slack is closed already: over a tiny speed it would be noise.
        let is_open = self.depth.below(zero.constant(-slack));
        let earliness = Eight::choose(is_open, self.depth, self.depth.greater(zero)) / self.speed;
        [
            Eight::choose(zero.below(self.speed), earliness, never),
            Eight::choose(
                self.speed.below(zero.constant(-slack)),
                zero - earliness,
                never,
            ),
        ]
    }

    #[inline(always)]
    fn depth_at(self, time: f64) -> Eight<S> {
        self.depth + self.speed * self.speed.constant(time)
    }
}

/// The path of one core's nearest point past the other's, from one time on.
struct Pass {
    apart: Vec2,
    /// How far ahead the points are nearest, and half the way through the circle of the radii.
    lead: f64,
    half_chord: f64,
}

impl Pass {
    #[inline(always)]
    fn new(span: Span, heading: Vec2, radius: f64) -> Self {
        let apart = span.direction * span.length;
        let aside = apart.cross(heading);
        Self {
            apart,
            lead: -apart.dot(heading),
            half_chord: root(((radius - aside) * (radius + aside)).greater(0.0)),
        }
    }
}

impl Pair<'_> {
    /// With its point in the world, if that is wanted.
    #[inline(always)]
    pub fn cast(&self, moves: [Vec2; 2], with_point: bool) -> Option<Impact> {
        let answer = match (self.a.is_point(), self.b.is_point()) {
            (true, true) => self.cast_points(moves),
            (a, b) if a | b => self.cast_point(moves),
            _ => Err(Unclear),
        };
        answer.unwrap_or_else(|Unclear| self.cast_cores(moves, with_point))
    }

    #[inline(never)]
    fn cast_cores(&self, moves: [Vec2; 2], with_point: bool) -> Option<Impact> {
        let travel = moves[1] - moves[0];
        let found = self.find_impact(travel, with_point)?;
        let Impact {
            time, point, exit, ..
        } = found.impact;
        if found.may_start_in_contact
            && let Some(impact) = self.impact_at_start(with_point)
        {
            return Some(Impact { exit, ..impact });
        }
        let point = self.a.center() + (moves[0] * time + point);
        (found.is_sure || self.counts(self.close_relation(moves))).then_some(Impact {
            point,
            ..found.impact
        })
    }

    /// The impact at time zero, if the figures collide where they stand.
    #[inline(never)]
    pub fn impact_at_start(&self, with_point: bool) -> Option<Impact> {
        let (contact, face) = self.contact()?;
        let ends = with_point.then(|| self.contact_ends(contact.normal, face));
        Some(Impact {
            time: 0.0,
            normal: contact.normal,
            point: self.a.center() + ends.map_or(Vec2::ZERO, |[a, b]| (a + b) * 0.5),
            exit: None,
            start: Some(contact).filter(|start| start.relation == Relation::Overlapping),
        })
    }

    #[inline(always)]
    fn find_impact(&self, travel: Vec2, with_point: bool) -> Option<Found> {
        widest!(simd => self.clip(simd, travel, with_point))
    }

    #[inline(always)]
    fn clip<S: Simd>(&self, simd: S, travel: Vec2, with_point: bool) -> Option<Found> {
        let ([a, b], radius, slack) = (self.faces(simd), self.radius(), self.slack(travel));
        // Most misses pass to one side, which is seen for a fraction of the work.
        let (aside, reach) = (
            travel.perp(),
            (radius + slack) * travel.taxicab() + slack * slack,
        );
        let (of_a, of_b) = (a.along(aside), b.along(aside));
        if (of_b.up_to(of_a.highest() + reach) == 0) | (of_b.down_to(of_a.lowest() - reach) == 0) {
            return None;
        }
        let mut on_a = Closing {
            depth: a.depths(&b) + Eight::splat(simd, radius),
            speed: a.outward(-travel),
        };
        let on_b = Closing {
            depth: b.depths(&a) + Eight::splat(simd, radius),
            speed: b.outward(travel),
        };
        if self.a.half == Vec2::ZERO && self.b.kind == Kind::Hull {
            // A ray has no faces to lend the impact a normal.
            on_a.depth = Eight::splat(simd, f64::INFINITY);
        }
        let (window_a, window_b) = (on_a.window(slack), on_b.window(slack));
        let first = window_a[0].greater(window_b[0]).highest();
        let last = window_a[1].lesser(window_b[1]).lowest().lesser(1.0);
        if first > last {
            return None;
        }

        let (times_a, times_b) = (on_a.times(slack), on_b.times(slack));
        let (earliness, mut face) = self.least([times_a[0], times_b[0]]);
        if earliness > 0.0 {
            // No gap was seen to close, so the figures start flush or deeper.
            face = self.least([on_a.depth, on_b.depth]).1;
        }
        let mut time = (0.0 - earliness).greater(0.0).lesser(last);
        let mut normal = self.normal_of(face);
        let mut exit = times_a[1].lesser(times_b[1]).lowest();
        let is_sure;
        if radius == 0.0 {
            let middle = (first + last) * 0.5;
            is_sure = on_a
                .depth_at(middle)
                .lesser(on_b.depth_at(middle))
                .up_to(slack)
                == 0;
        } else if travel == Vec2::ZERO {
            is_sure = false;
        } else {
            let (heading, error) = (unit(travel), self.error(travel));
            let speed = travel.dot(heading);
            let mut entered = false;
            // The way in and the way out share this loop, so that it is compiled once.
            for (is_exit, at) in [(false, time), (true, exit.lesser(1.0))] {
                if on_a.depth_at(at).lesser(on_b.depth_at(at)).up_to(radius) == 0 {
                    continue;
                }
                let span = self.span(&a, &b.moved(travel * at));
                let (pass, at_corner) = (
                    Pass::new(span, heading, radius),
                    span.length > radius + error,
                );
                if is_exit {
                    if at_corner {
                        exit = (at + (pass.lead + pass.half_chord) / speed).lesser(at);
                    }
                    break;
                }
                let nearest =
                    pass.apart + heading * pass.lead.greater(0.0).lesser(speed * (1.0 - at));
                entered = nearest.length() < radius - slack;
                if !entered && clears(&a, &b, unit(nearest), travel) > radius + slack {
                    return None;
                }
                if at_corner {
                    time = (at + (pass.lead - pass.half_chord) / speed)
                        .greater(at)
                        .lesser(last);
                    normal = unit(pass.apart + travel * (time - at));
                } else if earliness > 0.0 && span.length > error {
                    // They start flush at a corner.
                    normal = span.direction + Vec2::ZERO;
                }
            }
            is_sure = entered;
        }
        let exit = exit.greater(time);
        let point = match with_point {
            true => self.meeting_point(&a, &b.moved(travel * time), normal, slack),
            false => Vec2::ZERO,
        };
        Some(Found {
            impact: Impact {
                time,
                normal,
                point,
                exit: core::hint::select_unpredictable(exit <= 1.0, Some(exit), None),
                start: None,
            },
            is_sure,
            may_start_in_contact: first == 0.0,
        })
    }

    /// For figures that just meet: the point that touches, or the middle of a flush edge, on A.
    #[inline(always)]
    pub fn meeting_point<S: Simd>(
        &self,
        a: &Faces<S>,
        b: &Faces<S>,
        normal: Vec2,
        slack: f64,
    ) -> Vec2 {
        let across = normal.perp();
        let ((reach, on_a), (_, on_b)) = (
            a.front(normal, across, slack),
            b.front(-normal, across, slack),
        );
        // A corner that has rounded to beside a face is brought back onto it.
        let a_is_wider = on_a[1] - on_a[0] > on_b[1] - on_b[0];
        let ([low, high], [first, second]) =
            core::hint::select_unpredictable(a_is_wider, (on_a, on_b), (on_b, on_a));
        let middle = (first.greater(low).lesser(high) + second.greater(low).lesser(high)) * 0.5;
        normal * (reach + self.a.radius) + across * middle
    }
}

/// How far B's core stays ahead of A's along a unit direction, all the way.
#[inline(always)]
fn clears<S: Simd>(a: &Faces<S>, b: &Faces<S>, direction: Vec2, travel: Vec2) -> f64 {
    b.along(direction).lowest() + direction.dot(travel).lesser(0.0) - a.along(direction).highest()
}
