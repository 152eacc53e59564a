"""What the functions return and raise."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._result import Result, html_table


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
    rows: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """Those of its CSV, by column, with None for an empty cell. A check has one for each topic."""

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.rows[index]

    def _repr_html_(self) -> str:
        names = [name for name in (self.rows or [{}])[0] if any(row[name] for row in self.rows)]
        rows = ([row[name] for name in names] for row in self.rows)
        return html_table("It passed." if self.passed else "It failed.", names, rows)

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
