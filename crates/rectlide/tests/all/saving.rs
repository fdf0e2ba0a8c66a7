//! Saved worlds: they continue as they would have, and bad bytes are refused.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use rectlide::*;

use crate::play::{DT, Level, PLAIN, floor, ramp, rect};
use crate::promises::scenes::Scene;
use crate::random::Random;
use crate::reseal::reseal;

const SAMPLE: &[u8] = include_bytes!("saved/world-1.bin");
const STEPS: usize = 20;

/// Does what a game might between two steps.
fn meddle<T: Scalar>(world: &mut World<T>, random: &mut Random, options: &StepOptions<T>) {
    let (handle, body, ()) = world.iter().nth(random.below(world.len())).unwrap();
    let aside = random.vector(
        body.shape
            .size()
            .y
            .to_f64()
            .min(body.shape.size().x.to_f64()),
    );
    match random.below(16) {
        0 if body.kind != BodyKind::Static => world.remove(handle).unwrap(),
        1 => {
            _ = world
                .insert(body, ())
                .and_then(|new| world.translate(new, aside))
        }
        2 => world.translate(handle, aside).unwrap(),
        3 => {
            _ = world
                .move_and_slide(handle, aside, &options.character)
                .unwrap()
        }
        4 => _ = world.update_contacts(Touch::Include),
        5 => world.edit(handle, |it| it.sensor = !it.sensor).unwrap(),
        6 => world
            .set_move_options(handle, Some(options.character))
            .unwrap(),
        7 => world.bring_to_front(handle).unwrap(),
        _ => {}
    }
}

/// Everything that can be seen from outside over the next steps, as text.
fn future<T: Scalar>(world: &mut World<T>, scene: &Scene<T>, seed: u64) -> String {
    let (mut random, mut seen) = (Random(seed), String::new());
    for _ in 0..STEPS {
        for (handle, body, ()) in world.iter() {
            let contacts: Vec<_> = world.contacts_of(handle).unwrap().collect();
            let state = (body.shape, body.velocity, world.is_asleep(handle), contacts);
            seen += &format!("{handle:?} {state:?} {:?}\n", world.last_move(handle));
        }
        seen += &format!("{:?} {}\n", world.events(), world.checksum());
        meddle(world, &mut random, &scene.options);
        seen += &format!("{:?}\n", world.step(T::from_f64(scene.dt), &scene.options));
    }
    seen
}

fn played<T: Scalar>(seed: u64) -> Scene<T> {
    let (mut scene, mut random) = (Scene::<T>::new(seed, 40, seed % 4 > 1), Random(!seed));
    for step in 0..random.below(120) {
        scene.steer(step);
        // Some steps are refused, and leave their edits half taken.
        scene.options.max_pairs = if random.below(8) == 0 { 0 } else { usize::MAX };
        _ = scene.world.step(T::from_f64(scene.dt), &scene.options);
        (0..random.below(3)).for_each(|_| meddle(&mut scene.world, &mut random, &scene.options));
    }
    scene.options.max_pairs = usize::MAX;
    scene
}

fn save<T: Scalar>(seed: u64, folder: &Path) {
    let scene = played::<T>(seed);
    std::fs::write(folder.join(format!("{seed}.bin")), scene.world.to_bytes()).unwrap();
    let expected = future(&mut scene.world.clone(), &scene, seed);
    std::fs::write(folder.join(format!("{seed}.txt")), expected).unwrap();
}

/// `used` has held other worlds. Of the scene, only its options are looked at.
fn resume<T: Scalar>(seed: u64, folder: &Path, used: &mut World<T>) {
    let bytes = std::fs::read(folder.join(format!("{seed}.bin"))).unwrap();
    let expected = std::fs::read_to_string(folder.join(format!("{seed}.txt"))).unwrap();
    let scene = Scene::new(seed, 40, seed % 4 > 1);
    used.restore(&bytes)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    for world in [&mut World::from_bytes(&bytes).unwrap(), used] {
        assert!(world.to_bytes() == bytes, "seed {seed}");
        let found = future(world, &scene, seed);
        let difference = found.lines().zip(expected.lines()).find(|(p, q)| p != q);
        assert!(found == expected, "seed {seed}: {difference:#?}");
    }
}

