"""Audits of trajectory logs, from files and from data frames."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from rectlide import _native
from rectlide._figures import Shapes
from rectlide._frames import Reader, in_order, warnings_of
from rectlide._results import Findings, Scene, as_layout

Record = dict[str, Any]

PLACE = "point_x point_y obstacle"
MEASURES = "conflict_type angle_deg a_speed b_speed max_drac a_class b_class group"
COLUMNS = {
    "collisions": f"a b start end max_depth closing_speed {PLACE} time sampled min_ttc {MEASURES}",
    "near_misses": f"a b start end min_clearance min_ttc time {PLACE} pet {MEASURES}",
    "breaks": "id kind start end group",
    "series": "a b time clearance ttc obstacle group",
}
TEXTS = ("a", "b", "id", "kind", "obstacle", "conflict_type", "a_class", "b_class", "group")
COUNTS = ("vehicles", "samples", "gaps", "jumps", "duration", "unchecked")
# Rows of collisions compare equal, which they would not with NaN.
OFF_COURSE = {"min_ttc": np.inf, "max_drac": 0.0}
WHOLE_LOG = (-np.inf, np.inf)


def _frame(kind: str, records: list[Record], backend: Any) -> Any:
    for record in records:
        record |= record.get("measures", {})
        record["point_x"], record["point_y"] = record.get("point", (None, None))
        if kind == "collisions":
            record |= {name: it for name, it in OFF_COURSE.items() if record[name] is None}
    data: Record = {}
    schema: Record = {}
    for name in COLUMNS[kind].split():
        cells = [record[name] for record in records]
        if name in TEXTS:
            data[name], schema[name] = [cell or "" for cell in cells], nw.String()
        elif name == "sampled":
            data[name], schema[name] = np.array(cells, dtype=np.bool_), nw.Boolean()
        else:
            data[name], schema[name] = np.array(cells, dtype=np.float64), nw.Float64()
    return nw.from_dict(data, schema, backend=backend).to_native()


def as_findings(
    windows: Sequence[bytes],
    notes: Sequence[str],
    read_series: Callable[[bytes], list[Record]] | None,
    backend: Any = "pandas",
) -> Findings:
    """Merge consecutive windows, give the warnings, and make frames of the results."""
    merged, packed, doubts = _native.merge_windows(windows)
    for note in (*notes, *doubts):
        warnings.warn(note, stacklevel=3)
    series = None
    if read_series:
        # Groups come out interleaved, in a way that depends on the order of the log.
        readings = sorted(read_series(packed), key=lambda reading: reading["group"])
        series = _frame("series", readings, backend)
    return Findings(
        **{kind: _frame(kind, merged[kind], backend) for kind in COLUMNS if kind in merged},
        **{name: merged[name] for name in COUNTS},
        series=series,
    )


def audit(
    log: Any,
    *,
    layout: Scene | Shapes | None = None,
    clearance: float = 0.5,
    ttc: float = 1.5,
    pet: float | None = None,
    min_depth: float = 0.0,
    max_gap: float = 2.0,
    max_events: int = 5_000_000,
    series: bool = False,
    columns: Mapping[str, str] | None = None,
    **reading: Any,
) -> Findings:
    """Find every collision and near miss in a trajectory log, also between its samples.

    ``log`` is a path, or a pandas or Polars frame with the columns of a CSV log, such as
    ``time, id, cx, cy, angle, length, width``. ``columns`` maps those names to the log's own.
    The frames that come back are of the same library as ``log``, or pandas for a path; ids in
    them are strings. ``series`` asks for clearance and time to collision over time.

    A log may also need ``reference``, ``angle``, ``length_unit``, ``time_unit``,
    ``frame_rate``, ``length``, ``width``, ``size`` (a length and a width for each class),
    ``group``, ``decimal``, ``types`` (a path or a list) or ``max_rows``, as on the command line.
    """
    options = audit_options(clearance, ttc, pet, min_depth, max_gap, max_events)
    walls = as_layout(layout)
    if isinstance(log, str | os.PathLike):
        source = (log, walls, options, list((columns or {}).items()), reading)
        window, notes = _native.audit_file(*source)
        return as_findings(
            [window], notes, (lambda it: _native.series_of_file(*source, it)) if series else None
        )
    reader = Reader(columns or {}, reading)
    part = reader.read(reader.table(log))
    rows = (in_order([part.rows]), walls, options, WHOLE_LOG)
    return as_findings(
        [_native.audit_rows(*rows)],
        warnings_of([part]),
        (lambda it: _native.series_of_rows(*rows, it)) if series else None,
        nw.get_native_namespace(nw.from_native(log, eager_only=True)),
    )


def audit_options(*values: float | None) -> dict[str, float | None]:
    """Name the values, which are in the order of the keywords of ``audit``."""
    names = ("clearance", "ttc", "pet", "min_depth", "max_gap", "max_events")
    return dict(zip(names, values, strict=True))
