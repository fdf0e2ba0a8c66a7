//! Packing items into an inventory grid: `cargo run --example inventory`.

use rectlide::{Aabb, Body, Error, Query, World, contains};

const COLUMNS: u8 = 6;
const ROWS: u8 = 3;

/// The first free place, row by row. Items may share an edge, since touching does not count.
fn place_for(bag: &World<f32, char>, size: [f32; 2]) -> Result<Option<Aabb<f32>>, Error> {
    let grid = Aabb::new([0.0, 0.0], [COLUMNS, ROWS].map(f32::from))?;
    for cell in 0..COLUMNS * ROWS {
        let place = Aabb::from_corner_size([cell % COLUMNS, cell / COLUMNS].map(f32::from), size)?;
        if contains(&grid, &place) && bag.fits(&place, &Query::default()) {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

fn main() -> Result<(), Error> {
    let mut bag = World::new();
    let loot = [
        ("Sword", [1.0, 3.0]),
        ("Armour", [3.0, 2.0]),
        ("Bow", [4.0, 1.0]),
        ("Tent", [3.0, 3.0]),
        ("Helmet", [2.0, 2.0]),
    ];
    for (name, size) in loot {
        match place_for(&bag, size)? {
            Some(place) => _ = bag.insert(Body::new(place), char::from(name.as_bytes()[0]))?,
            None => println!("no room for the {name}"),
        }
    }

    let mut picture = String::new();
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            let middle = [column, row].map(|cell| f32::from(cell) + 0.5);
            let item = bag.at_point(middle, &Query::default()).pop();
            picture.push(item.map_or(Ok('.'), |item| bag.data(item).copied())?);
        }
        picture.push('\n');
    }
    print!("{picture}");
    assert_eq!(picture, "SAAAHH\nSAAAHH\nSBBBB.\n");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
