"""A picture of boxes and their contacts. Needs the ``plot`` extra."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from rectlide._arrays import as_rows
from rectlide._converters import corners
from rectlide._queries import Tolerance, Touch, contact, pairs
from rectlide._results import Scene

__all__ = ["plot"]


def plot(
    boxes: Scene | ArrayLike,
    *,
    ax: Axes | None = None,
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
) -> Axes:
    """Draw boxes; hatch those that collide, with an arrow that frees each pair's smaller box."""
    rows = as_rows("boxes", boxes.boxes if isinstance(boxes, Scene) else boxes).reshape(-1, 5)
    first, second = pairs(rows, touch=touch, tolerance=tolerance).T
    # The smaller box of a pair is the one whose centre is near the contact.
    size = rows[:, 2] + rows[:, 3]
    first, second = np.where(size[first] <= size[second], [first, second], [second, first])
    moves = contact(rows[first], rows[second], touch=touch, tolerance=tolerance).mtv_for_a
    collides = np.isin(np.arange(len(rows)), [first, second])
    ax = ax or plt.subplots()[1]
    for chosen, colour, hatch in ((~collides, "tab:blue", None), (collides, "tab:red", "//")):
        outlines = list(corners(rows[chosen]))
        ax.add_collection(
            PolyCollection(outlines, facecolor=(colour, 0.15), edgecolor=colour, hatch=hatch)
        )
    if len(first):
        ax.quiver(*rows[first, :2].T, *moves.T, angles="xy", scale_units="xy", scale=1, width=0.005)
    ax.set_aspect("equal")
    ax.autoscale_view()
    if isinstance(boxes, Scene):
        ax.yaxis.set_inverted(boxes.y_down)
    return ax
