use super::exact::ExactPair;
use super::frame::{Frame, least_axis, rounding_bound};
use super::outlined::{Outlined, if_outlined};
use super::relation::least_sign;
use super::views::FaceViews;
use super::{Contact, Policy, Relation, Touch};
use crate::error::{Error, check_vector};
use crate::math::{Four, Lanes, Scalar, Vec2};
use crate::shape::{Convex, Framed, Rect, Shape};

/// When and where two moving boxes meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<T = f64> {
    /// The fraction of the move, from 0 to 1.
    pub time: T,
    /// A unit vector from A towards B, across the face that is hit.
    pub normal: Vec2<T>,
    /// The world position of the impact: the corner, or the middle of a flush edge.
    pub point: Vec2<T>,
    /// The fraction at which a straight move would come out again, if it does by the end.
    pub exit: Option<T>,
    /// The contact, if the boxes already overlap at the start. `time` is then 0.
    pub start: Option<Contact<T>>,
}

/// The first impact of two boxes that move in straight lines, in closed form.
///
/// It is a hit only if the penetration becomes positive, or the move crosses a box with no
/// thickness: sliding along a face, leaving one and brushing a corner are not. Whether there is a
/// hit is exact for the stored numbers; its time and place are rounded.
///
/// ```
/// use rectlide::{Aabb, cast};
/// let bullet = Aabb::from_center_size([0.0, 0.0], [2.0, 2.0])?;
/// let wall = Aabb::new([251.0, -50.0], [251.01, 50.0])?;
/// let hit = cast(&bullet, [1000.0, 0.0], &wall, [0.0, 0.0])?.unwrap();
/// assert_eq!(hit.time, 0.25);
/// # Ok::<(), rectlide::Error>(())
/// ```
///
/// # Errors
/// If a move is NaN or past [`Scalar::LIMIT`].
#[inline(always)]
pub fn cast<T: Scalar>(
    a: &impl Convex<T>,
    move_a: impl Into<Vec2<T>>,
    b: &impl Convex<T>,
    move_b: impl Into<Vec2<T>>,
) -> Result<Option<Impact<T>>, Error> {
    Policy::new(Touch::Exclude).cast(a, move_a, b, move_b)
}

impl<T: Scalar> Policy<T> {
    /// [`cast`]. Under [`Touch::Include`] the first touch is a hit, even at the start.
    ///
    /// # Errors
    /// If a move is NaN or past [`Scalar::LIMIT`].
    #[inline(always)]
    pub fn cast(
        self,
        a: &impl Convex<T>,
        move_a: impl Into<Vec2<T>>,
        b: &impl Convex<T>,
        move_b: impl Into<Vec2<T>>,
    ) -> Result<Option<Impact<T>>, Error> {
        let moves = [
            check_vector("move_a", move_a)?,
            check_vector("move_b", move_b)?,
        ];
        Ok(match cfg!(target_family = "wasm") {
            true => self.cast_valid(a, b, moves),
            false => self.cast_unshared(a, b, moves),
        })
    }

    /// A copy that sweeps do not share is inlined into a loop of casts, which saves a seventh. That
    /// happens after the `Result` around it is gone, which saves another twelfth.
    #[inline]
    fn cast_unshared(
        self,
        a: &impl Convex<T>,
        b: &impl Convex<T>,
        moves: [Vec2<T>; 2],
    ) -> Option<Impact<T>> {
        self.cast_with(a, b, moves, true)
    }

    #[inline]
    pub(crate) fn cast_valid(
        self,
        a: &impl Convex<T>,
        b: &impl Convex<T>,
        moves: [Vec2<T>; 2],
    ) -> Option<Impact<T>> {
        self.cast_with(a, b, moves, true)
    }

