"""Audits of trajectory logs, from files and from data frames."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import ArrayLike, NDArray

from rectlide import _native
from rectlide._arrays import as_rows
from rectlide._results import Findings, Scene

NUMBERS = ("time", "cx", "cy", "angle", "length", "width")
FIELDS = (*NUMBERS, "id", "vx", "vy", "speed")
OWN_COLUMNS = {
    "collisions": ("max_depth", "closing_speed"),
    "near_misses": ("min_clearance", "min_ttc", "time"),
}

Layout = tuple[list[str], list[list[float]]]


@dataclass(frozen=True)
class Rows:
    """Samples as plain arrays: ``NUMBERS``, and then the velocity or NaN."""

    ids: NDArray[np.object_]
    values: NDArray[np.float64]

    @property
    def times(self) -> NDArray[np.float64]:
        return self.values[:, 0]

    def between(self, start: float, end: float) -> "Rows":
        kept = (self.times >= start) & (self.times <= end)
        return Rows(self.ids[kept], self.values[kept])


def read_frame(native: Any, columns: Mapping[str, str]) -> Rows:
    """Take the samples from a pandas or Polars frame, whose titles may be in any case."""
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise TypeError(
            f"log is a {type(native).__module__}.{type(native).__name__}; expected a path, or a "
            "pandas or Polars frame. Collect a lazy frame, and give Dask's to rectlide.dask.audit"
        )
    if unknown := set(columns) - set(FIELDS):
        raise ValueError(f"columns has the keys {sorted(unknown)}; expected some of {FIELDS}")
    titles = {str(title).strip().lower(): title for title in frame.columns} | {
        title: title for title in frame.columns
    }

    def title_of(field: str) -> str | None:
        return titles.get(columns.get(field, field))

    def column(field: str) -> nw.Series[Any]:
        if (title := title_of(field)) is None:
            raise ValueError(
                f"no column {columns.get(field, field)!r} among {frame.columns}; "
                f"name it with columns={{{field!r}: ...}}"
            )
        series: nw.Series[Any] = frame[title]
        return series

    def numbers(field: str) -> NDArray[np.float64]:
        series = column(field)
        if field == "time" and series.dtype == nw.Datetime:
            series = series.dt.timestamp("us") / 1e6
        elif field == "time" and series.dtype == nw.Duration:
            series = series.dt.total_microseconds() / 1e6
        return np.asarray(series.cast(nw.Float64).fill_null(np.nan).to_numpy(), dtype=np.float64)

    values = np.full((len(frame), 8), np.nan)
    for index, field in enumerate(NUMBERS):
        values[:, index] = numbers(field)
    missing = np.column_stack([~np.isfinite(values[:, :6]), column("id").is_null().to_numpy()])
    if missing.any():
        row, index = np.argwhere(missing)[0]
        raise ValueError(f"row {row}: {FIELDS[index]} is missing or not finite")
    if np.abs(values[:, 3]).max(initial=0) > 2 * np.pi + 0.01:
        warnings.warn("angles go past 2π; they are read as radians, not degrees", stacklevel=3)
    if title_of("vx") or title_of("vy") or "vx" in columns:
        values[:, 6], values[:, 7] = numbers("vx"), numbers("vy")
    elif title_of("speed") or "speed" in columns:
        values[:, 6:] = numbers("speed")[:, None] * np.column_stack(
            [np.cos(values[:, 3]), np.sin(values[:, 3])]
        )
    return Rows(np.array([str(name) for name in column("id").to_list()], dtype=object), values)


def as_layout(layout: Scene | ArrayLike | None) -> Layout:
    """Return the fixed boxes with their ids; an array's are its row numbers."""
    if isinstance(layout, Scene):
        scale = np.array([layout.metres_per_unit or 1.0] * 4 + [1.0])
        return layout.ids, (layout.boxes * scale).tolist()
    rows = as_rows("layout", [] if layout is None else layout).reshape(-1, 5)
    return [str(row) for row in range(len(rows))], rows.tolist()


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
    ``log``, or pandas for a path.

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
