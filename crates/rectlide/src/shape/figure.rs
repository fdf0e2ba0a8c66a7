use core::f64::consts::PI;

use super::{Aabb, Core, FigureRef, Hull, Obb, Rect, Shape};
use crate::error::{Error, check, check_vector};
use crate::math::{Interval, Scalar, Unrounded, Vec2, narrow, widen};

/// A frame that falls short of its hull by no more than this many `EPSILON`s of its own numbers
/// was only rounded.
const FRAME_ROUNDING: f64 = 4.0;

/// What part of its frame a [`Figure`] fills.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case"),
    serde(bound(
        serialize = "T: Scalar + serde::Serialize",
        deserialize = "T: Scalar + serde::Deserialize<'de>"
    ))
)]
#[non_exhaustive]
pub enum Outline<T = f64> {
    /// All of it: the figure is the box.
    #[default]
    Full,
    /// The capsule that fits the frame, which is a circle if the frame is square.
    Round,
    /// A convex polygon or a segment.
    Hull(Hull<T>),
}

/// A box, circle, capsule, segment or convex polygon: a box, its *frame*, with an [`Outline`].
///
/// The frame places and turns the outline. Every query takes figures and boxes in any mix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure<T = f64> {
    /// Oriented, unless the outline is full.
    pub(crate) frame: Rect<T>,
    pub(crate) outline: Outline<T>,
}

impl<T: Scalar> Figure<T> {
    /// An outline in a frame. Around any outline but the full one, an [`Aabb`] becomes an [`Obb`].
    ///
    /// # Errors
    /// If a hull sticks out of the frame. A frame that is short only by rounding grows to fit.
    pub fn new(frame: impl Shape<T>, outline: Outline<T>) -> Result<Self, Error> {
        let mut obb = frame.rect().to_obb();
        match &outline {
            Outline::Full => return Ok(frame.rect().into()),
            Outline::Round => {}
            Outline::Hull(hull) => {
                let reach = hull.reach();
                let slack = frame.rect().scale() * (T::EPSILON * T::from_f64(FRAME_ROUNDING));
                if reach.x > obb.half.x + slack || reach.y > obb.half.y + slack {
                    let Vec2 { x, y } = widen(reach) * 2.0;
                    return Err(Error::FrameTooSmall {
                        width: x,
                        height: y,
                    });
                }
                obb.half = obb.half.max(reach);
            }
        }
        let frame = obb.into();
        Ok(Self { frame, outline })
    }

    /// A circle. A radius of zero is legal, and makes a point.
    ///
    /// # Errors
    /// If the radius is negative, or a number is NaN or out of range.
    #[inline]
    pub fn circle(center: impl Into<Vec2<T>>, radius: T) -> Result<Self, Error> {
        let frame = Obb {
            center: check_vector("center", center)?,
            half: Vec2::splat(check_radius(radius)?),
            axis: Vec2::X,
        };
        Ok(Self {
            frame: frame.into(),
            outline: Outline::Round,
        })
    }

    /// All points within `radius` of the segment from `a` to `b`, whose ends round.
    ///
    /// # Errors
    /// If the radius is negative, or a number is NaN or out of range.
    pub fn capsule(a: impl Into<Vec2<T>>, b: impl Into<Vec2<T>>, radius: T) -> Result<Self, Error> {
        let (a, b) = (check_vector("end", a)?, check_vector("end", b)?);
        let (axis, width) = ((b - a).direction(), check_radius(radius)? * T::TWO);
        let axis = axis.unwrap_or(Vec2::X);
        // An upright capsule keeps an upright frame, so that its faces are named as a box's are.
        let frame = match [(b - a).dot(axis) + width, width] {
            [length, width] if axis.x == T::ZERO => {
                Obb::from_axis((a + b) * T::HALF, [width, length], Vec2::X)
            }
            size => Obb::from_axis((a + b) * T::HALF, size, axis * T::ONE.with_sign_of(axis.x)),
        };
        Self::new(frame?, Outline::Round)
    }

