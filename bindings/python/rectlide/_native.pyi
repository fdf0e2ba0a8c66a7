import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, Unpack

from rectlide._results import Body, Event, Floats, Impact, Move, RayHit, Scene, StepReport

__all__ = [
    "Guard",
    "World",
    "audit_file",
    "audit_rows",
    "contacts",
    "determinism_hash",
    "first_invalid",
    "impacts",
    "measure",
    "merge_windows",
    "overlaps",
    "pairs",
    "read_scene",
    "run_command",
    "window_overlap",
]

_Numbers = Sequence[float] | Floats
_Path = str | os.PathLike[str]
_Layout = tuple[list[str], list[list[float]]]
_Touch = Literal["exclude", "include"]
_Responses = dict[int, Literal["slide", "stop", "bounce", "cross", "ignore"]]

class _Fields(TypedDict, total=False):
    kind: Literal["static", "kinematic", "dynamic", "character"]
    velocity: _Numbers
    omega: float
    mass: float
    restitution: float
    layer: int
    mask: int
    sensor: bool
    one_way: Literal["min_x", "max_x", "min_y", "max_y"] | None

class _Changes(_Fields, total=False):
    box: _Numbers

class _Query(TypedDict, total=False):
    touch: _Touch
    mask: int
    ignore: int
    sensors: bool

class _MoveOptions(TypedDict, total=False):
    up: _Numbers
    max_slope: float
    grip: bool
    step_height: float
    snap_distance: float
    drop_through: bool
    dt: float
    skin: float

class _StepOptions(TypedDict, total=False):
    gravity: _Numbers
    detection: Literal["discrete", "substeps", "swept", "continuous"]
    max_substeps: int
    max_impacts: int
    character: _MoveOptions

@final
class World:
    def __new__(cls) -> Self: ...
    def __len__(self) -> int: ...
    def copy(self) -> World: ...
    def insert(self, box: _Numbers, **fields: Unpack[_Fields]) -> int: ...
    def edit(self, handle: int, **fields: Unpack[_Changes]) -> None: ...
    def remove(self, handle: int) -> None: ...
    def translate(self, handle: int, offset: _Numbers) -> None: ...
    def body(self, handle: int) -> Body: ...
    def optimize(self) -> None: ...
    def at_point(self, point: _Numbers, **query: Unpack[_Query]) -> list[int]: ...
    def in_region(self, box: _Numbers, **query: Unpack[_Query]) -> list[int]: ...
    def contained_in(self, box: _Numbers, **query: Unpack[_Query]) -> list[int]: ...
    def fits(self, box: _Numbers, **query: Unpack[_Query]) -> bool: ...
    def raycast(
        self, origin: _Numbers, delta: _Numbers, **query: Unpack[_Query]
    ) -> RayHit | None: ...
    def raycast_all(
        self, origin: _Numbers, delta: _Numbers, **query: Unpack[_Query]
    ) -> list[RayHit]: ...
    def cast(self, box: _Numbers, way: _Numbers, **query: Unpack[_Query]) -> Impact | None: ...
    def nearest(self, point: _Numbers, **query: Unpack[_Query]) -> tuple[int, float] | None: ...
    def update_contacts(self, *, touch: _Touch = "exclude") -> list[Event]: ...
    def step(self, dt: float, **options: Unpack[_StepOptions]) -> StepReport: ...
    def move_and_slide(
        self,
        handle: int,
        way: _Numbers,
        *,
        responses: _Responses | None = None,
        **options: Unpack[_MoveOptions],
    ) -> Move: ...
    def preview_move(
        self,
        handle: int,
        way: _Numbers,
        *,
        responses: _Responses | None = None,
        **options: Unpack[_MoveOptions],
    ) -> Move: ...

@final
class Guard:
    def __new__(
        cls, layout: Sequence[_Numbers] | Floats | None = None, **options: float | str
    ) -> Self: ...
    def tick(self, vehicles: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]: ...
    def zone(self, index: int) -> list[list[float]]: ...

def determinism_hash() -> int: ...
def read_scene(
    path: _Path,
    *,
    solid: Sequence[str] | None = None,
    level: str | None = None,
    merge: bool = True,
    cell: float | None = None,
    anchor: Literal["center", "corner"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
) -> Scene: ...
def run_command(args: Sequence[str]) -> int: ...
def first_invalid(boxes: Floats) -> tuple[int, str] | None: ...
def overlaps(a: Floats, b: Floats, touch: str, tolerance: float | str) -> NDArray[np.bool_]: ...
def contacts(a: Floats, b: Floats, touch: str, tolerance: float | str) -> Floats: ...
def impacts(a: Floats, b: Floats, touch: str, tolerance: float | str) -> Floats: ...
def measure(a: Floats, b: Floats, what: str) -> Floats: ...
def pairs(
    a: Floats,
    b: Floats | None,
    touch: str,
    tolerance: float | str,
    within: float | None,
    max_pairs: int,
) -> NDArray[np.int64]: ...
def audit_file(
    path: _Path,
    layout: _Layout,
    options: Mapping[str, float],
    columns: list[tuple[str, str]],
    reading: list[tuple[str, Any]],
) -> tuple[bytes, list[str]]: ...
def audit_rows(
    ids: list[str],
    rows: Floats,
    layout: _Layout,
    options: Mapping[str, float],
    window: tuple[float, float],
) -> bytes: ...
def window_overlap(options: Mapping[str, float]) -> float: ...
def merge_windows(windows: Sequence[bytes]) -> dict[str, Any]: ...
