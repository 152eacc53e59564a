"""The atlas in archive/README.md follows from the archive's lists."""

import json
import runpy

import pytest


@pytest.fixture(scope="module")
def atlas(source):
    if not (source / "archive/2026-12-29-every-6x4/hits.csv.gz").exists():
        pytest.skip("a package lacks the largest lists")
    return runpy.run_path(source / "experiments/grow-rectangles.py")


@pytest.mark.parametrize(
    ("size", "counts"),
    [
        ((5, 5), {(5, 5): 90_331, (6, 5): 0, (5, 6): 0}),
        ((4, 6), {(4, 6): 721_244, (5, 6): 0, (4, 7): 381, (5, 7): 0, (4, 8): 0}),
        ((6, 4), {(6, 4): 1_022_802, (7, 4): 0, (6, 5): 0}),
    ],
)
def test_the_lists_grow_into_the_table(atlas, size, counts):
    hits = atlas["solid"](atlas["listed"](*size), *size)
    assert {(w, h): len(some) for w, h, some in atlas["grown"](hits, *size)} == counts


def test_the_list_of_5x5s_has_the_band_that_was_searched_apart(atlas, source):
    record = json.loads((source / "archive/2026-12-26-every-5x5/record.json").read_text())
    band = record["cases"][1]
    region = band["question"]["region"]
    rows = {
        (seed, x, z)
        for seed, x, z in atlas["listed"](5, 5).tolist()
        if 0 <= z - region["z0"] < region["height"]
    }
    assert len(rows) == band["count"] == 3912
    assert {(int(hit["seed"]), hit["x"], hit["z"]) for hit in band["first_hits"]} <= rows
