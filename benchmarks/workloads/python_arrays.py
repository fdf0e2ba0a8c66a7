"""Times array queries against shapely, and checks that the answers agree."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import shapely

import rectlide

COUNT = 1_000_000
RUNS = 3


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    best, answer = float("inf"), None
    for _ in range(RUNS):
        start = time.perf_counter_ns()
        answer = work()
        best = min(best, time.perf_counter_ns() - start)
    return best, answer


def race(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> dict[str, Any]:
    (ours_ns, found), (peer_ns, expected) = timed(ours), timed(theirs)
    np.testing.assert_allclose(found, expected, atol=1e-9)
    return {
        "workload": f"python/{name}",
        "ours_ns": ours_ns,
        "peer": f"shapely {shapely.__version__}",
        "peer_ns": peer_ns,
        "ratio": peer_ns / ours_ns,
    }


def main() -> None:
    rng, side = np.random.default_rng(1), (5.8 * COUNT) ** 0.5
    a = rng.uniform([0, 0, 1, 0.5, 0], [side, side, 3, 2, 2 * np.pi], (COUNT, 5))
    b = rng.uniform([-2.25, -2.25, 1, 0.5, 0], [2.25, 2.25, 3, 2, 2 * np.pi], (COUNT, 5))
    b[:, :2] += a[:, :2]
    p, q = (shapely.polygons(rectlide.corners(boxes)) for boxes in (a, b))

    def their_iou() -> Any:
        common = shapely.area(shapely.intersection(p, q))
        return common / (shapely.area(p) + shapely.area(q) - common)

    def their_pairs() -> int:
        first, second = shapely.STRtree(p).query(p, "intersects")
        return int((first < second).sum())

    rows = [
        race("overlaps", lambda: rectlide.overlaps(a, b), lambda: shapely.intersects(p, q)),
        race("iou", lambda: rectlide.iou(a, b), their_iou),
        race("pairs", lambda: len(rectlide.pairs(a)), their_pairs),
    ]
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
