"""What a scanner in Python gets, and what it may raise. docs/python-scanners.md is the guide."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Declined as Declined
from ._rule import Edition, drawn

_HIT = np.dtype([("seed", "i8"), ("x", "i4"), ("z", "i4"), ("score", "i4"), ("stencil", "u4")])


class BadOption(ValueError):
    """The user's options make no sense, or none for this query."""


@dataclass(frozen=True)
class Stencil:
    """An anchor is a hit if the weights that lie on slime chunks add up to the threshold."""

    width: int
    height: int
    threshold: int
    cells: Sequence[tuple[int, int, int]] = field(repr=False)
    """Each is dx, dz and a weight, for the chunk at the anchor + (dx, dz)."""

    @cached_property
    def weights(self) -> NDArray[np.int32]:
        """The same by [dz, dx], with 0 where there is no cell."""
        grid = np.zeros((self.height, self.width), np.int32)
        for dx, dz, weight in self.cells:
            grid[dz, dx] = weight
        return grid

    @property
    def is_exact(self) -> bool:
        """Whether a hit needs slime under each positive cell, and none under a negative one."""
        return self.threshold == sum(max(weight, 0) for _, _, weight in self.cells)


@dataclass(frozen=True)
class Tile:
    """A rectangle of anchors in one world."""

    seed: int
    x0: int
    z0: int
    width: int
    height: int
    margin: tuple[int, int] = (0, 0)
    """How many chunks further east and south the stencil reaches."""
    slime_salt: int = _core.DEFAULT_SALT
    edition: Edition = "java"

    @cached_property
    def slime(self) -> NDArray[np.bool_]:
        """The chunks of the tile and its margin, by [z - z0, x - x0]."""
        shape = (self.height + self.margin[1], self.width + self.margin[0])
        return drawn(self.seed, self.x0, self.z0, shape, self.slime_salt, self.edition)


class Query:
    """Asks for every hit of the stencils, at a rectangle of anchors, in some worlds."""

    def __init__(self, raw: _core.Query, options: Mapping[str, Any]) -> None:
        self._raw = raw
        self.options = options
        """The value of each of the scanner's options."""
        self.x0, self.z0, self.width, self.height = raw.region()
        self.seed_count = raw.seed_count()
        self.slime_salt, is_bedrock = raw.rule()
        self.edition: Edition = "bedrock" if is_bedrock else "java"
        self.stencils = [
            Stencil(width, height, threshold, np.frombuffer(cells, "i4, i4, i4").tolist())
            for width, height, threshold, cells in raw.stencils()
        ]
        self.stencil = self.stencils[0]
        """The only one, unless the scanner claims the feature many-stencils."""
        self._margin = (
            max(1, *(stencil.width for stencil in self.stencils)) - 1,
            max(1, *(stencil.height for stencil in self.stencils)) - 1,
        )

    @property
    def anchors(self) -> int:
        """Those of all seeds together."""
        return self.seed_count * self.width * self.height

    @cached_property
    def seeds(self) -> list[range]:
        return [range(first, last + 1) for first, last in self._raw.ranges()]

    def seed(self, index: int) -> int:
        """Counts through all ranges of seeds, from 0."""
        if not 0 <= index < self.seed_count:
            raise IndexError(f"the query has {self.seed_count} seeds, and none at {index}")
        return self._raw.seed(index)

    def tile(self, seed: int, x0: int, z0: int, width: int, height: int) -> Tile:
        """One with this query's rule and margin."""
        return Tile(seed, x0, z0, width, height, self._margin, self.slime_salt, self.edition)

    def tiling(self, side: int = 256) -> "Tiling":
        return Tiling(self, side)


class Tiling:
    """A query cut into parts of up to `side` squared anchors. A small region has several seeds in
    a part."""

    _GRAIN = 64  # a smaller tile takes NumPy about as long

    def __init__(self, query: Query, side: int) -> None:
        self._query = query
        self._raw = _core.Tiling(query._raw, side * side, min(side, self._GRAIN))

    def __len__(self) -> int:
        return self._raw.parts()

    def __getitem__(self, part: int) -> list[Tile]:
        if not 0 <= part < len(self):
            raise IndexError(f"there is no part {part}")
        first, count, sides = self._raw.piece(part)
        query = self._query
        return [query.tile(query.seed(index), *sides) for index in range(first, first + count)]


@dataclass(frozen=True)
class Part:
    """One of the independent parts that the scanner has planned, and where its results go."""

    index: int
    thresholds: Sequence[int]
    """For each stencil: its own, or a higher one if slimelab has raised it since."""
    _sink: _core.Sink = field(repr=False)

    @property
    def threshold(self) -> int:
        return self.thresholds[0]

    def report(
        self, seed: ArrayLike, x: ArrayLike, z: ArrayLike, score: ArrayLike, stencil: ArrayLike = 0
    ) -> None:
        """Takes hits, as ints or arrays of them that broadcast."""
        columns = (seed, x, z, score, stencil)
        hits = np.empty(np.broadcast(*columns).shape, _HIT)
        if hits.size == 0:
            return
        for name, column in zip(_HIT.names or (), columns, strict=True):
            if (kind := np.asarray(column).dtype).kind not in "iub":
                raise TypeError(f"a hit's {name} must be an int, not {kind}")
            hits[name] = column
        self._sink.hits(hits.reshape(-1).view(np.uint8))

    @property
    def count_only(self) -> bool:
        """Whether count() may take the place of report()."""
        return self._sink.count_only()

    def count(self, hits: int) -> None:
        self._sink.count(hits)

    def total(self, name: str, value: float) -> None:
        """A figure of the scanner's own. The record keeps its sum over the parts."""
        self._sink.total(name, value)

    def largest(self, name: str, value: float) -> None:
        self._sink.largest(name, value)

    def device_time(self, seconds: float) -> None:
        """Adds to the time that the GPU has spent, by its own clock."""
        self._sink.device_time(seconds)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Times a block, for a race's table."""
        start = time.perf_counter()
        yield
        self._sink.phase_time(name, time.perf_counter() - start)
