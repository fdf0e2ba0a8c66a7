//! One number that stands for the bits of a mixed workload.

use alloc::vec::Vec;

use crate::stored::{checksum, mix};
use crate::world::HEADER;
use crate::*;

/// A hash of the answers to a fixed workload that uses every kind of query, in `f32` and `f64`.
///
/// It is the same on every platform, instruction set and thread count, and may change between
/// versions. Peers in a lockstep game can compare it before they start. It takes some milliseconds.
// Inline, so that only the programs that call it compile the whole engine in both precisions.
#[inline]
pub fn determinism_hash() -> u64 {
    let mut workload = Workload { random: 1, hash: 0 };
    match (workload.run::<f32>(), workload.run::<f64>()) {
        (Ok(()), Ok(())) => workload.hash,
        _ => 0,
    }
}

struct Workload {
    random: u64,
    hash: u64,
}

impl Workload {
    fn mix(&mut self, bits: u64) {
        self.hash = mix(self.hash, bits);
    }

    fn record<T: Scalar>(&mut self, value: T, vector: Vec2<T>) {
        for number in [value, vector.x, vector.y] {
            self.mix(number.to_f64().to_bits());
        }
    }

    fn number<T: Scalar>(&mut self, reach: f64) -> T {
        self.random = self
            .random
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(1);
        T::from_f64(f64::from((self.random >> 32) as i32) / f64::from(i32::MAX) * reach)
    }

    fn vector<T: Scalar>(&mut self, reach: f64) -> Vec2<T> {
        Vec2::new(self.number(reach), self.number(reach))
    }

    fn boxes<T: Scalar>(&mut self, count: usize, reach: f64) -> Result<Vec<Obb<T>>, Error> {
        let next = |_| {
            Obb::new(
                self.vector(reach),
                self.vector(1.0) + Vec2::splat(T::TWO),
                self.number(4.0),
            )
        };
        (0..count).map(next).collect()
    }

    fn run<T: Scalar>(&mut self) -> Result<(), Error> {
        self.pair_queries::<T>()?;
        // Enough boxes for the threads to be used.
        for [i, j] in pairs(&self.boxes::<T>(9000, 150.0)?).collect()? {
            self.mix(u64::from(i) << 32 | u64::from(j));
        }
        let mut figures = Vec::new();
        for k in 0..72 {
            figures.push(self.figure::<T>(k / 12 + k % 2 * (k / 2), 2.0)?);
        }
        figures
            .chunks(2)
            .try_for_each(|it| self.ask(&it[0], &it[1]))?;
        use Detection::*;
        [Discrete, Substeps, Swept, Continuous]
            .into_iter()
            .try_for_each(|mode| self.world::<T>(mode))
    }

    fn pair_queries<T: Scalar>(&mut self) -> Result<(), Error> {
        let (first, mut second) = (self.boxes::<T>(200, 2.0)?, self.boxes::<T>(200, 2.0)?);
        for (a, b) in first.iter().zip(&mut second).step_by(2) {
            *b = b.translated(contact(a, b).map_or(Vec2::ZERO, |found| found.mtv_for_b()))?;
        }
        let [a, b] = [&first, &second].map(|boxes| boxes.iter().copied().collect::<ObbBatch<T>>());
        let mut contacts = ContactBatch::new();
        a.contacts(&b, Touch::Include, &mut contacts)?;
        contacts
            .iter()
            .flatten()
            .for_each(|found| self.record(found.depth, found.normal));
        let bounds: Vec<_> = first.iter().map(Shape::bounds).collect();
        self.mix(pairs(&bounds).count()? as u64);
        first
            .iter()
            .zip(&second)
            .try_for_each(|(a, b)| self.ask(&a.figure(), &b.figure()))
    }

    fn ask<T: Scalar>(&mut self, a: &Figure<T>, b: &Figure<T>) -> Result<(), Error> {
        self.mix(relation(a, b) as u64 | u64::from(contains(a, b)) << 8);
        if let Some(found) = contact(a, b) {
            self.record(found.depth, found.normal);
        }
        for &point in contact_points(a, b).iter().flat_map(|it| it.points()) {
            self.record(T::ZERO, point);
        }
        let closest = closest_points(a, b);
        self.record(closest.distance, closest.on_a);
        self.record(iou(a, b), closest.on_b);
        let motion = Motion::new(self.vector(4.0), self.number(3.0))?;
        if let Sweep::Hit(hit) = sweep(a, &motion, b, &Motion::STILL, &SweepOptions::default()) {
            self.record(hit.time, hit.point);
        }
        if let Some(hit) = cast(a, self.vector(4.0), b, self.vector(4.0))? {
            self.record(hit.time, hit.point);
        }
        Ok(())
    }

    fn figure<T: Scalar>(&mut self, kind: usize, reach: f64) -> Result<Figure<T>, Error> {
        let obb = self.boxes::<T>(1, reach)?[0];
        let [p, q, r, _] = obb.corners();
        match kind % 6 {
            0 => Ok(obb.figure()),
            1 => Ok(obb.bounds().figure()),
            2 => Figure::circle(obb.center(), obb.size().x * T::HALF),
            3 => Figure::new(obb, Outline::Round),
            4 => Figure::polygon(&[p, q, r]),
            _ => Figure::segment(p, r),
        }
    }

