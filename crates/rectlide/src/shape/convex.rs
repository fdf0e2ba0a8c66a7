use super::sealed::Sealed;
use super::{Aabb, Figure, Obb, Outline, Rect};
use crate::math::Scalar;

/// A box or a [`Figure`]. Every query takes any mix of them, and boxes pay nothing for it. Sealed.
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

/// [`Figure::frame`] for any shape. It is no method of [`Convex`], where the name could clash with
/// a user's own.
pub(crate) trait Framed<T: Scalar>: Convex<T> {
    #[inline(always)]
    fn frame(&self) -> Rect<T> {
        self.figure_ref().frame
    }
}

impl<T: Scalar, S: Convex<T>> Framed<T> for S {}