    /// The convex polygon with exactly these corners, given in order around it.
    ///
    /// Either winding will do. Repeated points, and points along a side, are dropped. The frame is
    /// the polygon's bounds.
    ///
    /// # Errors
    /// If the polygon is concave, crosses itself, has no area or has more than eight corners, or
    /// a number is out of range.
    pub fn polygon(points: &[impl Into<Vec2<T>> + Copy]) -> Result<Self, Error> {
        match Hull::new(points)? {
            hull if hull.rim.corners == 2 => Err(Error::NoArea),
            hull => Ok(Self::in_place(hull)),
        }
    }

    /// The segment with exactly these ends. It has no thickness, and nothing passes through it.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn segment(a: impl Into<Vec2<T>>, b: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let (a, b) = (check_vector("end", a)?, check_vector("end", b)?);
        Ok(match a == b {
            true => Aabb::point(a).into(),
            false => Self::in_place(Hull::from_corners(a, &[a, b])),
        })
    }

    /// The figure whose world positions are the hull's points.
    pub(crate) fn in_place(mut hull: Hull<T>) -> Self {
        let center = hull.extremes().center();
        hull.rim.origin = center;
        let (half, axis) = (hull.reach(), Vec2::X);
        Self {
            frame: Obb { center, half, axis }.into(),
            outline: Outline::Hull(hull),
        }
    }

    /// The box that places the outline.
    #[inline]
    pub fn frame(&self) -> Rect<T> {
        self.frame
    }

    /// The frame as it is written down. Around an outline, an aligned one becomes oriented again
    /// with no rounding, and needs nothing beyond its five numbers.
    #[doc(hidden)]
    pub fn stored_frame(&self) -> Rect<T> {
        match self.outline {
            Outline::Full => self.frame,
            _ => Rect::aligned_if_exact(self.frame.to_obb()),
        }
    }

    /// What part of the frame the figure fills.
    #[inline]
    pub fn outline(&self) -> &Outline<T> {
        &self.outline
    }

    /// The centre of the frame. A polygon's centroid may lie elsewhere.
    #[inline]
    pub fn center(&self) -> Vec2<T> {
        self.frame.center()
    }

    /// The radius of a circle or a capsule, and zero for any other figure.
    #[inline]
    pub fn radius(&self) -> T {
        self.borrowed().radius()
    }

    /// The world positions of the corners, turning from +x towards +y; of a circle's centre; or of
    /// the two ends of a capsule's spine. The figure is all within [`radius`](Self::radius) of them
    /// and of what lies between them.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec2<T>> + Clone + use<T> {
        let (core, center) = (Core::new(self.borrowed()), widen(self.center()));
        let mut vertices = core.vertices.map(|offset| narrow(center + offset));
        match (&self.outline, self.frame) {
            (Outline::Full, frame) => vertices[..4].copy_from_slice(&frame.corners()),
            (Outline::Hull(hull), Rect::Oriented(obb))
                if (obb.center, obb.axis) == (hull.origin(), Vec2::X) =>
            {
                (vertices.iter_mut().zip(hull.points())).for_each(|(slot, point)| *slot = point);
            }
            _ => {}
        }
        vertices.into_iter().take(core.count)
    }

    /// The area.
    pub fn area(&self) -> T {
        self.borrowed().area()
    }

    /// The enclosing aligned box, rounded outward. It may be smaller than the frame's.
    pub fn bounds(&self) -> Aabb<T> {
        self.borrowed().bounds()
    }

    /// The range of `axis · p` over the figure's points `p`: its shadow, if `axis` is a unit vector.
    pub fn project(&self, axis: impl Into<Vec2<T>>) -> Interval<T> {
        let axis = axis.into();
        let (mut low, mut high) = (T::INFINITY, -T::INFINITY);
        for along in self.vertices().map(|vertex| vertex.dot(axis)) {
            (low, high) = (low.lesser(along), high.greater(along));
        }
        let reach = self.radius() * axis.length();
        Interval::new(low - reach, high + reach)
    }

    /// The figure moved by `offset`.
    ///
    /// # Errors
    /// If it would leave the range of coordinates.
    #[inline]
    pub fn translated(&self, offset: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let frame = self.frame.translated(offset)?;
        Ok(Self { frame, ..*self })
    }

    /// The figure turned about its [`center`](Self::center), from +x towards +y.
    ///
    /// # Errors
    /// If the angle is NaN or out of range.
    pub fn rotated(&self, radians: T) -> Result<Self, Error> {
        let turn = Obb::new(Vec2::ZERO, Vec2::ZERO, radians)?.axis;
        let mut obb = self.frame.to_obb();
        obb.axis = super::obb::unit_axis(obb.axis.rotated(turn))?;
        let frame = obb.into();
        Ok(Self { frame, ..*self })
    }

    #[inline(always)]
    pub(crate) fn borrowed(&self) -> FigureRef<'_, T> {
        FigureRef::new(self.frame, &self.outline)
    }
}

