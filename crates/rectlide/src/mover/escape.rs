//! Getting out of solids: from deep inside at the start, and from rounding error at the end.

use alloc::vec::Vec;

use super::nearby::{Nearby, Obstacle};
use crate::bodies::widen_shape;
use crate::error::Error;
use crate::math::{Scalar, Vec2, widen};
use crate::pair::faces::TOUCH;
use crate::pair::{contact, overlaps};
use crate::response::planes::{Plane, nearest_allowed};
use crate::shape::{Aabb, Rect};

/// With more solids than this between the box and open space, the search gives up.
const MAX_SOLIDS: usize = 16_384;
/// Each try at the exact test aims twice as far out as the one before.
const MAX_NUDGES: u32 = 10;
const MAX_OVERLAPS: usize = 8;

fn is_wall(obstacle: &&Obstacle) -> bool {
    obstacle.is_solid() && obstacle.one_way.is_none()
}

/// The shortest move to a position that is inside no solid.
///
/// That position lies on the line of some face. The search looks along every line within a
/// radius, and widens until what it finds is within the radius too.
pub(super) fn nearest_free<T: Scalar>(nearby: &mut Nearby<'_, T>) -> Option<Vec2> {
    let faces = nearby
        .obstacles
        .iter()
        .filter(is_wall)
        .map(|wall| wall.faces.nearest(Vec2::ZERO));
    let deep = faces.filter(|face| face.depth > TOUCH * face.skin);
    let Some(mut radius) = deep.map(|face| face.depth).reduce(f64::max) else {
        return Some(Vec2::ZERO);
    };
    let (mut lines, mut blocked) = (Vec::new(), Vec::new());
    loop {
        radius *= 1.5;
        nearby.cover(Aabb::point(Vec2::ZERO).grown(radius));
        if nearby.obstacles.len() > MAX_SOLIDS {
            return None;
        }
        lines.clear();
        for slab in nearby
            .obstacles
            .iter()
            .filter(is_wall)
            .flat_map(|wall| wall.faces.slabs())
        {
            lines.push((slab.radius + slab.middle, slab.axis));
            lines.push((slab.radius - slab.middle, -slab.axis));
        }
        // Of equally short ways out, the one that goes most towards +y, then +x, comes first.
        let key = |&(distance, out): &(f64, Vec2)| [distance.abs(), -out.y, -out.x, distance];
        lines.sort_unstable_by(|p, q| {
            key(p)
                .partial_cmp(&key(q))
                .unwrap_or(core::cmp::Ordering::Equal)
        });
        lines.dedup();
        let mut best: Option<Vec2> = None;
        for &(distance, out) in &lines {
            let shortest = best.map_or(radius, Vec2::length);
            if distance.abs() >= shortest {
                break;
            }
            let free = nearest_on_line(nearby.obstacles, out * distance, out.perp(), &mut blocked);
            if free.length() < shortest {
                best = Some(free);
            }
        }
        if best.is_some() {
            return best;
        }
    }
}

/// The free point of a line that is nearest to `foot`.
fn nearest_on_line(
    obstacles: &[Obstacle],
    foot: Vec2,
    along: Vec2,
    blocked: &mut Vec<[f64; 3]>,
) -> Vec2 {
    blocked.clear();
    blocked.extend(obstacles.iter().filter(is_wall).filter_map(|wall| {
        let [mut low, mut high, mut skin] = [f64::NEG_INFINITY, f64::INFINITY, 0.0];
        for slab in wall.faces.slabs() {
            let (lead, slope) = (slab.middle - slab.axis.dot(foot), slab.axis.dot(along));
            if slope.abs() > 1e-9 {
                low = low.max(lead / slope - slab.radius / slope.abs());
                high = high.min(lead / slope + slab.radius / slope.abs());
                skin = slab.skin.max(skin);
            } else if slab.radius - lead.abs() <= slab.skin {
                return None;
            }
        }
        (low < high).then_some([low, high, skin])
    }));
    blocked.sort_unstable_by(|p, q| p[0].total_cmp(&q[0]));
    // The run of overlapping intervals that covers the foot, if any does.
    let mut run = [f64::NEG_INFINITY; 2];
    for &[low, high, skin] in blocked.iter() {
        if low + skin < run[1] {
            run[1] = run[1].max(high);
        } else if low + skin < 0.0 {
            run = [low, high];
        }
    }
    let nearer_end = if -run[0] < run[1] { run[0] } else { run[1] };
    foot + along * if run[1] > 0.0 { nearer_end } else { 0.0 }
}

/// A pose within rounding of `at` that, as stored, overlaps no solid by the exact test.
pub(super) fn confirmed<T: Scalar>(
    nearby: &mut Nearby<'_, T>,
    mut at: Vec2,
    time: f64,
) -> Result<Option<(Vec2, Rect<T>)>, Error> {
    let (bodies, aim) = (nearby.bodies, at);
    // What each overlap so far asks of the nudge. In a wedge, two have to be met at once.
    let (mut planes, mut count) = (
        [Plane {
            normal: Vec2::ZERO,
            limit: 0.0,
        }; MAX_OVERLAPS],
        0,
    );
    for nudge in 0..MAX_NUDGES {
        nearby.cover(Aabb::point(at));
        let shape = bodies.displaced(nearby.index, at)?;
        let (known, mut is_free) = (count, true);
        for obstacle in nearby.obstacles.iter() {
            let face = obstacle.faces.nearest(obstacle.relative(at, time));
            if face.depth < -TOUCH * face.skin || !obstacle.blocks(&face) {
                continue;
            }
            let other = match obstacle.travel == Vec2::ZERO {
                true => bodies.shape(obstacle.index),
                false => bodies.displaced(obstacle.index, obstacle.travel * time)?,
            };
            if !overlaps(&shape, &other) {
                continue;
            }
            if face.depth > 4.0 * TOUCH * face.skin {
                return Ok(None);
            }
            // The first try moves by the depth alone, which fits a box exactly into its slot.
            let depth =
                contact(&widen_shape(shape), &widen_shape(other)).map_or(0.0, |found| found.depth);
            let bounds = shape.loose_bounds();
            let magnitudes = widen(bounds.min.abs().max(bounds.max.abs())) + at.abs();
            let rounding = T::EPSILON.to_f64() * face.normal.abs().dot(magnitudes);
            let extra = rounding * f64::from((1 << nudge) - 1) / 4.0;
            let (normal, limit) = (face.normal, face.normal.dot(at - aim) - depth - extra);
            match planes[..count]
                .iter_mut()
                .find(|plane| plane.normal == normal)
            {
                Some(plane) => plane.limit = plane.limit.min(limit),
                None if count < MAX_OVERLAPS => {
                    (planes[count], count) = (Plane { normal, limit }, count + 1)
                }
                None => {}
            }
            is_free = false;
        }
        if is_free {
            return Ok(Some((at, shape)));
        }
        at = aim
            + nearest_allowed(Vec2::ZERO, &planes[..count]).unwrap_or_else(|conflict| {
                // An exact slot: forget the side that was overshot.
                planes.copy_within(known..count, 0);
                count -= known;
                nearest_allowed(Vec2::ZERO, &planes[..count]).unwrap_or(conflict.velocity)
            });
    }
    Ok(None)
}
