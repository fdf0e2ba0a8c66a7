//! What the faces that a move ended on leave of a velocity.

use super::options::Rules;
use super::surfaces::Support;
use crate::math::{Bound, Vec2};
use crate::response::planes::{Conflict, Plane, WEDGE, nearest_allowed};

/// In a plane, more faces than this repeat what these say, or leave no room at all.
const MAX_PLANES: usize = 3;
/// As plain numbers: `up`, `cling` and the planes.
const ROWS: usize = MAX_PLANES + 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    /// One place is kept for the upright.
    planes: [Plane; MAX_PLANES + 1],
    count: u8,
    has_upright: bool,
    up: Vec2,
    /// The normal of ground that it has been snapped to, or zero.
    cling: Vec2,
}

/// A face that is too steep, as the wall that it is to anything that would climb it.
#[inline(always)]
pub(super) fn upright(
    rules: &Rules,
    supports: &[Support],
    limit: impl Fn(Vec2, &Support) -> f64,
) -> Option<Plane> {
    let steep = supports
        .iter()
        .find(|it| !it.is_ground && rules.leans_back(it.normal))?;
    let normal = rules.sideways(steep.normal).direction()?;
    let limit = limit(normal, steep);
    Some(Plane { normal, limit })
}

/// The velocity nearest to `wanted` that the planes allow. If the last of them is an upright, it
/// counts only where sliding would go up.
#[inline]
pub(super) fn allowed(
    wanted: Vec2,
    planes: &[Plane],
    has_upright: bool,
    up: Vec2,
) -> Result<Vec2, Conflict> {
    let velocity = nearest_allowed(wanted, &planes[..planes.len() - usize::from(has_upright)])?;
    if has_upright && velocity.dot(up) > wanted.dot(up).at_least(0.0) {
        // What is pushed may have no other way than up the face.
        let level = nearest_allowed(wanted, planes).ok();
        let most = velocity.length().at_least(wanted.length());
        return Ok(level.filter(|it| it.length() <= most).unwrap_or(velocity));
    }
    Ok(velocity)
}

/// If the supports leave no `velocity`, or only one that would throw the body: the one that pushes
/// hardest, and the one that opposes it most.
#[inline]
pub(super) fn pinch(
    supports: &[Support],
    wanted: Vec2,
    velocity: Option<Vec2>,
) -> Option<[Support; 2]> {
    let travel = (supports.iter()).fold(0f64, |most, it| most.at_least(it.travel.dot(it.travel)));
    let is_gentle =
        |it: Vec2| travel == 0.0 || it.length() <= wanted.length() + WEDGE * libm::sqrt(travel);
    if velocity.is_some_and(is_gentle) {
        return None;
    }
    let least =
        |key: &dyn Fn(&Support) -> f64| supports.iter().min_by(|p, q| key(p).total_cmp(&key(q)));
    let by = *least(&|it| it.normal.dot(it.travel))?;
    Some([by, *least(&|it| it.normal.dot(by.normal))?])
}

impl Limits {
    /// For limits that are still empty.
    #[inline(always)]
    pub(super) fn fill(&mut self, rules: &Rules, supports: &[Support], cling: Option<Vec2>) {
        (self.up, self.cling) = (rules.up, cling.unwrap_or(Vec2::ZERO));
        // A platform's push or carry is not the body's own speed; but behind a wall that
        // retreats, it keeps the wall's.
        let retreat = |normal: Vec2, support: &Support| match support.is_ground || rules.dt == 0.0 {
            true => 0.0,
            false => normal.dot(support.travel).at_least(0.0) / rules.dt,
        };
        for support in supports.iter().rev() {
            // Ground with grip takes only what goes straight down.
            let normal = if support.is_ground && rules.grip {
                -rules.up
            } else {
                support.normal
            };
            let (limit, count) = (retreat(normal, support), usize::from(self.count));
            if count < MAX_PLANES && !self.planes[..count].contains(&Plane { normal, limit }) {
                self.push(Plane { normal, limit });
            }
        }
        if let Some(plane) = upright(rules, supports, retreat) {
            self.push(plane);
            self.has_upright = true;
        }
    }

    #[inline]
    fn push(&mut self, plane: Plane) {
        self.planes[usize::from(self.count)] = plane;
        self.count += 1;
    }

    pub(super) fn numbers(&self) -> [[f64; 3]; ROWS] {
        let mut rows = [[0.0; 3]; ROWS];
        rows[0] = [self.up.x, self.up.y, self.count.into()];
        rows[1] = [self.cling.x, self.cling.y, self.has_upright.into()];
        for (row, plane) in rows[2..].iter_mut().zip(self.planes) {
            *row = [plane.normal.x, plane.normal.y, plane.limit];
        }
        rows
    }

    /// How many of those rows are in use, as the first of them says.
    pub(super) fn used_rows(rows: &[[f64; 3]]) -> usize {
        let planes = rows.first().map_or(0, |first| first[2] as usize);
        planes.saturating_add(2).min(ROWS).min(rows.len())
    }

    pub(super) fn from_numbers([up, cling, planes @ ..]: [[f64; 3]; ROWS]) -> Self {
        let vector = |[x, y, _]: [f64; 3]| Vec2::new(x, y);
        let count = (up[2] as u8).min(planes.len() as u8);
        Self {
            planes: planes.map(|row| Plane {
                normal: vector(row),
                limit: row[2],
            }),
            count,
            has_upright: cling[2] != 0.0 && count > 0,
            up: vector(up),
            cling: vector(cling),
        }
    }

    pub(super) fn apply(&self, velocity: Vec2) -> Vec2 {
        let planes = &self.planes[..usize::from(self.count)];
        let velocity = allowed(velocity, planes, self.has_upright, self.up).unwrap_or(Vec2::ZERO);
        let (rise, leaving) = (velocity.dot(self.up), -velocity.dot(self.cling));
        if rise > 0.0 && leaving > 0.0 {
            // The speed that a slope gave it would throw it off the crest.
            return velocity - self.up * rise.at_most(leaving / -self.up.dot(self.cling));
        }
        velocity
    }
}
