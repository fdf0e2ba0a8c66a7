//! Cuts concave polygons into convex figures, and polylines into segments.
//!
//! The triangulators on crates.io either round, take crossing rings without a word, or bring nine
//! crates with them. One sweep on the exact `turn` finds the triangles and the crossings together.

mod mesh;
mod sweep;

use alloc::vec::Vec;

use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, least_place, narrow, precedes, turn, widen};
use crate::shape::{Figure, Hull, MAX_VERTICES};

/// The most points that [`split_polygon`] takes, those of the holes included.
pub const MAX_SPLIT_VERTICES: usize = 250_000;

/// Cuts a simple polygon, of either winding, into few convex figures of up to eight vertices.
///
/// The pieces use the polygon's own vertices, unrounded, so they fill it exactly and only touch
/// each other. The boundary may touch itself, and where it runs twice along a line, as to a
/// keyhole, that line is no boundary. It takes a few microseconds for each vertex.
///
/// ```
/// use rectlide::split_polygon;
/// let step = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
/// let pieces = split_polygon(&step)?;
/// assert_eq!(pieces.len(), 2);
/// assert_eq!(pieces[0].area() + pieces[1].area(), 6.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
///
/// # Errors
/// If the polygon crosses itself, has no area or has more than [`MAX_SPLIT_VERTICES`] points, or a
/// number is out of range.
pub fn split_polygon<T: Scalar, P: Into<Vec2<T>> + Copy>(
    points: &[P],
) -> Result<Vec<Figure<T>>, Error> {
    split_polygon_with_holes(points, &[] as &[&[P]])
}

/// [`split_polygon`], less the polygons in `holes`.
///
/// # Errors
/// As for [`split_polygon`], and if a hole crosses another ring or lies outside the polygon.
pub fn split_polygon_with_holes<T: Scalar, P: Into<Vec2<T>> + Copy>(
    points: &[P],
    holes: &[impl AsRef<[P]>],
) -> Result<Vec<Figure<T>>, Error> {
    let rings = core::iter::once(points).chain(holes.iter().map(AsRef::as_ref));
    let (count, limit) = (rings.clone().map(<[P]>::len).sum(), MAX_SPLIT_VERTICES);
    if count > limit {
        return Err(Error::TooManyVertices { count, limit });
    }
    if holes.is_empty()
        && let Ok(whole) = Figure::polygon(points)
    {
        return Ok(alloc::vec![whole]);
    }
    let rings = rings.map(widened).collect::<Result<Vec<_>, _>>()?;
    let mut pieces = Vec::new();
    split(rings, &mut |wide| {
        let corners: [_; MAX_VERTICES] = core::array::from_fn(|k| narrow(wide[k % wide.len()]));
        pieces.push(Figure::in_place(Hull::from_corners(
            Vec2::ZERO,
            &corners[..wide.len()],
        )));
    })?;
    Ok(pieces)
}

/// The segments of an open path, with exactly its vertices for ends. To close it, repeat the first.
///
/// Repeated points, and points along a straight stretch, are dropped. One point gives a point.
///
/// # Errors
/// If a number is NaN or out of range.
pub fn split_polyline<T: Scalar>(
    points: &[impl Into<Vec2<T>> + Copy],
) -> Result<Vec<Figure<T>>, Error> {
    let corners = corners(widened(points)?);
    let ends = (corners.iter()).zip(corners.iter().skip(usize::from(corners.len() > 1)));
    ends.map(|(&from, &to)| Figure::segment(narrow(from), narrow(to)))
        .collect()
}

fn widened<T: Scalar>(points: &[impl Into<Vec2<T>> + Copy]) -> Result<Vec<Vec2>, Error> {
    let checked = |&point| Ok(widen(check_vector("vertex", point)?) + Vec2::ZERO);
    points.iter().map(checked).collect()
}

fn is_straight(before: Vec2, point: Vec2, after: Vec2) -> bool {
    precedes(before, point) == precedes(point, after) && turn(before, point, after).is_eq()
}

/// The ends of an open path, and the points where it turns.
fn corners(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.dedup();
    let mut kept = Vec::with_capacity(points.len());
    for point in points {
        match &mut kept[..] {
            [.., before, last] if is_straight(*before, *last, point) => *last = point,
            _ => kept.push(point),
        }
    }
    kept
}

/// The first ring is the polygon's, and the others are holes.
fn split(mut rings: Vec<Vec<Vec2>>, emit: &mut dyn FnMut(&[Vec2])) -> Result<(), Error> {
    for ring in &mut rings {
        // The least point is a corner, so the ring can be opened there.
        let least = least_place(ring.len(), &|k| ring[k]);
        ring.rotate_left(least.unwrap_or(0));
        ring.extend(ring.first().copied());
        *ring = corners(core::mem::take(ring));
    }
    let (points, triangles) = sweep::triangulate(&rings)?;
    if triangles.is_empty() {
        return Err(Error::NoArea);
    }
    let mut mesh = mesh::Mesh::new(&points, &triangles);
    mesh.fatten();
    mesh.merge();
    mesh.each_piece(emit);
    Ok(())
}
