"""Arrays of circles, capsules, segments and convex polygons."""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rectlide import _native
from rectlide._arrays import (
    FIGURE,
    PLAIN,
    as_boxes,
    as_exact,
    as_figure_rows,
    as_rows,
    broadcast_rows,
    locate,
    naming_bad_rows,
)
from rectlide._types import Floats, Hull, Outline


def _points(name: str, values: ArrayLike) -> Floats:
    return as_rows(name, values, "x, y").astype(np.float64)


def _numbers(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float64)[..., None]


def _rings(name: str, values: Any) -> Floats:
    """Return a row of x, y, x, y for each list of points, with NaN after the shorter ones."""
    try:
        points = _points(name, values)
    except ValueError:
        if isinstance(values, np.ndarray) or any(np.ndim(ring) != 2 for ring in values):
            raise
        rings = [_points(f"{name}[{index}]", ring) for index, ring in enumerate(values)]
        points = np.full((len(rings), max(map(len, rings)), 2), np.nan)
        for padded, ring in zip(points, rings, strict=True):
            padded[: len(ring)] = ring
    if points.ndim < 2:
        raise ValueError(f"{name} has shape {points.shape}; expected (..., vertices, 2)")
    return points.reshape(*points.shape[:-2], 2 * points.shape[-2])


def _make(how: str, *parts: Floats) -> Floats:
    arguments = np.concatenate(broadcast_rows(*parts), axis=-1)
    *shape, width = arguments.shape
    rows, refusal = _native.make_figures(how, arguments.reshape(np.prod(shape, dtype=int), width))
    if refusal:
        raise ValueError(f"{locate('figure', arguments, refusal[0])}: {refusal[1]}")
    return rows.reshape(*shape, FIGURE)


