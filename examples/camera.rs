//! Drawing only what a camera sees, and keeping it in the level: `cargo run --example camera`.

use rectlide::{Aabb, Body, BodyKind, Error, Obb, Query, World, clamp_inside};

fn main() -> Result<(), Error> {
    let level = Aabb::new([0.0, 0.0], [3000.0, 3000.0])?;
    let mut sprites = World::new();
    for id in 0..10_000 {
        let center = [id % 100, id / 100].map(|cell| 15.0 + 30.0 * f64::from(cell));
        let sprite = Obb::from_degrees(center, [12.0, 20.0], f64::from(id))?;
        sprites.insert(Body::new(sprite).with_kind(BodyKind::Static), id)?;
    }
    sprites.optimize();

    for player in [[20.0, 20.0], [1500.0, 1500.0], [2990.0, 900.0]] {
        let wanted = Aabb::from_center_size(player, [600.0, 360.0])?;
        let view = clamp_inside(&wanted, &level).unwrap_or(level);
        let mut drawn = 0;
        sprites.for_each_in_region(&view, &Query::default(), |_| drawn += 1);
        println!(
            "camera at {:?}: {drawn} of {} sprites",
            view.center(),
            sprites.len()
        );
        assert_eq!(drawn, 20 * 12);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
