import dataclasses
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import rectlide
from rectlide import Figures, World

ROOT = Path(__file__).parents[3]


def run(world, steps):
    seen = []
    for _ in range(steps):
        world.step(1 / 60, gravity=[0.3, -9.8])
        shapes = [world.body(handle).shape for handle in world.handles()]
        seen.append((shapes, world.events(), world.checksum()))
    return seen


def plain(fields):
    """A hull may come back with another origin, so it stands as its exact offsets."""
    hull = fields.get("outline", "full")
    if isinstance(hull, str):
        return fields
    x, y = map(Fraction, hull.origin)
    return {**fields, "outline": [(Fraction(px) - x, Fraction(py) - y) for px, py in hull.points]}


@pytest.fixture
def yard():
    """In mid-fall, and the last body has the slot of a removed one."""
    world = World()
    gone = world.insert([9, 9, 1, 1, 0])
    ids = {
        world.insert([0, -1, 40, 2, 0], kind="static", one_way="max_y"): "floor",
        world.insert(Figures.circle([0.1, 2], 0.4), restitution=0.5, gravity_scale=0.7): "ball",
        world.insert(Figures.polygon([[2, 1], [3, 1.1], [2.2, 2]]), omega=1): "wedge",
        world.insert([0, 1, 3, 0.3, 0], kind="static", sensor=True, layer=2): "gate",
    }
    world.remove(gone)
    ids[world.insert([0.3, 0.9, 1, 0.7, 4], friction=0.4, mass=3)] = "crate"
    run(world, 20)
    return world, ids


@pytest.mark.parametrize("buffer", [bytes, bytearray, memoryview])
def test_a_saved_world_continues_bit_for_bit(yard, buffer):
    world, _ = yard
    saved = buffer(world.to_bytes())
    future = run(world, 60)
    world.restore(saved)
    assert run(World.from_bytes(saved), 60) == run(world, 60) == future


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_pickled_world_continues_beside_its_data(yard, protocol):
    world, ids = pickle.loads(pickle.dumps(yard, protocol))
    assert [ids[handle] for handle in world.handles() if world.body(handle).sensor] == ["gate"]
    assert run(world, 60) == run(yard[0], 60)


def test_bad_bytes_are_refused_and_change_nothing(yard):
    world, _ = yard
    saved = world.to_bytes()
    with pytest.raises(ValueError, match="cut short"):
        world.restore(saved[:-1])
    with pytest.raises(ValueError, match="damaged"):
        World.from_bytes(saved[:99] + bytes([saved[99] ^ 1]) + saved[100:])
    with pytest.raises(TypeError):
        world.restore(10**12)
    assert world.to_bytes() == saved


def test_the_saved_sample_opens():
    sample = ROOT / "crates/rectlide/tests/all/saved/world-1.bin"
    assert len(World.from_bytes(sample.read_bytes())) == 6


@pytest.mark.parametrize("name", ["yard.csv", "yard.json"])
def test_a_worlds_scene_reads_back_whole(yard, name, tmp_path):
    (world, ids), path, again = yard, tmp_path / name, tmp_path / f"again-{name}"
    rectlide.write_scene(path, world, ids=ids, y_down=True)
    scene, rebuilt = rectlide.read_scene(path), World()
    assert (scene.ids, scene.y_down) == (list(ids.values()), name.endswith("json"))
    for handle, box, attributes in zip(ids, scene.boxes, scene.attributes, strict=True):
        found = rebuilt.body(rebuilt.insert(box, **attributes))
        assert plain(dataclasses.asdict(found)) == plain(dataclasses.asdict(world.body(handle)))
    rectlide.write_scene(again, scene)
    assert again.read_text() == path.read_text()


def test_bodies_with_no_id_get_free_numbers(yard, tmp_path):
    world, ids = yard
    assert world.handles(by_insertion=True) == list(ids) != world.handles()
    rectlide.write_scene(tmp_path / "yard.csv", world, ids={list(ids)[1]: 1})
    assert rectlide.read_scene(tmp_path / "yard.csv").ids == ["2", "1", "3", "4", "5"]


def test_a_level_keeps_its_sensors_as_a_scene(tmp_path):
    cave = ROOT / "examples/cave.tmx"
    level = rectlide.read_level(cave, solid="layer=Ground", sensor="class=ladder")
    rectlide.write_scene(tmp_path / "cave.json", level)
    scene = rectlide.read_scene(tmp_path / "cave.json")
    assert scene.ids == level.ids
    assert list(map(plain, scene.attributes)) == list(map(plain, level.attributes))
    assert sum("sensor" in it for it in scene.attributes) == 4


def test_a_scene_that_would_not_read_back_is_refused(yard, tmp_path):
    (world, ids), path = yard, tmp_path / "yard.csv"
    with pytest.raises(ValueError, match="two shapes have this id"):
        rectlide.write_scene(path, world, ids=dict(zip(ids, "abcda", strict=True)))
    with pytest.raises(ValueError, match=r"\.csv or \.json"):
        rectlide.write_scene(tmp_path / "yard.txt", world)
    with pytest.raises(TypeError, match="a World or a Scene"):
        rectlide.write_scene(path, [[0, 0, 1, 1, 0]])
    with pytest.raises(FileNotFoundError, match="nowhere"):
        rectlide.write_scene(tmp_path / "nowhere/yard.csv", world)
    scene = rectlide.read_scene(ROOT / "examples/warehouse.csv")
    with pytest.raises(ValueError, match="differ in length"):
        rectlide.write_scene(path, dataclasses.replace(scene, ids=["one"]))
    assert not path.exists()
