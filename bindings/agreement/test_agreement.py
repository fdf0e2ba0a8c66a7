"""The library, the command and both packages give the same bits for the same scene."""

import json
import random
import subprocess
from pathlib import Path

import pytest

import rectlide

ROOT = Path(__file__).parents[2]
DT, STEPS, GRAVITY = 1 / 60, 90, (0.3, -9.8)
SOLID = ["layer=Solid", "layer=Platforms", "class=player"]


def heap(columns, box):
    """Boxes that fall on a floor and on each other; some overlap from the start."""
    rng = random.Random(columns)
    rows = [f"{columns},kind,vx,vy,omega,restitution"]
    for k in range(36):
        kind = "static" if k < 12 else "character" if k == 12 else "dynamic"
        x, y = round(k % 12 * 1.1 - 3.3, 1), k // 12 * 1.3
        omega = 0.7 if k % 7 == 0 and kind == "dynamic" else 0
        motion = [rng.randint(-20, 20) / 10, 0, omega, rng.choice([0, 0.4])]
        rows.append(",".join(map(str, [*box(rng, x, y), kind, *motion])))
    return "\n".join(rows)


def size(rng):
    return rng.randint(7, 14) / 10, rng.randint(3, 12) / 10


SCENES = {
    "corners.csv": heap("x,y,width,height", lambda rng, x, y: (x, y, *size(rng))),
    "whole-numbers.csv": heap(
        "cx,cy,width,height,angle",
        lambda rng, x, y: (round(x), round(y), 1.5, 0.5, rng.choice([0, 0, 0.3])),
    ),
    "radians.csv": heap(
        "cx,cy,width,height,angle",
        lambda rng, x, y: (x, y, *size(rng), rng.choice([0, 0.3, rng.randint(-70, 70) / 10])),
    ),
    "degrees.csv": heap(
        "cx,cy,width,height,angle_deg",
        lambda rng, x, y: (x + 4e6, y, *size(rng), rng.randint(-24, 24) * 15),
    ),
    "figures.csv": heap(
        "cx,cy,width,height,angle_deg,outline,friction",
        lambda rng, x, y: (
            *(x, y, 1.2, rng.choice([0.8, 1.2]), rng.randint(-24, 24) * 15),
            rng.choice(["", "round", '"0.6 0, -0.6 0.4, -0.3 -0.4"']),
            rng.choice([0, 0.3]),
        ),
    ),
    "floor.map": "type octile\nheight 4\nwidth 7\nmap\n@@@@@@@\n@.@.@.@\n.@.@.@.\n@@@.@@@\n",
    "level.tmx": (ROOT / "examples/level.tmx").read_text(),
}


def run(*command):
    return json.loads(subprocess.check_output([str(word) for word in command], cwd=ROOT))


def library(path, solid):
    return run(ROOT / "target/debug/examples/agreement", path, DT, STEPS, *GRAVITY, *solid)


def javascript(path, solid):
    return run("node", "bindings/js/test/agreement.js", path, DT, STEPS, *GRAVITY, *solid)


def ask_command(name, path, solid, *flags):
    rules = [f"--solid={rule}" for rule in solid]
    return run(ROOT / "target/debug/rectlide", name, path, "--format=json", *rules, *flags)


def command(path, solid):
    boxes = ask_command("convert", path, solid)["boxes"]
    index = {box["id"]: k for k, box in enumerate(boxes)}
    found = ask_command("collide", path, solid, "--touch=include", "--tolerance=0")["contacts"]
    motion = f"--dt={DT}", f"--steps={STEPS}", f"--gravity={GRAVITY[0]},{GRAVITY[1]}"
    bodies = ask_command("simulate", path, solid, *motion)["bodies"]
    return {
        "boxes": [[box[key] for key in ("cx", "cy", "width", "height", "angle")] for box in boxes],
        "contacts": [[index[it["a"]], index[it["b"]], it["depth"], *it["normal"]] for it in found],
        "bodies": [[body[key] for key in ("cx", "cy", "angle", "vx", "vy")] for body in bodies],
    }


def converted(path, solid):
    copy = path.with_name("converted.json")
    copy.write_text(json.dumps(ask_command("convert", path, solid)))
    return command(copy, [])


def python(path, solid):
    scene = rectlide.read_scene(path, solid=solid)
    boxes = scene.figures if "figures" in path.name else scene.exact_boxes
    pairs = rectlide.pairs(boxes, touch="include")
    found = rectlide.contact(boxes[pairs[:, 0]], boxes[pairs[:, 1]], touch="include")
    world = rectlide.World()
    given = zip(scene.boxes, scene.attributes, strict=True)
    handles = [world.insert(box, **attributes) for box, attributes in given]
    for _ in range(STEPS):
        world.step(DT, gravity=GRAVITY)
    contacts = zip(pairs.tolist(), found.depth, found.normal, strict=True)
    return {
        "boxes": scene.boxes.tolist(),
        "contacts": [[*pair, depth, *normal] for pair, depth, normal in contacts],
        "bodies": [[*it.shape[:2], it.shape[4], *it.velocity] for it in map(world.body, handles)],
    }


def bits(rows):
    """The command writes no negative zero."""
    return [[(float(number) + 0.0).hex() for number in row] for row in rows]


@pytest.mark.parametrize("front_end", [command, converted, python, javascript])
@pytest.mark.parametrize("name", SCENES)
def test_a_scene_gives_the_bits_of_the_library(name, front_end, tmp_path):
    path, solid = tmp_path / name, SOLID if name.endswith(".tmx") else []
    path.write_text(SCENES[name])
    expected, found = library(path, solid), front_end(path, solid)
    for part in ("boxes", "contacts", "bodies"):
        assert expected[part], part
        assert bits(found[part]) == bits(expected[part]), part
