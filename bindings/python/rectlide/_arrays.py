"""Turns what the caller gives into the flat arrays that the compiled module takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rectlide import _native
from rectlide._types import ExactBoxes, Floats

BOX = "cx, cy, width, height, angle"

# The columns of a box; with what those lose; and with an outline too.
PLAIN, EXACT, FIGURE = 5, 9, 28

# Broadcasting copies rows, so a large matrix is worked through in parts of about this many.
ROWS_AT_ONCE = 1 << 16

Layout = tuple[list[str], list[list[float]], float | None]


def _is_exact(values: ArrayLike) -> bool:
    return isinstance(values, ExactBoxes) and values.shape[-1:] == (EXACT,)


def as_boxes(name: str, values: ArrayLike) -> Floats:
    """Return rows of boxes; a scene's exact boxes keep their further columns."""
    return np.asarray(values, np.float64) if _is_exact(values) else as_rows(name, values)


def as_exact(boxes: Floats) -> Floats:
    unused = np.full((*boxes.shape[:-1], EXACT - boxes.shape[-1]), np.nan)
    return np.concatenate([widened(boxes), unused], axis=-1)


def as_figure_rows(rows: Floats) -> Floats:
    """Return boxes as figures with a full outline, and figures as they are."""
    if rows.shape[-1] == FIGURE:
        return rows
    return np.concatenate([as_exact(rows), np.zeros((*rows.shape[:-1], FIGURE - EXACT))], axis=-1)


def as_rows(name: str, values: ArrayLike, columns: str = BOX) -> Floats:
    """Return floats whose last axis holds ``columns``; ``float32`` stays as it is."""
    if columns == BOX and _is_exact(values):
        values = np.asarray(values)[..., :PLAIN]
    names = columns.split(", ")
    titles = [str(title).strip().lower() for title in getattr(values, "columns", ())]
    if any(title in names and names.index(title) != at for at, title in enumerate(titles)):
        raise ValueError(f"{name} has the columns {titles}; expected, in this order: {columns}")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; leave those rows out")
    array, width = np.asarray(values), len(names)
    if array.shape == (0,):
        array = array.reshape(0, width)
    if array.shape[-1:] != (width,) or array.dtype.kind == "c":
        raise ValueError(
            f"{name} has shape {array.shape}; expected numbers of shape (..., {width}): {columns}"
        )
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, "A")


def widened(rows: Floats) -> Floats:
    """Return rows that start with a box in ``float64``. Quarter turns stay exact."""
    if rows.dtype == np.float64:
        return rows
    wide = rows.astype(np.float64)
    wide[..., 4] = _native.widen_angles(rows[..., 4].ravel()).reshape(rows.shape[:-1])
    return wide


def same_precision(*arrays: Floats) -> list[Floats]:
    """Return ``float64`` arrays, unless all are ``float32``; and the widest kind of row."""
    if any(array.shape[-1] == FIGURE for array in arrays):
        return [as_figure_rows(array) for array in arrays]
    if any(array.shape[-1] == EXACT for array in arrays):
        return [as_exact(array) for array in arrays]
    if all(array.dtype == np.float32 for array in arrays):
        return list(arrays)
    return [widened(array) for array in arrays]


def broadcast_rows(*arrays: Floats) -> list[Floats]:
    """Broadcast all but the last axes, without copying."""
    shapes = {array.shape[:-1] for array in arrays}
    if len(shapes) == 1:
        return list(arrays)
    shape = np.broadcast_shapes(*shapes)
    return [np.broadcast_to(array, shape + array.shape[-1:]) for array in arrays]


def row_by_row(
    query: Callable[..., NDArray[Any]], a: Floats, b: Floats, *options: object
) -> NDArray[Any]:
    """Ask the compiled module about each pair of rows, which start with a box."""
    first, second = broadcast_rows(*same_precision(a, b))
    *shape, width = first.shape

    def ask(part: Any) -> NDArray[Any]:
        return query(first[part].reshape(-1, width), second[part].reshape(-1, width), *options)

    with naming_bad_rows(a=a, b=b):
        if len(shape) < 2 or prod(shape) <= ROWS_AT_ONCE:
            found = ask(...)
        else:
            step = max(1, ROWS_AT_ONCE // prod(shape[1:]))
            found = np.concatenate([ask(slice(at, at + step)) for at in range(0, shape[0], step)])
    return found.reshape((*shape, *found.shape[1:]))


def check_finite(name: str, rows: Floats) -> Floats:
    """Return the rows, or name the first that holds NaN or infinity."""
    bad = np.flatnonzero(~np.isfinite(rows).all(axis=-1))
    if bad.size:
        raise ValueError(f"{locate(name, rows, int(bad[0]))} is not finite")
    return rows


def locate(name: str, array: Floats, row: int) -> str:
    """Spell the index of a flat row in the caller's own shape."""
    index = np.unravel_index(row, array.shape[:-1])
    return f"{name}[{', '.join(map(str, index))}]" if index else name


@contextmanager
def naming_bad_rows(**boxes: Floats) -> Iterator[None]:
    """Add the index of the box to a refusal. Good input is thus read only once."""
    try:
        yield
    except ValueError:
        for name, array in boxes.items():
            if found := _native.first_invalid(array.reshape(-1, array.shape[-1])):
                raise ValueError(f"{locate(name, array, found[0])}: {found[1]}") from None
        raise
