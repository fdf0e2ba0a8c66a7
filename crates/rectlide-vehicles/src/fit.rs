//! Whether a vehicle has room along every edge of a route graph, and for every turn between two.
//!
//! ```
//! use rectlide::Aabb;
//! use rectlide_vehicles::fit::{Edge, FitOptions, Node, fit};
//!
//! let wall = Aabb::new([0.0, 0.6], [9.0, 1.0])?;
//! let edge = Edge::new("aisle", Node::new("a", [0.0, 0.0]), Node::new("b", [9.0, 0.0]));
//! let found = fit(&[wall.into()], &[edge], &FitOptions::default())?;
//! assert!(found.edges[0].fits && (found.edges[0].clearance - 0.2).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use rectlide::{Figure, Vec2};

use crate::error::{COORDINATES, check};
use crate::footprint::Body;
use crate::guard::GuardOptions;
use crate::layout::{Layout, around};
use crate::path::Segment;
use crate::vehicle::{Frame, closest_points, rounding_depth, shorter_arc};
use crate::{Error, Move, VehicleOutline, VehicleType};

/// The clearance of a turn is found to within this many metres.
const ACCURACY: f64 = 1e-4;
/// A change of heading under this many radians is no turn.
const LEAST_TURN: f64 = 1e-6;
const MOST_TURNS: usize = 1_000_000;

/// A place where edges meet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Edges meet where their nodes have one id.
    pub id: String,
    /// Where the vehicle's pivot is.
    pub point: [f64; 2],
}

impl Node {
    /// A node at `point`.
    pub fn new(id: impl Into<String>, point: [f64; 2]) -> Self {
        Self {
            id: id.into(),
            point,
        }
    }
}

/// A straight way, driven forwards.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Its name.
    pub id: String,
    /// Where it starts.
    pub from: Node,
    /// Where it ends.
    pub to: Node,
}

impl Edge {
    /// An edge in one direction.
    pub fn new(id: impl Into<String>, from: Node, to: Node) -> Self {
        Self {
            id: id.into(),
            from,
            to,
        }
    }

    fn offset(&self) -> Vec2 {
        Vec2::from(self.to.point) - self.from.point.into()
    }

    fn heading(&self) -> f64 {
        libm::atan2(self.offset().y, self.offset().x)
    }
}

/// The vehicle, and the room it needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// Its length, width and pivot.
    pub kind: VehicleType,
    /// Its shape.
    pub outline: VehicleOutline,
    /// The least clearance with which it fits. By default the guard's margin.
    pub margin: f64,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            kind: VehicleType::default(),
            outline: VehicleOutline::Full,
            margin: GuardOptions::default().margin,
        }
    }
}

/// The room on one edge or in one turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Whether the vehicle overlaps nothing, and keeps the margin.
    pub fits: bool,
    /// The least distance to the layout: 0 if it overlaps, and infinite if the layout is empty.
    pub clearance: f64,
    /// The point of the layout that is that near, or that it runs into first.
    pub point: [f64; 2],
}

/// A turn on the spot, from one edge to one that starts where it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The indices of the two edges.
    pub edges: [usize; 2],
    /// In radians, by the shorter arc. Half a turn goes the way that has more room.
    pub angle: f64,
    /// The room for it.
    pub room: Room,
}

/// What [`fit`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// One for each edge, in their order.
    pub edges: Vec<Room>,
    /// In order of their edges.
    pub turns: Vec<Turn>,
}

/// Drives the vehicle along each of `edges`, and turns it from each to every next one.
pub fn fit(layout: &[Figure], edges: &[Edge], options: &FitOptions) -> Result<Fit, Error> {
    options.kind.validate()?;
    check("margin", options.margin, 0.0..=100.0)?;
    let mut leaving = HashMap::<&str, Vec<usize>>::new();
    for (index, edge) in edges.iter().enumerate() {
        let mut numbers = [edge.from.point, edge.to.point].into_iter().flatten();
        numbers.try_for_each(|it| check("a node's position", it, COORDINATES))?;
        if edge.offset() == Vec2::ZERO {
            return Err(Error::Setup(format!(
                "edge {:?} has no length, and so no heading",
                edge.id
            )));
        }
        leaving.entry(&edge.from.id).or_default().push(index);
    }
    let onward = |edge: &Edge| leaving.get(&*edge.to.id).map_or(&[][..], |it| it);
    if edges.iter().map(|it| onward(it).len()).sum::<usize>() > MOST_TURNS {
        return Err(Error::Setup(format!(
            "the graph has more than {MOST_TURNS} turns"
        )));
    }
    let trial = Trial {
        layout: Layout::of_figures(layout)?,
        body: Body::new(options.kind, &options.outline)?,
        margin: options.margin,
    };
    let mut found = Fit::default();
    for (index, edge) in edges.iter().enumerate() {
        let axis = edge.offset() * edge.offset().length().recip();
        let room = |pivot: [f64; 2], travel| {
            trial.room(&Segment {
                from: Frame {
                    pivot: pivot.into(),
                    axis,
                },
                travel,
            })
        };
        found.edges.push(room(
            edge.from.point,
            Move::straight(edge.offset().length()),
        ));
        for &next in onward(edge) {
            let angle = shorter_arc(edges[next].heading() - edge.heading());
            let other_way = (PI - angle.abs() < LEAST_TURN).then(|| angle - TAU.copysign(angle));
            let ways = other_way
                .into_iter()
                .chain((angle.abs() >= LEAST_TURN).then_some(angle));
            let turns = ways.map(|angle| Turn {
                edges: [index, next],
                angle,
                room: room(edge.to.point, Move::spin(angle)),
            });
            found
                .turns
                .extend(turns.max_by(|p, q| p.room.clearance.total_cmp(&q.room.clearance)));
        }
    }
    Ok(found)
}

