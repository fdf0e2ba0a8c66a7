"""Takes the samples of a trajectory log from a pandas or Polars frame."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from rectlide import _native

TEXTS = ("id", "class", "group", "lane", "edge")
OPTIONAL = ("speed", "vx", "vy", "frame", "qx", "qy", "qz", "qw")
# The last word of a title, as in `x (mm)`, `heading_deg` or `timestampMs`.
OTHER_UNIT = re.compile(
    r"(?:[\W_]|(?<=[a-z])(?=[A-Z]))"
    r"(?i:[mµun]s|millis|(?:[mck]m|ft)(?:/[sh])?|kmh|kph|mph|deg|degrees|°)\W*$"
)
PAST_A_TURN = "angles go past 2π; they are read as radians, not degrees"

Column = NDArray[np.float64] | list[str]


@dataclass(frozen=True)
class Rows:
    """Samples as the compiled module gives and takes them: three names and nine numbers each."""

    names: NDArray[np.object_]
    values: NDArray[np.float64]

    @property
    def times(self) -> NDArray[np.float64]:
        return self.values[:, 0]

    def between(self, start: float, end: float) -> "Rows":
        kept = (self.times >= start) & (self.times <= end)
        return Rows(self.names[kept], self.values[kept])


def in_order(pieces: Sequence[Rows]) -> tuple[list[str], NDArray[np.float64]]:
    """Join rows in any order, for the compiled module."""
    names = np.concatenate([piece.names for piece in pieces])
    values = np.concatenate([piece.values for piece in pieces])
    order = np.argsort(values[:, 0], kind="stable")
    return names[order].ravel().tolist(), values[order]


@dataclass(frozen=True)
class Table:
    """A frame's columns as numbers or text. One that holds no field is empty."""

    columns: dict[str, Column]
    count: int
    notes: list[str]

    def first(self, count: int) -> "Table":
        count = min(self.count, count)
        return Table({title: it[:count] for title, it in self.columns.items()}, count, [])


def joined(tables: Sequence[Table]) -> Table:
    """Return the rows of several parts of one frame."""
    filled = [table for table in tables if table.count] or tables[:1]

    def column(title: str) -> Column:
        parts = [table.columns[title] for table in filled]
        if isinstance(parts[0], list):
            return [str(cell) for part in parts for cell in part]
        return np.concatenate(parts)

    shared = [title for title in filled[0].columns if all(title in it.columns for it in filled)]
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    return Table({title: column(title) for title in shared}, sum(it.count for it in filled), notes)


@dataclass(frozen=True)
class Part:
    """What the reader made of a table."""

    rows: Rows
    doubts: bytes
    notes: list[str]
    needs_whole: bool
    """Whether a row's meaning depends on others, so that the log cannot be read in parts."""


def warnings_of(parts: Sequence[Part]) -> list[str]:
    """Return the warnings that the whole log would draw as a file."""
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    return [*notes, *_native.frame_warnings([part.doubts for part in parts])]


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
            f"column {series.name!r} names another unit; a frame's titles may name only seconds, "
            "metres and radians, so rename it, and convert it or give its unit as a keyword"
        )
    try:
        return np.asarray(series.cast(nw.Float64).fill_null(np.nan).to_numpy(), dtype=np.float64)
    except (TypeError, ValueError, nw.exceptions.NarwhalsError) as error:
        raise refusal from error


def _texts(series: nw.Series[Any]) -> list[str]:
    def spelled(value: object) -> str:
        # One missing value makes pandas store integers as floats.
        if isinstance(value, float) and (np.isnan(value) or value.is_integer()):
            return "" if np.isnan(value) else str(int(value))
        return str(value).strip()

    cells = zip(series.to_list(), series.is_null().to_list(), strict=True)
    return ["" if is_null else spelled(value) for value, is_null in cells]


