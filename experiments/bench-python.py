"""Times what a researcher does from Python: PYTHONPATH=build/python python3 bench-python.py"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import slimelab

RADIUS = 4096
ROUNDS = 7


def shifted_sum(tile: slimelab.Tile, stencil: slimelab.Stencil) -> tuple[NDArray[Any], ...]:
    slime = tile.slime.astype(np.int32)
    scores = np.zeros((tile.height, tile.width), np.int32)
    for dx, dz, weight in stencil.cells:
        scores += weight * slime[dz : dz + tile.height, dx : dx + tile.width]
    z, x = np.nonzero(scores >= stencil.threshold)
    return tile.x0 + x, tile.z0 + z, scores[z, x]


def in_a_loop() -> None:
    stencil = slimelab.Stencil(5, 5, 25, [(dx, dz, 1) for dz in range(5) for dx in range(5)])
    for z0 in range(-RADIUS, RADIUS, 256):
        for x0 in range(-RADIUS, RADIUS, 256):
            shifted_sum(slimelab.Tile(1, x0, z0, 256, 256, (4, 4)), stencil)


def in_workers(threads: int) -> Callable[[], object]:
    region: dict[str, Any] = {
        "x0": -RADIUS,
        "z0": -RADIUS,
        "width": 2 * RADIUS,
        "height": 2 * RADIUS,
    }
    return lambda: slimelab.find(seed=1, n=5, scanner=shifted_sum, threads=threads, **region)


WORK: dict[str, Callable[[], object]] = {
    "a NumPy scanner, called in a loop": in_a_loop,
    "the same in one worker": in_workers(1),
    "the same in two": in_workers(2),
    "a million chunks by bitmap()": lambda: slimelab.bitmap(1, 0, 0, 1000, 1000),
    "a million scores of the ring": lambda: slimelab.scores(seed=1, mask="chunks", radius=500),
    "the same for the mask blocks": lambda: slimelab.scores(seed=1, radius=500),
}


def main() -> None:
    np.empty(
        1 << 24, np.uint8
    )  # once this is freed, malloc keeps small arrays' memory, as in a worker
    seconds: dict[str, list[float]] = {name: [] for name in WORK}
    for _ in range(1 + ROUNDS):
        for name, work in WORK.items():
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    for name, rounds in seconds.items():
        print(f"{1000 * statistics.median(rounds[1:]):8.1f} ms  {name}")


if __name__ == "__main__":
    main()
