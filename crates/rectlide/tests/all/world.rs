use std::collections::BTreeSet;

use rectlide::*;

use crate::random::{Random, vector};

/// A world, and the plain list that it must always agree with.
struct Mirror<T: Scalar> {
    world: World<T, usize>,
    bodies: Vec<(Handle, Body<T>)>,
    removed: Vec<Handle>,
    contacts: BTreeSet<(Handle, Handle)>,
    random: Random,
}

impl<T: Scalar> Mirror<T> {
    fn shape(&mut self) -> Rect<T> {
        let (x, y) = (
            self.random.range(-25.0, 25.0).round(),
            self.random.range(-25.0, 25.0).round(),
        );
        if self.random.below(100) == 0 {
            return Obb::new(vector(x, y), vector(80.0, 0.5), T::from_f64(x))
                .unwrap()
                .into();
        }
        self.random
            .awkward::<T>(0.0)
            .translated(vector(x, y))
            .unwrap()
    }

    fn change(&mut self, population: usize) {
        let at = self.random.below(self.bodies.len());
        let choice = self.random.below(10);
        if self.bodies.is_empty() || choice < 4 && self.bodies.len() < population {
            let kind = self
                .random
                .pick(&[BodyKind::Static, BodyKind::Dynamic, BodyKind::Dynamic]);
            let mut body = Body::new(self.shape()).with_kind(kind);
            body.layers = Layers {
                layer: self.random.pick(&[1, 2, 3]),
                mask: self.random.pick(&[1, 3, 3]),
            };
            return self
                .bodies
                .push((self.world.insert(body, self.removed.len()).unwrap(), body));
        }
        let (handle, body) = self.bodies[at];
        match choice {
            0..5 => {
                self.world.remove(handle).unwrap();
                self.removed.push(self.bodies.remove(at).0);
                return;
            }
            5 => {
                let shape = self.shape();
                self.world.set_shape(handle, shape).unwrap();
            }
            6 => {
                let turned = Obb::new(
                    body.shape.center(),
                    body.shape.size(),
                    T::from_f64(self.random.unit()),
                );
                self.world.set_shape(handle, turned.unwrap()).unwrap();
            }
            7 => self
                .world
                .edit(handle, |body| body.layers.layer ^= 2)
                .unwrap(),
            _ => self
                .world
                .translate(handle, self.random.vector(0.7))
                .unwrap(),
        }
        self.bodies[at].1 = self.world.body(handle).unwrap();
    }

    fn move_all(&mut self) {
        for (_, body) in &mut self.bodies {
            body.shape = body.shape.translated(self.random.vector(1.0)).unwrap();
        }
        self.world
            .set_shapes(
                self.bodies
                    .iter()
                    .map(|(handle, body)| (*handle, body.shape)),
            )
            .unwrap();
    }

    fn those(&self, test: impl Fn(&Body<T>) -> bool) -> Vec<Handle> {
        self.bodies
            .iter()
            .filter(|(_, body)| test(body))
            .map(|(handle, _)| *handle)
            .collect()
    }

    fn by_least(&self, value: impl Fn(&Rect<T>) -> Option<T>) -> Vec<(Handle, T)> {
        let mut all: Vec<_> = self
            .bodies
            .iter()
            .filter_map(|(handle, body)| Some((*handle, value(&body.shape)?)))
            .collect();
        all.sort_by(|a, b| a.1.partial_cmp(&b.1).unwrap());
        all
    }

