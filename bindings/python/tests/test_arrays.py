import multiprocessing
import sys
import threading

import numpy as np
import pytest
import shapely

import rectlide


def random_boxes(seed, count, reach=2.0):
    rng = np.random.default_rng(seed)
    return rng.uniform([-reach, -reach, 0.2, 0.2, -7], [reach, reach, 3, 3, 7], (count, 5))


def polygons(boxes):
    return shapely.polygons(rectlide.corners(boxes))


def test_the_hash_is_that_of_rust():
    assert rectlide.determinism_hash() == 0x3A5A87553ADAAD72


@pytest.mark.parametrize(("dtype", "within"), [(np.float64, 1e-11), (np.float32, 2e-5)])
def test_measures_agree_with_shapely(dtype, within):
    a, b = (random_boxes(seed, 3000).astype(dtype) for seed in (1, 2))
    p, q = polygons(a.astype(float)), polygons(b.astype(float))
    common = shapely.area(shapely.intersection(p, q))
    assert (rectlide.overlaps(a, b) == shapely.intersects(p, q)).all()
    for ours, theirs in [
        (rectlide.distance, shapely.distance(p, q)),
        (rectlide.intersection_area, common),
        (rectlide.iou, common / shapely.area(shapely.union(p, q))),
    ]:
        assert ours(a, b).dtype == dtype
        np.testing.assert_allclose(ours(a, b), theirs, atol=within)


def test_the_translation_vector_just_separates():
    a, b = random_boxes(3, 2000), random_boxes(4, 2000)
    found = rectlide.contact(a, b)
    hit = found.collides
    assert (hit == rectlide.overlaps(a, b)).all() and np.isnan(found.depth[~hit]).all()
    for share, expected in [(0.999, True), (1.001, False)]:
        moved = a[hit] + np.pad(found.mtv_for_a[hit] * share, [(0, 0), (0, 3)])
        assert (shapely.intersects(polygons(moved), polygons(b[hit])) == expected).all()


def test_pairs_agree_with_shapely():
    a, b = random_boxes(5, 9000, 120), random_boxes(6, 500, 120)
    tree = shapely.STRtree(polygons(a))
    own = tree.query(polygons(a), "intersects").T.tolist()
    assert rectlide.pairs(a).tolist() == sorted(pair for pair in own if pair[0] < pair[1])
    near = tree.query(polygons(b), "dwithin", 1.5).T.tolist()
    assert rectlide.pairs(b, a, within=1.5).tolist() == sorted(near)
    with pytest.raises(ValueError, match="max_pairs"):
        rectlide.pairs(np.ones((100_000, 5)), max_pairs=1000)


def test_sweeps_agree_with_dense_sampling():
    a, b = random_boxes(7, 200, 4), random_boxes(8, 200, 4)
    move, turn = random_boxes(9, 200, 6)[:, :2], random_boxes(10, 200)[:, 4]
    change = np.column_stack([move, np.zeros((200, 2)), turn])
    times = np.linspace(0, 1, 400)[:, None]
    found = rectlide.sweep(a, b, move_a=move, turn_a=turn)
    sampled = shapely.intersects(polygons(a + change * times[..., None]), polygons(b))
    assert not (sampled & ~(times >= found.time - 1e-6)).any()
    at_impact = (a + change * found.time[:, None])[found.hit]
    assert found.hit.sum() > 40
    assert shapely.distance(polygons(at_impact), polygons(b[found.hit])).max() < 1e-8


def test_time_to_collision_in_line_at_map_coordinates():
    heading = np.linspace(-3, 3, 50)
    along = np.column_stack([np.cos(heading), np.sin(heading)])
    rear = np.column_stack([np.tile([5e5, 4e6, 4, 2], (50, 1)), heading])
    front = rear + np.pad(along * 14, [(0, 0), (0, 3)])
    fast, slow = along * 9, along * 4
    closing = rectlide.time_to_collision(rear, front, velocity_a=fast, velocity_b=slow)
    np.testing.assert_allclose(closing, 2)
    assert np.isinf(rectlide.time_to_collision(rear, front, velocity_a=slow, velocity_b=fast)).all()


