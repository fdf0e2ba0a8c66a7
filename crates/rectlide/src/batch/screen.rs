//! Settles the pairs that are far from touching, before their boxes are built.
//!
//! A box's sine and cosine cost ten times what the overlap test does. Rough ones vectorise, and
//! are enough wherever the depth is well clear of zero. The exact test decides all other rows.

use core::f64::consts::{FRAC_1_PI, PI};

use fearless_simd::dispatch;

use super::ObbBatch;
use crate::math::simd::level;
use crate::math::{Scalar, Vec2};
use crate::pair::WideFrame;

/// The rows that are screened at once.
const ROWS: usize = 64;

/// A rough axis is within 4e-6 of the true one in each part, and an `f32` box's own within 2e-6.
/// A depth is thus off by less than 2e-5 of the pair's sizes and offset, and this is five times that.
const MARGIN: f64 = 1e-4;

/// Up to here, taking whole half turns off an angle loses less than 1e-9.
const MAX_ANGLE: f64 = 1e6;

type Columns = [[f64; ROWS]; 5];

/// The cosine and sine by Taylor's series, or both negated, which gives the same box.
#[inline(always)]
fn rough_axis(angle: f64) -> Vec2 {
    // Adding this leaves no bits for a fraction; unlike `round`, that vectorises everywhere.
    const WHOLE: f64 = 1.5 * (1u64 << 52) as f64;
    let x = angle - (angle * FRAC_1_PI + WHOLE - WHOLE) * PI;
    let series = |terms: &[f64]| {
        terms
            .iter()
            .fold(1.0, |sum, n| 1.0 - x * x * (1.0 / n) * sum)
    };
    Vec2::new(
        series(&[90.0, 56.0, 30.0, 12.0, 2.0]),
        series(&[72.0, 42.0, 20.0, 6.0]) * x,
    )
}

#[inline(always)]
fn is_ordinary([x, y, width, height, angle]: [f64; 5], limit: f64) -> bool {
    let is_size = |size: f64| (size >= 0.0) & (size <= limit);
    is_size(x.abs())
        & is_size(y.abs())
        & is_size(width)
        & is_size(height)
        & (angle.abs() <= MAX_ANGLE)
}

/// The least depth on the four axes, or zero if a box is invalid or the sign is in doubt.
#[inline(always)]
fn sure_depth(a: [f64; 5], b: [f64; 5], limit: f64) -> f64 {
    let frame = WideFrame {
        offset: Vec2::new(b[0] - a[0], b[1] - a[1]),
        half_a: Vec2::new(a[2], a[3]) * 0.5,
        half_b: Vec2::new(b[2], b[3]) * 0.5,
        axis_a: rough_axis(a[4]),
        axis_b: rough_axis(b[4]),
    };
    let (depth, scale) = (
        frame.least_depth(),
        2.0 * frame.extent() + frame.offset.taxicab(),
    );
    // Halving a subnormal size rounds.
    let clear = depth.abs() > scale * MARGIN + f64::from(f32::MIN_POSITIVE);
    let sure = clear & is_ordinary(a, limit) & is_ordinary(b, limit);
    if sure { depth } else { 0.0 }
}

#[inline(always)]
fn columns<T: Scalar>(rows: &[[T; 5]; ROWS]) -> Columns {
    let mut columns = [[0.0; ROWS]; 5];
    for (lane, row) in rows.iter().enumerate() {
        for (column, number) in columns.iter_mut().zip(row) {
            column[lane] = number.to_f64();
        }
    }
    columns
}

impl<T: Scalar> ObbBatch<T> {
    /// For rows of centre, size and angle: positive if the pair surely overlaps, negative if it is
    /// surely separated, and otherwise zero.
    #[doc(hidden)]
    pub fn sure_depths(a: &[[T; 5]; ROWS], b: &[[T; 5]; ROWS]) -> [f64; ROWS] {
        dispatch!(level(), _ => block_depths(a, b))
    }
}

#[inline(always)]
fn block_depths<T: Scalar>(a: &[[T; 5]; ROWS], b: &[[T; 5]; ROWS]) -> [f64; ROWS] {
    let (a, b, mut depths) = (columns(a), columns(b), [0.0; ROWS]);
    for (lane, depth) in depths.iter_mut().enumerate() {
        let row = |of: &Columns| {
            [
                of[0][lane],
                of[1][lane],
                of[2][lane],
                of[3][lane],
                of[4][lane],
            ]
        };
        *depth = sure_depth(row(&a), row(&b), T::LIMIT.to_f64());
    }
    depths
}
