"""The atlas of rectangles in archive/README.md, from the archive's whole lists.

A rectangle starts with each smaller one. So all of a size are among the hits of a smaller size,
and a test of the chunks that are added finds them. It needs the Python package on its path.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import slimelab

ARCHIVE = Path(__file__).parent.parent / "archive"
Hits = NDArray[np.int64]  # rows of seed, x and z


def entry(width: int, height: int) -> Path:
    return ARCHIVE / f"2026-12-29-every-{width}x{height}"


def read(path: Path) -> Hits:
    return np.loadtxt(path, np.int64, delimiter=",", skiprows=1, usecols=(0, 1, 2))


def solid(hits: Hits, width: int, height: int) -> Hits:
    """The hits at which a whole rectangle of that size is slime."""
    for dx, dz in np.ndindex(width, height):
        hits = hits[slimelab.is_slime(hits[:, 0], hits[:, 1] + dx, hits[:, 2] + dz)]
    return hits


def grown(hits: Hits, width: int, height: int) -> Iterator[tuple[int, int, Hits]]:
    """A size, and each that is a chunk larger than one that exists."""
    yield width, height, hits
    if len(hits) > 0:
        yield from grown(solid(hits, width + 1, height), width + 1, height)
        yield from grown(solid(hits, width, height + 1), width, height + 1)


def summary(hits: Hits) -> str:
    if len(hits) == 0:
        return "none"
    seed, x, z = hits[np.argmin(hits[:, 1] ** 2 + hits[:, 2] ** 2)]
    places = len(np.unique(hits[:, 1] * 2**32 + hits[:, 2]))
    return f"{len(hits):,} at {places:,} places; the nearest is seed {seed} at {x},{z}"


if __name__ == "__main__":
    for start in (5, 5), (4, 6), (6, 4):
        print("From every {}x{}:".format(*start))
        whole = entry(*start) / "hits.csv.gz"
        if not whole.exists():
            print("  the list is not kept; archive/README.md says how to make it again")
            continue
        for width, height, hits in grown(read(whole), *start):
            print(f"  {width}x{height}: {summary(hits)}")
