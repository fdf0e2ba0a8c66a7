use core::f64::consts::PI;

use crate::error::{Error, check, check_vector};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::shape::{
    Aabb, Convex, Core, Figure, FigureRef, Framed, Obb, Outline, Rect, Shape, corner_offsets,
};

/// The largest turn in one motion, in radians.
const MAX_TURN: f64 = 1e6;

/// A move from time 0 to time 1: a pivot goes in a straight line while the box turns about it.
///
/// ```
/// use rectlide::{Motion, Obb, Vec2};
/// let door = Obb::new([1.0, 0.0], [2.0, 0.1], 0.0)?;
/// let swing = Motion::new([0.0, 0.0], std::f64::consts::PI)?.about([0.0, 0.0])?;
/// assert_eq!(swing.pose(&door, 0.5)?.center(), Vec2::new(0.0, 1.0));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion<T = f64> {
    pub(crate) translation: Vec2<T>,
    pub(crate) angle: T,
    pub(crate) pivot: Option<Vec2<T>>,
}

impl<T: Scalar> Motion<T> {
    /// No motion.
    pub const STILL: Self = Self {
        translation: Vec2::ZERO,
        angle: T::ZERO,
        pivot: None,
    };

    /// A translation and a turn about the box's centre, in radians from +x towards +y.
    ///
    /// # Errors
    /// If the translation is NaN or past [`Scalar::LIMIT`], or the turn past a million radians.
    #[inline]
    pub fn new(translation: impl Into<Vec2<T>>, turn: T) -> Result<Self, Error> {
        let most = T::from_f64(MAX_TURN);
        Ok(Self {
            translation: check_vector("translation", translation)?,
            angle: check("turn", turn, -most, most)?,
            pivot: None,
        })
    }

    /// Turns about `pivot` instead: a world position at time 0, such as a vehicle's axle.
    ///
    /// # Errors
    /// If it is NaN or past [`Scalar::LIMIT`].
    #[inline]
    pub fn about(self, pivot: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let pivot = Some(check_vector("pivot", pivot)?);
        Ok(Self { pivot, ..self })
    }

    /// Where `shape` is at `time`; for a [`Figure`], where its frame is.
    ///
    /// # Errors
    /// If that is out of range, or `time` is NaN.
    pub fn pose(&self, shape: &impl Convex<T>, time: T) -> Result<Obb<T>, Error> {
        let start = shape.frame().to_obb();
        let (turn, arm) = (Vec2::from_angle(self.angle * time), self.arm(shape.frame()));
        let center = start.center + (self.translation * time + (arm.rotated(turn) - arm));
        Obb::from_axis(center, start.size(), start.axis.rotated(turn))
    }

    /// As [`pose`](Self::pose), with the shape's outline.
    ///
    /// # Errors
    /// If that is out of range, or `time` is NaN.
    pub fn figure_at(&self, shape: &impl Convex<T>, time: T) -> Result<Figure<T>, Error> {
        Figure::new(self.pose(shape, time)?, *shape.figure_ref().outline)
    }

    /// From the pivot to the centre, at time 0.
    #[inline(always)]
    pub(super) fn arm(&self, shape: Rect<T>) -> Vec2<T> {
        match self.pivot {
            Some(pivot) if self.angle != T::ZERO => shape.center() - pivot,
            _ => Vec2::ZERO,
        }
    }

    /// The corners relative to the pivot, at time 0.
    #[inline(always)]
    pub(super) fn spokes(&self, shape: Rect<T>) -> [Vec2<T>; 4] {
        let (obb, arm) = (shape.to_obb(), self.arm(shape));
        corner_offsets(obb.half, obb.axis).map(|corner| arm + corner)
    }

    /// The furthest that the turn alone moves a point of the box, along its arc.
    pub(crate) fn arc(&self, shape: Rect<T>) -> T {
        if self.angle == T::ZERO {
            return T::ZERO;
        }
        let spokes = self.spokes(shape).into_iter();
        spokes.fold(T::ZERO, |far, spoke| far.greater(spoke.length())) * self.angle.magnitude()
    }

    /// [`swept_bounds`], unchecked.
    pub(crate) fn bounds(&self, shape: Rect<T>) -> Aabb<T> {
        self.bounds_around(shape.bounds(), shape, &self.spokes(shape), T::ZERO)
    }

