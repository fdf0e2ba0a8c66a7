"""What the calls return. The compiled module fills these by position."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rectlide import _native
from rectlide._arrays import Layout
from rectlide._figures import Figures, Shapes, flat_rows
from rectlide._types import Box, ExactBoxes, Floats, Outline, Point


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
    def figures(self) -> Figures:
        """Every shape with its outline and no rounding, for any array function."""
        return Figures(self._rows) if self._figure_rows is None else Figures._of(self._rows)

    @property
    def exact_boxes(self) -> Floats:
        """``boxes`` with no rounding, for any array function. Select rows, and not columns."""
        return np.hstack([self.boxes, self._exact]).view(ExactBoxes)


def as_layout(layout: Scene | Shapes | None) -> Layout:
    """Return the ids, the shapes and their unit in metres. An array's ids are its row numbers."""
    if isinstance(layout, Scene):
        return layout.ids, layout._rows.tolist(), layout.meters_per_unit
    rows = flat_rows("layout", [] if layout is None else layout)
    return [str(row) for row in range(len(rows))], rows.tolist(), None


@dataclass(frozen=True)
class Info:
    """What the editor says of a tile or an object. A text that it does not give is empty."""

    level: str
    layer: str
    class_: str
    name: str
    uid: str
    """What other objects refer to it by: Tiled's ``id`` or LDtk's ``iid``."""
    tags: tuple[str, ...]
    properties: Mapping[str, Any]
    """Its custom properties or fields, and those that it inherits."""
    tileset: str
    tile: int | None
    intgrid: int | None


class Cells(NamedTuple):
    """A rectangle of a layer's cells."""

    column: int
    row: int
    columns: int
    rows: int


@dataclass(frozen=True)
class LevelObject:
    """An object or entity that is not a body."""

    id: str
    info: Info
    position: Point
    """The point that the editor places it by."""
    shape: Box
    """Its rectangle, which has no size for a point. Of a polygon or a polyline, the bounds."""
    points: list[Point]
    """The vertices of a polygon or a polyline."""


@dataclass(frozen=True, kw_only=True)
class Level(Scene):
    """A scene, with what the editor says of each shape, and the objects that are not bodies."""

    info: list[Info]
    cells: list[Cells | None]
    """The cells whose tiles make up each shape. An object has none."""
    objects: list[LevelObject]


def level_of(
    scene: Scene, info: list[Info], cells: list[Cells | None], objects: list[LevelObject]
) -> Level:
    return Level(**vars(scene), info=info, cells=cells, objects=objects)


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
    """The box, or the frame of the outline."""
    kind: str
    velocity: Point
    omega: float
    mass: float
    restitution: float
    layer: int
    mask: int
    sensor: bool
    one_way: str | None
    outline: Outline = "full"
    friction: float = 0.0
    gravity_scale: float = 1.0

    @property
    def figure(self) -> Figures:
        """Its shape with its outline."""
        return Figures(self.shape, self.outline)


@dataclass(frozen=True)
class Event:
    """A contact's ``begin`` or ``end``; or ``a`` was ``crushed`` by ``b``."""

    kind: str
    a: int
    b: int
    against: int | None
    time: float
    normal: Point = (0.0, 0.0)
    """For ``begin``, a unit vector from ``a`` towards ``b``."""
    point: Point = (0.0, 0.0)
    """For ``begin``, where they met."""
    speed: float = 0.0
    """For ``begin``, how fast they were closing along the normal."""


@dataclass(frozen=True)
class StepReport:
    """Which limits a step reached."""

    substeps: int
    substeps_capped: bool
    held_back: int
    awake: int = 0
    """The dynamic bodies that are not asleep at the end."""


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
    velocity: Point = (0.0, 0.0)
    """How fast the face moves there, turning included."""


@dataclass(frozen=True)
class Touching:
    """A body that a box touches. The normal points at it."""

    body: int
    normal: Point
    length: float
    """How far their faces lie against each other: zero at a corner or a curve."""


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
    touching: list[Touching] = field(default_factory=list)
    """Every solid that it touches at the end."""
    _slide_rule: tuple[float, ...] = field(default=(), repr=False, compare=False)

    def slide(self, velocity: ArrayLike) -> Point:
        """Return what is left of ``velocity`` after this move's contacts: the velocity to keep."""
        return _native.slide(self._slide_rule, np.asarray(velocity, np.float64))
