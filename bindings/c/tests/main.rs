//! What a C program cannot test.

#[path = "../src/status.rs"]
#[expect(dead_code, reason = "only the guard is tested here")]
mod status;

use std::ffi::CStr;

use status::{RectlideStatus, guard, rectlide_last_error};

#[test]
fn the_header_follows_the_source() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let source = cbindgen::Builder::new().with_src("src/lib.rs");
    let header = source.with_config(config).generate().unwrap();
    let has_changed = header.write_to_file("include/rectlide.h");
    assert!(!has_changed, "include/rectlide.h was stale; commit it");
}

#[test]
fn a_panic_becomes_a_status_and_a_long_message_is_cut_between_letters() {
    let status = guard(|| panic!("{}", "é".repeat(1000)));
    assert_eq!(status, RectlideStatus::Internal);
    // SAFETY: the message always ends in a zero.
    let message = unsafe { CStr::from_ptr(rectlide_last_error()) };
    let expected = format!("a fault in rectlide: {}", "é".repeat(245));
    assert_eq!(message.to_str(), Ok(&*expected));
}
