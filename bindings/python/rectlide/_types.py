"""The forms in which numbers and shapes pass."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Point = tuple[float, float]
Box = tuple[float, float, float, float, float]


class Hull(NamedTuple):
    """A convex polygon or a segment. Its offsets from the frame's centre are points less origin."""

    origin: Point
    points: tuple[Point, ...]


Outline = Literal["full", "round"] | Hull


class ExactBoxes(np.ndarray[Any, np.dtype[np.float64]]):
    """Rows of a box's five numbers, and four more that say what those lose, or are NaN."""
