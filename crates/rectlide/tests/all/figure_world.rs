//! A world of mixed figures, and the queries that choose their bodies, against brute force.

use rectlide::*;

use crate::figure_oracle::KINDS;
use crate::random::Random;

#[test]
fn queries_and_contacts_see_outlines() {
    let (mut random, mut world) = (Random(40), World::<f64, usize>::new());
    let mut figures: Vec<Figure> = (0..300)
        .map(|k| random.figure(KINDS[k % 5], 20.0))
        .collect();
    let insert = |(k, figure): (usize, &Figure)| world.insert(Body::new(*figure), k).unwrap();
    let handles: Vec<_> = figures.iter().enumerate().map(insert).collect();
    let query = Query::default();
    for round in 0..200 {
        if round == 100 {
            world.optimize();
        }
        let (moved, by) = (random.below(300), random.vector(2.0));
        figures[moved] = figures[moved].translated(by).unwrap();
        world
            .set_shape(handles[moved], figures[moved].frame())
            .unwrap();
        world.update_contacts(Touch::Exclude);
        let mut touching: Vec<_> = world.contacts_of(handles[moved]).unwrap().collect();
        touching.sort();
        let others = (0..300).filter(|&k| k != moved && overlaps(&figures[moved], &figures[k]));
        assert_eq!(touching, others.map(|k| handles[k]).collect::<Vec<_>>());

        let (view, kept) = (
            world.matching(|_, k| k % 3 != round % 4),
            (0..300).filter(|k| k % 3 != round % 4),
        );
        let those = |holds: &dyn Fn(&Figure) -> bool| -> Vec<_> {
            kept.clone()
                .filter(|&k| holds(&figures[k]))
                .map(|k| handles[k])
                .collect()
        };
        let least = |value: &dyn Fn(&Figure) -> Option<f64>| {
            let values = kept
                .clone()
                .filter_map(|k| Some((handles[k], value(&figures[k])?)));
            values.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (shape, way) = (random.figure(KINDS[round % 5], 20.0), random.vector(15.0));
        assert_eq!(
            view.in_region(&shape, &query),
            those(&|it| overlaps(&shape, it))
        );
        assert_eq!(
            view.fits(&shape, &query),
            those(&|it| overlaps(&shape, it)).is_empty()
        );
        let (point, region) = (shape.center(), Figure::circle(shape.center(), 6.0).unwrap());
        assert_eq!(
            view.contained_in(&region, &query),
            those(&|it| contains(&region, it))
        );
        assert_eq!(
            view.at_point(point, &query).len(),
            those(&|it| contains_point(it, point)).len()
        );
        let found = view
            .cast(&shape, way, &query)
            .unwrap()
            .map(|(body, hit)| (body, hit.time));
        assert_eq!(
            found,
            least(&|it| Some(cast(&shape, way, it, Vec2::ZERO).unwrap()?.time))
        );
        let ray = Ray::new(point, way).unwrap();
        let found = view
            .raycast(&ray, &query)
            .map(|(body, hit)| (body, hit.fraction));
        assert_eq!(found, least(&|it| Some(raycast(&ray, it)?.fraction)));
        assert_eq!(
            view.raycast_all(&ray, &query).len(),
            those(&|it| raycast(&ray, it).is_some()).len()
        );
        let found = view
            .nearest(point, &query)
            .unwrap()
            .map(|(body, it)| (body, it.distance));
        assert_eq!(
            found,
            least(&|it| Some(distance(&Aabb::new(point, point).unwrap(), it)))
        );
    }
    let mut count = 0;
    world.for_each_pair(Touch::Exclude, |_, _| count += 1);
    assert_eq!(count, pairs(&figures).count().unwrap());
}

#[test]
fn a_query_can_see_one_way_faces_as_a_mover_does() {
    let slope = Figure::segment([-4.0, 1.0], [4.0, 3.0]).unwrap();
    for platform in [Aabb::new([-4.0, 1.0], [4.0, 2.0]).unwrap().into(), slope] {
        let (mut world, mut body) = (World::<f64>::new(), Body::new(platform));
        body.one_way = Some(Face::MaxY);
        let platform = world.insert(body, ()).unwrap();
        let roof = world
            .insert(Body::new(Aabb::new([-4.0, 8.0], [4.0, 9.0]).unwrap()), ())
            .unwrap();
        let (whole, faces) = (Query::default(), Query::default().with_one_way());
        let shot = |from: f64, by: f64, query| {
            let by_ray = world.raycast(&Ray::new([0.0, from], [0.0, by]).unwrap(), query);
            let by_ball = world.cast(
                &Figure::circle([0.0, from], 0.25).unwrap(),
                [0.0, by],
                query,
            );
            assert_eq!(by_ray.map(|hit| hit.0), by_ball.unwrap().map(|hit| hit.0));
            by_ray.map(|hit| hit.0)
        };
        assert_eq!(
            [shot(0.0, 20.0, &whole), shot(0.0, 20.0, &faces)],
            [Some(platform), Some(roof)]
        );
        assert_eq!(
            [shot(5.0, -9.0, &faces), shot(1.9, -9.0, &faces)],
            [Some(platform), None]
        );
        let standing = Figure::capsule([0.0, 0.0], [0.0, 3.0], 0.5).unwrap();
        assert!(world.fits(&standing, &faces) && !world.fits(&standing, &whole));
        assert_eq!(world.nearest([0.0, 0.0], &faces).unwrap().unwrap().0, roof);
    }
}
