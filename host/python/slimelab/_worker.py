"""A worker process for one scanner's file. bridge.cpp puts a Script behind the plugin ABI."""

import importlib.util
import os
import platform
import re
import sys
import traceback
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType, TracebackType

import numpy as np

from . import _core
from ._functions import origin_of
from ._options import Option, options_of
from ._scanner import BadOption, Declined, Part, Query, Tiling

_FEATURES = ("many-stencils", "count", "count-by", "best-effort", "salt", "bedrock", "groups")
_TILE = Option("tile", 256, "the side of a tile, in anchors")
_LONGEST_SIDE = 512  # of a stencil, in a tile's margin
_SHOWN_FRAMES = 4


class NoScanner(Exception):
    """The file does not keep to the contract."""


class Script:
    def __init__(self, file: str) -> None:
        path = Path(file)
        self._module = module = _import(path)
        self._is_tiled = not hasattr(module, "run")
        function = getattr(module, "scan" if self._is_tiled else "run", None)
        if function is None or not (self._is_tiled or hasattr(module, "plan")):
            raise NoScanner("is not a plugin: it needs scan(tile, stencil), or plan and run")
        self._keywords = options_of(function)
        self._options = [*self._keywords, _TILE] if self._is_tiled else self._keywords

        own_name = path.parent.name if path.name == "scanner.py" else path.stem
        self.name = getattr(module, "NAME", re.sub("[^a-z0-9_]+", "-", own_name.lower()))
        self.version = str(getattr(module, "VERSION", "0.1"))
        self.summary = (module.__doc__ or function.__doc__ or "").strip().partition("\n")[0]
        self.device = getattr(module, "DEVICE", "cpu")
        self.build = f"Python {platform.python_version()}, NumPy {np.__version__}"
        claimed = set(getattr(module, "FEATURES", ()))
        if unknown := claimed - set(_FEATURES):
            raise NoScanner(f"FEATURES is a set of {_FEATURES}, and has {sorted(unknown)}")
        self.features = sum(1 << _FEATURES.index(feature) for feature in claimed)

    def declared_options(self) -> list[tuple[int, str, str, str, str]]:
        return [option.declared() for option in self._options]

    def devices(self) -> tuple[int, str]:
        if not hasattr(self._module, "devices"):
            return 1, ""
        names = list(self._module.devices())
        return len(names), "\n".join(names)

    def select_device(self, index: int) -> None:
        if hasattr(self._module, "select_device"):
            self._module.select_device(index)

    def plan(self, raw: _core.Query, texts: Mapping[str, str]) -> tuple[int, float]:
        query = self._query_of(raw, texts)
        if self._is_tiled:
            return _plan_tiles(query, getattr(self._module, "SECONDS_PER_CELL", 6e-10))
        parts, seconds = self._module.plan(query)
        return int(parts), float(seconds)

    def prepare(self, raw: _core.Query, texts: Mapping[str, str]) -> None:
        query = self._query = self._query_of(raw, texts)
        self._given = {option.keyword: query.options[option.keyword] for option in self._keywords}
        self._stencils = list(query.stencils)
        if self._is_tiled:
            self._tiling = _tiling(query)
        if hasattr(self._module, "prepare"):
            self._module.prepare(query)

    def run(self, index: int, thresholds: list[int], sink: _core.Sink) -> None:
        part = Part(index, thresholds, sink)
        if not self._is_tiled:
            self._module.run(self._query, part, **self._given)
            return
        for number, stencil in enumerate(self._stencils):
            if stencil.threshold != thresholds[number]:
                stencil = self._stencils[number] = replace(stencil, threshold=thresholds[number])
            for tile in self._tiling[index]:
                found = self._module.scan(tile, stencil, **self._given)
                if not isinstance(found, tuple) or len(found) != 3:
                    kind = type(found).__name__
                    raise NoScanner(f"scan must return a tuple of x, z and scores, not this {kind}")
                part.report(tile.seed, found[0], found[1], found[2], number)

    def _query_of(self, raw: _core.Query, texts: Mapping[str, str]) -> Query:
        return Query(raw, {one.keyword: one.read(texts[one.name]) for one in self._options})


def _import(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("__scanner__", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    # From the text, as a cached build may be of another edit within the same second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _tiling(query: Query) -> Tiling:
    if not 1 <= (side := query.options["tile"]) <= 16384:
        raise BadOption(f"tile must be from 1 to 16384, not {side}")
    return query.tiling(side)


def _plan_tiles(query: Query, seconds_per_cell: float) -> tuple[int, float]:
    """A cell takes that long at each anchor, beside some calls of NumPy for each tile."""
    if any(max(stencil.width, stencil.height) > _LONGEST_SIDE for stencil in query.stencils):
        raise Declined(f"a tile has room for stencils of {_LONGEST_SIDE} chunks across")
    parts = len(_tiling(query))
    cells = sum(len(stencil.cells) for stencil in query.stencils)
    tiles = max(parts, query.seed_count)
    return parts, tiles * (4e-5 + cells * 3e-6) + query.anchors * (cells + 4) * seconds_per_cell


def explain(error: BaseException, trace: TracebackType | None) -> str:
    """What a script has raised and where, from its own innermost line outwards."""
    if isinstance(error, NoScanner):
        return str(error)
    frames = traceback.extract_tb(trace)
    libraries = (os.path.dirname(__file__), os.path.dirname(np.__file__), "<frozen ")
    places = [
        f"{origin_of(frame.filename, frame.lineno or 0)}, in {frame.name}: {frame.line}"
        for frame in reversed(frames)
        if not frame.filename.startswith(libraries)
    ]
    what = f"{type(error).__name__}: {error}"[:400]
    where = "; called from ".join(places[:_SHOWN_FRAMES])
    return f"raised {what}; at {where}" if places else f"raised {what}"


def main() -> None:
    # Standard output is for the host's results. Whole lines keep the workers' words apart.
    sys.stdout = os.fdopen(sys.stderr.fileno(), "w", buffering=1, errors="backslashreplace")
    _core.serve("".join(sys.argv[1:]))
