//! Vectors and shapes.

use engine::{Aabb, Figure, Hull, Obb, Outline, Rect, Vec2};

use crate::memory::{borrow, buffer, list, out};
use crate::status::{Failure, RectlideStatus, Result, guard, invalid};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlideVec2 {
    pub x: f64,
    pub y: f64,
}

impl From<Vec2> for RectlideVec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<RectlideVec2> for Vec2 {
    fn from(RectlideVec2 { x, y }: RectlideVec2) -> Self {
        Self::new(x, y)
    }
}

/// What part of its box a shape fills.
#[repr(C)]
pub enum RectlideOutline {
    Full = 0,
    /// The capsule that fits the box, which is a circle if that is square.
    Round = 1,
    /// A convex polygon or a segment.
    Hull = 2,
}

/// A box, circle, capsule, segment or convex polygon. For a box, set the first five fields and leave
/// the rest zero; the rectlide_shape_ functions make any.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlideShape {
    pub cx: f64,
    pub cy: f64,
    pub width: f64,
    pub height: f64,
    pub angle: f64,
    /// A RectlideOutline.
    pub outline: u32,
    /// Of a hull: from 2 to 8.
    pub point_count: u32,
    /// A hull's corners, along the box's axes.
    pub points: [RectlideVec2; 8],
    /// The place among the points that lies on the box's centre.
    pub origin: RectlideVec2,
    /// What the five numbers would round. It is ignored once you change them.
    pub exact: [f64; 4],
    pub exact_count: u32,
}

impl RectlideShape {
    fn outline(&self) -> Result<Outline> {
        let Self {
            outline,
            point_count,
            ..
        } = *self;
        match outline {
            _ if outline == RectlideOutline::Full as u32 => Ok(Outline::Full),
            _ if outline == RectlideOutline::Round as u32 => Ok(Outline::Round),
            _ if outline == RectlideOutline::Hull as u32 => {
                let wrong = || invalid(format!("point_count is {point_count}; the most is 8"));
                let points = self.points.get(..point_count as usize).ok_or_else(wrong)?;
                Ok(Outline::Hull(Hull::with_origin(self.origin, points)?))
            }
            _ => Err(invalid(format!(
                "outline is {outline}; expected a RectlideOutline"
            ))),
        }
    }

    pub fn figure(&self) -> Result<Figure> {
        let (center, size) = ([self.cx, self.cy], [self.width, self.height]);
        let exact = self.exact.get(..self.exact_count as usize).unwrap_or(&[]);
        let frame = Rect::from_center_size_angle(center, size, self.angle)?.with_exact(exact);
        Ok(Figure::new(frame, self.outline()?)?)
    }
}

impl From<Figure> for RectlideShape {
    fn from(figure: Figure) -> Self {
        let (frame, mut it) = (figure.stored_frame(), Self::default());
        [it.cx, it.cy, it.width, it.height, it.angle] = frame.numbers();
        for (slot, number) in it.exact.iter_mut().zip(frame.exact().into_iter().flatten()) {
            (*slot, it.exact_count) = (number, it.exact_count + 1);
        }
        match figure.outline() {
            Outline::Hull(hull) => {
                (it.outline, it.origin) = (RectlideOutline::Hull as u32, hull.origin().into());
                for (slot, point) in it.points.iter_mut().zip(hull.points()) {
                    (*slot, it.point_count) = (point.into(), it.point_count + 1);
                }
            }
            Outline::Round => it.outline = RectlideOutline::Round as u32,
            _ => {}
        }
        it
    }
}

pub unsafe fn figure(name: &str, shape: *const RectlideShape) -> Result<Figure> {
    let named = |Failure(status, message)| Failure(status, format!("{name}: {message}"));
    borrow(name, shape)?.figure().map_err(named)
}

pub unsafe fn figures(
    name: &str,
    first: *const RectlideShape,
    count: usize,
) -> Result<Vec<Figure>> {
    let read = |(at, shape): (usize, &RectlideShape)| {
        let named = |Failure(status, message)| Failure(status, format!("{name}[{at}]: {message}"));
        shape.figure().map_err(named)
    };
    list(name, first, count)?
        .iter()
        .enumerate()
        .map(read)
        .collect()
}

/// A box from its centre, its full size and its angle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_box(
    center: RectlideVec2,
    size: RectlideVec2,
    angle: f64,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| {
        out("shape", shape)?.put(Figure::from(Rect::from_center_size_angle(
            center, size, angle,
        )?))
    })
}