class Figures:
    """An array, of any shape, of boxes, circles, capsules, segments and convex polygons.

    Every array function takes one in place of boxes. It is indexed and broadcast as NumPy arrays
    are, holds ``float64``, and never changes. The arguments of its constructors broadcast too.
    """

    _rows: Floats

    def __init__(self, frames: ArrayLike, outline: Outline | ArrayLike = "full") -> None:
        """Put an outline in each box: the capsule that fits it, or a convex polygon.

        A polygon is up to eight offsets from the box's centre, along its axes, or a ``Hull``.
        """
        boxes = as_exact(as_boxes("frames", frames))
        if not isinstance(outline, str):
            origin, points = outline if isinstance(outline, Hull) else ((0, 0), outline)
            self._rows = _make("hull", boxes, _points("origin", origin), _rings("outline", points))
        elif outline == "round":
            self._rows = _make("round", boxes)
        elif outline == "full":
            with naming_bad_rows(frames=boxes):
                _native.describe_figures(boxes.reshape(-1, boxes.shape[-1]))
            self._rows = as_figure_rows(boxes)
        else:
            raise ValueError(f'outline is {outline!r}; expected "full", "round" or offsets')

    @staticmethod
    def _of(rows: Floats) -> "Figures":
        figures = object.__new__(Figures)
        figures._rows = rows
        return figures

    @staticmethod
    def circle(center: ArrayLike, radius: ArrayLike) -> "Figures":
        """Return a circle for each centre and radius."""
        return Figures._of(_make("circle", _points("center", center), _numbers(radius)))

    @staticmethod
    def capsule(a: ArrayLike, b: ArrayLike, radius: ArrayLike) -> "Figures":
        """Return all points within ``radius`` of each segment from ``a`` to ``b``."""
        return Figures._of(_make("capsule", _points("a", a), _points("b", b), _numbers(radius)))

    @staticmethod
    def segment(a: ArrayLike, b: ArrayLike) -> "Figures":
        """Return the segment from each ``a`` to its ``b``."""
        return Figures._of(_make("segment", _points("a", a), _points("b", b)))

    @staticmethod
    def polygon(points: ArrayLike) -> "Figures":
        """Return convex polygons of up to eight corners, from shape ``(..., vertices, 2)``.

        Polygons of different lengths come as a list, or with NaN after their last point. For any
        other polygon, see ``split_polygon``.
        """
        return Figures._of(_make("polygon", _rings("points", points)))

    @staticmethod
    def concatenate(parts: Iterable["Shapes"]) -> "Figures":
        """Return one flat array of all the figures and boxes given."""
        each = (part if isinstance(part, Figures) else Figures(part) for part in parts)
        rows = [part._rows.reshape(-1, FIGURE) for part in each]
        return Figures._of(np.concatenate([np.empty((0, FIGURE)), *rows]))

    def translated(self, offset: ArrayLike) -> "Figures":
        """Return the figures moved by ``offset``."""
        return Figures._of(_make("translated", self._rows, _points("offset", offset)))

    def rotated(self, radians: ArrayLike) -> "Figures":
        """Return the figures turned about the centres of their frames."""
        return Figures._of(_make("rotated", self._rows, _numbers(radians)))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array; ``()`` for one figure."""
        return self._rows.shape[:-1]

    @property
    def frames(self) -> Floats:
        """The boxes that place the outlines, of shape ``(..., 5)``."""
        return self._rows[..., :PLAIN].copy()

    def _only_row(self) -> Floats:
        if self._rows.size != FIGURE:
            raise ValueError(f"the figures have shape {self.shape}; expected just one")
        return self._rows.ravel()

    def _facts(self) -> Floats:
        facts = _native.describe_figures(self._rows.reshape(-1, FIGURE))
        return facts.reshape(*self.shape, facts.shape[-1])

    @property
    def radius(self) -> Floats:
        """The radius of each circle and capsule, and zero for the rest."""
        return self._facts()[..., 0][()]

    @property
    def area(self) -> Floats:
        """The area of each figure."""
        return self._facts()[..., 1][()]

    @property
    def bounds(self) -> Floats:
        """``min_x, min_y, max_x, max_y`` of each figure."""
        return self._facts()[..., 2:6]

    @property
    def vertices(self) -> Floats:
        """The corners, a capsule's two ends or a circle's centre, as ``(..., 8, 2)`` with NaN."""
        return self._facts()[..., 6:].reshape(*self.shape, 8, 2)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single figure has no length")
        return self.shape[0]

    def __getitem__(self, index: Any) -> "Figures":
        parts = index if isinstance(index, tuple) else (index,)
        return Figures._of(self._rows[(*parts, slice(None))])

    def __iter__(self) -> Iterator["Figures"]:
        return (self[index] for index in range(len(self)))

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "figures are no array of numbers; take .frames or .vertices, or use Figures.concatenate"
        )

    def __repr__(self) -> str:
        return f"<Figures of shape {self.shape}>"


Shapes: TypeAlias = ArrayLike | Figures


def as_shapes(name: str, values: Shapes) -> Floats:
    """Return rows of boxes or of figures."""
    return values._rows if isinstance(values, Figures) else as_boxes(name, values)


def as_shape_list(name: str, values: Shapes) -> Floats:
    """As ``as_shapes``, for a call that numbers them."""
    rows = as_shapes(name, values)
    if rows.ndim == 2:
        return rows
    if isinstance(values, Figures):
        raise ValueError(f"{name} has shape {values.shape}; expected (n,)")
    raise ValueError(f"{name} has shape {rows.shape}; expected (n, 5)")


def flat_rows(name: str, values: Shapes) -> Floats:
    """Return a table of exact boxes, or of figures."""
    rows = values._rows if isinstance(values, Figures) else as_exact(as_boxes(name, values))
    return rows.reshape(-1, rows.shape[-1])


def _path(name: str, values: ArrayLike) -> list[list[float]]:
    points = _points(name, values)
    if points.ndim != 2:
        raise ValueError(f"{name} has shape {points.shape}; expected (n, 2)")
    path: list[list[float]] = points.tolist()
    return path


def split_polygon(points: ArrayLike, holes: Iterable[ArrayLike] = ()) -> Figures:
    """Cut a simple polygon, less its holes, into few convex pieces that fill it exactly."""
    rings = [_path(f"holes[{index}]", hole) for index, hole in enumerate(holes)]
    return Figures._of(_native.split(_path("points", points), rings, True))


def split_polyline(points: ArrayLike) -> Figures:
    """Return the segments of an open path."""
    return Figures._of(_native.split(_path("points", points), [], False))
