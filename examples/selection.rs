//! Clicking and drag-selecting on a canvas: `cargo run --example selection`.

use rectlide::{Aabb, Body, Error, Handle, Obb, Query, World};

fn main() -> Result<(), Error> {
    let mut canvas = World::new();
    canvas.insert(
        Body::new(Aabb::from_corner_size([0.0, 0.0], [400.0, 300.0])?),
        "page",
    )?;
    canvas.insert(
        Body::new(Obb::from_degrees([120.0, 90.0], [160.0, 40.0], 30.0)?),
        "photo",
    )?;
    canvas.insert(
        Body::new(Aabb::from_corner_size([100.0, 80.0], [60.0, 20.0])?),
        "caption",
    )?;

    let names = |found: Vec<Handle>| {
        found
            .into_iter()
            .map(|handle| canvas.data(handle).copied())
            .collect::<Result<Vec<_>, _>>()
    };
    let all = Query::default();

    let clicked = names(canvas.at_point([120.0, 90.0], &all))?;
    println!("under the pointer, topmost first: {clicked:?}");
    assert_eq!(clicked, ["caption", "photo", "page"]);

    // This is inside the photo's bounds, but beside the tilted photo.
    assert_eq!(names(canvas.at_point([180.0, 50.0], &all))?, ["page"]);

    // A drag may go in any direction.
    let drag = Aabb::from_corners([170.0, 110.0], [90.0, 70.0])?;
    println!(
        "touched by the drag: {:?}",
        names(canvas.in_region(&drag, &all))?
    );
    let inside = names(canvas.contained_in(&drag, &all))?;
    println!("wholly inside it: {inside:?}");
    assert_eq!(inside, ["caption"]);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
