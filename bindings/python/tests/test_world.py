import dataclasses
import pickle
from pathlib import Path

import matplotlib
import pytest

import rectlide


@pytest.fixture
def room():
    world = rectlide.World()
    wall = world.insert([5, 0, 0.01, 20, 0], kind="static")
    return world, wall, world.insert([0, 0, 1, 1, 0], velocity=[100, 0], restitution=1)


def test_only_discrete_steps_tunnel(room):
    world, wall, bullet = room
    for detection in ("discrete", "substeps", "swept", "continuous"):
        copy = world.copy()
        copy.step(0.1, detection=detection)
        assert (copy.body(bullet).shape[0] > 5) == (detection == "discrete")
        expected = [] if detection == "discrete" else [("begin", wall), ("end", wall)]
        assert [(event.kind, event.a) for event in copy.events()] == expected


def test_queries(room):
    world, wall, bullet = room
    assert world.raycast([-9, 0], [20, 0], ignoring=bullet).body == wall
    assert [hit.body for hit in world.raycast_all([-9, 0], [20, 0])] == [bullet, wall]
    assert world.nearest([0, 2.5]) == rectlide.ClosestPoints(bullet, 2, (0, 2.5), (0, 0.5))
    assert world.contained_in([0, 0, 12, 2, 0]) == [bullet]
    assert world.in_region([0, 0, 12, 2, 0]) == [wall, bullet]
    assert world.fits([1, 0, 1, 1, 0]) and not world.fits([1, 0, 1, 1, 0], touch="include")
    assert world.cast([0, 5, 1, 1, 0], [0, -8]).time == 0.5
    world.translate(bullet, [5, 0])
    assert [event.kind for event in world.update_contacts()] == ["begin"]
    assert world.contacts_of(wall) == [bullet]
    assert world.at_point([5.5, 0], tolerance="rounding") == [bullet]
    assert world.at_point([5.6, 0], tolerance=0.2) == [bullet]
    world.edit(bullet, sensor=True, layer=2)
    assert world.at_point([5, 0], mask=~2, ignoring=None) == [wall]
    assert world.at_point([5, 0], without_sensors=True) == [wall]


def test_responses_and_the_dry_run(room):
    world, wall, bullet = room
    crossed = world.preview_move(bullet, [9, 1], responses={wall: "cross"})
    assert (crossed.position, crossed.contacts[0].response) == ((9, 1), "cross")
    assert world.move_and_slide(bullet, [9, 1]).wall == rectlide.Surface(wall, (1, 0))
    assert world.body(bullet).shape[:2] == pytest.approx((4.495, 1))


def test_mistakes_are_named(room):
    world, wall, bullet = room
    world.remove(wall)
    assert bullet in world and wall not in world
    with pytest.raises(KeyError):
        world.body(wall)
    with pytest.raises(ValueError, match="mass"):
        world.edit(bullet, mass=0)
    with pytest.raises(TypeError, match="^velocity: "):
        world.edit(bullet, velocity=3)
    with pytest.raises(TypeError, match="gravty"):
        world.step(1, gravty=[0, 1])
    with pytest.raises(FileNotFoundError, match="nowhere"):
        rectlide.read_scene("nowhere.csv")
    with pytest.raises(ValueError, match="raise the limit with `max_boxes`"):
        rectlide.read_scene(Path(__file__).parents[3] / "examples/warehouse.csv", max_boxes=1)
    with pytest.raises(ValueError, match="pose"):
        rectlide.Guard().tick([{"id": 1}])


def test_the_plot_marks_the_boxes_that_collide():
    matplotlib.use("agg")
    from rectlide.plot import plot

    free, colliding, arrows = plot(
        [[0, 0, 2, 2, 0], [1, 0, 2, 2, 0.3], [9, 0, 1, 1, 0]]
    ).collections
    assert (len(free.get_paths()), len(colliding.get_paths()), arrows.N) == (1, 2, 1)