    fn world<T: Scalar>(&mut self, detection: Detection) -> Result<(), Error> {
        use BodyKind::*;
        let (mut world, mut handles) = (World::new(), Vec::new());
        for k in 0..60 {
            let mut body = Body::new(self.figure::<T>(if k < 30 { k } else { k % 2 }, 15.0)?);
            (body.kind, body.velocity) = (
                [Dynamic, Static, Character, Dynamic, Kinematic][k % 5],
                self.vector(6.0),
            );
            [body.omega, body.restitution, body.friction] =
                [(); 3].map(|()| self.number::<T>(1.0).greater(T::ZERO));
            (body.sensor, body.one_way) = (k % 11 == 0, (k % 7 == 1).then_some(Face::MaxY));
            handles.push(world.insert(body, ())?);
        }
        let mut options = StepOptions {
            gravity: self.vector(9.0),
            detection,
            ..StepOptions::default()
        };
        let walk = &mut options.character;
        (walk.step_height, walk.snap_distance, walk.push_mass) = (T::HALF, T::HALF, T::TWO);
        for &gone in &handles[..6] {
            world.remove(gone)?;
            let moved = world.move_and_slide(handles[57], self.vector(3.0), &options.character)?;
            self.record(T::ZERO, moved.slide(moved.offset));
            world.step(T::from_f64(0.1), &options)?;
            self.world_queries(&world)?;
            // The header names this very hash, and the checksum covers that.
            let saved = world.to_bytes();
            self.mix(checksum(&saved[HEADER..saved.len() - 8]));
            world.restore(&saved)?;
        }
        Ok(())
    }

    fn world_queries<T: Scalar>(&mut self, world: &World<T>) -> Result<(), Error> {
        let (query, region) = (
            Query::default(),
            self.figure::<T>((self.hash % 6) as usize, 15.0)?,
        );
        let (point, way) = (self.vector(15.0), self.vector(30.0));
        let hall = Aabb::from_center_size(point, Vec2::splat(T::from_f64(9.0)))?;
        let found = [
            world.in_region(&region, &query),
            world.contained_in(&hall, &query),
            world.at_point(point, &query),
        ];
        found.iter().flatten().for_each(|it| self.mix(it.to_bits()));
        if let Some((_, hit)) = world.raycast(&Ray::new(point, way)?, &query) {
            self.record(hit.fraction, hit.surface_normal);
        }
        if let Some((_, hit)) = world.cast(&region, way, &query)? {
            self.record(hit.time, hit.point);
        }
        if let Some((_, closest)) = world.nearest(point, &query)? {
            self.record(closest.distance, closest.on_b);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::every_level;

    #[test]
    fn the_hash_is_the_same_at_every_simd_level_and_thread_count() {
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| every_level::run(|| assert_eq!(determinism_hash(), world::PINNED)));
        }
    }

    fn batches_equal_single_pairs<T: Scalar>() {
        let mut random = Workload { random: 7, hash: 0 };
        let (mut first, mut second) = (
            random.boxes::<T>(3001, 2.0).unwrap(),
            random.boxes::<T>(3001, 2.0).unwrap(),
        );
        for (row, (a, b)) in first.iter_mut().zip(&mut second).enumerate() {
            let on_grid = |shape: &Obb<T>, turn| {
                let round = |v: Vec2<T>| [v.x, v.y].map(|c| T::from_f64(c.to_f64().round()));
                Obb::from_degrees(
                    round(shape.center()),
                    round(shape.size()),
                    T::from_f64(turn),
                )
                .unwrap()
            };
            match row % 3 {
                0 => (*a, *b) = (on_grid(a, 0.0), on_grid(b, 90.0 * row as f64)),
                1 => {
                    *b = b
                        .translated(contact(a, b).map_or(Vec2::ZERO, |found| found.mtv_for_b()))
                        .unwrap()
                }
                _ => {}
            }
        }
        let [a, b] = [&first, &second].map(|boxes| boxes.iter().copied().collect::<ObbBatch<T>>());
        let (mut hits, mut contacts) = (Vec::new(), ContactBatch::new());
        for tolerance in [
            Tolerance::None,
            Tolerance::Rounding,
            Tolerance::Absolute(T::from_f64(0.1)),
        ] {
            for touch in [Touch::Exclude, Touch::Include] {
                let policy = Policy::new(touch).with_tolerance(tolerance).unwrap();
                let single: Vec<_> = first
                    .iter()
                    .zip(&second)
                    .map(|(a, b)| policy.contact(a, b))
                    .collect();
                // Printing tells a negative zero from a positive one.
                let printed = std::format!("{single:?}");
                every_level::run(|| {
                    a.collides(&b, policy, &mut hits).unwrap();
                    a.contacts(&b, policy, &mut contacts).unwrap();
                    assert!(hits.iter().copied().eq(single.iter().map(Option::is_some)));
                    assert!(std::format!("{:?}", contacts.iter().collect::<Vec<_>>()) == printed);
                });
            }
        }
        assert!(
            a.collides(&ObbBatch::new(), Touch::Exclude, &mut hits)
                .is_err()
        );
    }

    #[test]
    fn batches_equal_single_pairs_at_every_simd_level() {
        batches_equal_single_pairs::<f32>();
        batches_equal_single_pairs::<f64>();
    }
}
