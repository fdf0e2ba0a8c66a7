"""Turns what the caller gives into the flat arrays that the compiled module takes."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from rectlide import _native
from rectlide._results import Floats

BOX = "cx, cy, width, height, angle"


def as_rows(name: str, values: ArrayLike, columns: str = BOX) -> Floats:
    """Return floats whose last axis holds ``columns``; ``float32`` stays as it is."""
    array = np.asarray(values)
    width = columns.count(",") + 1
    if array.shape == (0,):
        array = array.reshape(0, width)
    if array.shape[-1:] != (width,) or array.dtype.kind == "c":
        raise ValueError(
            f"{name} has shape {array.shape}; expected numbers of shape (..., {width}): {columns}"
        )
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, "A")


def flatten(*arrays: Floats) -> tuple[tuple[int, ...], list[Floats]]:
    """Broadcast all but the last axes; return that shape, and rows of one precision."""
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    precision = np.result_type(*arrays)
    return shape, [
        np.broadcast_to(array.astype(precision, copy=False), shape + array.shape[-1:]).reshape(
            -1, array.shape[-1]
        )
        for array in arrays
    ]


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
            if found := _native.first_invalid(array.reshape(-1, 5)):
                raise ValueError(f"{locate(name, array, found[0])}: {found[1]}") from None
        raise
