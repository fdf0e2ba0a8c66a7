//! Figures, and the calls that make them, which more than one module exports.

use rectlide::{Figure, Hull, Outline, Rect, Vec2};

use crate::{Input, Output, Read, Reply, Result, Write, reply};

/// A way to make a figure.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Making {
    Framed,
    Circle,
    Capsule,
    Segment,
    Polygon,
    Translated,
    Rotated,
}

/// The arguments start with the way to make it.
pub fn make_figure(arguments: &[f64]) -> Result<Reply> {
    let input = &mut Input(arguments);
    let figure = match input.read()? {
        Making::Framed => input.read()?,
        Making::Circle => Figure::circle(input.read::<Vec2>()?, input.read()?)?,
        Making::Capsule => {
            let (a, b, radius): (Vec2, Vec2, f64) = input.read()?;
            Figure::capsule(a, b, radius)?
        }
        Making::Segment => Figure::segment(input.read::<Vec2>()?, input.read::<Vec2>()?)?,
        Making::Polygon => Figure::polygon(&input.read::<Vec<Vec2>>()?)?,
        Making::Translated => input.read::<Figure>()?.translated(input.read::<Vec2>()?)?,
        Making::Rotated => input.read::<Figure>()?.rotated(input.read()?)?,
    };
    Ok(reply(figure))
}

/// Whether it is round, and then a hull's origin and points, if it has any.
impl Read for Outline {
    fn read(input: &mut Input) -> Result<Self> {
        Ok(match input.read::<(bool, Option<(Vec2, Vec<Vec2>)>)>()? {
            (_, Some((origin, points))) => Self::Hull(Hull::with_origin(origin, &points)?),
            (true, None) => Self::Round,
            (false, None) => Self::Full,
        })
    }
}

impl Write for Outline {
    fn write(&self, output: &mut Output) {
        let hull = match self {
            Self::Hull(hull) => Some((hull.origin(), Vec::from_iter(hull.points()))),
            _ => None,
        };
        output.put((*self == Self::Round, hull));
    }
}

impl Read for Figure {
    fn read(input: &mut Input) -> Result<Self> {
        Ok(Self::new(input.read::<Rect>()?, input.read()?)?)
    }
}

impl Write for Figure {
    fn write(&self, output: &mut Output) {
        let frame = self.stored_frame();
        output.put((frame, Vec::from_iter(frame.exact().into_iter().flatten())));
        output.put(self.outline());
        output.put((self.radius(), self.area(), Vec::from_iter(self.vertices())));
    }
}
