//! The questions about two figures that are not both boxes.
//!
//! Only this file and the short paths in `circle` and `single` are generic. For the rest, the
//! figures are widened to `f64`, which is exact, and the answer is rounded.

mod area;
mod cast;
mod circle;
mod clip;
mod close;
mod exact;
mod faces;
mod gap;
mod points;
mod single;
mod solid;
mod sweep;
mod track;

use core::hint::select_unpredictable;

use self::solid::{Pair, Room};
use super::frame::{FILTER_BOUND, Frame};
use super::{
    ClosestPoints, Contact, ContactPoints, Impact, Motion, Policy, Relation, Sweep, SweepOptions,
    Touch,
};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::shape::{Convex, Core, FigureRef, Outline, unit};

/// Two figures, of which at least one is not a box.
#[derive(Clone, Copy)]
pub(super) struct Outlined<'a, T> {
    a: FigureRef<'a, T>,
    b: FigureRef<'a, T>,
}

/// The answer to a question about two shapes, unless both are boxes. For the types of boxes, the
/// question is not even compiled.
#[inline(always)]
pub(super) fn if_outlined<'a, T: Scalar, A: Convex<T>, B: Convex<T>, Answer>(
    a: &'a A,
    b: &'a B,
    ask: impl FnOnce(&Outlined<'a, T>) -> Answer,
) -> Option<Answer> {
    if const { A::OUTLINED || B::OUTLINED } {
        let (a, b) = (a.figure_ref(), b.figure_ref());
        if !matches!((a.outline, b.outline), (Outline::Full, Outline::Full)) {
            return Some(ask(&Outlined { a, b }));
        }
    }
    None
}

