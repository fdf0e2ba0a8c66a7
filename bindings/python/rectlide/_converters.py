"""Other ways of writing boxes."""

import numpy as np
from numpy.typing import ArrayLike

from rectlide._arrays import as_rows
from rectlide._types import Floats


def from_corner_size(boxes: ArrayLike) -> Floats:
    """Convert aligned boxes given as ``x, y, width, height``, from the minimum corner."""
    rows = as_rows("boxes", boxes, "x, y, width, height")
    size = rows[..., 2:]
    return np.concatenate([rows[..., :2] + size / 2, size, np.zeros_like(size[..., :1])], axis=-1)


def from_bounds(boxes: ArrayLike) -> Floats:
    """Convert aligned boxes given as ``min_x, min_y, max_x, max_y``.

    The centre rounds, so use ``tolerance="rounding"`` for boxes that should only touch.
    """
    rows = as_rows("boxes", boxes, "min_x, min_y, max_x, max_y")
    return from_corner_size(np.concatenate([rows[..., :2], rows[..., 2:] - rows[..., :2]], axis=-1))


def from_degrees(boxes: ArrayLike) -> Floats:
    """Convert boxes whose angle is in degrees. Multiples of 90 stay exact quarter turns."""
    rows = as_rows("boxes", boxes).copy()
    rows[..., 4] = np.fmod(rows[..., 4].astype(np.float64), 360) / 90 * (np.pi / 2)
    return rows


def corners(boxes: ArrayLike) -> Floats:
    """Return the corners, of shape ``(..., 4, 2)``, for drawing or for other libraries."""
    x, y, width, height, angle = np.moveaxis(as_rows("boxes", boxes), -1, 0)[..., None]
    along = width * np.array([-0.5, 0.5, 0.5, -0.5], width.dtype)
    across = height * np.array([-0.5, -0.5, 0.5, 0.5], width.dtype)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([x + along * cos - across * sin, y + along * sin + across * cos], axis=-1)
