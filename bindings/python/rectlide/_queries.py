"""Questions about arrays of boxes, of shape ``(..., 5)``, or of figures. They broadcast."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rectlide import _native
from rectlide._arrays import (
    as_rows,
    broadcast_rows,
    check_finite,
    naming_bad_rows,
    row_by_row,
    same_precision,
    widened,
)
from rectlide._figures import Figures, Shapes, as_shape_list, as_shapes
from rectlide._results import Contacts, Impacts
from rectlide._types import ExactBoxes, Floats

Touch = Literal["exclude", "include"]
Tolerance = float | Literal["rounding"]


def overlaps(a: Shapes, b: Shapes) -> NDArray[np.bool_]:
    """Return whether each pair overlaps, exactly. Touching does not count; see ``collides``."""
    return collides(a, b)


def collides(
    a: Shapes, b: Shapes, *, touch: Touch = "exclude", tolerance: Tolerance = 0.0
) -> NDArray[np.bool_]:
    """Return whether each pair overlaps, or touches if ``touch`` is ``"include"``.

    Gaps and depths within ``tolerance`` are touches; ``"rounding"`` makes boxes that meet as
    typed touch.
    """
    return row_by_row(_native.collides, as_shapes("a", a), as_shapes("b", b), touch, tolerance)[()]


def contact(
    a: Shapes, b: Shapes, *, touch: Touch = "exclude", tolerance: Tolerance = 0.0
) -> Contacts:
    """Return each pair's depth and normal. The options are those of ``collides``."""
    found = row_by_row(_native.contacts, as_shapes("a", a), as_shapes("b", b), touch, tolerance)
    return Contacts(~np.isnan(found[..., 0]), found[..., 0][()], found[..., 1:])


def _measure(a: Shapes, b: Shapes, what: str) -> Floats:
    return row_by_row(_native.measure, as_shapes("a", a), as_shapes("b", b), what)[()]


def distance(a: Shapes, b: Shapes) -> Floats:
    """Return each pair's shortest distance: zero if they touch or overlap."""
    return _measure(a, b, "distance")


def intersection_area(a: Shapes, b: Shapes) -> Floats:
    """Return the area that each pair has in common."""
    return _measure(a, b, "intersection_area")


def iou(a: Shapes, b: Shapes) -> Floats:
    """Return each pair's intersection over union. ``iou(a[:, None], b)`` is the matrix."""
    return _measure(a, b, "iou")


def pairs(
    boxes: Shapes,
    others: Shapes | None = None,
    *,
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
    within: float | None = None,
    max_pairs: int = 20_000_000,
) -> NDArray[np.int64]:
    """Return the colliding pairs as sorted indices, of shape ``(n, 2)``.

    Within ``boxes``, a pair has ``i < j``; with ``others``, ``j`` is a row of those.
    ``within`` adds the pairs that touch or are at most that far apart. More than
    ``max_pairs`` raise ``ValueError``.
    """
    sets = {"boxes": as_shape_list("boxes", boxes)}
    if others is not None:
        sets["others"] = as_shape_list("others", others)
    first, *second = same_precision(*sets.values())
    with naming_bad_rows(**sets):
        return _native.pairs(
            first, second[0] if second else None, touch, tolerance, within, max_pairs
        )


def _moving(
    name: str, boxes: Floats, move: ArrayLike, turn: ArrayLike, pivot: ArrayLike | None
) -> Floats:
    """Return rows of a box, its move, its turn and its pivot, in the box's precision."""

    def part(kind: str, values: ArrayLike, columns: str) -> Floats:
        rows = as_rows(f"{kind}_{name}", values, columns).astype(boxes.dtype)
        return check_finite(f"{kind}_{name}", rows)

    columns = broadcast_rows(
        boxes,
        part("move", move, "x, y"),
        part("turn", np.expand_dims(turn, -1), "radians"),
        boxes[..., :2] if pivot is None else part("pivot", pivot, "x, y"),
    )
    return np.concatenate(columns, axis=-1)


def sweep(
    a: Shapes,
    b: Shapes,
    *,
    move_a: ArrayLike = (0, 0),
    move_b: ArrayLike = (0, 0),
    turn_a: ArrayLike = 0,
    turn_b: ArrayLike = 0,
    pivot_a: ArrayLike | None = None,
    pivot_b: ArrayLike | None = None,
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
) -> Impacts:
    """Return the first impact of shapes that move and turn from time 0 to time 1.

    A turn is in radians, about the box's centre or about a pivot: a world position at time 0,
    such as a vehicle's axle. The pivot goes in a straight line.
    """
    a, b = same_precision(as_shapes("a", a), as_shapes("b", b))
    a, b = _moving("a", a, move_a, turn_a, pivot_a), _moving("b", b, move_b, turn_b, pivot_b)
    found = row_by_row(_native.impacts, a, b, touch, tolerance)
    status, time, leaving = (found[..., column][()] for column in (0, 1, 6))
    return Impacts(
        status > 0, time, found[..., 2:4], found[..., 4:6], leaving, status == 2, status == 3
    )


def cast(
    a: Shapes,
    b: Shapes,
    *,
    move_a: ArrayLike = (0, 0),
    move_b: ArrayLike = (0, 0),
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
) -> Impacts:
    """Return the first impact of shapes that move in straight lines. Hit or miss is exact.

    Sliding along a face, leaving one and brushing a corner are no hits, unless
    ``touch`` is ``"include"``.
    """
    return sweep(a, b, move_a=move_a, move_b=move_b, touch=touch, tolerance=tolerance)


def time_to_collision(
    a: Shapes,
    b: Shapes,
    *,
    velocity_a: ArrayLike = (0, 0),
    velocity_b: ArrayLike = (0, 0),
    horizon: float = 3600.0,
    touch: Touch = "exclude",
    tolerance: Tolerance = 0.0,
) -> Floats:
    """Return the seconds until each pair collides at constant velocity, as ``float64``.

    It is 0 for boxes that overlap, and infinite if they do not meet within ``horizon``.
    """
    if not 0 < horizon < np.inf:
        raise ValueError(f"horizon is {horizon}; expected a positive number of seconds")
    first, second = (
        boxes if isinstance(boxes, ExactBoxes | Figures) else widened(as_rows(name, boxes))
        for name, boxes in (("a", a), ("b", b))
    )
    move_a, move_b = (
        check_finite(name, as_rows(name, velocity, "vx, vy")).astype(np.float64) * horizon
        for name, velocity in (("velocity_a", velocity_a), ("velocity_b", velocity_b))
    )
    found = cast(first, second, move_a=move_a, move_b=move_b, touch=touch, tolerance=tolerance)
    return np.where(found.hit, found.time * horizon, np.inf)[()]
