//! Non-maximum suppression: of detections that cover one object, the best is kept.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::{MAX_BOXES, Tree};
use crate::error::{Error, check};
use crate::math::Scalar;
use crate::pair::iou;
use crate::shape::Convex;

/// The indices of the boxes that non-maximum suppression keeps, from the highest score down.
///
/// A box is dropped if its [`iou`] with a kept box that comes before it is above `threshold`. Of
/// equal scores, the lower index comes first. With `classes`, only boxes of one class drop each
/// other. Time grows with the boxes, plus the pairs of a kept box and another whose bounds meet.
///
/// ```
/// use rectlide::{Obb, nms};
/// let seen = [0.0, 0.2, 9.0].map(|x| Obb::new([x, 0.0], [4.0, 2.0], 0.5).unwrap());
/// assert_eq!(nms(&seen, &[0.7, 0.9, 0.8], 0.5, None)?, [1, 2]);
/// assert_eq!(nms(&seen, &[0.7, 0.9, 0.8], 0.5, Some(&[0, 1, 1]))?, [1, 2, 0]);
/// # Ok::<(), rectlide::Error>(())
/// ```
///
/// # Errors
/// If a score is NaN, the threshold is not from 0 to 1, or there is not one score, and one class,
/// for each box.
pub fn nms<T: Scalar>(
    boxes: &[impl Convex<T>],
    scores: &[f64],
    threshold: T,
    classes: Option<&[u32]>,
) -> Result<Vec<u32>, Error> {
    check("threshold", threshold, T::ZERO, T::ONE)?;
    let ranked = ranked(boxes.len(), scores, classes)?;
    let class = |index: u32| classes.map_or(0, |classes| classes[index as usize]);
    let mut by_class = ranked.clone();
    by_class.sort_by_key(|&index| class(index));

    let shape = |index: u32| &boxes[index as usize];
    let bounds = |index: u32| shape(index).figure_ref().bounds();
    let (mut tree, mut is_kept) = (Tree::default(), alloc::vec![true; boxes.len()]);
    for members in by_class.chunk_by(|&a, &b| class(a) == class(b)) {
        let mut places = members.iter().map(|&index| bounds(index)).zip(0..);
        tree.load(members.len(), &mut places);
        for (&best, place) in members.iter().zip(0..) {
            if !is_kept[best as usize] {
                continue;
            }
            tree.in_region(&bounds(best), |other_place| {
                let other = members[other_place as usize];
                if other_place > place && is_kept[other as usize] {
                    is_kept[other as usize] = iou(shape(best), shape(other)) <= threshold;
                }
                ControlFlow::Continue(())
            });
        }
    }
    let kept = ranked.into_iter().filter(|&it| is_kept[it as usize]);
    Ok(kept.collect())
}

/// The indices from the highest score down.
fn ranked(count: usize, scores: &[f64], classes: Option<&[u32]>) -> Result<Vec<u32>, Error> {
    if count > MAX_BOXES {
        return Err(Error::TooManyBoxes { limit: MAX_BOXES });
    }
    for given in [scores.len(), classes.map_or(count, <[u32]>::len)] {
        if given != count {
            return Err(Error::LengthMismatch { a: count, b: given });
        }
    }
    for &score in scores {
        check("score", score, f64::NEG_INFINITY, f64::INFINITY)?;
    }
    // Adding zero makes -0 and 0 one score.
    let score = |index: u32| scores[index as usize] + 0.0;
    let mut ranked: Vec<u32> = (0..count as u32).collect();
    ranked.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    Ok(ranked)
}
