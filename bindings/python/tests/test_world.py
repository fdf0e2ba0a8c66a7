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
