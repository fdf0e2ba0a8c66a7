import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Buffer, Self, Unpack

from rectlide._figures import Figures, Shapes
from rectlide._results import (
    Body,
    ClosestPoints,
    Event,
    Impact,
    Level,
    Move,
    RayHit,
    Scene,
    StepReport,
)
from rectlide._types import Floats, Outline, Point

__all__ = [
    "Guard",
    "World",
    "__version__",
    "audit_file",
    "audit_rows",
    "collides",
    "contacts",
    "describe_figures",
    "determinism_hash",
    "first_invalid",
    "frame_fields",
    "frame_warnings",
    "from_corners",
    "impacts",
    "make_figures",
    "measure",
    "merge_windows",
    "nms",
    "pairs",
    "read_frame",
    "read_level",
    "read_scene",
    "run_command",
    "series_of_file",
    "series_of_rows",
    "slide",
    "split",
    "survey_rows",
    "widen_angles",
    "window_overlap",
    "write_scene",
]

__version__: str

_Numbers = Sequence[float] | Floats
_Shape = _Numbers | Figures
_Face = Literal["min_x", "max_x", "min_y", "max_y"]
_Path = str | os.PathLike[str]
_Layout = tuple[list[str], list[list[float]], float | None]
_AuditOptions = Mapping[str, float | None]
_Rows = tuple[list[str], Floats]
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
    one_way: _Face | None
    outline: Outline | Sequence[_Numbers] | Floats
    friction: float
    gravity_scale: float
    exact: _Numbers

class _Changes(_Fields, total=False):
    shape: _Shape

class _Policy(TypedDict, total=False):
    touch: Literal["exclude", "include"]
    tolerance: float | Literal["rounding"]

class _Query(_Policy, total=False):
    mask: int
    ignoring: int | None
    without_sensors: bool
    with_one_way: bool
    matching: Callable[[int], object] | None

class _MoveOptions(TypedDict, total=False):
    up: _Numbers
    max_slope: float
    grip: bool
    step_height: float
    snap_distance: float
    push_mass: float
    corner_correction: float
    drop_through: bool
    dt: float
    skin: float

class _StepOptions(TypedDict, total=False):
    gravity: _Numbers
    detection: Literal["discrete", "substeps", "swept", "continuous"]
    max_substeps: int
    max_impacts: int
    max_pairs: int
    character: _MoveOptions

class _GuardOptions(TypedDict, total=False):
    mode: Literal["predictive", "reactive", "off"]
    tick: float
    margin: float
    standoff: float
    warning_time: float
    hold_time: float
    crawl_speed: float
    fail_safe: bool
    heading_tolerance: float

class _ReadOptions(TypedDict, total=False):
    solid: str | Sequence[str]
    sensor: str | Sequence[str]
    outlines: bool | None
    only_shapes: bool
    project: _Path | None
    level: str | None
    merge: bool
    cell: float
    anchor: Literal["center", "corner"]
    decimal: Literal["point", "comma"]
    max_boxes: int
    max_cells: int
    max_file_mb: int

