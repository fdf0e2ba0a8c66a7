"""Times suppression against OpenCV, whose input is converted beforehand."""

import json
from typing import Any

import cv2
import numpy as np
from python_arrays import timed

import rectlide

COUNT = 5000
THRESHOLD = 0.5


def race(name: str, looks: int) -> dict[str, Any]:
    """A picture 2,048 wide, with so many detections of each object."""
    rng = np.random.default_rng(1)
    objects = rng.uniform([0, 0, 20, 10, -3], [2048, 2048, 80, 40, 3], (COUNT // looks, 5))
    boxes = np.repeat(objects, looks, axis=0) + rng.normal(0, [4, 4, 2, 1, 0.15], (COUNT, 5))
    scores = rng.permutation(COUNT) + 1.0
    turned = [((x, y), (w, h), np.degrees(angle)) for x, y, w, h, angle in boxes.tolist()]
    listed = scores.tolist()
    ours_ns, kept = timed(lambda: rectlide.nms(boxes, scores, THRESHOLD))
    peer_ns, theirs = timed(lambda: cv2.dnn.NMSBoxesRotated(turned, listed, 0, THRESHOLD))
    # OpenCV also drops a box that lies inside another, however small.
    differing = len(np.setxor1d(kept, theirs))
    assert differing <= len(kept) / 20, differing
    return {
        "workload": name,
        "ours_ns": ours_ns,
        "peer": f"OpenCV {cv2.__version__}",
        "peer_ns": peer_ns,
        "ratio": peer_ns / ours_ns,
        "kept": len(kept),
        "differing": differing,
    }


if __name__ == "__main__":
    print(json.dumps([race("nms", looks=10), race("nms/few-objects", looks=250)]))
