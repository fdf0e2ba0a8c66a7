use super::sealed::Sealed;
use super::{Aabb, Figure, Obb, Outline, Rect};
use crate::math::Scalar;

/// A box or a [`Figure`]. Every query takes any mix of them. Sealed.
pub trait Convex<T: Scalar = f64>: Sealed + Copy + Send + Sync {
    /// The same shape, exactly, as the type that holds any.
    #[inline]
    fn figure(&self) -> Figure<T> {
        let FigureRef { frame, outline } = self.figure_ref();
        let outline = *outline;
        Figure { frame, outline }
    }

    #[doc(hidden)]
    fn figure_ref(&self) -> FigureRef<'_, T>;
}

/// A figure whose outline lies elsewhere, which spares copying a hull.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct FigureRef<'a, T> {
    pub(crate) frame: Rect<T>,
    pub(crate) outline: &'a Outline<T>,
}

impl<'a, T: Scalar> FigureRef<'a, T> {
    /// The frame has to be one that [`Figure::new`] gave for this outline, moved or turned.
    #[inline(always)]
    pub fn new(frame: Rect<T>, outline: &'a Outline<T>) -> Self {
        Self { frame, outline }
    }
}

macro_rules! boxes {
    ($($kind:ident),*) => {$(
        impl<T: Scalar> Convex<T> for $kind<T> {
            #[inline(always)]
            fn figure_ref(&self) -> FigureRef<'_, T> {
                FigureRef::new((*self).into(), &Outline::Full)
            }
        }
    )*};
}

boxes!(Aabb, Obb, Rect);

impl<T: Scalar> Convex<T> for Figure<T> {
    #[inline(always)]
    fn figure_ref(&self) -> FigureRef<'_, T> {
        self.borrowed()
    }
}

impl<T: Scalar> Convex<T> for FigureRef<'_, T> {
    #[inline(always)]
    fn figure_ref(&self) -> FigureRef<'_, T> {
        *self
    }
}

impl<T> Sealed for Figure<T> {
    const ORIENTED: Option<bool> = None;
    const OUTLINED: bool = true;
}

impl<T> Sealed for FigureRef<'_, T> {
    const ORIENTED: Option<bool> = None;
    const OUTLINED: bool = true;
}

/// A circle in half the room of its frame.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc<T> {
    center: crate::Vec2<T>,
    radius: T,
}

#[cfg(feature = "alloc")]
impl<T: Scalar> Disc<T> {
    /// Only of a circle whose frame is not turned, so that nothing about it is lost.
    #[inline(always)]
    pub fn of(figure: FigureRef<'_, T>) -> Option<Self> {
        let Obb { center, half, axis } = figure.frame.to_obb();
        let radius = half.x;
        (figure.is_circle() && axis == crate::Vec2::X).then_some(Self { center, radius })
    }
}

#[cfg(feature = "alloc")]
impl<T: Scalar> Convex<T> for Disc<T> {
    #[inline(always)]
    fn figure_ref(&self) -> FigureRef<'_, T> {
        let (center, half, axis) = (self.center, crate::Vec2::splat(self.radius), crate::Vec2::X);
        FigureRef::new(Obb { center, half, axis }.into(), &Outline::Round)
    }
}

#[cfg(feature = "alloc")]
impl<T> Sealed for Disc<T> {
    const ORIENTED: Option<bool> = Some(true);
    const OUTLINED: bool = true;
}

/// [`Figure::frame`] for any shape. It is no method of [`Convex`], where the name could clash with
/// a user's own.
pub(crate) trait Framed<T: Scalar>: Convex<T> {
    #[inline(always)]
    fn frame(&self) -> Rect<T> {
        self.figure_ref().frame
    }
}

impl<T: Scalar, S: Convex<T>> Framed<T> for S {}