/// A box turned by degrees. Multiples of 90 are exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_from_degrees(
    center: RectlideVec2,
    size: RectlideVec2,
    degrees: f64,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| {
        let frame = Rect::aligned_if_exact(Obb::from_degrees(center, size, degrees)?);
        out("shape", shape)?.put(Figure::from(frame))
    })
}

/// The aligned box with exactly these bounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_from_bounds(
    min: RectlideVec2,
    max: RectlideVec2,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("shape", shape)?.put(Figure::from(Aabb::new(min, max)?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_circle(
    center: RectlideVec2,
    radius: f64,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("shape", shape)?.put(Figure::circle(center, radius)?))
}

/// All points within `radius` of the segment from `a` to `b`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_capsule(
    a: RectlideVec2,
    b: RectlideVec2,
    radius: f64,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("shape", shape)?.put(Figure::capsule(a, b, radius)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_segment(
    a: RectlideVec2,
    b: RectlideVec2,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("shape", shape)?.put(Figure::segment(a, b)?))
}

/// A convex polygon of up to eight corners, in either winding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_polygon(
    points: *const RectlideVec2,
    point_count: usize,
    shape: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("shape", shape)?.put(Figure::polygon(list("points", points, point_count)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_translated(
    shape: *const RectlideShape,
    offset: RectlideVec2,
    moved: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("moved", moved)?.put(figure("shape", shape)?.translated(offset)?))
}

/// The shape turned about the centre of its box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_rotated(
    shape: *const RectlideShape,
    angle: f64,
    turned: *mut RectlideShape,
) -> RectlideStatus {
    guard(|| out("turned", turned)?.put(figure("shape", shape)?.rotated(angle)?))
}

/// Where a shape is, for drawing. It is all that lies within `radius` of its vertices and of what is
/// between them.
#[repr(C)]
pub struct RectlideGeometry {
    /// The corners, a capsule's two ends, or a circle's centre.
    pub vertices: [RectlideVec2; 8],
    pub vertex_count: u32,
    pub radius: f64,
    pub area: f64,
    /// The bounds, rounded outward.
    pub min: RectlideVec2,
    pub max: RectlideVec2,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_shape_geometry(
    shape: *const RectlideShape,
    geometry: *mut RectlideGeometry,
) -> RectlideStatus {
    guard(|| {
        let figure = figure("shape", shape)?;
        let mut vertices = [RectlideVec2::default(); 8];
        for (slot, vertex) in vertices.iter_mut().zip(figure.vertices()) {
            *slot = vertex.into();
        }
        out("geometry", geometry)?.put(RectlideGeometry {
            vertices,
            vertex_count: figure.vertices().len() as u32,
            radius: figure.radius(),
            area: figure.area(),
            min: figure.bounds().min().into(),
            max: figure.bounds().max().into(),
        })
    })
}

/// Cuts a simple polygon into few convex pieces that fill it exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_split_polygon(
    points: *const RectlideVec2,
    point_count: usize,
    pieces: *mut RectlideShape,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let found: Vec<Figure> = engine::split_polygon(list("points", points, point_count)?)?;
        buffer("pieces", pieces, capacity, count)?.fill(found)
    })
}

/// The corners of a hole.
#[repr(C)]
pub struct RectlideRing {
    pub points: *const RectlideVec2,
    pub point_count: usize,
}

/// As rectlide_split_polygon, less the holes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_split_polygon_with_holes(
    points: *const RectlideVec2,
    point_count: usize,
    holes: *const RectlideRing,
    hole_count: usize,
    pieces: *mut RectlideShape,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let holes = (list("holes", holes, hole_count)?.iter())
            .map(|hole| list("a hole's points", hole.points, hole.point_count))
            .collect::<Result<Vec<_>>>()?;
        let points = list("points", points, point_count)?;
        let found: Vec<Figure> = engine::split_polygon_with_holes(points, &holes)?;
        buffer("pieces", pieces, capacity, count)?.fill(found)
    })
}

/// The segments of an open path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_split_polyline(
    points: *const RectlideVec2,
    point_count: usize,
    pieces: *mut RectlideShape,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let found: Vec<Figure> = engine::split_polyline(list("points", points, point_count)?)?;
        buffer("pieces", pieces, capacity, count)?.fill(found)
    })
}