impl<'a, T: Scalar> Outlined<'a, T> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn pair<'s>(&'s self, policy: Policy<T>, room: &'s mut Room) -> Pair<'s> {
        Pair::new(self.a, self.b, policy, room)
    }

    /// A test that costs next to nothing, and holds however the frames are turned.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn frames_are_apart(&self, policy: Policy<T>) -> bool {
        let frame = Frame::new(self.a.frame, self.b.frame);
        let reach = frame.extent() + frame.error_bound();
        frame.offset.largest() > policy.widened(reach, self.a.frame, self.b.frame)
    }

    /// The depth and the normal of a circle that is clearly in or clearly out.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn clear_circle(&self, policy: Policy<T>) -> Option<(T, Vec2<T>)> {
        let (depth, normal, error) = circle::penetration(self.a, self.b)?;
        let slack = policy.widened(error, self.a.frame, self.b.frame);
        (depth.magnitude() > slack).then_some((depth, normal))
    }

    #[inline(never)]
    pub fn relation(&self, policy: Policy<T>) -> Relation {
        match self.clear_circle(policy) {
            Some((depth, _)) => Relation::from_clear_depth(depth),
            None if self.frames_are_apart(policy) => Relation::Separated,
            None => single::relation(&self.a, &self.b, policy, || self.any_relation(policy)),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(never))]
    fn any_relation(&self, policy: Policy<T>) -> Relation {
        self.pair(policy, &mut [None, None]).relation()
    }

    /// The long path borrows the shapes anew, so that the short one keeps them in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contact(
        &self,
        policy: Policy<T>,
        (a, b): (&impl Convex<T>, &impl Convex<T>),
    ) -> Option<Contact<T>> {
        if let Some(contact) = self.circle_contact(policy) {
            return contact;
        }
        single::contact(a, b, policy, || {
            let (a, b) = (a.figure_ref(), b.figure_ref());
            Outlined { a, b }.any_contact(policy)
        })
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn circle_contact(&self, policy: Policy<T>) -> Option<Option<Contact<T>>> {
        let (depth, normal) = self.clear_circle(policy)?;
        let relation = select_unpredictable(depth > T::ZERO, Some(Relation::Overlapping), None);
        Some(relation.map(|relation| Contact {
            relation,
            depth,
            normal,
        }))
    }

    #[inline(never)]
    fn any_contact(&self, policy: Policy<T>) -> Option<Contact<T>> {
        if self.frames_are_apart(policy) {
            return None;
        }
        let found = self.pair(policy, &mut [None, None]).contact();
        found.map(|(contact, _)| rounded_contact(contact))
    }

    #[inline(never)]
    pub fn contact_points(&self, policy: Policy<T>) -> Option<ContactPoints<T>> {
        if self.frames_are_apart(policy) {
            return None;
        }
        // Where a short path is clear, its contact is the one that `contact` gives.
        let short = match single::contact_and_face(&self.a, &self.b, policy) {
            Some((contact, face)) => Some((contact?, face)),
            None => None,
        };
        let room = &mut [None, None];
        let pair = self.pair(policy, room);
        let (contact, normal, face) = match short {
            Some((contact, face)) => (contact, pair.normal_of(face), face),
            None => {
                let (long, face) = pair.contact()?;
                let of_circle = self.circle_contact(policy).flatten();
                (
                    of_circle.unwrap_or(rounded_contact(long)),
                    long.normal,
                    face,
                )
            }
        };
        let ([first, second], slack) = (pair.contact_ends(normal, face), pair.slack(Vec2::ZERO));
        Some(ContactPoints {
            contact,
            points: [first, second].map(|end| narrow(pair.a.center() + end)),
            count: 1 + u8::from((second - first).largest() > 4.0 * slack),
        })
    }

    /// For figures that are separated.
    #[inline(never)]
    pub fn closest_points(&self) -> ClosestPoints<T> {
        let room = &mut [None, None];
        let pair = self.pair(Policy::new(Touch::Include), room);
        let span = pair.shortest_span();
        let at = |along: f64| narrow(pair.a.center() + (span.from + span.direction * along));
        ClosestPoints {
            distance: T::from_f64(span.length - pair.radius()).greater(T::TINY),
            on_a: at(pair.a.radius),
            on_b: at(span.length - pair.b.radius),
        }
    }

    /// The direction of the shortest span between the cores, if a figure is round and they are apart.
    pub fn round_axis(&self) -> Option<Vec2<T>> {
        let room = &mut [None, None];
        let pair = self.pair(Policy::new(Touch::Include), room);
        let gap = pair.gap();
        let is_round = |figure: FigureRef<T>| matches!(figure.outline, Outline::Round);
        let is_outside = gap.width >= -pair.radius();
        ((is_round(self.a) || is_round(self.b)) && is_outside).then(|| narrow(gap.normal))
    }

    /// How far B has to move along an axis, or against it, to be clear of A.
    pub fn depth_on(&self, axis: Vec2<T>) -> T {
        let room = &mut [None, None];
        let (pair, axis) = (
            self.pair(Policy::new(Touch::Include), room),
            unit(widen(axis)),
        );
        let [a, b] = pair.placed();
        let way_out = |axis| a.support(axis) + b.support(-axis);
        T::from_f64(way_out(axis).at_most(way_out(-axis)) + pair.radius())
    }

    #[inline(never)]
    pub fn a_contains_b(&self, policy: Policy<T>) -> bool {
        !self.frames_are_apart(policy) && self.pair(policy, &mut [None, None]).a_contains_b()
    }

    #[inline(never)]
    pub fn common_area(&self) -> T {
        let (Self { a, b }, policy) = (*self, Policy::new(Touch::Exclude));
        if self.relation(policy) != Relation::Overlapping {
            return T::ZERO;
        }
        let (most, size) = (a.area().lesser(b.area()), |of: FigureRef<T>| {
            of.frame.to_obb().half.taxicab()
        });
        if (a.frame, a.outline) == (b.frame, b.outline) {
            return most;
        }
        let (a, b) = if size(b) < size(a) { (b, a) } else { (a, b) };
        T::from_f64(Pair::new(a, b, policy, &mut [None, None]).common_area()).between(T::ZERO, most)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cast(
        (a, b): (&impl Convex<T>, &impl Convex<T>),
        policy: Policy<T>,
        moves: [Vec2<T>; 2],
        with_point: bool,
    ) -> Option<Impact<T>> {
        // The moves were typed in decimal too.
        let way = T::choose(
            moves[0] == moves[1],
            T::ZERO,
            moves[0].largest() + moves[1].largest(),
        );
        let absolute = policy.absolute + policy.relative * way;
        let policy = Policy { absolute, ..policy };
        single::cast(a, b, policy, moves, || {
            let (a, b) = (a.figure_ref(), b.figure_ref());
            Outlined { a, b }.any_cast(policy, moves, with_point)
        })
    }

    #[inline(never)]
    fn any_cast(
        &self,
        policy: Policy<T>,
        moves: [Vec2<T>; 2],
        with_point: bool,
    ) -> Option<Impact<T>> {
        let room = &mut [None, None];
        let pair = self.pair(policy, room);
        pair.cast(moves.map(widen), with_point).map(rounded_impact)
    }

    #[inline(never)]
    pub fn sweep(&self, motions: [&Motion<T>; 2], options: &SweepOptions<T>) -> Sweep<T> {
        let room = &mut [None, None];
        let pair = self.pair(options.policy, room);
        if let Some(impact) = pair.impact_at_start(true) {
            return Sweep::Hit(rounded_impact(impact));
        }
        let motions = motions.map(|motion| Motion {
            translation: widen(motion.translation),
            angle: motion.angle.to_f64(),
            pivot: motion.pivot.map(widen),
        });
        let widths = [self.a, self.b].map(|figure| Core::new(figure).least_width());
        let accuracy = options.accuracy_for(self.a.frame, self.b.frame).to_f64();
        let rounding = T::EPSILON.to_f64() * FILTER_BOUND;
        match sweep::Approach::new(pair, motions, widths, accuracy, rounding)
            .sweep(options.max_iterations)
        {
            Sweep::Miss => Sweep::Miss,
            Sweep::Hit(impact) => Sweep::Hit(rounded_impact(impact)),
            Sweep::Unresolved { safe_time } => Sweep::Unresolved {
                safe_time: T::from_f64(safe_time),
            },
        }
    }
}

/// The rounded depth must not contradict the exact relation.
#[inline]
fn rounded_contact<T: Scalar>(
    Contact {
        relation,
        depth,
        normal,
    }: Contact,
) -> Contact<T> {
    let overlap = T::from_f64(depth).greater(T::TINY);
    Contact {
        relation,
        depth: select_unpredictable(relation == Relation::Overlapping, overlap, T::ZERO),
        normal: narrow(normal),
    }
}

#[inline]
fn rounded_impact<T: Scalar>(impact: Impact) -> Impact<T> {
    Impact {
        time: T::from_f64(impact.time),
        normal: narrow(impact.normal),
        point: narrow(impact.point),
        exit: impact.exit.map(T::from_f64),
        start: impact.start.map(rounded_contact),
    }
}
