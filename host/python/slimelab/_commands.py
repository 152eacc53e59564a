"""A function for each command. None of them holds the GIL while it works."""

import json
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._functions import file_of
from ._lab import shared_lab
from ._listener import Listener
from ._result import HIT, Result, as_shapes
from ._settings import compact_blocks, plain_settings
from ._types import (
    BadInput,
    LikelySite,
    Map,
    Progress,
    Recovery,
    Report,
    ScannerFailed,
    Spot,
    WriteFailed,
)

PathName: TypeAlias = str | os.PathLike[str]
OnProgress: TypeAlias = Callable[[Progress], object] | bool | None


def find(*, progress: OnProgress = None, **settings: object) -> Result:
    """Finds a pattern of slime chunks in a world, or the seeds that show it.

    >>> find(seed=413563856, pattern="3x3", world=True, nearest=3)

    The usual keywords:
        seed: an int, text as typed in the game, a range, a list of those, or "all".
        save: a world's or a server's folder, or a zip. Or game_version as text, large_biomes,
            edition, slime_salt, simulation_distance and spawn_range.
        pattern: "WxH", rows of # (slime) . (not) ? (any) in a list or joined by /, a file, or
            an array of booleans.
        center, radius: in chunks. Or center_block and radius_blocks, or world=True.
        nearest, count, mismatches, orientations, per_seed: which hits are wanted.
        count_by: "seed", "stencil" or "score", for the result's counts.
        scanner, device, threads: what searches. The fastest is chosen by default. A scanner may be
            a function of a Tile and a Stencil.
        stop_after: seconds after which the search returns what it has.
        out: a run folder to write, from which an interrupted search can be resumed.
        export: files for the game, such as "sites.txt" or "farm.litematic".
        progress: True shows a line on standard error. A function is called with a Progress now and
            then, and what it raises stops the search.

    Raises BadInput, ScannerFailed, WriteFailed, or KeyboardInterrupt at Ctrl-C.
    """
    return _search("find", "", settings, progress)


def farm(*, progress: OnProgress = None, **settings: object) -> Result:
    """Finds where to stand so that the most slime chunks, or the fewest, are in range.

    >>> farm(seed="Glacier", mask="chunks", best=5)

    It takes the keywords of find() for seeds, the region and scanners, and these:
        mask: "blocks" (the default), "chunks", "disc:R", "WxH" or a file; or "spawn", which has
            floors and stand, and is the default with a save or a version.
        best: the number of sites, 10 by default. Or at_least or at_most, for a score.
        fewest: rank the fewest slime chunks first.
        all_positions: list every position, and not only the best of each site.
        frontier: the positions that beat every nearer one.
    """
    return _search("farm", "", settings, progress)


def largest(shape: str, *, progress: OnProgress = None, **settings: object) -> Result:
    """Finds the largest solid rectangles of slime chunks, or the largest groups of joined ones.

    >>> largest("group", seed="Glacier", radius=2000, best=3)

    `shape` is "rectangle" or "group". It takes the keywords of find() for seeds, the region and
    scanners, and these:
        best: the number of shapes, 10 by default.
        min_side: only rectangles that are at least so many chunks each way.
    """
    return _search("largest", shape, settings, progress)


def at(**settings: object) -> list[Spot]:
    """Tells whether a slime can spawn at some blocks, and if not, why and where instead.

    >>> at(seed="Glacier", game_version="1.21.4", block=(100, -58, 200))

    It takes the keywords of find() for the world, and block: X, Y, Z, or a list of those.
    """
    settings["block"] = compact_blocks(settings.get("block"))
    with shared_lab() as lab:
        return lab.at(plain_settings(settings), Spot, Listener())


def map(**settings: object) -> Map:
    """The chunks around a place, with a farm's ring or a pattern, or their odds over many seeds.

    >>> map(seed=0, center_block=(0, 0), radius=20).slime

    It takes the keywords of find() for the world and the region, a pattern or a farm's mask, and
    out: a new .png, .svg or .html file to write.
    """
    with shared_lab() as lab:
        x0, z0, width, odds, caption, draw = lab.map(plain_settings(settings), Listener())
    return Map(np.frombuffer(odds, np.float64).reshape(-1, width), x0, z0, caption, draw)


def scores(**settings: object) -> NDArray[np.int32]:
    """Every score of a region in one world, by [z - z0, x - x0].

    >>> scores(seed=0, mask="chunks", x0=0, z0=0, width=1000, height=1000).max()

    It takes the keywords of find() for the world and the region, and a pattern or a farm's mask.
    """
    return _grid("scores", settings)


def weights(**settings: object) -> NDArray[np.int32]:
    """The weights of a farm's mask or of a pattern, by [dz, dx]. A mask has the player's chunk at
    [height // 2, width // 2].

    >>> weights(mask="chunks").sum()

    Those of "blocks" and "spawn" are for a player at center_block, or in the middle of a chunk.
    """
    return _grid("weights", settings)


