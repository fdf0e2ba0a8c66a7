"""Audits of logs that outgrow one machine. Needs the ``dask`` extra."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from dask.base import compute
from dask.delayed import delayed

from rectlide import _native
from rectlide._audit import Record, as_findings, audit_options
from rectlide._figures import Shapes
from rectlide._frames import Part, Reader, Rows, Table, in_order, joined, warnings_of
from rectlide._results import Findings, Scene, as_layout

__all__ = ["audit"]


def _head(tables: Sequence[Any]) -> Table:
    """Compute as many partitions as it takes to see what a file's reader would."""
    heads: list[Table] = []
    wanted = _native.survey_rows()
    for table in tables:
        heads.append(delayed(Table.first)(table, wanted).compute())
        if sum(head.count for head in heads) >= wanted:
            break
    return joined(heads).first(wanted)


def _summary(part: Part) -> tuple[Part, tuple[float, float]]:
    """Return a part without its rows, and their first and last time."""
    times = part.rows.times
    span = float(times.min(initial=np.inf)), float(times.max(initial=-np.inf))
    return replace(part, rows=part.rows.between(np.inf, -np.inf)), span


def _piece(part: Part, start: float, end: float) -> Rows:
    return part.rows.between(start, end)


def _audit_window(pieces: Sequence[Rows], *rest: Any) -> bytes:
    return _native.audit_rows(in_order(pieces), *rest)


def _series_window(pieces: Sequence[Rows], *rest: Any) -> list[Record]:
    return _native.series_of_rows(in_order(pieces), *rest)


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
    """Audit a Dask frame on the current scheduler, with the result of ``rectlide.audit``.

    Each partition starts a window of time, which is audited with a little of its neighbours.
    Partitions may be empty, unordered or overlapping, but only ones that follow time keep the
    windows small. The log is read twice: first for the partitions' times. Where a row's meaning
    depends on earlier ones, as with ``angle="travel"`` or SUMO's output, one worker takes it all.
    """
    if not hasattr(log, "to_delayed"):
        raise TypeError(f"log is a {type(log).__name__}, but not Dask's; see rectlide.audit")
    options = audit_options(clearance, ttc, pet, min_depth, max_gap, max_events)
    overlap = _native.window_overlap(options)
    walls = delayed(as_layout(layout), traverse=False)
    reader = Reader(dict(columns or {}), reading)
    tables = [delayed(reader.table)(part) for part in log.to_delayed()]
    head = _head(tables)
    if reader.read(head.first(0), head).needs_whole:
        parts = [delayed(reader.read)(delayed(joined)(tables))]
    else:
        shared = delayed(head, traverse=False)
        parts = [
            delayed(reader.read)(table, shared, f"partition {number}, ")
            for number, table in enumerate(tables)
        ]
    summaries, spans = zip(*compute(*(delayed(_summary)(part) for part in parts)), strict=True)
    starts = sorted({first for first, last in spans if first <= last})
    windows = []
    for start, end in pairwise([-np.inf, *starts[1:], np.inf]):
        low, high = start - overlap, end + overlap
        pieces = [
            delayed(_piece)(part, low, high)
            for part, (first, last) in zip(parts, spans, strict=True)
            if first <= high and last >= low
        ]
        windows.append((pieces, walls, options, (start, end)))

    def read_series(findings: bytes) -> list[Record]:
        found = compute(*(delayed(_series_window)(*window, findings) for window in windows))
        return [reading for readings in found for reading in readings]

    audited = compute(*(delayed(_audit_window)(*window) for window in windows))
    return as_findings(audited, warnings_of(summaries), read_series if series else None)