    fn check_queries(&mut self) {
        let (probe, any) = (self.shape(), self.random.vector::<T>(30.0));
        let (point, way) = (
            probe.corners()[0],
            self.random
                .pick(&[any, vector(0.0, 9.0), vector(-9.0, 9.0)]),
        );
        let (world, all) = (&self.world, Query::default());
        assert_eq!(
            world.in_region(&probe, &all),
            self.those(|body| overlaps(&probe, &body.shape))
        );
        let bounds = probe.bounds();
        assert_eq!(
            world.in_region(&bounds, &all),
            self.those(|body| overlaps(&bounds, &body.shape))
        );
        assert_eq!(
            world.fits(&probe, &all),
            world.in_region(&probe, &all).is_empty()
        );
        let loose = Policy::new(Touch::Include)
            .with_tolerance(Tolerance::Absolute(T::from_f64(0.5)))
            .unwrap();
        let expected =
            self.those(|body| body.layers.layer & 2 != 0 && loose.collides(&probe, &body.shape));
        assert_eq!(
            world.in_region(&probe, &all.with_policy(loose).with_mask(2)),
            expected
        );
        let window = Obb::from_axis(point, vector(14.0, 9.0), probe.axis()).unwrap();
        assert_eq!(
            world.contained_in(&window, &all),
            self.those(|body| contains(&window, &body.shape))
        );
        let under = self.those(|body| contains_point(&body.shape, point));
        assert!(world.at_point(point, &all).iter().eq(under.iter().rev()));

        let ray = Ray::new(point, way).unwrap();
        let along = self.by_least(|shape| raycast(&ray, shape).map(|hit| hit.fraction));
        assert!(
            world
                .raycast_all(&ray, &all)
                .iter()
                .map(|(handle, hit)| (*handle, hit.fraction))
                .eq(along.clone())
        );
        let close = |found: Option<T>, expected: &[(Handle, T)]| match (found, expected.first()) {
            (Some(found), Some(least)) => (found - least.1).to_f64().abs() <= 1e-5,
            (found, least) => found.is_none() && least.is_none(),
        };
        assert!(close(
            world.raycast(&ray, &all).map(|(_, hit)| hit.fraction),
            &along
        ));
        let hits = self.by_least(|shape| {
            cast(&probe, way, shape, Vec2::ZERO)
                .unwrap()
                .map(|hit| hit.time)
        });
        assert!(close(
            world
                .cast(&probe, way, &all)
                .unwrap()
                .map(|(_, hit)| hit.time),
            &hits
        ));
        let nearest =
            self.by_least(|shape| Some(distance(&Aabb::new(point, point).unwrap(), shape)));
        assert!(close(
            world
                .nearest(point, &all)
                .unwrap()
                .map(|(_, found)| found.distance),
            &nearest
        ));
    }

    fn check_events(&mut self) {
        for event in self.world.update_contacts(Touch::Include) {
            match event.kind {
                EventKind::Begin => assert!(self.contacts.insert((event.a, event.b))),
                _ => assert!(self.contacts.remove(&(event.a, event.b))),
            }
        }
        let mut expected = BTreeSet::new();
        for (at, (first, a)) in self.bodies.iter().enumerate() {
            for (second, b) in &self.bodies[at + 1..] {
                let moves = a.kind != BodyKind::Static || b.kind != BodyKind::Static;
                if moves
                    && a.layers.meets(b.layers)
                    && relation(&a.shape, &b.shape) != Relation::Separated
                {
                    expected.insert((*first, *second));
                }
            }
        }
        assert_eq!(self.contacts, expected);
        let mut count = 0;
        self.world.for_each_pair(Touch::Include, |a, b| {
            count += 1;
            assert!(expected.contains(&(a, b)) || expected.contains(&(b, a)));
        });
        assert_eq!(count, expected.len());
    }
}

fn equals_brute_force<T: Scalar>(seed: u64, rounds: usize) {
    let mut mirror = Mirror::<T> {
        world: World::new(),
        bodies: Vec::new(),
        removed: Vec::new(),
        contacts: BTreeSet::new(),
        random: Random(seed),
    };
    for round in 0..rounds {
        // The world fills up and empties again.
        let population = if round % 200 < 150 { 400 } else { 0 };
        (0..20).for_each(|_| mirror.change(population));
        // Later changes then meet the copies that this makes for rays.
        if round % 3 == 0 {
            mirror.world.optimize();
        }
        if round % 7 == 0 {
            mirror.move_all();
        }
        mirror.check_events();
        (0..4).for_each(|_| mirror.check_queries());
        assert_eq!(mirror.world.len(), mirror.bodies.len());
    }
    for handle in mirror.removed {
        assert_eq!(mirror.world.remove(handle), Err(Error::StaleHandle));
    }
}

#[test]
fn a_changing_world_equals_brute_force() {
    equals_brute_force::<f64>(1, 420);
    equals_brute_force::<f32>(2, 220);
}

#[test]
#[ignore = "long"]
fn soak_a_changing_world_equals_brute_force() {
    equals_brute_force::<f64>(3, 20_000);
    equals_brute_force::<f32>(4, 20_000);
}

