#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| rectlide_fuzz::read("level.tmx", data));