    /// The same for any shape.
    pub(crate) fn figure_bounds(&self, figure: FigureRef<T>) -> Aabb<T> {
        if let Outline::Full = figure.outline {
            return self.bounds(figure.frame);
        }
        let (core, arm) = (Core::new(figure), self.arm(figure.frame));
        let spokes = core.vertices.map(|vertex| arm + narrow(vertex));
        self.bounds_around(
            figure.bounds(),
            figure.frame,
            &spokes[..core.count],
            figure.radius(),
        )
    }

    /// The bounds of a shape that is within `radius` of the polygon at the ends of `spokes`.
    #[inline(always)]
    fn bounds_around(
        &self,
        start: Aabb<T>,
        shape: Rect<T>,
        spokes: &[Vec2<T>],
        radius: T,
    ) -> Aabb<T> {
        if self.angle == T::ZERO {
            let still = self.translation == Vec2::ZERO;
            let covered = start.stretched(self.translation);
            return if still { start } else { covered.grown(T::ZERO) };
        }
        let pivot = shape.center() - self.arm(shape);
        let turn = Vec2::from_angle(self.angle);
        let mut around = Aabb::point(spokes[0]);
        for &spoke in spokes {
            around = around.union(&self.arc_bounds(spoke, spoke.rotated(turn)));
        }
        let turning = Aabb {
            min: pivot + (around.min - Vec2::splat(radius)),
            max: pivot + (around.max + Vec2::splat(radius)),
        };
        let rounding = (around.largest() + turning.largest()) * (T::EPSILON * T::from_f64(8.0));
        turning
            .union(&start)
            .stretched(self.translation)
            .grown(rounding)
    }

    /// The bounds of an arc about the origin: its ends, and each axis direction that it passes.
    fn arc_bounds(&self, from: Vec2<T>, to: Vec2<T>) -> Aabb<T> {
        let (from, to) = if self.angle < T::ZERO {
            (to, from)
        } else {
            (from, to)
        };
        let turned = self.angle.magnitude().to_f64();
        let mut bounds = Aabb::point(from).union(&Aabb::point(to));
        let mut extreme = Vec2::X * from.length();
        for _ in 0..4 {
            let (after, before) = (from.cross(extreme) >= T::ZERO, extreme.cross(to) >= T::ZERO);
            let passed = if turned < 3.0 {
                after && before && extreme.dot(from + to) >= T::ZERO
            } else {
                after || before || turned > 2.0 * PI - 0.1
            };
            if passed {
                bounds = bounds.union(&Aabb::point(extreme));
            }
            extreme = extreme.perp();
        }
        bounds
    }
}

/// An aligned box around everything that `shape` covers during `motion`, its turn included.
///
/// Motions whose swept bounds are separated cannot meet. The reverse does not hold.
///
/// # Errors
/// If the bounds are out of range.
pub fn swept_bounds<T: Scalar>(
    shape: &impl Convex<T>,
    motion: &Motion<T>,
) -> Result<Aabb<T>, Error> {
    let bounds = motion.figure_bounds(shape.figure_ref());
    Aabb::new(bounds.min, bounds.max)
}

/// How finely to divide a move; see [`substeps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Substeps {
    /// The number of equal parts, at least 1.
    pub count: u32,
    /// Whether more were needed than the cap allows. The box may then tunnel.
    pub capped: bool,
}

/// The number of parts in which no point of `shape` moves by more than a quarter of its least
/// width, up to `cap`. Of a round shape, it is the centre or the spine that counts.
///
/// Two boxes that each move so little cannot get their centres past each other between two
/// overlap tests, however thin the other is. They can still clip a corner unseen.
pub fn substeps<T: Scalar>(shape: &impl Convex<T>, motion: &Motion<T>, cap: u32) -> Substeps {
    let (frame, mut travel) = (shape.frame(), motion.translation.length().to_f64());
    let width = if let Outline::Full = shape.figure_ref().outline {
        travel = (motion.translation.length() + motion.arc(frame)).to_f64();
        frame.size().x.lesser(frame.size().y).to_f64()
    } else {
        let (core, arm) = (Core::new(shape.figure_ref()), widen(motion.arm(frame)));
        let spokes = core
            .vertices()
            .iter()
            .map(|&vertex| (arm + vertex).length());
        travel += spokes.fold(0.0, f64::at_least) * motion.angle.to_f64().abs();
        core.least_width()
    };
    let stride = width / 4.0;
    let needed = if travel > 0.0 {
        libm::ceil(travel / stride)
    } else {
        1.0
    };
    let cap = cap.max(1);
    Substeps {
        count: (needed as u32).clamp(1, cap),
        capped: needed > f64::from(cap),
    }
}
