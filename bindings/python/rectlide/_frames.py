"""Takes the samples of a trajectory log from a pandas or Polars frame."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

REQUIRED = ("time", "cx", "cy", "angle", "length", "width")
NUMBERS = (*REQUIRED, "vx", "vy", "speed")
FIELDS = (*NUMBERS, "id")
# The last word of a title, as in `x (mm)`, `heading_deg` or `timestampMs`.
OTHER_UNIT = re.compile(
    r"(?:[\W_]|(?<=[a-z])(?=[A-Z]))"
    r"(?i:[mµun]s|millis|(?:[mck]m|ft)(?:/[sh])?|kmh|kph|mph|deg|degrees|°)\W*$"
)


@dataclass(frozen=True)
class Rows:
    """Samples as plain arrays, in the order of ``NUMBERS``. An unknown velocity is NaN."""

    ids: NDArray[np.object_]
    values: NDArray[np.float64]

    @property
    def times(self) -> NDArray[np.float64]:
        return self.values[:, 0]

    def between(self, start: float, end: float) -> "Rows":
        kept = (self.times >= start) & (self.times <= end)
        return Rows(self.ids[kept], self.values[kept])


def _numbers(field: str, series: nw.Series[Any]) -> NDArray[np.float64]:
    wanted = "seconds, datetimes or durations" if field == "time" else "numbers"
    refusal = ValueError(f"column {series.name!r} holds {series.dtype}; expected {wanted}")
    if field == "time" and series.dtype == nw.Datetime:
        series = series.dt.timestamp("us") / 1e6
    elif field == "time" and series.dtype == nw.Duration:
        series = series.dt.total_microseconds() / 1e6
    elif series.dtype.is_temporal():
        raise refusal
    elif OTHER_UNIT.search(str(series.name)):
        raise ValueError(
            f"column {series.name!r} names another unit; a frame has to be in seconds, metres "
            "and radians, so convert and rename it"
        )
    try:
        return np.asarray(series.cast(nw.Float64).fill_null(np.nan).to_numpy(), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise refusal from error


def _name(value: object) -> str:
    """Spell an id, or nothing for NaN. One missing value makes pandas store integers as floats."""
    if isinstance(value, float) and (np.isnan(value) or value.is_integer()):
        return "" if np.isnan(value) else str(int(value))
    return str(value).strip()


def read_frame(native: Any, columns: Mapping[str, str], place: str = "") -> Rows:
    """Take the samples from a frame whose titles may be in any case. ``place`` is for messages."""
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

    def column(field: str) -> nw.Series[Any]:
        if (title := titles.get(columns.get(field, field))) is None:
            raise ValueError(
                f"no column {columns.get(field, field)!r} among {frame.columns}; name it with "
                f"columns={{{field!r}: ...}}, or call reset_index() if it is the index"
            )
        series: nw.Series[Any] = frame[title]
        return series

    motion = {"vx", "vy", "speed"} & set(columns) or {"vx", "vy", "speed"} & set(titles)
    if motion & {"vx", "vy"}:
        motion |= {"vx", "vy"}
    values = np.full((len(frame), len(NUMBERS)), np.nan)
    for index, field in enumerate(NUMBERS):
        if field in REQUIRED or field in motion:
            values[:, index] = _numbers(field, column(field))
    ids = np.array([_name(value) for value in column("id").to_list()], dtype=object)
    has_no_id = column("id").is_null().to_numpy() | (ids == "")
    missing = np.column_stack([~np.isfinite(values[:, : len(REQUIRED)]), has_no_id])
    if missing.any():
        row, index = np.argwhere(missing)[0]
        raise ValueError(f"{place}row {row}: {(*REQUIRED, 'id')[index]} is missing or not finite")
    if np.abs(values[:, 3]).max(initial=0) > 2 * np.pi + 0.01:
        warnings.warn("angles go past 2π; they are read as radians, not degrees", stacklevel=3)
    return Rows(ids, values)
