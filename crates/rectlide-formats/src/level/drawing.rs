//! The shapes that are drawn in a level, and the figures that they become.

use std::f64::consts::{PI, TAU};

use rectlide::{
    Aabb, Error, Figure, Obb, Outline, Rect, Shape, Vec2, split_polygon, split_polyline,
};

/// Editors save about six digits, so a rectangle's corners are off by up to this part of its size.
const SAVED_PRECISION: f64 = 1e-4;
/// The sides of the polygon that stands for an ellipse. One that moves has to be a single hull.
const SIDES_AT_REST: usize = 32;
const SIDES_IN_MOTION: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Rectangle,
    Polygon,
    Polyline,
    Ellipse,
    Capsule,
    Point,
    Text,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rectangle | Self::Polygon => "polygon",
            Self::Polyline => "polyline",
            Self::Ellipse => "ellipse",
            Self::Capsule => "capsule",
            Self::Point => "point",
            Self::Text => "text",
        }
    }

    pub fn can_collide(self) -> bool {
        !matches!(self, Self::Point | Self::Text)
    }
}

#[derive(Clone)]
pub(super) struct Drawing {
    pub form: Form,
    /// In order around its rectangle. A polygon has them if it has just four.
    corners: Option<[Vec2; 4]>,
    /// Of a polygon or a polyline.
    pub points: Vec<Vec2>,
    /// The radii of its rounded corners, in parts of its first side and of its last.
    rounding: Vec2,
}

fn is_straight(before: Vec2, at: Vec2, after: Vec2) -> bool {
    let (first, second) = (at - before, after - at);
    first.dot(second) >= 0.0
        && first.cross(second).abs() <= SAVED_PRECISION * first.length() * second.length()
}

/// Repeated points, and points along a side, do not count as corners.
fn four_corners(mut points: Vec<Vec2>) -> Option<[Vec2; 4]> {
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let around = |index: usize| points[index % points.len()];
    let corners =
        (1..=points.len()).filter(|&at| !is_straight(around(at - 1), around(at), around(at + 1)));
    Vec::from_iter(corners.map(around)).try_into().ok()
}

impl Drawing {
    /// From the origin to `size`.
    pub fn rectangle(size: Vec2) -> Self {
        Self::within(Form::Rectangle, size)
    }

    /// What fills the rectangle from the origin to `size`.
    pub fn within(form: Form, size: Vec2) -> Self {
        let corners = [[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]];
        let radius = |side: f64, other: f64| 0.5 * (other / side).abs().min(1.0);
        Self {
            form,
            corners: Some(corners.map(Vec2::from)),
            points: Vec::new(),
            rounding: match form {
                Form::Capsule => Vec2::new(radius(size.x, size.y), radius(size.y, size.x)),
                _ => Vec2::new(0.5, 0.5),
            },
        }
    }

    /// A polygon or a polyline.
    pub fn through(form: Form, points: Vec<Vec2>) -> Self {
        Self {
            form,
            corners: (form == Form::Polygon)
                .then(|| four_corners(points.clone()))
                .flatten(),
            points,
            rounding: Vec2::ZERO,
        }
    }

    pub fn map(&self, transform: impl Fn(Vec2) -> Vec2) -> Self {
        Self {
            corners: self.corners.map(|corners| corners.map(&transform)),
            points: self.points.iter().copied().map(transform).collect(),
            ..*self
        }
    }

    /// The box, if it is one.
    pub fn to_box(&self) -> Option<Result<Rect, Error>> {
        matches!(self.form, Form::Rectangle | Form::Polygon).then(|| self.frame())?
    }

    /// Its rectangle, or else its bounds.
    pub fn enclosure(&self) -> Result<Rect, Error> {
        self.frame().unwrap_or_else(|| {
            let mut all = self.points.iter().chain(self.corners.iter().flatten());
            let first = all.next().copied().unwrap_or_default();
            let grow = |bounds: Aabb, &point| Ok(bounds.union(&Aabb::new(point, point)?));
            all.try_fold(Aabb::new(first, first)?, grow).map(Rect::from)
        })
    }

