//! Settles the pairs that are far from touching, before their boxes are built.
//!
//! A box's sine and cosine cost ten times what the overlap test does. Rough ones vectorise, and
//! are enough wherever the depth is well clear of zero. The library decides all other rows.

use std::f64::consts::{FRAC_1_PI, PI};

use fearless_simd::{Level, dispatch};
use numpy::ndarray::ArrayView2;
use rectlide::Scalar;

/// The rows that are screened at once.
pub const BLOCK: usize = 64;

/// A rough axis is within 4e-6 of the true one in each part, and an `f32` box's own within 2e-6.
/// A depth is thus off by less than 2e-5 of the pair's sizes and offset, and this is five times that.
const MARGIN: f64 = 1e-4;

/// Up to here, taking whole half turns off an angle loses less than 1e-9.
const MAX_ANGLE: f64 = 1e6;

type Columns = [[f64; BLOCK]; 5];

/// The cosine and sine by Taylor's series, or both negated, which gives the same box.
#[inline(always)]
fn rough_axis(angle: f64) -> (f64, f64) {
    // Adding this leaves no bits for a fraction; unlike `round`, that vectorises everywhere.
    const WHOLE: f64 = 1.5 * (1u64 << 52) as f64;
    let x = angle - (angle * FRAC_1_PI + WHOLE - WHOLE) * PI;
    let series = |terms: &[f64]| {
        terms
            .iter()
            .fold(1.0, |sum, n| 1.0 - x * x * (1.0 / n) * sum)
    };
    (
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
    let (axis_a, axis_b) = (rough_axis(a[4]), rough_axis(b[4]));
    let offset = (b[0] - a[0], b[1] - a[1]);
    let seen_from = |u: (f64, f64), v: (f64, f64)| {
        ((u.0 * v.0 + u.1 * v.1).abs(), (u.0 * v.1 - u.1 * v.0).abs())
    };
    let lesser = |x: f64, y: f64| if x < y { x } else { y };
    let (cosine, sine) = seen_from(axis_a, axis_b);
    let depth_on = |own: [f64; 5], axis, other: [f64; 5]| {
        let (along, across) = seen_from(axis, offset);
        lesser(
            (own[2] + other[2] * cosine + other[3] * sine) * 0.5 - along,
            (own[3] + other[3] * cosine + other[2] * sine) * 0.5 - across,
        )
    };
    let depth = lesser(depth_on(a, axis_a, b), depth_on(b, axis_b, a));
    let scale = a[2] + a[3] + b[2] + b[3] + offset.0.abs() + offset.1.abs();
    // Halving a subnormal size rounds.
    let clear = depth.abs() > scale * MARGIN + f64::from(f32::MIN_POSITIVE);
    let sure = clear & is_ordinary(a, limit) & is_ordinary(b, limit);
    if sure { depth } else { 0.0 }
}

#[inline(always)]
fn columns<T: Scalar>(boxes: &ArrayView2<T>, first: usize) -> Columns {
    let mut columns = [[0.0; BLOCK]; 5];
    let packed = boxes.as_slice().filter(|_| boxes.ncols() == 5);
    if let Some(rows) =
        packed.and_then(|all| all.as_chunks::<5>().0[first..].first_chunk::<BLOCK>())
    {
        for (lane, row) in rows.iter().enumerate() {
            for (column, number) in columns.iter_mut().zip(row) {
                column[lane] = number.to_f64();
            }
        }
        return columns;
    }
    for (lane, row) in (first..boxes.nrows()).take(BLOCK).enumerate() {
        for (index, column) in columns.iter_mut().enumerate() {
            column[lane] = boxes[[row, index]].to_f64();
        }
    }
    columns
}

/// For each row from `first`: positive if it surely overlaps, negative if it is surely separated.
pub fn sure_depths<T: Scalar>(a: &ArrayView2<T>, b: &ArrayView2<T>, first: usize) -> [f64; BLOCK] {
    dispatch!(Level::new(), _simd => block_depths(a, b, first))
}

#[inline(always)]
fn block_depths<T: Scalar>(a: &ArrayView2<T>, b: &ArrayView2<T>, first: usize) -> [f64; BLOCK] {
    let (a, b, mut depths) = (columns(a, first), columns(b, first), [0.0; BLOCK]);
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
