"""Audits of trajectory logs, from files and from data frames."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import ArrayLike

from rectlide import _native
from rectlide._arrays import Layout, as_layout
from rectlide._frames import Rows, read_frame
from rectlide._results import Findings, Scene

OWN_COLUMNS = {
    "collisions": ("max_depth", "closing_speed"),
    "near_misses": ("min_clearance", "min_ttc", "time"),
}


def audit_window(
    pieces: Sequence[Rows],
    layout: Layout,
    options: Mapping[str, float],
    window: tuple[float, float],
) -> bytes:
    """Audit one window of time, from rows in any order."""
    ids = np.concatenate([piece.ids for piece in pieces])
    values = np.concatenate([piece.values for piece in pieces])
    order = np.argsort(values[:, 0], kind="stable")
    return _native.audit_rows(ids[order].tolist(), values[order], layout, options, window)


def as_findings(windows: Sequence[bytes], backend: Any = "pandas") -> Findings:
    """Merge consecutive windows, and make frames of their episodes."""
    merged = _native.merge_windows(windows)
    if 2 * merged["gaps"] > merged["samples"] - merged["vehicles"]:
        warnings.warn(
            "most samples are further apart than max_gap, so little was checked between them; "
            "raise it, or see that times are in seconds",
            stacklevel=3,
        )

    def table(kind: str) -> Any:
        rows = [
            {**row, "point_x": row["point"][0], "point_y": row["point"][1]} for row in merged[kind]
        ]
        numbers = ("start", "end", *OWN_COLUMNS[kind], "point_x", "point_y")
        data: dict[str, Any] = {name: [row[name] for row in rows] for name in ("a", "b")}
        data |= {name: np.array([row[name] for row in rows], dtype=np.float64) for name in numbers}
        data["obstacle"] = [row["obstacle"] or "" for row in rows]
        schema = {name: nw.Float64() if name in numbers else nw.String() for name in data}
        return nw.from_dict(data, schema, backend=backend).to_native()

    return Findings(
        table("collisions"),
        table("near_misses"),
        merged["vehicles"],
        merged["samples"],
        merged["gaps"],
    )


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
    **reading: Any,
) -> Findings:
    """Find every collision and near miss in a trajectory log, also between its samples.

    ``log`` is a path, or a pandas or Polars frame with ``time, id, cx, cy, angle, length,
    width`` in seconds, metres and radians, and perhaps ``vx, vy`` or ``speed``. ``columns``
    maps those names to the log's own. The frames that come back are of the same library as
    ``log``, or pandas for a path; ids in them are strings.

    A file may also need ``reference``, ``angle``, ``length_unit``, ``time_unit``,
    ``frame_rate``, ``length``, ``width``, ``decimal``, ``types`` (a path or a list) or
    ``max_rows``, as on the command line.
    """
    options = {
        "clearance": clearance,
        "ttc": ttc,
        "min_depth": min_depth,
        "max_gap": max_gap,
        "max_events": max_events,
    }
    if isinstance(log, str | os.PathLike):
        window, notes = _native.audit_file(
            log, as_layout(layout), options, list((columns or {}).items()), reading
        )
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return as_findings([window])
    if reading:
        raise TypeError(
            f"unexpected keywords {list(reading)} for a frame; those for reading files do not apply"
        )
    window = audit_window(
        [read_frame(log, columns or {})], as_layout(layout), options, (-np.inf, np.inf)
    )
    return as_findings([window], nw.get_native_namespace(nw.from_native(log, eager_only=True)))
