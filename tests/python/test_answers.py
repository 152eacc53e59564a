"""The known answers, from Python and from the command line."""

import numpy as np
import pytest

import slimelab

SQUARE = {"x0": -500, "z0": -500, "width": 1000, "height": 1000}
SLIMY = {"seed": -2152535657050944081, "radius": 1000}
FIVE = 61692151016558


def box(x0, z0, width, height):
    return {"x0": x0, "z0": z0, "width": width, "height": height}


def all_seeds(pattern, *center):
    return {"seed": "all", "pattern": pattern, "center": center, "radius": 0}


# The keywords, the number of rows, and the start of one of them.
PATTERNS = [
    ({"seed": 0, "pattern": "#", **SQUARE}, 99_994, (0,)),
    ({"seed": 0, "pattern": "2x2", **SQUARE}, 104, (0,)),
    ({"seed": 0, "pattern": "?#?/###/?#?", **SQUARE}, 13, (0,)),
    ({"seed": 0, "pattern": "##./.##/..#", **SQUARE}, 11, (0,)),
    ({"seed": 0, "pattern": "/".join(["." * 8] * 8), **SQUARE}, 1156, (0,)),
    ({"seed": -1, "n": 2, **box(2147483000, -2147483648, 647, 600)}, 44, (-1,)),
    ({"seed": -3558144527798569323, "n": 2, "radius": 99}, 4, (-3558144527798569323, 24, -69)),
    ({"seed": 550986, "pattern": "111.101.111", **box(-5, -5, 10, 10)}, 1, (550986, -4, -3)),
    ({"seed": 193065553238061, "n": 3, **box(1600, 1900, 99, 99)}, 1, (193065553238061, 1644)),
    ({"seed": 233874133088452, "n": 3, **box(978500, 95800, 99, 99)}, 1, (233874133088452, 978518)),
    ({"seed": 0, "pattern": ".", **box(1685, 16531, 1, 1)}, 1, (0, 1685, 16531)),
    (all_seeds("5x5", 51069, 419124), 24, (10358701894766,)),
    (all_seeds("4x4", 325, -533), 46, (15726108879,)),
    (all_seeds(".#.#./#####/#####/.###./..#..", -5, -147), 1181, (22428888508636,)),
    (all_seeds("4x3", 385045, -320008), 1, (268691449327978,)),
    (all_seeds("4x3", -525402, 594189), 16_752, (159150150676543,)),
]

WIDE_PATTERNS = [
    ({"seed": 413563856, "n": 3, "radius": 1_000_000}, 6090, (413563856, -2816, -1989)),
    ({"seed": FIVE, "n": 5, "world": True}, 1, (FIVE, 51069, 419124)),
    ({"seed": FIVE, "n": 4, "world": True}, 4, (FIVE, 51070, 419125)),
    ({"seed": 100103745034619, "n": 4, "world": True}, 2, (100103745034619, 3401, 6058)),
]

RING = {"mask": "chunks", "all_positions": True}
FARMS = [
    ({"seed": 0, **RING, "at_least": 45, **box(-20000, -20000, 40000, 40000)}, 77, (0,)),
    ({**SLIMY, **RING, "at_least": 39}, 34, (SLIMY["seed"], 949, -923, 43)),
    ({**SLIMY, "mask": "chunks", "best": 5}, 5, (SLIMY["seed"], -623, -701, 40)),
    ({**SLIMY, "mask": "chunks", "fewest": True, "best": 3}, 3, (SLIMY["seed"], -965, 56, 3)),
    ({**SLIMY, "best": 5}, 5, (SLIMY["seed"], 246, 483, 10169, 3951, 7741)),
    ({**SLIMY, "fewest": True, "best": 3}, 3, (SLIMY["seed"], -979, -229, 772, -15664, -3650)),
]

DISC = {"mask": "disc:8.25", "all_positions": True}
WORLD_FARMS = [
    ({"seed": FIVE, **RING, "at_least": 54, "radius": 1_874_990}, 63, (FIVE,)),
    (
        {"seed": FIVE, **DISC, "at_least": 55, "radius": 1_875_000},
        4317,
        (FIVE, -176359, 182174, 62),
    ),
]


def flags(keywords):
    for key, value in keywords.items():
        yield "-n" if key == "n" else "--" + key.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def assert_same(cli, command, keywords, count, start):
    result = getattr(slimelab, command)(**keywords)
    rows = [row[:8] for row in result.hits.tolist()]
    assert rows == [tuple(map(int, row[:8])) for row in cli(command, *flags(keywords))]
    assert result.complete
    assert result.count == len(rows) == count
    assert any(row[: len(start)] == start for row in rows)


@pytest.mark.parametrize("known", PATTERNS)
def test_find(cli, known):
    assert_same(cli, "find", *known)


@pytest.mark.slow
@pytest.mark.parametrize("known", WIDE_PATTERNS)
def test_find_far_and_wide(cli, known):
    assert_same(cli, "find", *known)


@pytest.mark.parametrize("known", FARMS)
def test_farm(cli, known):
    assert_same(cli, "farm", *known)


@pytest.mark.parametrize("known", WORLD_FARMS)
def test_farm_in_a_whole_world(cli, gpu, known):
    assert_same(cli, "farm", *known)


def test_is_slime_knows_the_hard_chunks(root):
    known = np.loadtxt(root / "tests/answers/chunks.csv", np.int64, delimiter=",", skiprows=1)
    seed, x, z, slime = known.T
    assert np.array_equal(slimelab.is_slime(seed, x, z), slime)


def test_is_slime_broadcasts():
    x = np.arange(-500, 500, dtype=np.int16)
    maps = slimelab.is_slime(np.array([0, 1])[:, None, None], x, x[:, None])
    assert maps.shape == (2, 1000, 1000)
    hits = slimelab.find(seed=0, pattern="#", **SQUARE).hits
    assert maps[0].sum() == len(hits)
    assert maps[0, hits["z"] + 500, hits["x"] + 500].all()
    assert slimelab.is_slime(0, 1685, 16531) is np.False_
    assert slimelab.is_slime(0, [], []).shape == (0,)


@pytest.mark.parametrize(
    ("typed", "seed"),
    [("Glacier", 1772835215), (" 123 ", 123), ("😀", 1772899), (str(2**63), -1773151197)],
)
def test_a_seed_is_read_as_the_game_reads_it(typed, seed):
    x = np.arange(500)
    assert np.array_equal(slimelab.is_slime(typed, x, 7), slimelab.is_slime(seed, x, 7))
    assert slimelab.find(seed=typed, pattern="#", radius=9).hits["seed"][0] == seed


@pytest.mark.parametrize(
    "arguments", [(1.5, 0, 0), (0, 0.5, 0), (0, 0, 2**31), (0, [1, 2], [1, 2, 3]), ("", 0, 0)]
)
def test_is_slime_refuses_what_it_would_have_to_guess(arguments):
    with pytest.raises(slimelab.BadInput):
        slimelab.is_slime(*arguments)


def test_counts_by_score_are_those_of_the_listed_positions():
    asked = {"seed": 0, "mask": "chunks", "radius": 40, "at_least": 0, "all_positions": True}
    seen = np.bincount(slimelab.farm(**asked).hits["score"])
    rows = slimelab.farm(**asked, count_by="score").counts
    assert {key: count for key, count, *_ in rows.tolist() if count} == {
        score: count for score, count in enumerate(seen) if count
    }
    assert abs(rows["expected"].sum() - 81**2) < 1
