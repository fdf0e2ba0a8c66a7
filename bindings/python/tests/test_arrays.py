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
    assert rectlide.determinism_hash() == 0xC5A8D97EFE1B5A7F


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
    found = rectlide.sweep(a, b, move, turn_a=turn)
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
    np.testing.assert_allclose(rectlide.time_to_collision(rear, front, along * 9, along * 4), 2)
    assert np.isinf(rectlide.time_to_collision(rear, front, along * 4, along * 9)).all()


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
        rectlide.cast(boxes[0, 0], boxes[0, 0], [[0, 0], [np.nan, 0]])
    with pytest.raises(ValueError, match=r"a has shape \(4,\)"):
        rectlide.overlaps([0, 0, 1, 1], boxes[0])
    with pytest.raises(ValueError, match="touch"):
        rectlide.overlaps(boxes[0], boxes[0], touch="yes")
