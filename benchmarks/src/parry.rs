//! parry2d's types and its separating-axis test for cuboids.

use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::query::sat::cuboid_cuboid_find_local_separating_normal_oneway as one_way;
use parry2d::shape::Cuboid;

use crate::scenes::Plain;

pub const SAT: &str = "parry2d 0.31 cuboid SAT";

pub struct Placed {
    pub pose: Pose,
    pub cuboid: Cuboid,
}

pub fn placed(scene: &[Plain]) -> Vec<Placed> {
    let place = |plain: &Plain| Placed {
        pose: Pose::new(plain.center.into(), plain.angle),
        cuboid: Cuboid::new(plain.half.into()),
    };
    scene.iter().map(place).collect()
}

pub fn bounds([min_x, min_y, max_x, max_y]: [f32; 4]) -> Aabb {
    Aabb::new(Vector::new(min_x, min_y), Vector::new(max_x, max_y))
}

#[inline]
pub fn overlaps(a: &Placed, b: &Placed) -> bool {
    let relative = a.pose.inv_mul(&b.pose);
    one_way(&a.cuboid, &b.cuboid, &relative).0 < 0.0
        && one_way(&b.cuboid, &a.cuboid, &relative.inverse()).0 < 0.0
}

/// The depth, and the normal from `a` towards `b`.
#[inline]
pub fn contact(a: &Placed, b: &Placed) -> Option<(f32, Vector)> {
    let relative = a.pose.inv_mul(&b.pose);
    let on_a = Some(one_way(&a.cuboid, &b.cuboid, &relative)).filter(|(gap, _)| *gap < 0.0)?;
    let on_b =
        Some(one_way(&b.cuboid, &a.cuboid, &relative.inverse())).filter(|(gap, _)| *gap < 0.0)?;
    Some(if on_a.0 >= on_b.0 {
        (-on_a.0, a.pose.rotation * on_a.1)
    } else {
        (-on_b.0, -(b.pose.rotation * on_b.1))
    })
}
