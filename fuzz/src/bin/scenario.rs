#![no_main]

use rectlide_formats::ReadOptions;
use rectlide_formats::vehicles::read_scenario;
use rectlide_fuzz::{accepted, split};

fn drive(data: &[u8]) -> Option<()> {
    let (main, side) = split(data);
    let files = |_: &str| Some(side.to_vec());
    let mut options = ReadOptions::default();
    options.max_cells = 10_000;
    let scenario = accepted(read_scenario("scenario", main, &files, &options))?;
    let mut simulation = scenario.start().ok()?;
    for _ in 0..40 {
        simulation.step();
        for it in simulation.vehicles() {
            let numbers = [it.pose.x, it.pose.y, it.pose.heading, it.speed];
            assert!(numbers.iter().all(|number| number.is_finite()), "{it:?}");
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    drive(data);
});
