//! Triangulates rings in one pass over their points, from the least x, and finds where they cross.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem::take;

use crate::error::Error;
use crate::math::{Vec2, crossing, segments_cross, turn};
use crate::ordered::Ordered;

/// What an edge bounds, and what a region is inside of, as bits. Two edges on one line cancel.
const POLYGON: u8 = 1;
const HOLE: u8 = 2;

/// An edge that the sweep has reached, and the region above it.
struct Edge {
    ends: [u32; 2],
    bounds: u8,
    inside: u8,
    front: Front,
}

/// The left border of what is not yet triangles in a region. Two chains, which bend away from the
/// region, run from the starts of its lower and its upper edge to its latest point.
#[derive(Default)]
struct Front {
    lower: Vec<u32>,
    upper: Vec<u32>,
}

/// The far end of an edge that the sweep has yet to reach, and what it bounds.
type Waiting = (u32, u8);

struct Sweep {
    /// In the order of the sweep. A point is known by its place here.
    points: Vec<Vec2>,
    waiting: Vec<Vec<Waiting>>,
    edges: Vec<Edge>,
    /// The edges that the sweep line crosses, from the lowest.
    crossed: Vec<u32>,
    triangles: Vec<[u32; 3]>,
}

/// The points, and triangles among them that turn from +x towards +y. Each ring ends as it began.
pub(super) fn triangulate(rings: &[Vec<Vec2>]) -> Result<(Vec<Vec2>, Vec<[u32; 3]>), Error> {
    let order = |a: &Vec2, b: &Vec2| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y));
    let mut points = rings.concat();
    points.order_by(order);
    points.dedup();
    let mut waiting = vec![Vec::new(); points.len()];
    for (k, ring) in rings.iter().enumerate() {
        for edge in ring.windows(2) {
            let [a, b] =
                [0, 1].map(|end| points.partition_point(|at| order(at, &edge[end]).is_lt()));
            waiting[a.min(b)].push((a.max(b) as u32, if k == 0 { POLYGON } else { HOLE }));
        }
    }
    let mut sweep = Sweep {
        points,
        waiting,
        edges: Vec::new(),
        crossed: Vec::new(),
        triangles: Vec::new(),
    };
    (0..sweep.points.len() as u32).try_for_each(|point| sweep.pass(point))?;
    Ok((sweep.points, sweep.triangles))
}

impl Sweep {
    fn turn(&self, a: u32, b: u32, c: u32) -> Ordering {
        let [a, b, c] = [a, b, c].map(|point| self.points[point as usize]);
        turn(a, b, c)
    }

    fn edge(&mut self, rank: usize) -> &mut Edge {
        &mut self.edges[self.crossed[rank] as usize]
    }

    fn pass(&mut self, point: u32) -> Result<(), Error> {
        let side = |&edge: &u32| {
            let [from, to] = self.edges[edge as usize].ends;
            self.turn(from, to, point)
        };
        let first = self.crossed.partition_point(|edge| side(edge).is_gt());
        let end = first
            + self.crossed[first..]
                .iter()
                .take_while(|edge| side(edge).is_eq())
                .count();
        for rank in first..end {
            // An edge that passes through the point starts again from it.
            let &mut Edge {
                ends: [_, to],
                bounds,
                ..
            } = self.edge(rank);
            self.waiting[point as usize].extend((to != point).then_some((to, bounds)));
        }
        let leaving = self.leaving(point);
        if first == end && leaving.is_empty() {
            return Ok(());
        }

        // Of the regions at the point, only the lowest and the highest go on.
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for rank in first.saturating_sub(1)..end {
            let mut front = take(&mut self.edge(rank).front);
            self.advance(&mut front, point);
            if rank < first {
                lower = front.lower;
            }
            upper = front.upper;
        }
        let mut inside = if first > 0 {
            self.edge(first - 1).inside
        } else {
            0
        };
        let added = self.edges.len() as u32..(self.edges.len() + leaving.len()) as u32;
        for &(to, bounds) in &leaving {
            inside ^= bounds;
            if inside == HOLE {
                let Vec2 { x, y } = self.points[point as usize];
                return Err(Error::HoleOutside { x, y });
            }
            let (ends, front) = ([point, to], Front::default());
            self.edges.push(Edge {
                ends,
                bounds,
                inside,
                front,
            });
        }
        self.crossed.splice(first..end, added);
        let end = first + leaving.len();
        for rank in first.saturating_sub(1)..end {
            let edge = self.edge(rank);
            if edge.inside == POLYGON {
                edge.front.lower = if rank < first {
                    take(&mut lower)
                } else {
                    vec![point]
                };
                edge.front.upper = if rank + 1 == end {
                    take(&mut upper)
                } else {
                    vec![point]
                };
            }
        }
        self.check_neighbours(first)?;
        self.check_neighbours(end)
    }

    /// The edges that leave a point, from the lowest. Of those on one line only the common part
    /// leaves, and the rest waits.
    fn leaving(&mut self, point: u32) -> Vec<Waiting> {
        let mut all = take(&mut self.waiting[point as usize]);
        all.order_by(|a, b| self.turn(point, b.0, a.0).then(a.cmp(b)));
        let mut leaving = Vec::new();
        let mut bounds = 0;
        for (k, &(to, own)) in all.iter().enumerate().rev() {
            bounds ^= own;
            match all[..k]
                .last()
                .filter(|nearer| self.turn(point, nearer.0, to).is_eq())
            {
                Some(&(nearer, _)) if nearer == to || bounds == 0 => {}
                Some(&(nearer, _)) => self.waiting[nearer as usize].push((to, bounds)),
                None => leaving.extend(Some((to, take(&mut bounds))).filter(|edge| edge.1 != 0)),
            }
        }
        leaving.reverse();
        leaving
    }

    /// Cuts off every triangle that a new point of the region makes with its front.
    fn advance(&mut self, front: &mut Front, point: u32) {
        while let [.., before, last] = front.lower[..]
            && self.turn(before, point, last).is_gt()
        {
            self.triangles.push([before, point, last]);
            front.lower.pop();
        }
        while let [.., before, last] = front.upper[..]
            && self.turn(before, last, point).is_gt()
        {
            self.triangles.push([before, last, point]);
            front.upper.pop();
        }
        front.lower.push(point);
        front.upper.push(point);
    }

    /// The first two edges that cross are neighbours on the sweep line before they do.
    fn check_neighbours(&self, rank: usize) -> Result<(), Error> {
        let Some(&[below, above]) = self.crossed.get(rank.wrapping_sub(1)..rank + 1) else {
            return Ok(());
        };
        let segment = |edge: u32| {
            self.edges[edge as usize]
                .ends
                .map(|end| self.points[end as usize])
        };
        match segments_cross(segment(below), segment(above)) {
            true => Err(Error::crossing_at(crossing(segment(below), segment(above)))),
            false => Ok(()),
        }
    }
}
