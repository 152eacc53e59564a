"""The largest rectangles and groups, against brute force and known answers."""

import csv
import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

import slimelab

COLUMNS = ["seed", "x", "z", "score", "width", "height"]
MARGIN = 24


def rows_of(result):
    return result.hits[COLUMNS].tolist()


def slime_chunks(seed, x0, z0, width, height, rule):
    x, z = np.mgrid[x0 - MARGIN : x0 + width + MARGIN, z0 - MARGIN : z0 + height + MARGIN]
    slime = slimelab.is_slime(seed, x, z, **rule)
    return set(zip(x[slime].tolist(), z[slime].tolist(), strict=True))


def all_groups(slime, _min_side):
    left = set(slime)
    while left:
        group = [left.pop()]
        for x, z in group:
            for chunk in {(x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)} & left:
                left.remove(chunk)
                group.append(chunk)
        xs, zs = zip(*group, strict=True)
        yield (*min(group), len(group), max(xs) - min(xs) + 1, max(zs) - min(zs) + 1)


def all_rectangles(slime, min_side):
    def solid(x, z, width, height):
        return all((x + dx, z + dz) in slime for dx in range(width) for dz in range(height))

    for x, z in slime:
        width = min_side
        while solid(x, z, width, min_side):
            height = min_side
            while solid(x, z, width, height + 1):
                height += 1
            sides = [(x - 1, z, 1, height), (x + width, z, 1, height), (x, z - 1, width, 1)]
            if not any(solid(*side) for side in sides):
                yield (x, z, width * height, width, height)
            width += 1


