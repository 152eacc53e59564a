"""What a search returns."""

import csv
import html
import io
import textwrap
from collections import namedtuple
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_COLUMNS = ("seed", "x", "z", "score", "block_x", "block_z", "case", "stencil", "block_y")

HIT = np.dtype([(name, np.int64) for name in _COLUMNS])
"""The numeric columns of hits.csv, and the height to stand at. All have 64 bits, so that x * x
does not overflow."""


_SHAPE_COLUMNS = (*_COLUMNS[:4], "width", "height", "case", "block_x", "block_z", "block_y")

SHAPE = np.dtype([(name, np.int64) for name in _SHAPE_COLUMNS])
"""The same for the largest rectangles or groups."""


def as_shapes(hits: NDArray[np.void]) -> NDArray[np.void]:
    """Unpacks the bounding boxes that stand in place of stencils, as Row does in the library."""
    shapes = np.empty(len(hits), SHAPE)
    for name in set(_COLUMNS) & set(_SHAPE_COLUMNS):
        shapes[name] = hits[name]
    shapes["width"] = hits["stencil"] // 256 + 1
    shapes["height"] = hits["stencil"] % 256 + 1
    return shapes


COUNT = np.dtype(
    [("key", np.int64), ("count", np.uint64), ("expected", np.float64), ("case", np.int64)]
)
"""The columns of counts.csv. The key is the seed, the stencil or the score."""


_SHOWN_ROWS = 10
_TIMING_TYPES = {"case": int, "threads": int, "round": int, "warmup": bool, "anchors": float}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a search found. It is a sequence of its hits, or of its counts if it has `count_by`, so
    pandas.DataFrame(result) works. It is true if it has counted or listed a hit."""

    hits: NDArray[np.void]
    """The rows of hits.csv, as an array of HIT or of SHAPE. It is empty for a count."""
    count: int
    """The hits of all cases, whether they were listed or only counted."""
    complete: bool
    """Whether these are all the hits there are. Not so for a sample, a dry run, a search that
    was stopped, or a best effort."""
    folder: Path | None
    """The run folder, if `out` asked for one."""
    record: dict[str, Any]
    """record.json: what was asked, which scanners ran, and how long they took."""
    estimates: list[dict[str, Any]]
    """What each scanner was expected to cost, which is all that a dry run gives."""
    covered: float = 1.0
    """The share of the search that the hits stand for. A best effort vouches for none."""
    _timings: str = ""

    @cached_property
    def counts(self) -> NDArray[np.void]:
        """The answer to a search with `count_by`, as an array of COUNT."""
        rows = [
            (int(key), count, expected, number)
            for number, case in enumerate(self.record["cases"], 1)
            if (columns := case.get("counts"))
            for key, count, expected in zip(
                columns["keys"], columns["count"], columns["expected"], strict=True
            )
        ]
        return np.array(rows, COUNT)

    @cached_property
    def timings(self) -> NDArray[np.void]:
        """The rows of timings.csv: one for each right round of each scanner."""
        header, *rows = csv.reader(io.StringIO(self._timings))
        columns = [_column(name, [row[at] for row in rows]) for at, name in enumerate(header)]
        array = np.empty(
            len(rows), [(name, one.dtype) for name, one in zip(header, columns, strict=True)]
        )
        for name, column in zip(header, columns, strict=True):
            array[name] = column
        return array

    @property
    def _rows(self) -> NDArray[np.void]:
        is_by_keys = any("count_by" in case["question"] for case in self.record["cases"])
        return self.counts if is_by_keys else self.hits

    def __bool__(self) -> bool:
        return self.count > 0

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        """A row, some rows, or a column by its name."""
        return self._rows[index]

    def __iter__(self) -> Iterator[Any]:
        """Named tuples."""
        rows = self._rows
        make = _row_type(rows.dtype.names)._make
        for start in range(0, len(rows), 1 << 16):
            yield from map(make, rows[start : start + (1 << 16)].tolist())

    def __repr__(self) -> str:
        return f"<slimelab.Result: {self._summary()}>"

    def _repr_html_(self) -> str:
        rows = self._rows
        more = f" The first {_SHOWN_ROWS} rows:" if len(rows) > _SHOWN_ROWS else ""
        return html_table(
            f"{self._summary()}.{more}", rows.dtype.names or (), rows[:_SHOWN_ROWS].tolist()
        )

    def _summary(self) -> str:
        cases = self.record["cases"]
        if not cases:
            return "a dry run"
        asked = (
            textwrap.shorten(cases[0]["title"], 120) if len(cases) == 1 else f"{len(cases)} cases"
        )
        hits = f"{self.count:,} hit{'' if self.count == 1 else 's'}"
        return f"{hits}{'' if self.complete else ', NOT complete,'} for {asked}"


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names)


def _column(name: str, cells: list[str]) -> NDArray[Any]:
    if name in _TIMING_TYPES or name.endswith("_seconds"):
        return np.array([cell or "nan" for cell in cells], float).astype(
            _TIMING_TYPES.get(name, float)
        )
    return np.array(cells, str)


def html_table(caption: str, names: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        texts = (
            "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell)
            for cell in cells
        )
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    table = f"<table>{line('th', names)}{body}</table>" if body else ""
    return f"<p>{html.escape(caption)}</p>{table}"
