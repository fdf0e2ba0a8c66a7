//! What to do about a contact: small functions that need no world.

#[cfg(feature = "alloc")]
pub(crate) mod planes;

use crate::math::{Scalar, Vec2};
use crate::pair::Contact;

/// Each body's share of a correction. Anything but a positive inverse mass is immovable.
#[inline]
fn shares<T: Scalar>(inverse_masses: [T; 2]) -> [T; 2] {
    let [a, b] = inverse_masses.map(|inverse| inverse.between(T::ZERO, T::ONE / T::TINY));
    let total = (a + b).greater(T::TINY);
    [a / total, b / total]
}

/// The moves for A and for B that together end a contact, shared by inverse mass.
///
/// An inverse mass of zero is immovable, and two immovable bodies stay put.
///
/// ```
/// use rectlide::{Aabb, Vec2, contact, push_apart};
/// let light = Aabb::new([0.0, 0.0], [4.0, 4.0])?;
/// let heavy = Aabb::new([3.0, 0.0], [7.0, 4.0])?;
/// let moves = push_apart(&contact(&light, &heavy).unwrap(), [1.0, 1.0 / 3.0]);
/// assert_eq!(moves, [Vec2::new(-0.75, 0.0), Vec2::new(0.25, 0.0)]);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn push_apart<T: Scalar>(contact: &Contact<T>, inverse_masses: [T; 2]) -> [Vec2<T>; 2] {
    let [a, b] = shares(inverse_masses);
    [contact.mtv_for_a() * a, contact.mtv_for_b() * b]
}

/// The velocities of A and B after they hit across the unit `normal`, which points from A to B.
///
/// A `restitution` of 0 removes the closing speed, and 1 reflects it. Momentum is conserved, and
/// bodies that are already parting are left alone.
#[inline]
pub fn rebound<T: Scalar>(
    velocities: [Vec2<T>; 2],
    normal: Vec2<T>,
    inverse_masses: [T; 2],
    restitution: T,
) -> [Vec2<T>; 2] {
    let [a, b] = velocities;
    let change = entering(a - b, normal) * (T::ONE + restitution);
    let [share_a, share_b] = shares(inverse_masses);
    [a - change * share_a, b + change * share_b]
}

/// `velocity` less the part that enters a fixed surface. The unit `normal` points at the surface.
///
/// ```
/// use rectlide::{Vec2, slide};
/// let down = Vec2::new(0.0, -1.0);
/// assert_eq!(slide(Vec2::new(3.0, -2.0), down), Vec2::new(3.0, 0.0));
/// assert_eq!(slide(Vec2::new(3.0, 2.0), down), Vec2::new(3.0, 2.0)); // leaving
/// ```
#[inline]
pub fn slide<T: Scalar>(velocity: Vec2<T>, normal: Vec2<T>) -> Vec2<T> {
    velocity - entering(velocity, normal)
}

/// As [`slide`], but the entering part comes back, scaled by `restitution`.
#[inline]
pub fn bounce<T: Scalar>(velocity: Vec2<T>, normal: Vec2<T>, restitution: T) -> Vec2<T> {
    velocity - entering(velocity, normal) * (T::ONE + restitution)
}

#[inline]
fn entering<T: Scalar>(velocity: Vec2<T>, normal: Vec2<T>) -> Vec2<T> {
    normal * velocity.dot(normal).greater(T::ZERO)
}