@dataclass(frozen=True)
class Reader:
    """Reads frames with the options of a file."""

    columns: Mapping[str, str]
    reading: Mapping[str, Any]

    def _mapping(self) -> list[tuple[str, str]]:
        return [(field, str(title)) for field, title in self.columns.items()]

    def table(self, native: Any) -> Table:
        """Take the columns that may hold a field."""
        frame = nw.from_native(native, pass_through=True)
        if not isinstance(frame, nw.DataFrame):
            raise TypeError(
                f"log is a {type(native).__module__}.{type(native).__name__}; expected a path, or "
                "a pandas or Polars frame. Collect a lazy frame, and give Dask's to "
                "rectlide.dask.audit"
            )
        titles = [str(title) for title in frame.columns]
        matches = _native.frame_fields(titles, self._mapping(), dict(self.reading))
        table = Table({}, len(frame), [])
        rivals: dict[str, dict[int, Any]] = {}
        for title, match in zip(frame.columns, matches, strict=True):
            if match is None:
                table.columns[str(title)] = []
            else:
                # Of `time` and `time_ms`, or `x` and `X`, the one that was asked for is meant.
                field, rank = match
                held = rivals.setdefault(field, {}).setdefault(rank, title)
                if held != self.columns.get(field, field) and self._is_asked(field, title):
                    rivals[field][rank] = title
        rivals.pop("date", None)
        for field, ranked in rivals.items():
            self._take(field, [frame[ranked[rank]] for rank in sorted(ranked)], table)
        kept = {title: table.columns[title] for title in titles if title in table.columns}
        return Table(kept, table.count, table.notes)

    def _is_asked(self, field: str, title: Any) -> bool:
        if field in self.columns:
            return bool(title == self.columns[field])
        return str(title).strip().lower() == field

    def _take(self, field: str, rivals: list[nw.Series[Any]], table: Table) -> None:
        for number, series in enumerate(rivals, 1):
            try:
                cells = _texts(series) if field in TEXTS else _numbers(field, series)
            except ValueError as error:
                has_stand_in = number < len(rivals) or any(
                    str(it.name) in table.columns for it in rivals
                )
                is_spare = has_stand_in or field in OPTIONAL
                if field in self.columns or self._is_asked(field, series.name) or not is_spare:
                    raise
                table.notes.append(f"a column is left out: {error}")
                continue
            table.columns[str(series.name)] = cells

    def read(self, table: Table, head: Table | None = None, place: str = "") -> Part:
        """Read a table, or a part of the log that starts with ``head``. ``place`` names it."""
        whole = table if head is None else joined([head, table])
        skipped = None if head is None else head.count
        try:
            names, values, doubts, needs_whole = _native.read_frame(
                list(whole.columns.items()),
                whole.count,
                skipped,
                self._mapping(),
                dict(self.reading),
            )
        except ValueError as error:
            if "more than a full turn" not in str(error):
                raise ValueError(self._reworded(str(error), skipped or 0, place)) from None
            in_radians = Reader(self.columns, {**self.reading, "angle": "radians"})
            noted = Table(table.columns, table.count, [*table.notes, PAST_A_TURN])
            return in_radians.read(noted, head, place)
        rows = Rows(np.array(names, dtype=object).reshape(-1, 3), values)
        return Part(rows, doubts, table.notes, needs_whole)

    @staticmethod
    def _reworded(message: str, skipped: int, place: str) -> str:
        """Turn the reader's words for a file into those for a frame, whose rows count from 0."""
        if missing := re.search(r"no column for (\w+); (.*)", message):
            return f"no column {missing[1]!r}; {missing[2]}; call reset_index() if it is the index"
        message = re.sub(r'^the frame, line 1(, value ".*?")?: ', "", message)
        message = re.sub(r"\bline (\d+)", lambda it: f"row {int(it[1]) - 2 - skipped}", message)
        message = re.sub(r', column "(.*?)", value "":', r": \1 is missing;", message)
        return place + message.removeprefix("the frame, ")
