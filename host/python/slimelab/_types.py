"""What the functions return and raise."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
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


@dataclass(frozen=True, eq=False)
class Result:
    """What a search found."""

    hits: NDArray[np.void]
    """The rows of hits.csv, as an array of HIT or of SHAPE. It is empty for a count."""
    count: int
    """The hits of all cases, whether they were listed or only counted."""
    complete: bool
    """Whether these are all the hits there are. Not so for a sample, a dry run, a search that
    was stopped, or a best effort."""
    folder: Path | None
    """The run folder, if `out` asked for one."""
    record: dict[str, Any] = field(repr=False)
    """record.json: what was asked, which scanners ran, and how long they took."""
    estimates: list[dict[str, Any]] = field(repr=False)
    """What each scanner was expected to cost, which is all that a dry run gives."""
    covered: float = 1.0
    """The share of the search that the hits stand for. A best effort vouches for none."""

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


@dataclass(frozen=True)
class LikelySite:
    """The best block for a farm by the odds. Its scores are slime blocks 24 to 128 away."""

    block_x: int
    block_z: int
    expected: float
    lowest: int
    """Over all the seeds, as `highest` is."""
    highest: int


@dataclass(frozen=True, eq=False)
class Recovery:
    """The seeds that fit a list of chunks. It is true if there is one, or the given one fits."""

    fits: bool
    complete: bool
    """Not so if `stop_after` has ended the search, or if more mismatches give too many seeds."""
    seeds: NDArray[np.int64]
    """Their low 48 bits, which decide slime chunks. Those with the fewest mismatches come first."""
    mismatches: int
    """The listed chunks that the first of them gets wrong."""
    world_seeds: dict[int, str] = field(repr=False)
    """Those that the game could have drawn ("random"), or made of a "text"."""
    doubted: list[tuple[int, int]]
    """Listed chunks that one of the likeliest seeds disagrees on, the most doubted first."""
    sure_slime: list[tuple[int, int]] = field(repr=False)
    """Chunks near the centre that are slime in all of the seeds."""
    tests: list[tuple[int, int]]
    """Chunks near the centre whose tests would rule out most seeds."""
    findings: list[str] = field(repr=False)
    """What the command line says. So does print(recovery)."""

    seed_mismatches: NDArray[np.int64] = field(repr=False)
    """Those of each of `seeds`."""

    covered_mismatches: int
    """Every seed with up to so many is listed."""

    site: LikelySite | None
    """The best one near the centre."""

    def __bool__(self) -> bool:
        return self.fits

    def __str__(self) -> str:
        return "\n".join(self.findings)


@dataclass(frozen=True)
class Spot:
    """One block of one world. It is true if a slime can spawn there."""

    seed: int
    block: tuple[int, int, int]
    slime: bool
    """Whether it lies in a slime chunk."""
    biome: str | None
    """None without a version or a save."""
    why_not: list[str]
    nearest: tuple[int, int, int] | None
    """The nearest block where a slime can spawn, if none can here."""

    def __bool__(self) -> bool:
        return not self.why_not


@dataclass(frozen=True)
class Report:
    """The outcome of a replay, a comparison or a check. It is true if that passed."""

    passed: bool
    text: str = field(repr=False)
    """What the command line prints. So does print(report)."""
    rows: list[dict[str, str]] = field(default_factory=list, repr=False)
    """Those of its CSV, by column. A check has one for each topic."""

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Map:
    """The chunks around a place. print() draws it, and so does a notebook."""

    slime: NDArray[np.float64] = field(repr=False)
    """By [z - z0, x - x0]: 0 or 1, or the odds over several seeds."""
    x0: int
    z0: int
    caption: str
    _draw: Callable[[str], bytes] = field(repr=False)

    @property
    def text(self) -> str:
        return self._draw("text").decode()

    @property
    def svg(self) -> str:
        return self._draw("svg").decode()

    @property
    def png(self) -> bytes:
        return self._draw("png")

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Progress:
    """How far one scan has come. A search for the nearest hits or the best sites makes several."""

    title: str
    """Such as "sieve on cpu"."""
    share: float
    """From 0 to 1."""
    anchors_per_second: float
    """0 until it is known, and so is `seconds_left`."""
    seconds_left: float
    is_last: bool
    """This is the scan's last report, whether or not it reached its end."""


class BadInput(ValueError):
    """A keyword or a file cannot be used. The message names it, and the cause."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key
        """The keyword at fault, if there is one."""


class ScannerFailed(RuntimeError):
    """A scanner crashed, hung or was wrong, or none could answer."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result
        """What the other scanners found, and the record of them all."""


class WriteFailed(OSError):
    """The search has its answer, but an export or its run folder could not be written."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result
        """The answer."""
