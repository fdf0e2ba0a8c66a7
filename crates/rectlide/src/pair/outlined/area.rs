//! The area that two figures share, in closed form.
//!
//! With round figures, the plane is cut into upright strips in which no two boundaries cross. The
//! area in a strip is that under the lower top less that under the higher bottom. Boundaries that
//! coincide or touch need no case of their own.

use super::clip::Clipped;
use super::faces::Placed;
use super::solid::Pair;
use crate::math::{Lanes, Vec2, root};
use crate::shape::{MAX_VERTICES, unit};

/// A part of a top or a bottom, as a function of x.
#[derive(Clone, Copy)]
enum Curve {
    /// Through two points, the first on the left.
    Line([Vec2; 2]),
    /// The upper half of a circle, or the lower if the radius is negative.
    Arc(Vec2, f64),
}

impl Curve {
    fn at(self, x: f64) -> Vec2 {
        let y = match self {
            Self::Line([from, to]) => from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x)),
            Self::Arc(center, radius) => center.y + leg(radius, x - center.x).copysign(radius),
        };
        Vec2::new(x, y)
    }

    fn area_under(self, left: f64, right: f64) -> f64 {
        let (from, to) = (self.at(left), self.at(right));
        let under_chord = (from.y + to.y) * 0.5 * (right - left);
        let Self::Arc(center, radius) = self else {
            return under_chord;
        };
        let (chord, middle) = (to - from, (from - center) + (to - center));
        let angle = 2.0 * libm::atan2(chord.length(), middle.length());
        under_chord + radius * radius.abs() * 0.5 * (angle - libm::sin(angle))
    }

    /// The x of each place where the whole lines or circles meet. Any others do no harm.
    fn crossings(self, other: Self) -> [f64; 2] {
        let on_circle = |on: Vec2, along: Vec2, center: Vec2, radius: f64| {
            let Vec2 { x: lead, y: aside } = (center - on).seen_from(along);
            [-1.0, 1.0].map(|side| on.x + along.x * (lead + side * leg(radius, aside)))
        };
        match (self, other) {
            (Self::Line([a, b]), Self::Line([c, d])) => {
                [a.x + (b.x - a.x) * ((c - a).cross(d - c) / (b - a).cross(d - c)); 2]
            }
            (Self::Line([a, b]), Self::Arc(center, radius))
            | (Self::Arc(center, radius), Self::Line([a, b])) => {
                on_circle(a, unit(b - a), center, radius)
            }
            (Self::Arc(a, p), Self::Arc(b, q)) if p.abs() > q.abs() => {
                Self::Arc(b, q).crossings(Self::Arc(a, p))
            }
            (Self::Arc(a, p), Self::Arc(b, q)) => {
                let (towards, apart) = (unit(b - a), (b - a).length());
                let to_chord = ((apart - q) * (apart + q) + p * p) / (2.0 * apart);
                on_circle(a + towards * to_chord, towards.perp(), a, p)
            }
        }
    }
}

/// The other leg of a right triangle, or zero.
fn leg(hypotenuse: f64, leg: f64) -> f64 {
    root(((hypotenuse - leg) * (hypotenuse + leg)).greater(0.0))
}

impl Placed {
    /// The part of the top (`side` 1) or the bottom (-1) just right of `x`, and where it ends.
    fn curve_after(&self, x: f64, side: f64) -> Option<(Curve, f64)> {
        let mut found = None;
        let mut consider = |curve, end: f64| {
            if end > x && found.is_none_or(|(_, nearest)| end < nearest) {
                found = Some((curve, end));
            }
        };
        for face in 0..self.faces {
            let (normal, [start, end]) = (self.normals[face], self.edge(face));
            let (push, [left, right]) = (
                normal * self.radius,
                if side > 0.0 {
                    [end, start]
                } else {
                    [start, end]
                },
            );
            if normal.y * side > 0.0 && self.radius > 0.0 {
                consider(Curve::Arc(left, self.radius * side), left.x + push.x);
            }
            if normal.y * side > 0.0 && left.x + push.x < right.x + push.x {
                consider(Curve::Line([left + push, right + push]), right.x + push.x);
            }
        }
        if self.radius > 0.0 {
            let further = |best: Vec2, &next: &Vec2| match (next.x, next.y * side)
                > (best.x, best.y * side)
            {
                true => next,
                false => best,
            };
            let last = self.vertices.iter().fold(self.vertices[0], further);
            consider(Curve::Arc(last, self.radius * side), last.x + self.radius);
        }
        found
    }
}

/// The area between two tops and two bottoms, none of which ends in the strip.
fn area_in_strip(tops: [Curve; 2], bottoms: [Curve; 2], mut left: f64, right: f64) -> f64 {
    let cuts = [tops, bottoms, [tops[0], bottoms[1]], [tops[1], bottoms[0]]];
    let (cuts, mut area) = (cuts.map(|[a, b]| a.crossings(b)), 0.0);
    while left < right {
        let ahead = cuts.as_flattened().iter().filter(|&&cut| cut > left);
        let next = ahead.fold(right, |next, &cut| next.lesser(cut));
        let under = |curves: [Curve; 2]| curves.map(|curve| curve.area_under(left, next));
        let (tops, bottoms) = (under(tops), under(bottoms));
        area += (tops[0].lesser(tops[1]) - bottoms[0].greater(bottoms[1])).greater(0.0);
        left = next;
    }
    area
}

impl Pair<'_> {
    /// It keeps the most digits when A is the smaller.
    #[inline(never)]
    pub fn common_area(&self) -> f64 {
        let [a, b] = self.placed();
        if self.radius() == 0.0 {
            return Clipped::new(&a, &b).area();
        }
        let start = |side: &Placed| -side.support(-Vec2::X) - side.radius;
        let (mut left, mut area) = (start(&a).greater(start(&b)), 0.0);
        // Each strip ends a curve, and there are at most a line and an arc for each face.
        for _ in 0..=4 * MAX_VERTICES {
            let curves = [(&a, 1.0), (&b, 1.0), (&a, -1.0), (&b, -1.0)];
            let [Some(p), Some(q), Some(r), Some(s)] =
                curves.map(|(of, side)| of.curve_after(left, side))
            else {
                break;
            };
            let right = p.1.lesser(q.1).lesser(r.1.lesser(s.1));
            area += area_in_strip([p.0, q.0], [r.0, s.0], left, right);
            left = right;
        }
        area
    }
}
