"""Calls that look right, and must either work or be refused."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rectlide
from rectlide.plot import plot

SQUARE = [0, 0, 2, 2, 0]


def test_a_single_precision_quarter_turn_stays_exact_beside_doubles():
    for degrees in (90, -90, 180, 270):
        turned = rectlide.from_degrees(np.float32([2, 0, 2, 2, degrees]))
        assert not rectlide.overlaps(turned, SQUARE)
        assert rectlide.collides(turned, SQUARE, touch="include")
    assert rectlide.overlaps(np.float32([2, 0, 2, 2, 1.5707]), SQUARE)


def test_titles_and_masks_are_not_dropped():
    frame = pd.DataFrame([SQUARE] * 2, columns=["cx", "cy", "width", "height", "angle"])
    assert rectlide.pairs(frame).tolist() == [[0, 1]]
    with pytest.raises(ValueError, match="in this order"):
        rectlide.pairs(frame[["cx", "cy", "angle", "width", "height"]])
    with pytest.raises(ValueError, match="masked"):
        rectlide.overlaps(np.ma.masked_equal(SQUARE, 2), SQUARE)


def test_a_miss_is_false():
    far = [9, 0, 2, 2, 0]
    assert rectlide.contact(SQUARE, SQUARE) and not rectlide.contact(SQUARE, far)
    assert rectlide.cast(SQUARE, far, move_a=[9, 0]) and not rectlide.cast(SQUARE, far)


def test_a_scene_keeps_its_unit_direction_and_attributes(tmp_path):
    path = tmp_path / "racks.json"
    path.write_text('{"y_down": true, "boxes": [{"cx_mm": 2500, "cy": 0, "w": 1000, "h": 6000}]}')
    scene = pickle.loads(pickle.dumps(rectlide.read_scene(path)))
    vehicle = {"id": 1, "pose": {"x": 2, "y": 0, "heading": 0}}
    assert rectlide.Guard(scene).tick([vehicle])[0]["verdict"] == "contact"
    assert plot(scene).yaxis_inverted()
    with pytest.raises(TypeError):
        scene.attributes[0]["kind"] = "static"


def test_a_speed_inside_the_pose_is_refused():
    with pytest.raises(ValueError, match=r"vehicles\[0\].*speed"):
        rectlide.Guard().tick([{"id": 1, "pose": {"x": 0, "y": 0, "heading": 0, "speed": 1}}])


def test_a_copied_world_has_bodies_of_its_own():
    world = rectlide.World()
    handle = world.insert(SQUARE)
    twins = [copy.copy(world), copy.deepcopy(world)]
    world.remove(handle)
    assert [it.handles() for it in [world, *twins]] == [[], [handle], [handle]]
