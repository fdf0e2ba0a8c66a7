//! The signs that decide how two figures lie. Each is written once, and worked out in floats that
//! track their error, and then if need be in numbers that have none.

use core::cmp::Ordering;

use super::solid::{Kind, Solid};
use crate::math::{Big, Estimate, Number, Vec2};

/// A vertex of a core, which may have travelled by the difference of two moves.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub solid: &'a Solid<'a>,
    pub place: usize,
    pub moves: Option<[Vec2; 2]>,
}

/// A direction, of any length.
#[derive(Clone, Copy)]
pub(super) enum Direction<'a> {
    /// Out of a face.
    Normal(&'a Solid<'a>, usize),
    /// A quarter turn from the second move less the first.
    Across([Vec2; 2]),
}

#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    /// How far is `point` behind the line through `on`, less `margin`?
    Behind {
        direction: Direction<'a>,
        on: Site<'a>,
        point: Site<'a>,
        margin: f64,
    },
    /// How much is the sum of `radii` more than the distance from `point` to `edge`?
    Within {
        edge: [Site<'a>; 2],
        point: Site<'a>,
        radii: [f64; 2],
    },
}

impl Question<'_> {
    /// How the answer compares with zero.
    #[inline(never)]
    pub fn sign(&self) -> Ordering {
        let sign = self.sign_in::<Estimate>().or_else(|| self.sign_in::<Big>());
        sign.unwrap_or(Ordering::Equal)
    }

    fn sign_in<N: Number>(&self) -> Option<Ordering> {
        match *self {
            Self::Behind {
                direction,
                on,
                point,
                margin,
            } => {
                let normal = direction.vector::<N>();
                let depth = normal.dot(&on.position().minus(&point.position()));
                match depth.sign()? {
                    sign if margin == 0.0 => Some(sign),
                    Ordering::Greater => {
                        let needed = square(&N::new(margin)).times(&normal.dot(&normal));
                        square(&depth).minus(&needed).sign()
                    }
                    _ => Some(Ordering::Less),
                }
            }
            Self::Within { edge, point, radii } => {
                let reach = square(&N::new(radii[0]).plus(&N::new(radii[1])));
                let (point, from, to) = (
                    point.position::<N>(),
                    edge[0].position(),
                    edge[1].position(),
                );
                let (side, first, second) = (to.minus(&from), point.minus(&from), point.minus(&to));
                if edge[0].is(&edge[1]) || side.dot(&first).sign()?.is_le() {
                    reach.minus(&first.dot(&first)).sign()
                } else if side.dot(&second).sign()?.is_ge() {
                    reach.minus(&second.dot(&second)).sign()
                } else {
                    let height = side.cross(&first);
                    reach.times(&side.dot(&side)).minus(&square(&height)).sign()
                }
            }
        }
    }
}

impl Site<'_> {
    fn is(&self, other: &Self) -> bool {
        self.place == other.place && self.moves == other.moves
    }

    #[inline(never)]
    fn position<N: Number>(&self) -> Point<N> {
        let (Solid { rim, ends, .. }, point) = (self.solid, self.solid.rim.point(self.place));
        let still = match self.solid.kind {
            Kind::Bounds => {
                let end = |sign: f64| ends[usize::from(sign > 0.0)];
                Point::new(Vec2::new(end(point.x).x, end(point.y).y))
            }
            Kind::Hull if (ends[0], self.solid.axis) == (rim.origin, Vec2::X) => Point::new(point),
            Kind::Hull => {
                Point::new(ends[0]).plus(&Point::between(rim.origin, point).turned(self.solid.axis))
            }
            Kind::Centered if self.solid.is_point() => Point::new(ends[0]),
            Kind::Centered => {
                let corner = Vec2::new(point.x * self.solid.half.x, point.y * self.solid.half.y);
                let own = Point::between(point * self.solid.radius, corner);
                Point::new(ends[0]).plus(&own.turned(self.solid.axis))
            }
        };
        match self.moves {
            Some([first, second]) => still.plus(&Point::between(first, second)),
            None => still,
        }
    }
}

impl Direction<'_> {
    fn vector<N: Number>(&self) -> Point<N> {
        match *self {
            Self::Across([first, second]) => Point::between(first.perp(), second.perp()),
            Self::Normal(solid, face) => {
                let (from, to) = (solid.rim.point(face), solid.rim.point(face + 1));
                // The face at an end of a segment has no length, and looks along the segment.
                let own = match from == to {
                    true => Point::between(solid.rim.point(face - 1), from),
                    false => Point::between(to.perp(), from.perp()),
                };
                own.turned(solid.axis)
            }
        }
    }
}

fn square<N: Number>(number: &N) -> N {
    number.times(number)
}

struct Point<N>(N, N);

impl<N: Number> Point<N> {
    fn new(v: Vec2) -> Self {
        Self(N::new(v.x), N::new(v.y))
    }

    fn between(from: Vec2, to: Vec2) -> Self {
        Self::new(to).minus(&Self::new(from))
    }

    fn plus(&self, other: &Self) -> Self {
        Self(self.0.plus(&other.0), self.1.plus(&other.1))
    }

    fn minus(&self, other: &Self) -> Self {
        Self(self.0.minus(&other.0), self.1.minus(&other.1))
    }

    #[inline(never)]
    fn dot(&self, other: &Self) -> N {
        self.0.times(&other.0).plus(&self.1.times(&other.1))
    }

    #[inline(never)]
    fn cross(&self, other: &Self) -> N {
        self.0.times(&other.1).minus(&self.1.times(&other.0))
    }

    fn turned(self, axis: Vec2) -> Self {
        if axis == Vec2::X {
            return self;
        }
        let back = Self::new(Vec2::new(axis.x, -axis.y));
        Self(back.dot(&self), back.cross(&self))
    }
}