impl<T: Scalar> FigureRef<'_, T> {
    #[inline(always)]
    pub(crate) fn radius(self) -> T {
        let half = self.frame.to_obb().half;
        match self.outline {
            Outline::Round => half.x.lesser(half.y),
            _ => T::ZERO,
        }
    }

    #[inline(always)]
    pub(crate) fn is_circle(self) -> bool {
        matches!((self.outline, self.frame), (Outline::Round, Rect::Oriented(obb)) if obb.half.x == obb.half.y)
    }

    #[inline]
    pub(crate) fn area(self) -> T {
        if let Outline::Full = self.outline {
            return self.frame.size().x * self.frame.size().y;
        }
        let (size, radius) = (widen(self.frame.size()), self.radius().to_f64());
        T::from_f64(match self.outline {
            Outline::Hull(hull) => hull.area(),
            _ => (size.x * size.y - 4.0 * radius * radius) + PI * radius * radius,
        })
    }

    /// [`Figure::bounds`].
    pub(crate) fn bounds(self) -> Aabb<T> {
        let obb = self.frame.to_obb();
        let (low, high) = match self.outline {
            Outline::Full => return self.frame.bounds(),
            Outline::Round if obb.is_aligned() => return self.frame.bounds(),
            Outline::Round if obb.half.x == obb.half.y => (-obb.half, obb.half),
            Outline::Hull(hull) if (obb.center, obb.axis) == (hull.origin(), Vec2::X) => {
                return hull.extremes();
            }
            _ => {
                let rounding = obb.half.taxicab() * (T::EPSILON * T::from_f64(4.0)) + T::TINY;
                let (near, rounding) = (Core::new(self).bounds(), Vec2::splat(rounding));
                (narrow(near.min) - rounding, narrow(near.max) + rounding)
            }
        };
        let down = |center, by| Unrounded::<T>::sum(center, by).round_down();
        let up = |center, by| Unrounded::<T>::sum(center, by).round_up();
        let Vec2 { x, y } = obb.center;
        Aabb {
            min: Vec2::new(down(x, low.x), down(y, low.y)),
            max: Vec2::new(up(x, high.x), up(y, high.y)),
        }
    }
}

#[inline]
fn check_radius<T: Scalar>(radius: T) -> Result<T, Error> {
    Ok(check("radius", radius, T::ZERO, T::LIMIT * T::HALF)? + T::ZERO)
}

impl<T> From<Rect<T>> for Figure<T> {
    #[inline(always)]
    fn from(frame: Rect<T>) -> Self {
        let outline = Outline::Full;
        Self { frame, outline }
    }
}

impl<T> From<Aabb<T>> for Figure<T> {
    #[inline(always)]
    fn from(aabb: Aabb<T>) -> Self {
        Rect::from(aabb).into()
    }
}

impl<T> From<Obb<T>> for Figure<T> {
    #[inline(always)]
    fn from(obb: Obb<T>) -> Self {
        Rect::from(obb).into()
    }
}
