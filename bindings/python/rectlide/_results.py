"""What the calls return. The compiled module fills these by position."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from rectlide._figures import Figures

Floats = NDArray[np.floating[Any]]
Point = tuple[float, float]
Box = tuple[float, float, float, float, float]


@dataclass(frozen=True)
class Contacts:
    """How deep each pair is in each other. The numbers are NaN where it does not collide."""

    collides: NDArray[np.bool_]
    depth: Floats
    normal: Floats
    """Unit vectors from ``a`` towards ``b``."""

    def __bool__(self) -> bool:
        """Return whether the one pair collides; several are ambiguous, as in NumPy."""
        return bool(self.collides)

    @property
    def mtv_for_a(self) -> Floats:
        """The shortest move that takes ``a`` out of ``b``."""
        return np.subtract(0.0, self.mtv_for_b)

    @property
    def mtv_for_b(self) -> Floats:
        """The shortest move that takes ``b`` out of ``a``."""
        return np.multiply(self.normal, np.expand_dims(self.depth, -1))


@dataclass(frozen=True)
class Impacts:
    """When and where each moving pair meets. The numbers are NaN for a miss."""

    hit: NDArray[np.bool_]
    """False only for a sure miss."""
    time: Floats
    """The fraction of the move, from 0 to 1."""
    normal: Floats
    point: Floats
    exit: Floats
    """When a straight move comes out again, if it does by its end."""
    overlapping: NDArray[np.bool_]
    """The boxes already overlap at the start."""
    unresolved: NDArray[np.bool_]
    """A sweep ran out of iterations; ``time`` is how far it is known to be free."""

    def __bool__(self) -> bool:
        """Return whether the one pair meets; several are ambiguous, as in NumPy."""
        return bool(self.hit)


class Frozen(Mapping[str, Any]):
    """A dictionary that cannot change, and so can be shared."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return repr(self._fields)


class ExactBoxes(np.ndarray[Any, np.dtype[np.float64]]):
    """Rows of a box's five numbers, and four more that say what those lose, or are NaN."""


@dataclass(frozen=True)
class Scene:
    """The shapes of a file."""

    ids: list[str]
    """The pieces of a concave polygon or a path share one."""
    boxes: Floats
    """Of a shape that is no box, its frame."""
    attributes: list[Mapping[str, Any]]
    """For each box, read-only keywords for ``World.insert``."""
    y_down: bool
    meters_per_unit: float | None
    """Metres in the unit of the boxes, if the file names one."""
    warnings: list[str]
    _exact: Floats = field(repr=False)
    _figure_rows: Floats | None = field(default=None, repr=False)

    @property
    def _rows(self) -> Floats:
        return self.exact_boxes if self._figure_rows is None else self._figure_rows

    @property
    def figures(self) -> "Figures":
        """Every shape with its outline and no rounding, for any array function."""
        from rectlide._figures import Figures  # It imports this module.

        return Figures(self._rows) if self._figure_rows is None else Figures._of(self._rows)

    @property
    def exact_boxes(self) -> Floats:
        """``boxes`` with no rounding, for any array function. Select rows, and not columns."""
        return np.hstack([self.boxes, self._exact]).view(ExactBoxes)


@dataclass(frozen=True)
class Findings:
    """What an audit found: data frames with a row for each episode, and counts."""

    collisions: Any
    near_misses: Any
    vehicles: int
    samples: int
    gaps: int
    """How often a vehicle's samples were more than ``max_gap`` apart."""
    jumps: int
    """How many strides were not motion."""
    breaks: Any
    """A frame of the gaps and jumps."""
    duration: float
    """The seconds from each vehicle's first sample to its last, added up."""
    unchecked: float
    """How many of those lie in gaps and jumps."""
    series: Any
    """If asked for, a frame of clearance and time to collision for the pairs with an event."""


@dataclass(frozen=True)
class Body:
    """A body of a world, as it was when asked for."""

    shape: Box
    kind: str
    velocity: Point
    omega: float
    mass: float
    restitution: float
    layer: int
    mask: int
    sensor: bool
    one_way: str | None


@dataclass(frozen=True)
class Event:
    """A contact's ``begin`` or ``end``; or ``a`` was ``crushed`` by ``b``."""

    kind: str
    a: int
    b: int
    against: int | None
    time: float


@dataclass(frozen=True)
class StepReport:
    """Which limits a step reached."""

    substeps: int
    substeps_capped: bool
    held_back: int


@dataclass(frozen=True)
class RayHit:
    """Where a ray meets a body."""

    body: int
    fraction: float
    point: Point
    surface_normal: Point
    exit: float | None
    started_inside: bool


@dataclass(frozen=True)
class Impact:
    """Where a moving box meets a body."""

    body: int
    time: float
    normal: Point
    point: Point
    exit: float | None
    overlapping: bool
    """The box already overlaps the body at the start."""


@dataclass(frozen=True)
class ClosestPoints:
    """Where a body is nearest to a point, which is ``a``."""

    body: int
    distance: float
    on_a: Point
    on_b: Point


@dataclass(frozen=True)
class MoveContact:
    """One thing that a move met. The normal points at it."""

    body: int
    response: str
    time: float
    normal: Point
    position: Point


@dataclass(frozen=True)
class Surface:
    """A face that a box touches. The normal points at it."""

    body: int
    normal: Point


@dataclass(frozen=True)
class Crush:
    """A box was squeezed between two bodies."""

    time: float
    by: int
    against: int


@dataclass(frozen=True)
class Move:
    """What became of a move."""

    shape: Box
    position: Point
    offset: Point
    escape: Point
    """The part of ``offset`` that first took the box out of solids."""
    contacts: list[MoveContact]
    ground: Surface | None
    wall: Surface | None
    ceiling: Surface | None
    crush: Crush | None
    stuck: bool
    unfinished: bool
