//! Finds the corners of a convex ring of points, or says what is wrong with it.

use core::cmp::Ordering;

use super::hull::MAX_VERTICES;
use crate::error::Error;
use crate::math::{Vec2, crossing, least_place, precedes, segments_cross, turn};

/// A longer ring that is not convex is called concave, with no search for a crossing.
const MAX_SEARCHED: usize = 256;

/// A closed path. It is read through a function, so that this code is compiled once.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a> {
    pub len: usize,
    pub point: &'a dyn Fn(usize) -> Vec2,
}

/// Places in a ring, turning from +x towards +y.
pub(super) struct Corners {
    pub places: [usize; MAX_VERTICES],
    pub count: usize,
}

impl Ring<'_> {
    /// The corners of a convex ring. If it is not quite one, points within `slack` of a side are
    /// dropped too: typed in decimal, they were on it.
    pub fn corners(self, slack: f64) -> Result<Corners, Error> {
        if let Ok(corners) = self.walk(0.0) {
            return Ok(corners);
        }
        let loose = self.walk(slack).map_err(|error| match error {
            Error::TooManyVertices { .. } | Error::NoArea => error,
            _ => self.first_crossing().map_or(error, Error::crossing_at),
        })?;
        let kept = Ring {
            len: loose.count,
            point: &|k| (self.point)(loose.places[k]),
        };
        let mut corners = kept.walk(0.0)?;
        corners.places = corners.places.map(|k| loose.places[k]);
        Ok(corners)
    }

    /// Goes round once from the least point, which is a corner of any ring.
    fn walk(self, slack: f64) -> Result<Corners, Error> {
        let at = |k: usize| (self.point)(k % self.len);
        let start = least_place(self.len, self.point).ok_or(Error::NoArea)?;
        let mut onward = (start + 1..=start + self.len).filter(|&k| at(k) != at(k - 1));
        let mut here = onward.next().ok_or(Error::NoArea)?;
        let last = (start..start + self.len).rfind(|&k| at(k) != at(start));
        let winding = turn(at(last.unwrap_or(here)), at(start), at(here));
        if (0..self.len).all(|k| turn(at(start), at(here), at(k)).is_eq()) {
            return Err(Error::NoArea);
        }
        if winding.is_eq() {
            return Err(Error::crossing_at(at(start)));
        }

        let (mut places, mut count) = ([start; MAX_VERTICES], 1);
        let (mut corner, mut reversals) = (at(start), 0);
        for next in onward {
            let (point, ahead) = (at(here), at(next));
            let place = core::mem::replace(&mut here, next) % self.len;
            let side = turn(corner, point, ahead);
            let reverses = precedes(corner, point) != precedes(point, ahead);
            if (side.is_eq() && !reverses) || is_near_side(corner, point, ahead, slack) {
                continue;
            }
            reversals += usize::from(reverses);
            if side == winding.reverse() {
                let (vertex, Vec2 { x, y }) = (place, point);
                return Err(Error::Concave { vertex, x, y });
            } else if side.is_eq() {
                return Err(Error::crossing_at(point));
            }
            if let Some(slot) = places.get_mut(count) {
                *slot = place;
            }
            (corner, count) = (point, count + 1);
        }
        // A ring that turns one way and goes back and forth twice is a star.
        if reversals > 1 {
            return Err(Error::crossing_at(corner));
        }
        if count > MAX_VERTICES {
            let limit = MAX_VERTICES;
            return Err(Error::TooManyVertices { count, limit });
        }
        if winding == Ordering::Less {
            places[1..count].reverse();
        }
        match count {
            ..3 => Err(Error::NoArea),
            _ => Ok(Corners { places, count }),
        }
    }

    fn first_crossing(self) -> Option<Vec2> {
        let edge = |k: usize| [(self.point)(k), (self.point)((k + 1) % self.len)];
        let searched = if self.len <= MAX_SEARCHED {
            self.len
        } else {
            0
        };
        (0..searched)
            .flat_map(|second| (0..second).map(move |first| (first, second)))
            .find(|&(first, second)| segments_cross(edge(first), edge(second)))
            .map(|(first, second)| crossing(edge(first), edge(second)))
    }
}

fn is_near_side(from: Vec2, point: Vec2, to: Vec2, slack: f64) -> bool {
    let (first, second) = (point - from, to - point);
    first.dot(second) > 0.0 && first.cross(second).abs() < slack * (to - from).length()
}