    /// A ray knows its own point, and saves the cost of one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn cast_with(
        self,
        a: &impl Convex<T>,
        b: &impl Convex<T>,
        moves: [Vec2<T>; 2],
        with_point: bool,
    ) -> Option<Impact<T>> {
        if let Some(answer) = if_outlined(
            a,
            b,
            #[inline(always)]
            |_| Outlined::cast((a, b), self, moves, with_point),
        ) {
            return answer;
        }
        let path = Path::new(a.frame(), b.frame(), moves);
        let slack = self.widened(path.error_bound(), a.frame(), b.frame());
        let (on_faces, across) = (path.depths().least().first(), path.depth_across());
        let across_slack = slack * path.travel.taxicab() + T::TINY;
        if (on_faces + slack).lesser(across + across_slack) < T::ZERO {
            return None;
        }
        let clear = (on_faces > slack) & (across > across_slack);
        if !clear && !self.counts(self.close_path_relation(a.frame(), b.frame(), moves)) {
            return None;
        }
        if path.frame.least_depth() >= -slack {
            // Returned as it is, this would make the usual answer go through memory too.
            let near = self.impact_near_start(&a.frame(), &b.frame(), moves, with_point);
            return Some(Impact {
                start: near.start.map(|contact| Contact { ..contact }),
                ..near
            });
        }
        Some(path.impact(a.frame().center(), moves[0], slack))
    }

    /// How A lies to everything that B covers on its way.
    #[cold]
    #[inline(never)]
    fn close_path_relation(self, a: Rect<T>, b: Rect<T>, moves: [Vec2<T>; 2]) -> Relation {
        if moves[0] == moves[1] {
            return self.relation(&a, &b);
        }
        let path = Path::new(a, b, moves);
        let [p, q, r, s] = path.depths().to_array();
        let depths = [p, q, r, s, path.depth_across()];
        let slack = self.slack(a, b);
        if slack > T::ZERO {
            let across = depths[4] / path.travel.length().greater(T::TINY);
            let least = depths[..4]
                .iter()
                .fold(across, |least, depth| least.lesser(*depth));
            let slack = slack + self.relative * (moves[0].largest() + moves[1].largest());
            if least.magnitude() <= slack {
                return Relation::Touching;
            }
        }
        let mut errors = [path.error_bound(); 5];
        errors[4] = errors[4] * path.travel.taxicab() + T::TINY;
        let exact = ExactPair::new(a, b).moving(moves[0], moves[1]);
        Relation::from_depth_sign(least_sign(depths, errors, |axis| exact.depth_sign(axis)))
    }

    /// The impact of a pair that is known to hit, and may already meet.
    #[inline(never)]
    fn impact_near_start(
        self,
        a: &Rect<T>,
        b: &Rect<T>,
        moves: [Vec2<T>; 2],
        with_point: bool,
    ) -> Impact<T> {
        let path = Path::new(a.frame(), b.frame(), moves);
        let slack = self.widened(path.error_bound(), a.frame(), b.frame());
        match self.impact_at_start(a, b, with_point) {
            Some(impact) => Impact {
                exit: path.exit(T::ZERO, slack),
                ..impact
            },
            None => path.impact(a.frame().center(), moves[0], slack),
        }
    }

    /// The impact at time zero, if the boxes collide where they stand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn impact_at_start(
        self,
        a: &impl Convex<T>,
        b: &impl Convex<T>,
        with_point: bool,
    ) -> Option<Impact<T>> {
        let contact = self.contact(a, b)?;
        Some(Impact {
            time: T::ZERO,
            normal: contact.normal,
            point: if with_point {
                self.middle_of_contact(a.frame(), b.frame())?
            } else {
                a.frame().center()
            },
            exit: None,
            start: Some(contact).filter(|start| start.relation == Relation::Overlapping),
        })
    }

    #[inline(never)]
    fn middle_of_contact(self, a: Rect<T>, b: Rect<T>) -> Option<Vec2<T>> {
        let found = self.contact_points(&a, &b)?;
        Some((*found.points().first()? + *found.points().last()?) * T::HALF)
    }
}

/// B's straight path relative to A.
struct Path<T> {
    frame: Frame<T>,
    travel: Vec2<T>,
}