@final
class World:
    def __new__(cls) -> Self: ...
    def __len__(self) -> int: ...
    def __contains__(self, handle: object, /) -> bool: ...
    def copy(self) -> World: ...
    def __copy__(self) -> World: ...
    def __deepcopy__(self, _memo: object) -> World: ...
    def to_bytes(self) -> bytes: ...
    @classmethod
    def from_bytes(cls, saved: Buffer) -> World: ...
    def restore(self, saved: Buffer) -> None: ...
    def checksum(self) -> int: ...
    def handles(self, *, by_insertion: bool = False) -> list[int]: ...
    def insert(self, shape: _Shape, **fields: Unpack[_Fields]) -> int: ...
    def edit(self, handle: int, **fields: Unpack[_Changes]) -> None: ...
    def set_shapes(self, handles: Sequence[int] | NDArray[Any], shapes: Shapes) -> None: ...
    def resize(self, handle: int, size: _Numbers, anchor: _Face) -> bool: ...
    def bring_to_front(self, handle: int) -> None: ...
    def is_asleep(self, handle: int) -> bool: ...
    def remove(self, handle: int) -> None: ...
    def translate(self, handle: int, offset: _Numbers) -> None: ...
    def body(self, handle: int) -> Body: ...
    def optimize(self) -> None: ...
    def at_point(self, point: _Numbers, **query: Unpack[_Query]) -> list[int]: ...
    def in_region(self, region: _Shape, **query: Unpack[_Query]) -> list[int]: ...
    def contained_in(self, region: _Shape, **query: Unpack[_Query]) -> list[int]: ...
    def fits(self, shape: _Shape, **query: Unpack[_Query]) -> bool: ...
    def raycast(
        self, origin: _Numbers, delta: _Numbers, **query: Unpack[_Query]
    ) -> RayHit | None: ...
    def raycast_all(
        self, origin: _Numbers, delta: _Numbers, **query: Unpack[_Query]
    ) -> list[RayHit]: ...
    def cast(self, shape: _Shape, way: _Numbers, **query: Unpack[_Query]) -> Impact | None: ...
    def nearest(self, point: _Numbers, **query: Unpack[_Query]) -> ClosestPoints | None: ...
    def pairs(self, **policy: Unpack[_Policy]) -> list[tuple[int, int]]: ...
    def update_contacts(self, **policy: Unpack[_Policy]) -> list[Event]: ...
    def events(self) -> list[Event]: ...
    def contacts_of(self, handle: int) -> list[int]: ...
    def step(self, dt: float, **options: Unpack[_StepOptions]) -> StepReport: ...
    def set_move_options(self, handle: int, options: _MoveOptions | None) -> None: ...
    def move_options(self, handle: int) -> _MoveOptions | None: ...
    def last_move(self, handle: int) -> Move | None: ...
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
        cls,
        layout: Scene | Figures | Sequence[_Numbers] | Floats | None = None,
        **options: Unpack[_GuardOptions],
    ) -> Self: ...
    def tick(self, vehicles: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]: ...
    def faults(self) -> dict[int, str]: ...
    def remove(self, id: int) -> bool: ...
    def zone(self, index: int) -> list[list[float]]: ...

def determinism_hash() -> int: ...
def read_scene(path: _Path, **options: Unpack[_ReadOptions]) -> Scene: ...
def read_level(path: _Path, **options: Unpack[_ReadOptions]) -> Level: ...
def write_scene(
    path: _Path,
    source: World | Scene,
    *,
    ids: Mapping[int, str | int] | None = None,
    y_down: bool | None = None,
) -> None: ...
def run_command(args: Sequence[str]) -> int: ...
def widen_angles(angles: Floats) -> Floats: ...
def first_invalid(boxes: Floats) -> tuple[int, str] | None: ...
def make_figures(how: str, arguments: Floats) -> tuple[Floats, tuple[int, str] | None]: ...
def describe_figures(rows: Floats) -> Floats: ...
def slide(rule: Sequence[float], velocity: _Numbers) -> Point: ...
def split(outer: list[list[float]], holes: list[list[list[float]]], closed: bool) -> Floats: ...
def collides(a: Floats, b: Floats, touch: str, tolerance: float | str) -> NDArray[np.bool_]: ...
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
def nms(
    boxes: Floats, scores: Floats, threshold: float, classes: NDArray[np.uint32] | None
) -> NDArray[np.int64]: ...
def from_corners(rows: Floats) -> Floats: ...
def audit_file(
    path: _Path,
    layout: _Layout,
    options: _AuditOptions,
    columns: list[tuple[str, str]],
    reading: dict[str, Any],
) -> tuple[bytes, list[str]]: ...
def series_of_file(
    path: _Path,
    layout: _Layout,
    options: _AuditOptions,
    columns: list[tuple[str, str]],
    reading: dict[str, Any],
    findings: bytes,
) -> list[dict[str, Any]]: ...
def audit_rows(
    rows: _Rows, layout: _Layout, options: _AuditOptions, window: tuple[float, float]
) -> bytes: ...
def series_of_rows(
    rows: _Rows,
    layout: _Layout,
    options: _AuditOptions,
    window: tuple[float, float],
    findings: bytes,
) -> list[dict[str, Any]]: ...
def frame_fields(
    titles: list[str], columns: list[tuple[str, str]], reading: dict[str, Any]
) -> list[tuple[str, int] | None]: ...
def read_frame(
    table: Sequence[tuple[str, NDArray[np.float64] | list[str]]],
    count: int,
    survey_rows: int | None,
    columns: list[tuple[str, str]],
    reading: dict[str, Any],
) -> tuple[list[str], NDArray[np.float64], bytes, bool]: ...
def frame_warnings(parts: Sequence[bytes]) -> list[str]: ...
def survey_rows() -> int: ...
def window_overlap(options: _AuditOptions) -> float: ...
def merge_windows(windows: Sequence[bytes]) -> tuple[dict[str, Any], bytes, list[str]]: ...
