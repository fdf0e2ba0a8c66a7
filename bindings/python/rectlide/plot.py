"""A picture of shapes and their contacts. Needs the ``plot`` extra."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rectlide._figures import Figures, Shapes
from rectlide._queries import Tolerance, Touch, contact, pairs
from rectlide._results import Scene
from rectlide._types import Floats

__all__ = ["plot"]

# Directions all round, none of them along an axis of a capsule's frame.
_AROUND = (np.arange(96) + 0.5) * (2 * np.pi / 96)


def _boundaries(figures: Figures) -> list[Floats]:
    """Return the points around each figure."""
    boundaries = []
    described = zip(figures.vertices, figures.radius, figures.frames[:, 4], strict=True)
    for padded, radius, angle in described:
        points = padded[~np.isnan(padded[:, 0])]
        if radius > 0:
            outward = np.column_stack([np.cos(_AROUND + angle), np.sin(_AROUND + angle)])
            points = points[np.argmax(outward @ (points - points[0]).T, axis=1)] + radius * outward
        boundaries.append(points)
    return boundaries


def plot(
    boxes: Scene | Shapes,
    *,
    ax: Axes | None = None,
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
) -> Axes:
    """Draw shapes; hatch those that collide, with an arrow that frees each pair's smaller one."""
    figures = boxes.figures if isinstance(boxes, Scene) else Figures.concatenate([boxes])
    found, frames = pairs(figures, touch=touch, tolerance=tolerance), figures.frames
    if isinstance(boxes, Scene):
        # The pieces of one shape touch each other.
        found = found[np.not_equal(*np.array(boxes.ids, dtype=object)[found.T])]
    first, second = found.T
    # The smaller shape of a pair is the one whose centre is near the contact.
    size = frames[:, 2] + frames[:, 3]
    first, second = np.where(size[first] <= size[second], [first, second], [second, first])
    moves = contact(figures[first], figures[second], touch=touch, tolerance=tolerance).mtv_for_a
    collides = np.isin(np.arange(len(figures)), [first, second])
    ax = ax or plt.subplots()[1]
    for chosen, colour, hatch in ((~collides, "tab:blue", None), (collides, "tab:red", "//")):
        outlines = _boundaries(figures[chosen])
        ax.add_collection(
            PolyCollection(outlines, facecolor=(colour, 0.15), edgecolor=colour, hatch=hatch)
        )
    if len(first):
        centers = np.nanmean(figures[first].vertices, axis=1)
        ax.quiver(*centers.T, *moves.T, angles="xy", scale_units="xy", scale=1, width=0.005)
    ax.set_aspect("equal")
    ax.autoscale_view()
    if isinstance(boxes, Scene):
        ax.yaxis.set_inverted(boxes.y_down)
    return ax
