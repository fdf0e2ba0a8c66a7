use super::frame::Frame;
use crate::math::{Four, Interval, Scalar, Vec2};
use crate::shape::Shape;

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
