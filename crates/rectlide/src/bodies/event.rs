use super::{Bodies, Handle, widen_shape};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::pair::envelope::{Envelope, meeting, meeting_of_boxes};
use crate::pair::faces::Skin;
use crate::pair::frame::Frame;
use crate::shape::{Core, Shape};

/// What happened to a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// The bodies came into contact.
    Begin,
    /// `b` moved into `a`, which had no room to give way.
    Crushed,
    /// The bodies parted, or one was removed.
    End,
}

/// A change in the contacts of a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T = f64> {
    /// What happened.
    pub kind: EventKind,
    /// The body that was inserted first; in a crush, the one that is crushed.
    pub a: Handle,
    /// The other body; in a crush, the one that pushes.
    pub b: Handle,
    /// In a crush, the body on the far side.
    pub against: Option<Handle>,
    /// Seconds from the start of the step. An end is noticed when the step ends.
    pub time: T,
    /// For `Begin`, a unit vector from `a` towards `b`. Otherwise zero, as are the next two.
    pub normal: Vec2<T>,
    /// Where they met, in world coordinates: the middle, if faces lay against each other.
    pub point: Vec2<T>,
    /// How fast they were closing along the normal, turning included.
    pub speed: T,
}

/// How two bodies met, seen from the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meeting {
    pub normal: Vec2,
    pub point: Vec2,
    pub speed: f64,
}

impl<T: Scalar> Bodies<T> {
    #[inline]
    pub(super) fn event(
        &self,
        kind: EventKind,
        pair: [u32; 2],
        meeting: Meeting,
        time: T,
    ) -> Event<T> {
        let ([mut a, mut b], mut normal) = (pair, meeting.normal);
        if kind != EventKind::Crushed && self.order[a as usize] > self.order[b as usize] {
            (a, b, normal) = (b, a, -normal);
        }
        Event {
            kind,
            a: self.handle(a),
            b: self.handle(b),
            against: None,
            time,
            normal: narrow(normal),
            point: narrow(meeting.point),
            speed: T::from_f64(meeting.speed),
        }
    }

    /// How fast the body's surface moves at a point.
    #[inline]
    pub fn velocity_at(&self, index: u32, arm: impl FnOnce() -> Vec2) -> Vec2 {
        let body = self.get(index);
        match body.kind {
            super::BodyKind::Static => Vec2::ZERO,
            super::BodyKind::Character => widen(body.velocity),
            _ if body.omega == T::ZERO => widen(body.velocity),
            _ => widen(body.velocity) + arm().perp() * body.omega.to_f64(),
        }
    }

    /// The meeting of two bodies, as they lie now.
    pub(super) fn meeting(&self, pair: [u32; 2]) -> Meeting {
        let (a, b) = (
            widen_shape(self.shape(pair[0])),
            widen_shape(self.shape(pair[1])),
        );
        let skin = Skin {
            epsilon: T::EPSILON.to_f64(),
            least: 0.0,
        };
        let (frame, flush) = (Frame::new(a, b), skin.rounding(a.scale() + b.scale()));
        let offset = frame.offset;
        let (normal, arm) = if self.is_outlined(pair[0]) || self.is_outlined(pair[1]) {
            let [p, q] = pair.map(|index| Core::new(self.figure(index)));
            let normal = Envelope::new([&p, &q], Vec2::ZERO, skin)
                .nearest(offset)
                .normal;
            (normal, meeting([&p, &q], offset, normal, flush).0)
        } else {
            let normal = frame.normal();
            (normal, meeting_of_boxes(&frame, normal, flush))
        };
        let closing =
            self.velocity_at(pair[0], || arm) - self.velocity_at(pair[1], || arm - offset);
        Meeting {
            normal,
            point: a.center() + arm,
            speed: normal.dot(closing).at_least(0.0),
        }
    }
}