def test_a_scene_keeps_its_boxes_whole(tmp_path):
    path = tmp_path / "row.csv"
    edges = [k * 0.1 for k in range(200)]
    rows = [f"{low},0,{high},1" for low, high in zip(edges, edges[1:], strict=False)]
    path.write_text("\n".join(["min_x,min_y,max_x,max_y", *rows]))
    scene = rectlide.read_scene(path)
    boxes = scene.exact_boxes
    assert len(rectlide.pairs(scene.boxes)) > 0
    assert len(rectlide.pairs(boxes)) == 0
    assert len(rectlide.pairs(boxes, touch="include")) == len(boxes) - 1
    assert not rectlide.overlaps(boxes[1:], boxes[:-1]).any()
    assert (rectlide.distance(boxes[1:], boxes[:-1]) == 0).all()
    assert not rectlide.cast(boxes[1:], boxes[:-1], move_a=[0, 3]).hit.any()
    assert rectlide.overlaps(boxes, [0, 0, 99, 9, 0]).all()
    assert rectlide.time_to_collision(boxes[2], [0.25, 3, 1, 1, 0], velocity_a=[0, 1]) == 1.5
    assert rectlide.corners(boxes).shape == (len(boxes), 4, 2)
    with pytest.raises(ValueError, match="shape"):
        rectlide.pairs(boxes.tolist())

    world = rectlide.World()
    rounded = next(given for given in scene.attributes if "exact" in given)
    moved = world.insert([7, 7, 2, 2, 0.3], **rounded)
    assert world.body(moved).shape == (7, 7, 2, 2, 0.3)


def test_a_message_leaves_the_users_text_alone(tmp_path):
    path = tmp_path / "a --cell.csv"
    path.write_text("x,y,w,h\n0,0,1,1\n")
    assert "a --cell.csv: `level` is ignored" in rectlide.read_scene(path, level="a").warnings[0]


def test_a_body_may_be_a_figure():
    world = rectlide.World()
    ramp = world.insert(rectlide.Figures.polygon([[0, 0], [4, 0], [4, 4]]), kind="static")
    ball = world.insert([9, 0, 2, 2, 0], outline="round")
    assert world.at_point([1, 3]) == world.at_point([9.9, 0.9]) == []
    assert world.in_region(rectlide.Figures.circle([6, 0], 2.1)) == [ramp, ball]
    assert world.cast(rectlide.Figures.circle([9, 6], 1), [0, -8]).time == 0.5
    assert world.body(ramp).figure.area == 8
    twin = world.insert(**dataclasses.asdict(world.body(ramp)))
    assert world.body(twin) == world.body(ramp)
    world.remove(twin)

    world.set_shapes([ball], [[4.5, 1, 2, 2, 0]])
    assert world.body(ball).outline == "round"
    assert [sorted(pair) for pair in world.pairs()] == [[ramp, ball]]
    world.set_shapes([ball], rectlide.Figures.segment([[7, 0]], [[8, 1]]))
    assert world.body(ball).outline.points == ((7, 0), (8, 1)) and world.pairs() == []
    world.edit(ball, shape=[0, 0, 2, 2, 0], outline=[[1, 0], [-1, 1], [-1, -1]])
    assert world.body(ball).figure.area == 2
    with pytest.raises(ValueError, match="sticks out"):
        world.edit(ball, shape=[0, 0, 1, 1, 0])
    with pytest.raises(ValueError, match="just one"):
        world.insert(rectlide.Figures.circle([[0, 0], [1, 1]], 1))
    with pytest.raises(ValueError, match=r"shapes\[1\]: .*width"):
        world.set_shapes([ramp, ball], [[0, 0, 9, 9, 0], [0, 0, -1, 1, 0]])
    with pytest.raises(ValueError, match="2 handles and 1 shapes"):
        world.set_shapes([ramp, ball], [[0, 0, 9, 9, 0]])


