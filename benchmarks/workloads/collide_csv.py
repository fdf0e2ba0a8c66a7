"""The scene, the peer and the timing of the collide-csv workload."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

BOXES = 1_000_000
AREA_PER_BOX = 5.8
ROUNDS = 3


def generate(work: Path) -> None:
    random = np.random.default_rng(1)
    side = (BOXES * AREA_PER_BOX) ** 0.5
    scene = pd.DataFrame(
        {
            "id": np.arange(BOXES),
            "cx": random.uniform(0, side, BOXES),
            "cy": random.uniform(0, side, BOXES),
            "width": random.uniform(1, 3, BOXES),
            "height": random.uniform(0.5, 2, BOXES),
            "angle": random.uniform(-np.pi, np.pi, BOXES),
        }
    )
    scene.to_csv(work / "scene.csv", index=False, float_format="%.6f")


def find_with_shapely(work: Path) -> tuple[int, list[np.ndarray]]:
    """Reads, builds, and tests each pair once. It finds no contacts and writes no output."""
    start = time.perf_counter_ns()
    scene = pd.read_csv(work / "scene.csv", engine="pyarrow")
    cx, cy, width, height, angle = (
        scene[name].to_numpy()[:, None] for name in ("cx", "cy", "width", "height", "angle")
    )
    along = width * np.array([-0.5, 0.5, 0.5, -0.5])
    across = height * np.array([-0.5, -0.5, 0.5, 0.5])
    cos, sin = np.cos(angle), np.sin(angle)
    corners = [cx + along * cos - across * sin, cy + along * sin + across * cos]
    polygons = shapely.polygons(np.stack(corners, axis=-1))
    a, b = shapely.STRtree(polygons).query(polygons)
    a, b = a[a < b], b[a < b]
    hits = shapely.intersects(polygons[a], polygons[b])
    return time.perf_counter_ns() - start, [a[hits], b[hits]]


def run_ours(work: Path, threads: list[str]) -> int:
    command = ["target/release/rectlide", "collide", str(work / "scene.csv"), *threads]
    with (work / "contacts.csv").open("w") as out:
        start = time.perf_counter_ns()
        subprocess.run([*command, "--format", "csv"], stdout=out, check=True)
        return time.perf_counter_ns() - start


def peak_megabytes_of_children() -> int:
    """Call before this process grows: a child's peak starts at its parent's."""
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) // 1_000_000


def measure(work: Path) -> None:
    run_ours(work, [])
    peak = peak_megabytes_of_children()
    variants = {"collide-csv": [], "collide-csv/one-thread": ["--threads", "1"]}
    ours: dict[str, list[int]] = {name: [] for name in variants}
    theirs = []
    for _ in range(ROUNDS):
        for name, threads in variants.items():
            ours[name].append(run_ours(work, threads))
        elapsed, (a, b) = find_with_shapely(work)
        theirs.append(elapsed)

    found = pd.read_csv(work / "contacts.csv", usecols=["a", "b"], engine="pyarrow")
    if not np.array_equal(found["a"] * BOXES + found["b"], np.sort(a * BOXES + b)):
        sys.exit(f"rectlide's {len(found)} pairs are not shapely's {len(a)}")
    results = [
        {
            "workload": name,
            "ours_ns": min(times),
            "peer": f"shapely {shapely.__version__}",
            "peer_ns": min(theirs),
            "ratio": min(theirs) / min(times),
            "pairs": len(found),
            "cores": os.cpu_count(),
            "ours_peak_mb": peak,
        }
        for name, times in ours.items()
    ]
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    {"generate": generate, "measure": measure}[sys.argv[1]](Path(sys.argv[2]))
