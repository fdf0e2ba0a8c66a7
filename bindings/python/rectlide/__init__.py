"""Exact collision detection for 2D rectangles, circles, capsules and polygons.

A box is five numbers: ``cx, cy, width, height, angle``. Angles are radians from +x
towards +y: counter-clockwise with y up, and clockwise in an image.
"""

from rectlide._audit import audit
from rectlide._converters import corners, from_bounds, from_corner_size, from_degrees
from rectlide._figures import Figures, split_polygon, split_polyline
from rectlide._native import Guard, World, __version__, determinism_hash, read_scene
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
    ClosestPoints,
    Contacts,
    Crush,
    Event,
    Findings,
    Impact,
    Impacts,
    Move,
    MoveContact,
    RayHit,
    Scene,
    StepReport,
    Surface,
)

__all__ = [
    "Body",
    "ClosestPoints",
    "Contacts",
    "Crush",
    "Event",
    "Figures",
    "Findings",
    "Guard",
    "Impact",
    "Impacts",
    "Move",
    "MoveContact",
    "RayHit",
    "Scene",
    "StepReport",
    "Surface",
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
    "from_degrees",
    "intersection_area",
    "iou",
    "overlaps",
    "pairs",
    "read_scene",
    "split_polygon",
    "split_polyline",
    "sweep",
    "time_to_collision",
]