/// Saves the worlds, and runs the test `name` again in another process, which resumes them.
fn continue_elsewhere(seeds: Range<u64>, name: &str) {
    if let Some(folder) = std::env::var_os("RECTLIDE_SAVED") {
        let (mut wide, mut narrow) = (World::<f64>::new(), World::<f32>::new());
        for seed in seeds.step_by(2) {
            resume(seed, folder.as_ref(), &mut wide);
            resume(seed + 1, folder.as_ref(), &mut narrow);
        }
        return std::fs::remove_dir_all(folder).unwrap();
    }
    let folder = std::env::temp_dir().join(format!("rectlide-{name}-{}", std::process::id()));
    std::fs::create_dir(&folder).unwrap();
    for seed in seeds.step_by(2) {
        save::<f64>(seed, &folder);
        save::<f32>(seed + 1, &folder);
    }
    // `scripts/test-arm` names these tests as built for another processor, after their emulator.
    let other = std::env::var_os("RECTLIDE_OTHER_PROCESS");
    let words = other.map_or_else(
        || vec![std::env::current_exe().unwrap()],
        |words| std::env::split_paths(&words).collect(),
    );
    let output = Command::new(&words[0])
        .args(&words[1..])
        .args([name, "--include-ignored"])
        .env("RECTLIDE_SAVED", &folder)
        .output()
        .unwrap();
    assert!(
        !folder.exists(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
}

#[test]
fn worlds_continue_in_another_process() {
    continue_elsewhere(0..24, "worlds_continue_in_another_process");
}

#[test]
#[ignore = "long"]
fn soak_a_thousand_saved_worlds() {
    continue_elsewhere(0..1000, "soak_a_thousand_saved_worlds");
}

/// The level of the sample: a hero on a lift, a stack of a crate and a ball, a wedge and a gap in the slots.
fn yard() -> (Level, [Handle; 4]) {
    let mut level = Level::new(PLAIN);
    level.solid(floor());
    let gone = level.solid(ramp([20.0, 0.0], [30.0, 4.0]));
    level.platform(rect([4.0, 1.0], [8.0, 1.5]), [0.0, 0.5]);
    let hero = level.hero(6.0, 1.5);
    let mut cargo = rect([0.0, 0.0], [1.0, 1.0]);
    (cargo.friction, cargo.mass) = (0.5, 3.0);
    let cargo = level.world.insert(cargo, ()).unwrap();
    let ball = level.add(Body::new(Figure::circle([0.5, 1.5], 0.5).unwrap()));
    level.solid(Body::new(
        Figure::polygon(&[[-9.0, 0.0], [-5.0, 0.0], [-9.0, 2.0]]).unwrap(),
    ));
    level
        .world
        .set_move_options(hero, Some(level.options.character))
        .unwrap();
    level.world.remove(gone).unwrap();
    level.run(60);
    (level, [gone, hero, cargo, ball])
}

#[test]
fn a_world_from_another_release_opens_whole_and_repeats_no_event() {
    let (level, [gone, hero, cargo, ball]) = yard();
    let mut foreign = SAMPLE.to_vec();
    foreign[24] ^= 1;
    reseal(&mut foreign);
    for bytes in [SAMPLE, &foreign] {
        let mut world = World::<f64>::from_bytes(bytes).unwrap();
        assert_eq!(
            (world.len(), world.body(gone)),
            (6, Err(Error::StaleHandle))
        );
        for (handle, expected, ()) in level.world.iter() {
            let mut body = world.body(handle).unwrap();
            assert!((body.shape.center() - expected.shape.center()).length() < 1e-9);
            body.shape = expected.shape;
            assert_eq!(body, expected);
        }
        assert_eq!(
            world.move_options(hero).unwrap(),
            Some(level.options.character)
        );
        assert!(world.contacts_of(ball).unwrap().eq([cargo]));
        for _ in 0..40 {
            world.step(DT, &level.options).unwrap();
            assert_eq!(world.events(), []);
        }
        assert!(world.is_asleep(ball).unwrap());
        assert_eq!(
            world.insert(floor(), ()),
            level.world.clone().insert(floor(), ())
        );
    }
}

#[test]
fn bad_bytes_are_refused_with_their_cause_and_change_nothing() {
    let (mut world, bytes) = (yard().0.world, yard().0.world.to_bytes());
    let mut cause = |bytes: &[u8]| world.restore(bytes).unwrap_err().to_string();
    for at in 1..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(cause(&bytes[..at]).ends_with("cut short"));
        assert!(at < 24 || cause(&damaged).ends_with("damaged"));
    }
    assert!(cause(b"id,cx,cy").ends_with("not one"));
    assert!(cause(&World::<f32>::new().to_bytes()).contains("holds f32"));
    let mut later = bytes.clone();
    later[8] = 2;
    reseal(&mut later);
    assert!(cause(&later).ends_with("later release"));
    assert!(world.to_bytes() == bytes);
}

#[test]
fn forged_bytes_are_refused_or_give_a_world_that_steps() {
    let (
        Level {
            mut world, options, ..
        },
        mut random,
    ) = (yard().0, Random(20));
    let (bytes, mut refused) = (world.to_bytes(), 0);
    for at in (32..bytes.len() - 8).flat_map(|at| [at; 2]) {
        let mut forged = bytes.clone();
        forged[at] = random.pick(&[0, 1, 2, 0x7f, 0xff, !bytes[at]]);
        reseal(&mut forged);
        refused += usize::from(world.restore(&forged).is_err());
        (0..2).for_each(|_| _ = world.step(DT, &options).unwrap());
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_forged_size_that_f32_cannot_hold_is_refused() {
    let (mut world, options) = (World::<f32>::new(), StepOptions::default());
    for (kind, x) in [(BodyKind::Kinematic, 0.0), (BodyKind::Character, 9.0)] {
        let mut body = Body::new(Obb::new([x, 0.0], [1.25; 2], 0.0).unwrap()).with_kind(kind);
        body.omega = 1.0;
        world.insert(body, ()).unwrap();
    }
    world.step(0.02, &options).unwrap();
    let (mut bytes, half) = (world.to_bytes(), 0.625f64.to_le_bytes());
    let at = bytes.windows(8).position(|it| it == half).unwrap();
    bytes[at..at + 8].copy_from_slice(&1e39f64.to_le_bytes());
    reseal(&mut bytes);
    assert!(world.restore(&bytes).is_err());
}

#[test]
fn a_rollback_keeps_the_data_of_the_bodies_that_stayed() {
    let mut world = World::new();
    let [stays, goes] = ["stays", "goes"].map(|name| world.insert(floor(), name).unwrap());
    let saved = world.to_bytes();
    world.remove(goes).unwrap();
    let comes = world.insert(floor(), "comes").unwrap();
    world.restore(&saved).unwrap();
    assert_eq!(
        [stays, goes, comes].map(|it| world.data(it).ok()),
        [Some(&"stays"), Some(&""), None]
    );
}

#[test]
fn handles_stay_in_the_order_of_insertion() {
    let mut world: World = World::new();
    let [gone, second, third] = [(); 3].map(|()| world.insert(floor(), ()).unwrap());
    world.remove(gone).unwrap();
    let last = world.insert(floor(), ()).unwrap();
    world.bring_to_front(second).unwrap();
    let opened: World = World::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!(opened.handles(), [second, third, last]);
}
