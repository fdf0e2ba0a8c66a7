//! Close calls: floats pick out the vertices and faces that matter, and exact signs decide.

use core::cmp::Ordering::{self, Equal, Greater, Less};

use super::exact::{Direction, Question, Site};
use super::faces::{Placed, nearest_on};
use super::solid::{Pair, Solid};
use crate::math::{Lanes, Vec2};
use crate::pair::Relation;
use crate::shape::unit;

/// A vertex, exactly and rounded.
#[derive(Clone, Copy)]
struct Vertex<'a> {
    site: Site<'a>,
    at: Vec2,
}

/// A core, and everything that it covers if it travels.
struct Covered<'a> {
    solid: &'a Solid<'a>,
    placed: Placed,
    moves: Option<[Vec2; 2]>,
}

impl<'a> Covered<'a> {
    /// Where it starts, and where it ends if it travels.
    fn stops(&self) -> impl Iterator<Item = Option<[Vec2; 2]>> + Clone + use<> {
        core::iter::once(None).chain(self.moves.map(Some))
    }

    fn vertex(&self, place: usize, moves: Option<[Vec2; 2]>) -> Vertex<'a> {
        let (solid, travel) = (self.solid, moves.map_or(Vec2::ZERO, |[a, b]| b - a));
        Vertex {
            site: Site {
                solid,
                place,
                moves,
            },
            at: self.placed.vertices[place] + travel,
        }
    }

    fn each_vertex(&self, visit: &mut dyn FnMut(Vertex<'a>)) {
        for stop in self.stops() {
            (self.solid.corners()).for_each(|place| visit(self.vertex(place, stop)));
        }
    }

    /// The edges at each stop, and the track of each vertex. The boundary is among them.
    fn each_edge(&self, visit: &mut dyn FnMut([Vertex<'a>; 2])) {
        for stop in self.stops() {
            for edge in self.solid.edges() {
                visit(edge.map(|place| self.vertex(place, stop)));
            }
        }
        for place in self.solid.corners().filter(|_| self.moves.is_some()) {
            visit([self.vertex(place, None), self.vertex(place, self.moves)]);
        }
    }

    fn support(&self, direction: Vec2) -> f64 {
        let further = self.moves.map_or(0.0, |[a, b]| direction.dot(b - a));
        self.placed.support(direction) + further.greater(0.0)
    }
}

/// A line that may separate the cores: one of them, the owner, is behind it.
struct Axis<'a> {
    direction: Direction<'a>,
    normal: Vec2,
    owner: usize,
    /// How far the other core reaches behind it.
    depth: f64,
}

struct Close<'a> {
    sides: [Covered<'a>; 2],
    error: f64,
}

impl<'a> Close<'a> {
    fn new(pair: &'a Pair<'a>, moves: [Vec2; 2]) -> Self {
        let [a, b] = pair.placed();
        let side = |solid, placed, moves| Covered {
            solid,
            placed,
            moves,
        };
        let travel = Some(moves).filter(|[a, b]| a != b);
        Self {
            sides: [side(&pair.a, a, None), side(&pair.b, b, travel)],
            error: pair.error(moves[1] - moves[0]),
        }
    }

    fn each_axis(&self, visit: &mut dyn FnMut(Axis<'a>)) {
        let mut try_axis = |owner: usize, direction, normal: Vec2| {
            let depth = self.sides[owner].support(normal) + self.sides[1 - owner].support(-normal);
            visit(Axis {
                direction,
                normal,
                owner,
                depth,
            });
        };
        for (owner, side) in self.sides.iter().enumerate() {
            for face in 0..side.placed.faces {
                try_axis(
                    owner,
                    Direction::Normal(side.solid, face),
                    side.placed.normals[face],
                );
            }
            if let Some([a, b]) = side.moves {
                try_axis(owner, Direction::Across([a, b]), unit(b - a).perp());
                try_axis(owner, Direction::Across([b, a]), unit(a - b).perp());
            }
        }
    }

    /// The sign of the depth on one axis: that of the deepest pair of vertices.
    fn depth_sign(&self, axis: &Axis<'a>) -> Ordering {
        let (owner, other) = (&self.sides[axis.owner], &self.sides[1 - axis.owner]);
        let mut deepest = Less;
        let mut try_vertex = |on: Vertex<'a>| {
            other.each_vertex(&mut |point| {
                if deepest != Greater && axis.normal.dot(on.at - point.at) >= -self.error {
                    deepest = deepest.max(behind(axis.direction, on, point, 0.0));
                }
            });
        };
        match axis.direction {
            Direction::Normal(_, face) => {
                (owner.stops()).for_each(|stop| try_vertex(owner.vertex(face, stop)));
            }
            Direction::Across(_) => {
                (owner.solid.corners()).for_each(|place| try_vertex(owner.vertex(place, None)));
            }
        }
        deepest
    }

    /// The sign of the cores' least depth, where none is clearly negative.
    fn core_sign(&self) -> Ordering {
        let mut least = Greater;
        self.each_axis(&mut |axis| {
            if least != Less && axis.depth <= self.error {
                least = least.min(self.depth_sign(&axis));
            }
        });
        least
    }

    /// Each vertex of one side with each edge of the other, and their distance.
    fn each_span(&self, visit: &mut dyn FnMut([Vertex<'a>; 2], Vertex<'a>, f64)) {
        let [a, b] = &self.sides;
        for (edges, vertices) in [(a, b), (b, a)] {
            edges.each_edge(&mut |edge| {
                vertices.each_vertex(&mut |point| visit(edge, point, distance(edge, point)));
            });
        }
    }

    /// The sign of the sum of `radii` less the distance from a vertex to an edge.
    fn within(
        &self,
        edge: [Vertex<'a>; 2],
        point: Vertex<'a>,
        distance: f64,
        radii: [f64; 2],
    ) -> Ordering {
        let room = radii[0] + radii[1] - distance;
        if room.abs() > self.error {
            return room.total_cmp(&0.0);
        }
        let (edge, point) = (edge.map(|end| end.site), point.site);
        Question::Within { edge, point, radii }.sign()
    }
}

fn behind<'a>(
    direction: Direction<'a>,
    on: Vertex<'a>,
    point: Vertex<'a>,
    margin: f64,
) -> Ordering {
    let (on, point) = (on.site, point.site);
    Question::Behind {
        direction,
        on,
        point,
        margin,
    }
    .sign()
}

fn distance(edge: [Vertex; 2], point: Vertex) -> f64 {
    (point.at - nearest_on([edge[0].at, edge[1].at], point.at)).length()
}

impl Pair<'_> {
    /// How A lies to everything that B covers, relative to it, during the moves.
    #[cold]
    #[inline(never)]
    pub fn close_relation(&self, moves: [Vec2; 2]) -> Relation {
        let (close, radius) = (Close::new(self, moves), self.radius());
        let mut depth = f64::INFINITY;
        close.each_axis(&mut |axis| depth = depth.lesser(axis.depth));
        if self.tolerance > 0.0 {
            let mut apart = -depth;
            if depth < -close.error {
                apart = f64::INFINITY;
                close.each_span(&mut |_, _, distance| apart = apart.lesser(distance));
            }
            if (apart - radius).abs() <= self.tolerance {
                return Relation::Touching;
            }
        }
        let mut sign = match depth {
            _ if depth < -close.error => Less,
            _ if depth > close.error => Greater,
            _ => close.core_sign(),
        };
        if radius > 0.0 && sign == Equal {
            sign = Greater;
        } else if radius > 0.0 && sign == Less {
            let radii = [self.a.radius, self.b.radius];
            close.each_span(&mut |edge, point, distance| {
                if sign != Greater {
                    sign = sign.max(close.within(edge, point, distance, radii));
                }
            });
        }
        Relation::from_depth_sign(sign)
    }

    /// Whether B is in A, or sticks out by no more than the tolerance.
    #[inline(never)]
    pub fn a_contains_b(&self) -> bool {
        let close = Close::new(self, [Vec2::ZERO; 2]);
        let ([outer, inner], margin) = (&close.sides, self.b.radius);
        let is_tolerated = |room: f64| self.tolerance > 0.0 && room >= -self.tolerance;
        let holds = |point: Vertex| {
            if self.a.radius > 0.0 {
                // The core is one edge, and each vertex has to be within the difference of the radii.
                let ends = outer.solid.edges().next().unwrap_or_default();
                let edge = ends.map(|place| outer.vertex(place, None));
                let (apart, radii) = (distance(edge, point), [self.a.radius, -margin]);
                return is_tolerated(self.a.radius - margin - apart)
                    || (margin <= self.a.radius
                        && close.within(edge, point, apart, radii).is_ge());
            }
            (0..outer.placed.faces).all(|face| {
                let on = outer.vertex(face, None);
                let room = outer.placed.normals[face].dot(on.at - point.at) - margin;
                let normal = Direction::Normal(outer.solid, face);
                room > close.error
                    || is_tolerated(room)
                    || (room >= -close.error && behind(normal, on, point, margin).is_ge())
            })
        };
        (self.b.corners()).all(|place| holds(inner.vertex(place, None)))
    }
}
