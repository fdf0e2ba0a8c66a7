"""Exact collision detection for 2D rectangles, circles, capsules and polygons.

A box is five numbers: ``cx, cy, width, height, angle``. Angles are radians from +x
towards +y: counter-clockwise with y up, and clockwise in an image.
"""

from rectlide._audit import audit
from rectlide._converters import corners, from_bounds, from_corner_size, from_degrees
from rectlide._detections import from_corners, nms
from rectlide._figures import Figures, split_polygon, split_polyline
from rectlide._native import (
    Guard,
    World,
    __version__,
    determinism_hash,
    read_level,
    read_scene,
    write_scene,
)
from rectlide._queries import (
    cast,
    collides,
    contact,
    distance,
    intersection_area,
    iou,
    overlaps,
    pairs,
    sweep,
    time_to_collision,
)
from rectlide._results import (
    Body,
    Cells,
    ClosestPoints,
    Contacts,
    Crush,
    Event,
    Findings,
    Impact,
    Impacts,
    Info,
    Level,
    LevelObject,
    Move,
    MoveContact,
    RayHit,
    Scene,
    StepReport,
    Surface,
    Touching,
)
from rectlide._types import Hull

__all__ = [
    "Body",
    "Cells",
    "ClosestPoints",
    "Contacts",
    "Crush",
    "Event",
    "Figures",
    "Findings",
    "Guard",
    "Hull",
    "Impact",
    "Impacts",
    "Info",
    "Level",
    "LevelObject",
    "Move",
    "MoveContact",
    "RayHit",
    "Scene",
    "StepReport",
    "Surface",
    "Touching",
    "World",
    "__version__",
    "audit",
    "cast",
    "collides",
    "contact",
    "corners",
    "determinism_hash",
    "distance",
    "from_bounds",
    "from_corner_size",
    "from_corners",
    "from_degrees",
    "intersection_area",
    "iou",
    "nms",
    "overlaps",
    "pairs",
    "read_level",
    "read_scene",
    "split_polygon",
    "split_polyline",
    "sweep",
    "time_to_collision",
    "write_scene",
]