def test_a_pivot_is_a_world_position():
    door, post = [103, 50, 6, 0.1, 0], [100, 55, 1, 1, 0]
    assert rectlide.sweep(door, post, turn_a=np.pi / 2, pivot_a=[100, 50]).hit
    assert not rectlide.sweep(door, post, turn_a=np.pi / 2).hit


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("scale", [1e-42, 1e-3, 1, 1e7])
def test_the_rough_screen_never_changes_an_answer(dtype, scale):
    """``contact`` has no screen. The pairs lie at every distance from touching."""
    rng, count = np.random.default_rng(11), 60_000
    a, b = random_boxes(12, count, 0.1), random_boxes(13, count, 0.1)
    a[::3, 2] *= 1e-4
    b[::5, 3] = 0
    a[::2, 4] = rng.integers(-17, 17, count // 2) * (np.pi / 2)
    b[:, 4] *= 10 ** rng.uniform(-1, 7, count)
    a, b = a.astype(dtype).astype(float), b.astype(dtype).astype(float)
    miss = rng.choice([-1, 1], count) * 10 ** rng.uniform(-9, -1, count)
    a[:, :2] += np.nan_to_num(rectlide.contact(a, b).mtv_for_a) * (1 + miss[:, None])
    a, b = ((boxes * [scale, scale, scale, scale, 1]).astype(dtype) for boxes in (a, b))
    for touch in ("exclude", "include"):
        expected = rectlide.contact(a, b, touch=touch).collides
        assert (rectlide.collides(a, b, touch=touch) == expected).all()
        assert 0.2 < expected.mean() < 0.8


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 2e15, -2e15])
@pytest.mark.parametrize("column", range(5))
def test_the_rough_screen_lets_no_bad_row_through(column, value):
    boxes = random_boxes(14, 100)
    boxes[70, column] = value
    with pytest.raises(ValueError, match=r"a\[70\]"):
        rectlide.overlaps(boxes, [50, 50, 1, 1, 0])


def test_a_large_matrix_equals_its_rows():
    a, b = random_boxes(15, 301), random_boxes(16, 299)
    assert (rectlide.iou(a[:, None], b) == [rectlide.iou(box, b) for box in a]).all()
    assert rectlide.contact(a[:, None], b).normal.shape == (301, 299, 2)


def count_pairs():
    boxes = random_boxes(17, 20_000, 200)
    return len(rectlide.pairs(boxes)), rectlide.overlaps(boxes, boxes[::-1]).sum()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_has_threads_of_its_own():
    expected = count_pairs()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(int(count_pairs() != expected)), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_any_kind_of_array_works():
    boxes = np.array([[0, 0, 2, 2, 0], [2, 0, 2, 2, 0], [3, 0, 2, 2, 0]])
    expected = [[True, False, False], [False, True, True], [False, True, True]]
    strided = np.repeat(boxes.astype(float), 2, axis=1)[:, ::2]
    for given in (boxes, boxes.tolist(), strided, np.asfortranarray(strided), boxes.astype(">f4")):
        assert rectlide.overlaps(boxes[:, None], given).tolist() == expected
        assert rectlide.pairs(given, touch="include").tolist() == [[0, 1], [1, 2]]
    assert rectlide.overlaps(boxes[0], boxes[0]) is np.True_
    for empty in ([], np.empty((0, 5), np.float32)):
        assert rectlide.iou(empty, boxes[0]).shape == (0,)
        assert rectlide.cast(empty, empty).normal.shape == (0, 2)
        assert rectlide.pairs(empty).shape == rectlide.pairs(boxes, empty).shape == (0, 2)


def test_converters_keep_touching_boxes_touching():
    shelves = rectlide.from_bounds([[0.1, 0, 0.3, 1], [0.3, 0, 0.5, 1]])
    assert rectlide.contact(*shelves, touch="include", tolerance="rounding").depth == 0
    for dtype in (np.float32, np.float64):
        turned = rectlide.from_degrees(
            np.array([[2, 0, 2, 2, 90 * k] for k in range(-9, 9)], dtype)
        )
        assert (
            rectlide.contact(turned, np.array([0, 0, 2, 2, 0], dtype), touch="include").depth == 0
        ).all()


def test_a_bad_row_is_named():
    boxes = np.ones((3, 2000, 5))
    boxes[2, 1500, 2] = -1
    for query in (rectlide.overlaps, rectlide.contact, rectlide.iou, rectlide.cast):
        with pytest.raises(ValueError, match=r"b\[2, 1500\]: width is -1"):
            query(boxes[0], boxes)
    with pytest.raises(ValueError, match=r"boxes\[1500\]"):
        rectlide.pairs(boxes[2])
    with pytest.raises(ValueError, match=r"move_a\[1\]"):
        rectlide.cast(boxes[0, 0], boxes[0, 0], move_a=[[0, 0], [np.nan, 0]])
    with pytest.raises(ValueError, match=r"a\[1\]: turn is 1e9"):
        rectlide.sweep(boxes[0, 0], boxes[0, 0], turn_a=[0, 1e9])
    with pytest.raises(ValueError, match=r"a has shape \(4,\)"):
        rectlide.overlaps([0, 0, 1, 1], boxes[0])
    with pytest.raises(ValueError, match="touch"):
        rectlide.collides(boxes[0], boxes[0], touch="yes")


def test_another_thread_runs_during_a_call():
    a, b = random_boxes(1, 300_000), random_boxes(2, 300_000)
    phase, seen, go = ["before"], [], threading.Event()
    thread = threading.Thread(target=lambda: (go.wait(), seen.append(phase[0])))
    interval = sys.getswitchinterval()
    # The thread then gets the GIL only when it is given up.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        phase[0] = "during"
        for _ in range(50):
            if not seen:
                rectlide.iou(a, b)
        phase[0] = "after"
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == ["during"]
