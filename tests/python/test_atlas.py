"""The atlas in archive/README.md follows from the archive's lists."""

import json
import runpy

import pytest


@pytest.fixture(scope="module")
def atlas(source):
    return runpy.run_path(source / "experiments/grow-rectangles.py")


@pytest.mark.parametrize(
    ("file", "size", "counts"),
    [
        ("every-5x5/hits.csv.gz", (5, 5), {(5, 5): 90_331, (6, 5): 0, (5, 6): 0}),
        ("every-4x6/4x7.csv", (4, 7), {(4, 7): 381, (5, 7): 0, (4, 8): 0}),
    ],
)
@pytest.mark.slow
def test_the_lists_grow_into_the_table(atlas, source, file, size, counts):
    hits = atlas["solid"](atlas["read"](source / f"archive/2026-12-29-{file}"), *size)
    assert {(w, h): len(some) for w, h, some in atlas["grown"](hits, *size)} == counts


@pytest.mark.parametrize(("size", "count"), [((4, 6), 721_244), ((6, 4), 1_022_802)])
def test_a_list_too_large_to_keep_has_its_count_and_first_hits(atlas, size, count):
    entry = atlas["entry"](*size)
    (case,) = json.loads((entry / "record.json").read_text())["cases"]
    assert case["count"] == count
    assert len(case["hits_digest"]) == 32
    assert len(atlas["solid"](atlas["read"](entry / "hits.csv"), *size)) == 200


def test_the_list_of_5x5s_has_the_band_that_was_searched_apart(atlas, source):
    record = json.loads((source / "archive/2026-12-26-every-5x5/record.json").read_text())
    band = record["cases"][1]
    region = band["question"]["region"]
    rows = {
        (seed, x, z)
        for seed, x, z in atlas["read"](atlas["entry"](5, 5) / "hits.csv.gz").tolist()
        if 0 <= z - region["z0"] < region["height"]
    }
    assert len(rows) == band["count"] == 3912
    assert {(int(hit["seed"]), hit["x"], hit["z"]) for hit in band["first_hits"]} <= rows
