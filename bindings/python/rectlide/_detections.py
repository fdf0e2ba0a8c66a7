"""What a detector's boxes need: suppression, and rectangles from labelled corners."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rectlide import _native
from rectlide._arrays import as_rows, check_finite, naming_bad_rows
from rectlide._figures import Shapes, as_shape_list
from rectlide._types import Floats


def _one_each(name: str, values: ArrayLike, count: int) -> NDArray[np.generic]:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; leave those rows out")
    array = np.asarray(values)
    if array.shape != (count,):
        raise ValueError(f"{name} has shape {array.shape}; expected ({count},), one for each box")
    return array


def nms(
    boxes: Shapes, scores: ArrayLike, threshold: float, *, classes: ArrayLike | None = None
) -> NDArray[np.int64]:
    """Return the indices that non-maximum suppression keeps, from the highest score down.

    A box is dropped if its ``iou`` with a kept box that comes before it is above ``threshold``.
    Of equal scores, the lower index comes first. With ``classes``, numbers or names, only boxes
    of one class drop each other.
    """
    rows = as_shape_list("boxes", boxes)
    ranks = np.require(_one_each("scores", scores, len(rows)), np.float64, ["C", "A"])
    if (missing := np.flatnonzero(np.isnan(ranks))).size:
        raise ValueError(f"scores[{missing[0]}] is NaN")
    kinds = None
    if classes is not None:
        labels = _one_each("classes", classes, len(rows))
        kinds = np.unique(labels, return_inverse=True)[1].astype(np.uint32)
    with naming_bad_rows(boxes=rows):
        return _native.nms(rows, ranks, threshold, kinds)


def from_corners(corners: ArrayLike) -> Floats:
    """Return the rectangle of least area around each set of corners, of shape ``(..., n, 2)``.

    Its width runs along the side nearest in direction to the way from the first corner to the
    second, so it undoes ``corners``. Rows of ``x1, y1, ..., x4, y4`` need ``reshape(-1, 4, 2)``.
    """
    points = check_finite("corners", as_rows("corners", corners, "x, y"))
    if points.ndim < 2 or points.shape[-2] == 0:
        raise ValueError(f"corners has shape {points.shape}; expected (..., n, 2), with n above 0")
    rows = np.require(points.reshape(-1, 2 * points.shape[-2]), np.float64, ["C", "A"])
    return _native.from_corners(rows).reshape((*points.shape[:-2], 5)).astype(points.dtype)