    /// The box of its corners, if they make one. Its x axis is its side nearest the level's.
    fn frame(&self) -> Option<Result<Rect, Error>> {
        let [a, b, c, d] = self.corners?;
        let is_aligned = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x
        };
        if is_aligned(a, b, c, d) || is_aligned(a, d, c, b) {
            return Some(Aabb::from_corners(a, c).map(Rect::from));
        }
        // A rectangle's diagonals are equally long and halve each other.
        let slack = SAVED_PRECISION * (c - a).length();
        let skew = ((c - a).length() - (d - b).length()).abs();
        if skew > slack || ((a + c) - (b + d)).length() > slack {
            return None;
        }
        let (mut long, mut short) = ((b - a + (c - d)) * 0.5, (d - a + (c - b)) * 0.5);
        if long.length() < short.length() {
            (long, short) = (short, long);
        }
        let (axis, size) = match long.x.abs() >= long.y.abs() {
            true => (long, [long.length(), short.length()]),
            false => (long.perp(), [short.length(), long.length()]),
        };
        let axis = axis * (axis.x.signum() / axis.length());
        Some(Obb::from_axis((a + b + c + d) * 0.25, size, axis).map(Rect::from))
    }

    /// The convex pieces of a shape that is no box.
    pub fn figures(&self, is_moving: bool) -> Result<Vec<Figure>, Error> {
        let ring = match (self.form, &self.corners) {
            (Form::Polyline, _) => return split_polyline(&self.points),
            (Form::Ellipse | Form::Capsule, &Some(corners)) => {
                if let Some(round) = self.as_round(corners) {
                    return Ok(vec![round?]);
                }
                let sides = if is_moving {
                    SIDES_IN_MOTION
                } else {
                    SIDES_AT_REST
                };
                &self.rounded_ring(corners, sides)?[..]
            }
            (Form::Rectangle, Some(corners)) => corners,
            _ => &self.points[..],
        };
        match split_polygon(ring) {
            Err(Error::NoArea) => split_polyline(ring),
            pieces => pieces,
        }
    }

    /// The sides of a polygon.
    pub fn boundary(&self) -> Result<Vec<Figure>, Error> {
        split_polyline(&Vec::from_iter(
            self.points.iter().chain(self.points.first()).copied(),
        ))
    }

    /// The circle or the capsule, unless it has been stretched.
    fn as_round(&self, [a, b, _, d]: [Vec2; 4]) -> Option<Result<Figure, Error>> {
        let (along, across) = (
            (b - a).length() * self.rounding.x,
            (d - a).length() * self.rounding.y,
        );
        let is_near = |a: f64, b: f64| (a - b).abs() <= SAVED_PRECISION * a;
        let frame = self.frame().filter(|_| is_near(along, across))?;
        Some(frame.and_then(|frame| match frame.size() {
            Vec2 { x, y } if is_near(x, y) => Figure::circle(frame.center(), (x + y) * 0.25),
            _ => Figure::new(frame, Outline::Round),
        }))
    }

    /// A polygon with the shape's own area, and with flat sides at the ends of its axes.
    fn rounded_ring(&self, [a, b, c, d]: [Vec2; 4], sides: usize) -> Result<Vec<Vec2>, Error> {
        // The library's sines are the same on every machine.
        let direction = |angle| Obb::new(Vec2::ZERO, Vec2::ZERO, angle).map(|it| it.axis());
        let turn = TAU / sides as f64;
        let reach = (PI / (0.5 * sides as f64 * direction(turn)?.y)).sqrt();
        let mut ring = Vec::with_capacity(sides);
        for side in 0..sides / 4 {
            let Vec2 { x, y } = direction((side as f64 + 0.5) * turn)? * reach;
            ring.push(Vec2::new(
                0.5 + self.rounding.x * (x - 1.0),
                0.5 + self.rounding.y * (y - 1.0),
            ));
        }
        ring.extend(ring.clone().iter().rev().map(|it| Vec2::new(-it.x, it.y)));
        ring.extend(ring.clone().iter().map(|&it| -it));
        let place = |part: Vec2| (a + c) * 0.5 + ((b - a) * part.x + (d - a) * part.y);
        Ok(ring.into_iter().map(place).collect())
    }
}