fn grazing_rays_hit_the_same<T: Scalar>() {
    let mut random = Random(9);
    for _ in 0..1500 {
        let (a, b) = random.awkward_pair::<T>();
        let mut world = World::new();
        let ids = [a, b].map(|shape| world.insert(Body::new(shape), ()).unwrap());
        world.optimize();
        let corners = [a.corners(), b.corners()].concat();
        for _ in 0..8 {
            let (corner, aside) = (random.pick(&corners), random.vector(5.0));
            let from = random.pick(&corners) + random.pick(&[Vec2::ZERO, aside]);
            let ray = Ray::new(
                from,
                (corner - from) * random.pick(&[T::from_f64(1.0), T::from_f64(3.0)]),
            )
            .unwrap();
            let mut expected: Vec<_> = ids
                .into_iter()
                .zip([a, b])
                .filter_map(|(id, shape)| Some((id, raycast(&ray, &shape)?)))
                .collect();
            expected.sort_by(|p, q| p.1.fraction.partial_cmp(&q.1.fraction).unwrap());
            assert_eq!(world.raycast_all(&ray, &Query::default()), expected);
            assert_eq!(
                world.raycast(&ray, &Query::default()),
                expected.first().copied(),
                "{a:?} {b:?} {ray:?}"
            );
        }
    }
}

#[test]
fn grazing_rays_hit_the_same_in_an_optimized_world() {
    grazing_rays_hit_the_same::<f32>();
    grazing_rays_hit_the_same::<f64>();
}

#[test]
fn a_turn_alone_updates_the_bounds() {
    let mut world = World::new();
    let bar = world
        .insert(
            Body::new(Obb::new([0.0, 0.0], [20.0, 1.0], 0.0).unwrap()),
            (),
        )
        .unwrap();
    world
        .insert(
            Body::new(Obb::new([0.0, 8.0], [2.0, 2.0], 0.0).unwrap()),
            (),
        )
        .unwrap();
    assert!(world.update_contacts(Touch::Exclude).is_empty());
    world
        .set_shape(bar, Obb::new([0.0, 0.0], [20.0, 1.0], 1.5).unwrap())
        .unwrap();
    assert_eq!(world.update_contacts(Touch::Exclude).len(), 1);
}

#[test]
fn invalid_changes_leave_the_body_alone() {
    let mut world = World::new();
    let body = Body::new(Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap());
    let handle = world.insert(body, ()).unwrap();
    assert!(world.edit(handle, |body| body.mass = 0.0).is_err());
    assert!(
        world
            .edit(handle, |body| body.velocity.x = f64::NAN)
            .is_err()
    );
    assert!(world.translate(handle, [f64::NAN, 0.0]).is_err());
    assert!(
        world
            .move_and_slide(handle, [f64::INFINITY, 0.0], &MoveOptions::default())
            .is_err()
    );
    assert!(world.step(-1.0, &StepOptions::default()).is_err());
    assert_eq!(world.body(handle), Ok(body));
    assert!(world.body(Handle::from_bits(0)).is_err());
}

#[test]
fn a_size_does_not_drift_over_many_moves() {
    let (mut world, mut random) = (World::new(), Random(5));
    let handle = world
        .insert(Body::new(Aabb::new([0.0f32, 0.0], [0.3, 0.7]).unwrap()), ())
        .unwrap();
    for _ in 0..50_000 {
        let to = random.vector::<f32>(500.0) - world.body(handle).unwrap().shape.center();
        world.translate(handle, to).unwrap();
    }
    assert!((world.body(handle).unwrap().shape.size() - Vec2::new(0.3, 0.7)).length() < 1e-4);
}

#[test]
fn many_shapes_are_set_as_one_by_one_and_stop_at_a_stale_handle() {
    let mut random = Random(5);
    let (mut world, mut shapes) = (World::<f64>::new(), Vec::new());
    for at in 0..300 {
        let mut shape = || Obb::new(random.vector(40.0), [1.0 + at as f64 / 99.0; 2], 0.0).unwrap();
        let mut body = Body::new(shape());
        if at % 97 == 63 {
            body.outline = Outline::Round;
        }
        shapes.push((world.insert(body, ()).unwrap(), shape()));
    }
    let options = MoveOptions::default();
    (world.move_and_slide(shapes[128].0, [0.1, 0.0], &options)).unwrap();
    world.remove(shapes[250].0).unwrap();
    let mut singly = world.clone();
    for &(handle, shape) in &shapes[..250] {
        singly.set_shape(handle, shape).unwrap();
    }
    assert_eq!(world.set_shapes(shapes), Err(Error::StaleHandle));
    assert_eq!(world.to_bytes(), singly.to_bytes());
    let events = world.update_contacts(Touch::Exclude);
    assert!(events.len() > 50 && events == singly.update_contacts(Touch::Exclude));
}