impl<T: Scalar> Path<T> {
    #[inline(always)]
    fn new(a: Rect<T>, b: Rect<T>, [move_a, move_b]: [Vec2<T>; 2]) -> Self {
        Self {
            frame: Frame::new(a, b),
            travel: move_b - move_a,
        }
    }

    /// The terms of the bound for still boxes, with the offset and the travel among them.
    #[inline(always)]
    fn error_bound(&self) -> T {
        rounding_bound(self.frame.extent() + self.frame.offset.taxicab() + self.travel.taxicab())
    }

    #[inline(always)]
    fn speeds(&self) -> T::Four {
        self.frame.along_axes(self.travel)
    }

    /// B covers a convex shape whose faces are its own and two along the travel. So the depths
    /// on the boxes' four axes, and one across the travel, decide the hit.
    #[inline(always)]
    fn depths(&self) -> T::Four {
        let half_way = self.speeds() * T::Four::all(T::HALF);
        let middle = self.frame.along_axes(self.frame.offset) + half_way;
        self.frame.radii() + half_way.magnitude() - middle.magnitude()
    }

    /// Scaled by the length of the travel.
    #[inline(always)]
    fn depth_across(&self) -> T {
        let widths = self.frame.halves() * self.speeds().magnitude().shuffled([1, 0, 3, 2]);
        let [p, q, ..] = (widths + widths.shuffled([2, 3, 0, 1])).to_array();
        p + q - self.travel.cross(self.frame.offset).magnitude()
    }

    /// On each axis, how far B has to go before its centre is level with A's.
    #[inline(always)]
    fn leads(&self) -> T::Four {
        let (zero, offsets) = (
            T::Four::all(T::ZERO),
            self.frame.along_axes(self.frame.offset),
        );
        T::Four::choose(self.speeds().below(zero), offsets, zero - offsets)
    }

    /// On each axis, `length` over the speed; infinity where that is not above `least`.
    #[inline(always)]
    fn over_speed(&self, length: T::Four, least: T) -> T::Four {
        let speeds = self.speeds().magnitude();
        T::Four::choose(
            T::Four::all(least).below(speeds),
            length / speeds,
            T::Four::all(T::INFINITY),
        )
    }

    #[inline(always)]
    fn exit(&self, entry: T, slack: T) -> Option<T> {
        let exits = self.over_speed(self.leads() + self.frame.radii(), slack);
        let exit = exits.least().first().greater(entry);
        core::hint::select_unpredictable(exit <= T::ONE, Some(exit), None)
    }

    /// The impact is where the last gap closes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn impact(&self, center_a: Vec2<T>, move_a: Vec2<T>, slack: T) -> Impact<T> {
        let (zero, depths) = (T::Four::all(T::ZERO), self.frame.radii() - self.leads());
        // A gap within the slack is closed already: over a tiny speed it would be noise.
        let depths = T::Four::choose(
            depths.below(T::Four::all(-slack)),
            depths,
            depths.greater(zero),
        );
        let earliness = self.over_speed(depths, T::ZERO);
        let (mut axis, latest) = (least_axis::<T>(earliness), earliness.least().first());
        let time = (T::ZERO - latest).between(T::ZERO, T::ONE);
        let mut signs = zero - self.speeds();
        if latest > T::ZERO {
            // No gap was seen to close, so the boxes start flush and sink by a rounding error.
            (axis, signs) = (
                self.frame.shallowest(),
                self.frame.along_axes(self.frame.offset),
            );
        }
        let normal = self.frame.signed_axis(axis, signs);
        let frame = Frame {
            offset: self.frame.offset + self.travel * time,
            ..self.frame
        };
        let point = FaceViews::new(&frame, signs)
            .meeting_point(axis, slack)
            .rotated(normal);
        Impact {
            time,
            normal,
            point: center_a + (move_a * time + point),
            exit: self.exit(time, slack),
            start: None,
        }
    }
}
