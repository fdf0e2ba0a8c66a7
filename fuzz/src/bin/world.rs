#![no_main]

use libfuzzer_sys::arbitrary::{self, Unstructured};
use rectlide::*;

/// Mostly on a coarse grid, so that boxes touch; sometimes any bits at all.
fn number(input: &mut Unstructured) -> arbitrary::Result<f32> {
    match input.arbitrary::<i8>()? {
        i8::MIN => input.arbitrary(),
        small => Ok(f32::from(small) / 8.0),
    }
}

fn operate(
    world: &mut World<f32>,
    handles: &mut Vec<Handle>,
    input: &mut Unstructured,
) -> arbitrary::Result<()> {
    let (operation, flags): (u8, u8) = input.arbitrary()?;
    let (first, second) = (
        [number(input)?, number(input)?],
        [number(input)?, number(input)?],
    );
    let Ok(obb) = Obb::from_degrees(first, second.map(f32::abs), f32::from(flags / 16) * 15.0)
    else {
        return Ok(());
    };
    let shape = if flags % 2 == 0 {
        obb.rect()
    } else {
        obb.bounds().rect()
    };
    let handle = handles
        .get(usize::from(flags) % handles.len().max(1))
        .copied()
        .unwrap_or(Handle::from_bits(0));
    let kinds = [
        BodyKind::Static,
        BodyKind::Kinematic,
        BodyKind::Dynamic,
        BodyKind::Character,
    ];
    let modes = [
        Detection::Discrete,
        Detection::Substeps,
        Detection::Swept,
        Detection::Continuous,
    ];
    let variant = usize::from(flags / 2 % 4);
    match operation % 8 {
        0 | 1 => handles.extend(world.insert(Body::new(shape).with_kind(kinds[variant]), ())),
        2 => _ = world.remove(handle),
        3 => _ = world.set_shape(handle, shape),
        4 => {
            _ = world.edit(handle, |body| {
                (body.velocity, body.omega, body.restitution) =
                    (first.into(), second[0], f32::from(flags % 3) / 2.0);
                body.one_way = (second[1] > 12.0).then_some(Face::MaxY);
            });
        }
        5 => {
            let mut options = MoveOptions::default();
            (options.step_height, options.snap_distance, options.grip) =
                (second[0].max(0.0), second[1].max(0.0), variant == 0);
            if let Ok(moved) = world.move_and_slide(handle, first, &options) {
                let mut solids = world
                    .iter()
                    .filter(|(other, body, ())| *other != handle && body.one_way.is_none());
                assert!(
                    moved.stuck || !solids.any(|(_, body, ())| overlaps(&body.shape, &moved.shape))
                );
            }
        }
        6 => {
            let mut options = StepOptions::default();
            (options.gravity, options.detection) = (first.into(), modes[variant]);
            (options.max_substeps, options.max_impacts) = (16, 40);
            _ = world.step(second[0].abs() / 16.0, &options);
        }
        _ => {
            let expected = world
                .iter()
                .filter(|(_, body, ())| overlaps(&body.shape, &shape))
                .count();
            assert_eq!(world.in_region(&shape, &Query::default()).len(), expected);
            let hits = world.iter().any(|(_, body, ())| {
                matches!(cast(&shape, second, &body.shape, Vec2::ZERO), Ok(Some(_)))
            });
            assert_eq!(
                matches!(world.cast(&shape, second, &Query::default()), Ok(Some(_))),
                hits
            );
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (mut world, mut handles, mut input) = (World::new(), Vec::new(), Unstructured::new(data));
    while !input.is_empty() && operate(&mut world, &mut handles, &mut input).is_ok() {}
});