def recover(*, progress: OnProgress = None, **settings: object) -> Recovery:
    """Finds the seeds that fit a file of slime chunks, even if a few of those are wrong.

    >>> recover(chunks="seen.txt").world_seeds

    Keywords:
        chunks: a file with x,z on each line, or x,z,0 for a chunk that is not slime.
        mismatches: every seed with up to so many wrong chunks is listed; 2 by default.
        seed: check this seed against the list, and search for none.
        slime_salt: that of the server.
        center, radius: the chunks to advise on. Or center_block and radius_blocks.
    """
    with shared_lab() as lab, Listener(progress) as listener:
        found = lab.recover(plain_settings(settings), listener)
    seeds, site = found.pop("seeds"), found.pop("site")
    return Recovery(
        seeds=np.array(list(seeds), np.int64),
        seed_mismatches=np.array(list(seeds.values()), np.int64),
        site=LikelySite(*site) if site else None,
        **found,
    )


def run(file: PathName | None = None, *, progress: OnProgress = None, **settings: object) -> Result:
    """Runs an experiment file, whose keys the keywords override, or the keywords alone.

    >>> run("experiments/league.yaml", repeats=1, out="runs/league")

    Only `out` makes it write a run folder. `case` picks cases by name or number.
    """
    return _search("run", file or "", settings, progress)


def resume(folder: PathName, *, progress: OnProgress = None, **settings: object) -> Result:
    """Finishes the run in a folder.

    It takes threads, gpus, plugin_dir, time_limit, mpi, stop_after, max_hits, export and trust.
    """
    return _search("resume", folder, settings, progress)


def load(folder: PathName) -> Result:
    """Reads a finished run or an archive entry. One with only its first hits is not complete."""
    return _search("load", folder, {}, None)


def report(folder: PathName) -> Path:
    """Draws the report.html of a finished run or an archive entry anew, and returns it."""
    with shared_lab() as lab:
        return Path(os.fsdecode(lab.draw_report(os.fsencode(folder), Listener())))


def archive(folder: PathName, **settings: object) -> Path:
    """Files a finished run as a new entry, and returns its folder.

    It takes name, out, with_source and all_hits.
    """
    with shared_lab() as lab:
        entry = lab.archive(os.fsencode(folder), plain_settings(settings), Listener())
    return Path(os.fsdecode(entry))


def replay(folder: PathName, *, progress: OnProgress = None, **settings: object) -> Report:
    """Runs an archive entry or a run folder again. It passes if the hits are the stored ones.

    It takes device, threads, gpus, plugin_dir, time_limit, warmup, repeats, race_time, min_time,
    stop_after, out, format, budget, trust, build_sources, case and dry_run.
    """
    return _report("replay", [folder], settings, progress)


def compare(*runs: PathName | Result, **settings: object) -> Report:
    """Ranks the scanners of run folders or results, case by case. It passes if hits agree.

    Its text is a table or, by `format`, "markdown", "csv" or "json". With two runs,
    fail_if_slower="5%" sets a gate that the second must pass, and `baseline` may name a row.
    """
    if not runs:
        raise BadInput("compare needs run folders or results")
    with tempfile.TemporaryDirectory() as parent:
        folders = [_folder_of(one, Path(parent, f"result {n}")) for n, one in enumerate(runs, 1)]
        return _report("compare", folders, settings, None)


def check(
    scanner: PathName | Callable[..., object], *, progress: OnProgress = None, **settings: object
) -> Report:
    """Tests a plugin, given by its file or its name, or a function, for conformance.

    It takes device, option, plugin_dir, threads, time_limit, quick, topic, variant, effort and
    query.
    """
    return _report(
        "check", [file_of(scanner) if callable(scanner) else scanner], settings, progress
    )


def _folder_of(one: PathName | Result, spare: Path) -> PathName:
    """A comparison reads only the record, so that is all that a result needs to write."""
    if not isinstance(one, Result):
        return one
    folder = spare / one.folder.name if one.folder else spare
    folder.mkdir(parents=True)
    (folder / "record.json").write_text(json.dumps(one.record))
    return folder


def _grid(
    command: Literal["scores", "weights"], settings: Mapping[str, object]
) -> NDArray[np.int32]:
    with shared_lab() as lab:
        return np.asarray(lab.grid(command, plain_settings(settings), Listener()))


def _search(
    command: Literal["find", "farm", "largest", "run", "resume", "load"],
    path: PathName,
    settings: Mapping[str, object],
    progress: OnProgress,
) -> Result:
    with shared_lab() as lab, Listener(progress) as listener:
        found = lab.search(command, os.fsencode(path), plain_settings(settings), listener)
        record = json.loads(found.record())
        listing = (case for case in record["cases"] if not case["question"]["count_only"])
        hits = np.empty(sum(case["count"] for case in listing), HIT)
        hits = hits[: found.write_hits(hits.view(np.uint8), listener)]
    has_shapes = any("largest" in case["question"] for case in record["cases"])
    result = Result(
        hits=as_shapes(hits) if has_shapes else hits,
        count=found.count(),
        complete=found.complete(),
        folder=Path(os.fsdecode(found.folder())) if found.folder() else None,
        record=record,
        estimates=json.loads(found.estimates()),
        covered=found.covered(),
        _timings=found.timings(),
    )
    if (failure := found.failure()) is not None:
        kind = WriteFailed if found.has_failed_to_write else ScannerFailed
        raise kind(failure, result)
    found.log_remarks(listener)
    return result


def _report(
    command: Literal["replay", "compare", "check"],
    names: list[PathName],
    settings: Mapping[str, object],
    progress: OnProgress,
) -> Report:
    encoded = [os.fsencode(name) for name in names]
    with shared_lab() as lab, Listener(progress) as listener:
        return Report(*lab.report(command, encoded, plain_settings(settings), listener))
