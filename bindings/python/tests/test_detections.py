import cv2
import numpy as np
import pytest

import rectlide


def detections(seed, count):
    """Ten looks at each object, each a little off."""
    rng = np.random.default_rng(seed)
    objects = rng.uniform([0, 0, 20, 10, -3], [400, 400, 80, 40, 3], (count // 10, 5))
    boxes = np.repeat(objects, 10, axis=0) + rng.normal(0, [4, 4, 2, 1, 0.15], (count, 5))
    return boxes, rng.permutation(count) + 1.0


def opencv_nms(boxes, scores, threshold):
    turned = [((x, y), (w, h), np.degrees(angle)) for x, y, w, h, angle in boxes.tolist()]
    return np.ravel(cv2.dnn.NMSBoxesRotated(turned, scores.tolist(), 0, threshold)).tolist()


def none_inside_another(boxes):
    """OpenCV takes the IoU of a box that lies inside another for 1."""
    area = boxes[:, 2] * boxes[:, 3]
    inside = rectlide.intersection_area(boxes[:, None], boxes) > 0.999 * area[:, None]
    return inside.sum(axis=1) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.7])
def test_nms_keeps_what_opencv_keeps(threshold, dtype):
    boxes, scores = detections(1, 400)
    plain = none_inside_another(boxes)
    boxes, scores = boxes[plain].astype(dtype), scores[plain]
    kept = rectlide.nms(boxes, scores, threshold)
    assert 10 < len(kept) < len(boxes)
    assert kept.tolist() == opencv_nms(boxes, scores, threshold)


def test_a_small_box_inside_a_large_one_is_kept():
    assert rectlide.nms([[0, 0, 50, 50, 0.3], [1, 1, 5, 5, 1]], [2, 1], 0.5).tolist() == [0, 1]


def test_classes_are_suppressed_apart():
    boxes, scores = detections(2, 300)
    classes = np.random.default_rng(3).choice(["ship", "plane", "van"], len(boxes))
    expected = []
    for name in set(classes):
        members = np.flatnonzero(classes == name)
        expected += members[rectlide.nms(boxes[members], scores[members], 0.3)].tolist()
    kept = rectlide.nms(boxes, scores, 0.3, classes=classes)
    assert kept.tolist() == sorted(expected, key=lambda index: -scores[index])


def test_nms_takes_figures_and_nothing():
    coins = rectlide.Figures.circle([[0, 0], [0.1, 0], [1.5, 1.5]], 1)
    assert rectlide.nms(coins, [1, 2, 3], 0).tolist() == [2, 1]
    assert rectlide.nms([], [], 0.5, classes=[]).tolist() == []


@pytest.mark.parametrize(
    ("width", "scores", "threshold", "message"),
    [
        (1, [1], 0.5, r"scores has shape \(1,\); expected \(2,\)"),
        (1, [1, np.nan], 0.5, r"scores\[1\] is NaN"),
        (1, [1, 2], 45, "threshold is 45"),
        (-1, [1, 2], 0.5, r"boxes\[1\]: width is -1"),
    ],
)
def test_nms_names_what_is_wrong(width, scores, threshold, message):
    with pytest.raises(ValueError, match=message):
        rectlide.nms([[0, 0, 1, 1, 0], [0, 0, width, 1, 0]], scores, threshold)


def test_from_corners_is_as_small_as_opencvs_rectangle():
    boxes, _ = detections(4, 300)
    clicked = np.round(rectlide.corners(boxes) + np.random.default_rng(5).normal(0, 2, (300, 4, 2)))
    fitted = rectlide.from_corners(clicked)
    theirs = [np.prod(cv2.minAreaRect(points.astype(np.float32))[1]) for points in clicked]
    np.testing.assert_allclose(fitted[:, 2] * fitted[:, 3], theirs, rtol=1e-4)
    dots = np.concatenate([clicked, np.zeros((300, 4, 3))], axis=-1)
    assert rectlide.distance(fitted[:, None], dots).max() < 1e-9


def test_from_corners_undoes_corners():
    boxes = np.array([[[1, 2, 4, 2, 0.5]], [[-3, 0, 1, 6, -2]]])
    np.testing.assert_allclose(rectlide.from_corners(rectlide.corners(boxes)), boxes, atol=1e-12)
    assert rectlide.from_corners(np.zeros((0, 4, 2), np.float32)).dtype == np.float32
    with pytest.raises(ValueError, match=r"shape \(3, 8\)"):
        rectlide.from_corners(np.zeros((3, 8)))
    with pytest.raises(ValueError, match=r"corners\[0, 1\] is not finite"):
        rectlide.from_corners([[[0, 0], [np.nan, 1], [1, 1]]])
