"""Audits of logs that outgrow one machine. Needs the ``dask`` extra."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import ArrayLike

from rectlide import _native
from rectlide._arrays import as_layout
from rectlide._audit import as_findings, audit_window
from rectlide._frames import Rows, read_frame
from rectlide._results import Findings, Scene

__all__ = ["audit"]


def _span(rows: Rows) -> tuple[float, float]:
    return float(rows.times.min(initial=np.inf)), float(rows.times.max(initial=-np.inf))


def audit(
    log: Any,
    *,
    layout: Scene | ArrayLike | None = None,
    clearance: float = 0.5,
    ttc: float = 1.5,
    min_depth: float = 0.0,
    max_gap: float = 2.0,
    max_events: int = 5_000_000,
    columns: Mapping[str, str] | None = None,
) -> Findings:
    """Audit a Dask frame on the current scheduler, with the result of ``rectlide.audit``.

    Each partition starts a window of time, which is audited with a little of its neighbours.
    Partitions may be empty, unordered or overlapping, but only ones that follow time keep the
    windows small. The log is read twice: first for the partitions' times.
    """
    if not hasattr(log, "to_delayed"):
        raise TypeError(f"log is a {type(log).__name__}, but not Dask's; see rectlide.audit")
    options = {
        "clearance": clearance,
        "ttc": ttc,
        "min_depth": min_depth,
        "max_gap": max_gap,
        "max_events": max_events,
    }
    overlap = _native.window_overlap(options)
    walls = delayed(as_layout(layout), traverse=False)
    parts = [
        delayed(read_frame)(part, dict(columns or {}), f"partition {number}, ")
        for number, part in enumerate(log.to_delayed())
    ]
    spans = compute(*(delayed(_span)(part) for part in parts))
    starts = sorted({first for first, last in spans if first <= last})
    windows = []
    for start, end in pairwise([-np.inf, *starts[1:], np.inf]):
        low, high = start - overlap, end + overlap
        needed = [
            part
            for part, (first, last) in zip(parts, spans, strict=True)
            if first <= high and last >= low
        ]
        pieces = [delayed(Rows.between)(part, low, high) for part in needed]
        windows.append(delayed(audit_window)(pieces, walls, options, (start, end)))
    return as_findings(compute(*windows))
