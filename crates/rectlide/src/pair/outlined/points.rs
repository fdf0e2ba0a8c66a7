//! Where two figures that collide are in contact.

use super::faces::{Placed, nearest_on};
use super::solid::Pair;
use crate::math::{Lanes, Vec2};
use crate::shape::MAX_VERTICES;

impl Pair<'_> {
    /// The ends of the contact with this normal and face, from A's centre. They may be one point.
    #[inline(never)]
    pub fn contact_ends(&self, normal: Vec2, face: usize) -> [Vec2; 2] {
        let ([a, b], slack) = (self.placed(), self.slack(Vec2::ZERO));
        let (owner, other, outward) = match face < MAX_VERTICES {
            true => (&a, &b, normal),
            false => (&b, &a, -normal),
        };
        let face = face % MAX_VERTICES;
        // Round figures that meet at a corner have a normal that is no face's.
        let on_face = owner.normals[face].cross(outward).abs() <= 8.0 * f64::EPSILON;
        if on_face && let Some(ends) = facing_edge(owner, face, other, slack) {
            return ends;
        }
        let apart = -(a.support(normal) + b.support(-normal));
        if apart <= slack
            && let Some(ends) = ends_of_overlap(&a, &b, normal.perp(), slack)
        {
            return ends;
        }
        let span = self.shortest_span();
        [span.from + span.direction * inside_both(span.length, a.radius, b.radius); 2]
    }
}

/// How far along a span between two cores a point is in both figures.
fn inside_both(length: f64, first_radius: f64, second_radius: f64) -> f64 {
    ((first_radius + length - second_radius) * 0.5)
        .greater(0.0)
        .lesser(length)
}

/// The ends of the other core's facing edge that are over one face, and in both figures.
fn facing_edge(owner: &Placed, face: usize, other: &Placed, slack: f64) -> Option<[Vec2; 2]> {
    let (side, outward) = (owner.edge(face), owner.normals[face]);
    let facing = |k: usize| other.normals[k].dot(outward);
    let edge = (1..other.faces).fold(0, |best, k| if facing(k) < facing(best) { k } else { best });
    // It runs against the face, so `far` is its start.
    let [far, near] = other.edge(edge);
    let along = |point: Vec2| outward.cross(point - side[0]);
    let (length, low, high) = (along(side[1]), along(near), along(far));
    if high < -slack || low > length + slack {
        return None;
    }
    let at = |place: f64| match place {
        _ if place <= low => near,
        _ if place >= high => far,
        _ => near + (far - near) * ((place - low) / (high - low)),
    };
    let reach = owner.radius + other.radius + slack;
    let in_both = |point: Vec2| {
        let height = outward.dot(point - side[0]);
        if height > 0.0 {
            let back = inside_both(height, other.radius, owner.radius);
            return (height <= reach).then_some(point - outward * back);
        }
        let is_inside =
            owner.holds(point, slack) || (point - nearest_on(side, point)).length() <= owner.radius;
        is_inside.then_some(point)
    };
    let (first, second) = (in_both(at(0.0)), in_both(at(length)));
    Some([first.or(second)?, second.or(first)?])
}

/// When one core reaches right through the other: the ends of their common part along a direction.
fn ends_of_overlap(a: &Placed, b: &Placed, direction: Vec2, slack: f64) -> Option<[Vec2; 2]> {
    let mut ends: Option<[Vec2; 2]> = None;
    let mut consider = |point: Vec2| {
        let [first, last] = ends.get_or_insert([point; 2]);
        if point.dot(direction) < first.dot(direction) {
            *first = point;
        } else if point.dot(direction) > last.dot(direction) {
            *last = point;
        }
    };
    for (own, other) in [(a, b), (b, a)] {
        let vertices = own.vertices[..own.faces].iter().copied();
        (vertices.filter(|&vertex| other.holds(vertex, slack))).for_each(&mut consider);
    }
    for face in 0..a.faces {
        let heights = b
            .vertices
            .map(|vertex| a.normals[face].dot(vertex - a.vertices[face]));
        for edge in 0..b.faces {
            let ([from, to], before, after) = (
                b.edge(edge),
                heights[edge],
                heights[(edge + 1) % MAX_VERTICES],
            );
            if (before < 0.0) != (after < 0.0) {
                let point = from + (to - from) * (before / (before - after));
                if (point - nearest_on(a.edge(face), point)).length() <= slack {
                    consider(point);
                }
            }
        }
    }
    ends
}
