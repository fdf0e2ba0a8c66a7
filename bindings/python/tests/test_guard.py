import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rectlide

EXAMPLES = Path(__file__).parents[3] / "examples"


def cart(number, x, y=0.0, **fields):
    return {"id": number, "pose": {"x": x, "y": y, "heading": 0.0}, **fields}


def test_an_old_state_and_a_person_take_more_room():
    def limit(*vehicles):
        return rectlide.Guard().tick(vehicles)[0]["safe_speed"]

    assert limit(cart(1, 0, speed=1.5), cart(2, 4)) == 1.5
    assert limit(cart(1, 0, speed=1.5, age=1.0), cart(2, 4)) < 1.5
    assert limit(cart(1, 0, speed=1.5), cart(2, 2, 3)) == 1.5
    assert limit(cart(1, 0, speed=1.5), cart(2, 2, 3, controlled=False)) < 1.5


@pytest.mark.parametrize(
    ("states", "problem"),
    [([], "missing"), ([cart(2, math.nan)], "x is NaN"), ([{"id": 2}], "pose")],
)
def test_a_lost_vehicle_keeps_its_ground_until_it_is_removed(states, problem):
    guard = rectlide.Guard(fail_safe=True)
    guard.tick([cart(1, 0), cart(2, 1.5, path=[])])
    advice = guard.tick([cart(1, 0), *states])
    assert advice[0]["safe_speed"] < 0.5 and problem in guard.faults()[2]
    assert guard.remove(2) and not guard.remove(3)
    assert guard.tick([cart(1, 0)])[0]["safe_speed"] == 1.5 and not guard.faults()


def test_outlines_and_points(tmp_path):
    (tmp_path / "post.csv").write_text("id,cx,cy,radius\npost,0.8,0.8,0.5\n")
    guard = rectlide.Guard(rectlide.read_scene(tmp_path / "post.csv"))
    shapes = rectlide.read_scene(tmp_path / "post.csv").figures
    assert rectlide.Guard(shapes).tick([cart(1, 0, -0.08)])[0]["verdict"] != "contact"
    square = {"kind": {"length": 1, "width": 1}}
    nose = [[0.5, 0], [-0.5, 0.5], [-0.5, -0.5]]
    outlines = ["full", "round", nose, np.array(nose)]
    verdicts = [guard.tick([cart(1, 0, outline=it, **square)])[0]["verdict"] for it in outlines]
    assert [it == "contact" for it in verdicts] == [True, False, False, False]
    [ahead, aside] = rectlide.Guard().tick(
        [cart(1, 0, points=[(9, 0.01)]), cart(2, 0, 9, points=np.array([[0.0, 19.0]]))]
    )
    assert (ahead["safe_speed"], aside["safe_speed"], aside["may_spin"]) == (1.5, 0, True)


def run_example(messages):
    command = [sys.executable, EXAMPLES / "vda5050_guard.py", "-"]
    done = subprocess.run(command, input=messages, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_the_vda_5050_example_slows_one_of_two_at_a_crossing():
    messages = (EXAMPLES / "vda5050-crossing.jsonl").read_text()
    ticks, complaints = run_example(messages)
    assert complaints == ""
    limits = [{name: it["safe_speed"] for name, it in tick["advice"].items()} for tick in ticks]
    assert limits[0] == {"acme/east": 1.5, "acme/north": 1.5}
    assert limits[-1]["acme/east"] == 1.5 and limits[-1]["acme/north"] < 1.2

    *good, last = messages.splitlines()
    ticks, complaints = run_example("\n".join([*good, last.replace('"driving": true, ', "")]))
    assert "'driving' is a required property" in complaints and ticks
