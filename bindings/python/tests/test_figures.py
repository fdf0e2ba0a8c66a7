"""Circles, capsules and polygons, against shapely."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import shapely

import rectlide
from rectlide import Figures
from rectlide.plot import plot

YARD = Path(__file__).parents[3] / "examples" / "yard.csv"


def mixed(count, seed):
    """Figures of every kind, and shapely's cores and the radii, made from the same numbers."""
    random = np.random.default_rng(seed)
    a, radius = random.uniform(-4, 4, (4, count, 2)), random.uniform(0.2, 1.5, (2, count))
    b = a + random.uniform(-3, 3, a.shape)
    hulls = shapely.convex_hull(
        shapely.multipoints(a[3, :, None] + random.normal(size=(count, 8, 2)))
    )
    figures = Figures.concatenate(
        [
            Figures.circle(a[0], radius[0]),
            Figures.capsule(a[1], b[1], radius[1]),
            Figures.segment(a[2], b[2]),
            Figures.polygon([shapely.get_coordinates(hull) for hull in hulls]),
        ]
    )
    lines = shapely.linestrings(np.stack([a[1:3], b[1:3]], axis=-2)).ravel()
    cores = np.concatenate([shapely.points(a[0]), lines, hulls])
    return figures, cores, np.concatenate([radius.ravel(), np.zeros(2 * count)])


def test_every_mix_agrees_with_shapely():
    figures, cores, radii = mixed(15, 1)
    between = shapely.distance(cores[:, None], cores)
    gaps = between - radii[:, None] - radii
    assert np.allclose(rectlide.distance(figures[:, None], figures), gaps.clip(0), atol=1e-12)
    assert (rectlide.collides(figures[:, None], figures, touch="include") == (gaps <= 0)).all()
    assert (rectlide.pairs(figures) == np.argwhere(np.triu(gaps <= 0, 1))).all()
    shallow = (between > 0) & (gaps < 0)
    assert np.allclose(rectlide.contact(figures[:, None], figures).depth[shallow], -gaps[shallow])

    whole = shapely.buffer(cores, radii, quad_segs=256)
    shared = shapely.area(shapely.intersection(whole[:, None], whole))
    assert np.allclose(rectlide.intersection_area(figures[:, None], figures), shared, atol=1e-4)
    assert np.allclose(figures.area, shapely.area(whole), atol=1e-4)
    assert np.allclose(figures.bounds, shapely.bounds(cores) + radii[:, None] * [-1, -1, 1, 1])


def test_figures_and_boxes_mix_in_every_call():
    ball, wall = Figures.circle([0, 0], 1), np.float32([5, 0, 2, 10, 0])
    assert rectlide.cast(ball, wall, move_a=[[6, 0], [12, 0]]).time.tolist() == [0.5, 0.25]
    assert rectlide.time_to_collision(wall, ball, velocity_b=[2, 0]) == pytest.approx(1.5)
    assert rectlide.iou(ball, ball.frames) == pytest.approx(np.pi / 4)
    assert not rectlide.sweep(ball, [1.6, 0, 1, 1, 0], turn_a=3).hit
    assert rectlide.sweep(ball.frames, [1.6, 0, 1, 1, 0], turn_a=3).hit
    assert rectlide.pairs([wall], ball.translated([[0, 0], [3.5, 0]])).tolist() == [[0, 1]]


def test_an_array_of_figures_is_indexed_moved_and_stored():
    darts = Figures([[0, 0, 2, 1, 0], [5, 0, 2, 1, np.pi]], [[1, 0], [-1, 0.5], [-1, -0.5]])
    assert (darts.shape, len(darts), darts[None, ::-1].shape, darts[0].shape) == (
        (2,),
        2,
        (1, 2),
        (),
    )
    assert darts[1].vertices[:3].tolist() == [[6, 0.5], [4, 0], [6, -0.5]]
    assert darts[0].rotated(np.pi / 2).vertices[1].tolist() == [0, 1]
    assert [dart.area for dart in pickle.loads(pickle.dumps(darts))] == [1, 1]
    assert Figures(darts.frames, "round").radius.tolist() == [0.5, 0.5]
    assert rectlide.pairs(Figures.circle(np.empty((0, 2)), 1)).shape == (0, 2)
    with pytest.raises(TypeError, match="frames"):
        rectlide.corners(darts)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Figures.circle([0, 0], [[1, 2], [3, -4]]), r"figure\[1, 1\]: radius is -4"),
        (lambda: Figures.polygon([[0, 0], [4, 2], [0, 4], [1, 2]]), "concave at vertex 3"),
        (lambda: Figures.polygon([[0, 0], [np.nan, 2], [0, 4]]), "vertex is NaN"),
        (lambda: Figures.polygon([1, 2]), r"expected \(..., vertices, 2\)"),
        (lambda: Figures([0, 0, 1, 1, 0], [[0, 0], [3, 0], [0, 3]]), "at least 6 by 6"),
        (lambda: Figures([[0, 0, 1, 1, 0], [0, 0, -1, 1, 0]]), r"frames\[1\]: width is -1"),
        (lambda: Figures([0, 0, 1, 1, 0], "oval"), "oval"),
        (lambda: rectlide.split_polygon([[0, 0], [2, 2], [2, 0], [0, 2]]), r"itself at \(1, 1\)"),
    ],
)
def test_a_bad_shape_says_what_is_wrong_and_where(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_pieces_fill_what_shapely_fills():
    blob = shapely.union_all(
        shapely.buffer(shapely.points([[0, 0], [3, 0], [1.5, 2.6]]), 1.6, quad_segs=4)
    )
    pieces = rectlide.split_polygon(blob.exterior.coords, [ring.coords for ring in blob.interiors])
    corners = [points[~np.isnan(points[:, 0])] for points in pieces.vertices]
    assert len(blob.interiors) == 1 and len(rectlide.pairs(pieces)) == 0
    assert shapely.union_all([shapely.Polygon(points) for points in corners]).equals(blob)
    assert len(rectlide.split_polyline([[0, 0], [1, 1], [2, 2], [3, 0]])) == 2


def test_a_scene_has_its_figures_and_a_plot():
    scene = rectlide.read_scene(YARD)
    found = {tuple(scene.ids[index] for index in pair) for pair in rectlide.pairs(scene.figures)}
    assert found == {("ground", "pill"), ("ground", "crate")}
    assert scene.figures[scene.ids.index("ball")].radius == 0.8
    apart, hatched, arrows = plot(scene, touch="include").collections
    assert len(apart.get_paths()) + len(hatched.get_paths()) == len(scene.ids)
    assert arrows.N >= 2
