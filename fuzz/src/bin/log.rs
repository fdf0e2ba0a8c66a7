#![no_main]

use rectlide_formats::vehicles::{AngleConvention, Log, LogOptions, Reference};
use rectlide_fuzz::{accepted, split};
use rectlide_vehicles::audit::{Audit, AuditOptions, Findings};

/// Each of these signs in the side file turns an option on; it also holds SUMO's types.
fn options(side: &[u8]) -> LogOptions {
    let has = |sign| side.contains(&sign);
    let mut options = LogOptions::default();
    _ = accepted(options.read_types("types", side));
    options.sort = has(b'$');
    options.angle = has(b'~').then_some(AngleConvention::Travel);
    options.reference = has(b'^').then_some(Reference::Rear);
    options.frame_rate = has(b'#').then_some(25.0);
    (options.length, options.width) = (has(b'|').then_some(2.0), has(b'|').then_some(1.0));
    options
}

fn audit(data: &[u8]) -> Option<Findings> {
    let (main, side) = split(data);
    let mut log = accepted(Log::open("log", main, &options(side)))?;
    let mut audit = Audit::new(log.obstacles(), AuditOptions::default()).ok()?;
    while let Some((id, sample)) = accepted(log.next_sample())? {
        audit.push(id, sample).ok()?;
    }
    log.warnings();
    Some(audit.finish().unwrap().into_findings())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let findings = audit(data).unwrap_or_default();
    let is_finite = |numbers: &[f64]| numbers.iter().all(|number| number.is_finite());
    for it in &findings.collisions {
        assert!(it.start <= it.end && it.max_depth > 0.0, "{it:?}");
        let [x, y] = it.point;
        assert!(is_finite(&[it.max_depth, it.closing_speed, x, y]), "{it:?}");
    }
    for it in &findings.near_misses {
        assert!(it.start <= it.end && it.min_clearance >= 0.0, "{it:?}");
        let ([x, y], ttc) = (it.point, it.min_ttc.unwrap_or(0.0));
        assert!(is_finite(&[it.min_clearance, ttc, it.time, x, y]), "{it:?}");
    }
});