struct Trial {
    layout: Layout,
    body: Body,
    margin: f64,
}

impl Trial {
    fn room(&self, way: &Segment) -> Room {
        let (mut near, mut range) = (Vec::new(), self.body.kind.width);
        let ends = [way.from.pivot, way.at(1.0).pivot];
        // Looks further and further, until what it has found is nearer than it has looked.
        loop {
            (self.layout).near(
                &around(ends[0], ends[1], self.body.reach()[0] + range),
                &mut near,
            );
            if let Some(point) = self.first_hit(way, &near) {
                return Room {
                    fits: false,
                    clearance: 0.0,
                    point: point.into(),
                };
            }
            let (clearance, point) = match way.travel.turn {
                0.0 => self.least_on_line(way, &near),
                _ => self.least_in_turn(way, &near),
            };
            if clearance <= range || near.len() == self.layout.boxes().len() || range > 1e12 {
                let fits = clearance >= self.margin - rounding_depth(point);
                return Room {
                    fits,
                    clearance,
                    point: point.into(),
                };
            }
            range *= 4.0;
        }
    }

    fn first_hit(&self, way: &Segment, near: &[usize]) -> Option<Vec2> {
        let hit = |piece: Figure| {
            near.iter()
                .filter_map(move |&it| way.sweep(&self.body.kind, &piece, &self.layout.shape(it)))
        };
        let hits = self.body.at(way.from).flat_map(hit);
        hits.min_by(|p, q| p.fraction.total_cmp(&q.fraction))
            .map(|it| it.point)
    }

    fn nearest(&self, figures: impl Iterator<Item = Figure>, near: &[usize]) -> (f64, Vec2) {
        let to_layout = |figure: Figure| {
            near.iter()
                .map(move |&it| closest_points(&figure, &self.layout.shape(it)))
        };
        let closest = figures
            .flat_map(to_layout)
            .min_by(|p, q| p.distance.total_cmp(&q.distance));
        closest.map_or((f64::INFINITY, Vec2::ZERO), |it| (it.distance, it.on_b))
    }

    fn least_on_line(&self, way: &Segment, near: &[usize]) -> (f64, Vec2) {
        let mut ground = Vec::new();
        self.body.cover(way, &mut ground);
        self.nearest(ground.into_iter(), near)
    }

    /// Halves the turn wherever a corner moves far enough to come nearer than the least so far.
    fn least_in_turn(&self, way: &Segment, near: &[usize]) -> (f64, Vec2) {
        let [whole, core] = self.body.reach();
        let (at, travel) = (
            |share, near: &[usize]| self.nearest(self.body.at(way.at(share)), near),
            core * way.travel.turn.abs(),
        );
        let mut least = [0.0, 1.0]
            .map(|it| at(it, near))
            .into_iter()
            .min_by(|p, q| p.0.total_cmp(&q.0))
            .unwrap_or_default();
        let pivot = around(way.from.pivot, way.from.pivot, 0.0);
        let in_range =
            |&it: &usize| rectlide::distance(&pivot, &self.layout.shape(it)) <= whole + least.0;
        let near = Vec::from_iter(near.iter().copied().filter(in_range));
        let mut spans = std::collections::VecDeque::from([(0.5, 0.5)]);
        while let Some((middle, half)) = spans.pop_front() {
            let here = at(middle, &near);
            if here.0 < least.0 {
                least = here;
            }
            if here.0 - travel * half < least.0 - ACCURACY {
                spans.extend([-0.5, 0.5].map(|side| (middle + side * half, half / 2.0)));
            }
        }
        least
    }
}