def test_a_query_chooses_its_bodies(room):
    world, wall, bullet = room
    assert world.raycast([-9, 0], [20, 0], matching=lambda body: body != bullet).body == wall
    assert world.nearest([0, 0], matching=lambda it: world.body(it).kind == "static").body == wall
    with pytest.raises(ZeroDivisionError):
        world.fits([0, 0, 1, 1, 0], matching=lambda _: 1 / 0)
    with pytest.raises(TypeError, match="^matching: "):
        world.at_point([99, 0], matching=[wall])
    world.edit(wall, one_way="min_x")
    assert world.raycast([9, 5], [-9, 0], with_one_way=True) is None
    assert world.raycast([0, 5], [9, 0], with_one_way=True).body == wall
    world.bring_to_front(wall)
    assert world.in_region([0, 0, 12, 2, 0]) == [bullet, wall]


def test_a_shoved_crate_lands_slides_and_sleeps():
    world = rectlide.World()
    world.insert([0, -1, 99, 2, 0], kind="static", friction=0.5)
    crate = world.insert([0, 0.5, 1, 1, 0], velocity=[5, 0])
    drone = world.insert([-9, 1.5, 1, 1, 0], velocity=[0, -2], gravity_scale=0)
    events = []
    for _ in range(150):
        report = world.step(1 / 60, gravity=[0, -10])
        events += [event for event in world.events() if event.b == drone]
    assert world.body(crate).shape[0] == pytest.approx(5**2 / (2 * 0.5 * 10), abs=0.05)
    assert world.is_asleep(crate) and report.awake < 2
    assert (*events[0].normal, *events[0].point, events[0].speed) == pytest.approx((0, 1, -9, 0, 2))
    with pytest.raises(ValueError, match="max_pairs"):
        world.step(1 / 60, max_pairs=0)


def test_a_character_rides_pushes_and_crouches():
    world = rectlide.World()
    lift = world.insert([0, -1, 40, 2, 0], kind="kinematic", velocity=[0, 1])
    hero = world.insert([0, 1, 1, 2, 0], kind="character", velocity=[3, 0])
    crate = world.insert([2, 0.5, 1, 1, 0])
    assert world.last_move(hero) is world.move_options(hero) is None
    world.set_move_options(hero, {"push_mass": 2, "corner_correction": 0.1})
    world.set_move_options(hero, {**world.move_options(hero), "grip": True})
    for _ in range(60):
        world.step(1 / 60, gravity=[0, -10])
    moved = world.last_move(hero)
    assert world.body(crate).shape[0] > 3.5
    assert moved.ground == rectlide.Surface(lift, (0, -1), (0, 1))
    assert rectlide.Touching(lift, (0, -1), pytest.approx(1)) in moved.touching
    assert world.resize(hero, [1, 1], "min_y")
    world.insert([world.body(hero).shape[0], 3, 1, 1, 0], kind="static")
    assert not world.resize(hero, [1, 2], "min_y")


def test_a_move_says_what_is_left_of_a_velocity(room):
    world, wall, bullet = room
    for response, left in (("slide", (0, 2)), ("bounce", (-3, 2)), ("stop", (0, 0))):
        moved = world.preview_move(bullet, [9, 1], responses={wall: response})
        assert pickle.loads(pickle.dumps(moved)).slide([3, 2]) == left


def test_a_level_comes_with_its_meaning():
    path = Path(__file__).parents[3] / "examples/cave.tmx"
    level = rectlide.read_level(path, solid="layer=Ground", sensor="class=ladder")
    world = rectlide.World()
    given = zip(level.boxes, level.attributes, strict=True)
    index = {world.insert(box, **fields): at for at, (box, fields) in enumerate(given)}
    [spikes], [ladder] = world.at_point([310, 100]), world.at_point([245, 100])
    assert level.info[index[spikes]].properties == {"damage": 2}
    assert level.cells[index[spikes]] == (19, 6, 2, 1)
    assert world.body(ladder).sensor and level.info[index[ladder]].class_ == "ladder"
    assert world.at_point([66, 130]) == [] != world.at_point([78, 142])
    assert [(it.info.name, it.position) for it in level.objects] == [("spawn", (24, 144))]
    assert pickle.loads(pickle.dumps(level)).info == level.info
    scene = rectlide.read_scene(path, solid="layer=Ground", outlines=True, only_shapes=True)
    assert scene.figures.area.sum() == pytest.approx(level.figures.area.sum() - 4 * 256)
