use super::frame::Frame;
use super::outlined::if_outlined;
use crate::math::{Four, Interval, Scalar, Vec2, narrow};
use crate::shape::{Convex, Core, Framed, MAX_VERTICES, Outline, Shape};

/// Both boxes' shadows on one candidate axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisProjection<T = f64> {
    /// The unit axis, through the world's origin.
    pub axis: Vec2<T>,
    /// A's shadow.
    pub a: Interval<T>,
    /// B's shadow.
    pub b: Interval<T>,
    /// The shortest move along the axis that separates the shadows; negative by their gap.
    pub depth: T,
}

/// The working of the separating-axis test, for drawing and teaching.
///
/// The axes run along A's width, A's height, B's width and B's height. The numbers are rounded:
/// ask [`relation`](super::relation) for the verdict.
///
/// ```
/// use rectlide::{Aabb, axes};
/// let a = Aabb::from_corner_size([0.0, 0.0], [4.0, 2.0])?;
/// let b = Aabb::from_corner_size([3.0, 1.0], [3.0, 2.0])?;
/// let [x, ..] = axes(&a, &b);
/// assert_eq!(x.a.shared_length(x.b), 1.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
pub fn axes<T: Scalar>(a: &impl Shape<T>, b: &impl Shape<T>) -> [AxisProjection<T>; 4] {
    let frame = Frame::new(a.rect(), b.rect());
    let (axes, depths) = (frame.axes(), frame.depths().to_array());
    core::array::from_fn(|k| AxisProjection {
        axis: axes[k],
        a: a.project(axes[k]),
        b: b.project(axes[k]),
        depth: depths[k],
    })
}

/// As [`axes`], for any two shapes.
///
/// A box or a capsule gives the axes along its width and its height, a polygon the normal of each
/// side, and a circle none. A's come first. If a shape is round, the last axis joins the nearest
/// points of the two, unless a centre or a spine is inside the other shape. The least depth is the
/// depth of the [`contact`](super::contact).
///
/// ```
/// use rectlide::{Figure, Vec2, figure_axes};
/// let ramp = Figure::polygon(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]])?;
/// let ball = Figure::circle([7.0, 7.0], 1.0)?;
/// let last = figure_axes(&ramp, &ball).last().unwrap();
/// assert!((last.axis - Vec2::new(0.6, 0.8)).length() < 1e-15 && last.depth == -4.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
pub fn figure_axes<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
) -> impl Iterator<Item = AxisProjection<T>> {
    let Some(figures) = if_outlined(a, b, |figures| *figures) else {
        let of_boxes = axes(&a.frame(), &b.frame());
        let padded: [_; MOST_AXES] = core::array::from_fn(|k| of_boxes.get(k).copied());
        return padded.into_iter().flatten();
    };
    let (mut found, mut count) = ([None; MOST_AXES], 0);
    let (a, b) = (a.figure(), b.figure());
    let mut add = |axis| {
        let (a, b, depth) = (a.project(axis), b.project(axis), figures.depth_on(axis));
        found[count] = Some(AxisProjection { axis, a, b, depth });
        count += 1;
    };
    for figure in [&a, &b] {
        let core = Core::new(figure.borrowed());
        match (figure.outline, core.count) {
            (Outline::Round, 1) => {}
            (Outline::Hull(_), 2) => [core.normals[0], core.normals[0].perp()]
                .map(narrow)
                .into_iter()
                .for_each(&mut add),
            (Outline::Hull(_), count) => core
                .normals
                .map(narrow)
                .into_iter()
                .take(count)
                .for_each(&mut add),
            _ => [figure.frame.axis(), figure.frame.axis().perp()]
                .into_iter()
                .for_each(&mut add),
        }
    }
    figures.round_axis().into_iter().for_each(add);
    found.into_iter().flatten()
}

/// Two polygons have the most.
const MOST_AXES: usize = 2 * MAX_VERTICES;