def brute_force(shape, seeds, region, best, min_side=1, **rule):
    x0, z0, width, height = region
    rows = []
    for seed in seeds:
        slime = slime_chunks(seed, *region, rule)
        shapes = (all_groups if shape == "group" else all_rectangles)(slime, min_side)
        rows += [(seed, *s) for s in shapes if 0 <= s[0] - x0 < width and 0 <= s[1] - z0 < height]

    def rank(row):
        seed, x, z, score, across, _ = row
        distance = (x - x0 - width // 2) ** 2 + (z - z0 - height // 2) ** 2
        return (-score, distance, x, z, seed, across)

    return sorted(rows, key=rank)[:best]


def ask(shape, seeds, region, best, **more):
    where = dict(zip(["x0", "z0", "width", "height"], region, strict=True))
    return rows_of(slimelab.largest(shape, seed=seeds, best=best, **where, **more))


@pytest.mark.parametrize("shape", ["rectangle", "group"])
def test_random_questions_equal_brute_force(shape):
    dice = random.Random(19)
    rows = 0
    for _ in range(40):
        rule = dice.choice([{}, {}, {"slime_salt": -77}, {"edition": "bedrock"}])
        seeds = [0] if "edition" in rule else dice.sample(range(-99, 99), dice.choice([1, 1, 3]))
        start = dice.choice([-20, 1_000_000, -(2**31) + 64])
        region = (start, dice.randint(-99, 99), dice.choice([1, 9, 150]), dice.randint(1, 120))
        best = dice.choice([1, 3, 10, 500])
        if shape == "rectangle" and dice.random() < 0.3:
            rule = {**rule, "min_side": 2}
        scanner = "auto" if "edition" in rule else dice.choice(["auto", "direct"])
        expected = brute_force(shape, seeds, region, best, **rule)
        assert ask(shape, seeds, region, best, scanner=scanner, **rule) == expected, (seeds, region)
        rows += len(expected)
    assert rows > 1000


@pytest.mark.parametrize("scanner", ["direct", "tiled", "fft", "probe", "sieve", "density"])
def test_every_scanner_serves_rectangles(scanner):
    region = (-100, -100, 200, 200)
    found = ask("rectangle", [7], region, 12, scanner=scanner, device="cpu")
    assert found == brute_force("rectangle", [7], region, 12)


@pytest.mark.parametrize(
    ("shape", "seed", "x", "z"),
    [
        ("group", 22743848071450, -19795900, -1000),  # a row of 15
        ("rectangle", 799593699868, 2000, -64936578),  # a column of 17
        ("group", 268691449327978, 385045, -320008),  # a 4x3 that needs the redraw
        ("rectangle", 268691449327978, 385045, -320008),
    ],
)
@pytest.mark.filterwarnings("ignore:.*leaves the world")
def test_a_shape_belongs_to_the_region_of_its_first_chunk(shape, seed, x, z):
    winner = brute_force(shape, [seed], (x - 4, z - 8, 9, 17), 1)[0]
    _, x, z, score, *_ = winner
    assert score >= 12
    assert ask(shape, [seed], (x, z, 1, 1), 1) == [winner]
    assert ask(shape, [seed], (x - 30, z - 30, 31, 31), 1) == [winner]
    beside = (x + 1, z - 30, 60, 60)
    assert ask(shape, [seed], beside, 5) == brute_force(shape, [seed], beside, 5)


@pytest.mark.parametrize("shape", ["rectangle", "group"])
def test_known_answers(shape, root):
    with (root / "tests/answers/largest-seed61692151016558-radius20000.csv").open() as file:
        known = [tuple(map(int, row[1:])) for row in csv.reader(file) if row[0] == shape]
    found = slimelab.largest(shape, seed=61692151016558, radius=20_000, best=20)
    assert [row[1:] for row in rows_of(found)] == known
    assert found.hits.dtype == slimelab.SHAPE
    assert found.complete

    winner = {"group": (1, 1766, -1506, 15, 5, 7), "rectangle": (1, 75, 433, 8, 1, 8)}[shape]
    assert rows_of(slimelab.largest(shape, seed=1, best=1)) == [winner]


def test_the_largest_rectangles_of_a_world(gpu):
    rows = rows_of(slimelab.largest("rectangle", seed=1, world=True, best=4))
    assert sorted(row[3:] for row in rows[:3]) == [(13, 1, 13), (13, 1, 13), (13, 13, 1)]
    assert rows[3][3] == 12


def test_a_search_of_all_seeds():
    found = slimelab.largest(
        "rectangle", seed="all", center=(51069, 419124), radius=0, min_side=4, best=24
    )
    assert {row[1:] for row in rows_of(found)} == {(51069, 419124, 25, 5, 5)}
    assert 61692151016558 in found.hits["seed"]


def test_the_program_prints_the_table_and_draws_the_winner(root):
    def printed(*words):
        command = [root / "bin/slimelab", "largest", "group", "--seed", "1", "--best", "2", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert printed("--format", "csv").splitlines()[:2] == [",".join(COLUMNS), "1,1766,-1506,15,5,7"]
    first = json.loads(printed("--format", "json"))["hits"][0]
    assert [first[name] for name in COLUMNS] == ["1", 1766, -1506, 15, 5, 7]
    table = printed()
    assert "chunk 1766,-1506: a group of 15 chunks" in table
    assert table.count("##") == 15 + 1  # and one in the key


@pytest.mark.parametrize("shape", ["rectangle", "group"])
def test_a_stopped_search_says_so_and_resumes(shape):
    asked = {"seed": 3, "radius": 5000, "best": 4}
    stopped = slimelab.largest(
        shape, **asked, scanner="direct", device="cpu", threads=1, stop_after=0.1, out="run"
    )
    assert not stopped.complete
    assert stopped.covered < 0.9
    assert len(stopped.hits) == 4
    assert rows_of(slimelab.resume("run", threads=2)) == rows_of(slimelab.largest(shape, **asked))


def test_an_experiment_is_stored_archived_and_replayed():
    Path("e.yaml").write_text(
        "seeds: 1..3\nradius: 300\nbest: 3\ndevices: cpu\ncases:\n"
        "  - {largest: group, scanners: [direct, groups]}\n"
        "  - {largest: rectangle, min-side: 2}\n"
    )
    result = slimelab.run("e.yaml", out="run")
    with Path("run/hits.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header == [*COLUMNS, "case"]
    assert [tuple(map(int, row)) for row in rows] == result.hits[header].tolist()
    assert len(rows) == 6
    assert "a group of" in Path("run/report.html").read_text()
    assert slimelab.replay(slimelab.archive("run")).passed


def test_a_sample_lists_each_rectangle_once():
    rows = rows_of(slimelab.largest("rectangle", seed=2, radius=700, best=300, sample=10_000))
    assert len(rows) == len(set(rows)) > 300
    assert rows[:300] == rows_of(slimelab.largest("rectangle", seed=2, radius=700, best=300))


def test_the_winner_is_exported():
    slimelab.largest("group", seed=1, best=1, export="group.csv")
    assert len(Path("group.csv").read_text().splitlines()) == 1 + 15


@pytest.mark.parametrize(
    ("shape", "settings", "message"),
    [
        ("square", {}, "rectangle"),
        ("group", {"min_side": 2}, "a group has no sides"),
        ("rectangle", {"min_side": 0}, "min.side"),
        ("rectangle", {"pattern": "2x2"}, "does not go with"),
        ("group", {"count_by": "seed"}, "does not go with"),
        ("group", {"scanner": "sieve"}, "does not find groups"),
        ("group", {"x0": 2**31 - 70, "z0": 0, "width": 9, "height": 9}, "64 chunks more"),
    ],
)
def test_bad_input_names_its_cause(shape, settings, message):
    with pytest.raises(slimelab.BadInput, match=message):
        slimelab.largest(shape, seed=1, **settings)


def test_shapes_share_no_experiment_with_patterns():
    Path("e.yaml").write_text("seeds: 1\ncases: [{largest: group}, {pattern: 2x2}]\n")
    with pytest.raises(slimelab.BadInput, match="in all cases or in none"):
        slimelab.run("e.yaml")
