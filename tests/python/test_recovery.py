"""`recover` keeps the true seed, from lists as people keep them."""

import json
from pathlib import Path

import numpy as np
import pytest

import slimelab

ONE_WRONG = """-20,59 75,30 65,6 9,-55 71,55 60,-67 75,77 2,29 -26,-58 -69,28 -10,41 -50,14
8,-67 59,-26 -97,67 69,96 44,68 80,-8 -41,32 12,39 -58,54 15,-71 -99,-39 50,63"""
TRUE_SEED = 268235367149720


def recovered(text, **settings):
    Path("seen.txt").write_text(text)
    return slimelab.recover(chunks="seen.txt", **settings)


def test_a_relative_that_fits_the_wrong_chunk_does_not_hide_the_true_seed():
    found = recovered(ONE_WRONG)
    assert np.bincount(found.seed_mismatches).cumsum().tolist() == [180, 2180, 13662]
    assert found.seed_mismatches[found.seeds == TRUE_SEED].tolist() == [1]
    rows = list(zip(found.seed_mismatches, found.seeds, strict=True))
    assert rows == sorted(rows)
    assert (found.complete, found.mismatches, found.covered_mismatches) == (True, 0, 2)
    assert (12, 26) not in found.sure_slime
    assert slimelab.is_slime(found.seeds[:, None], *np.array(found.sure_slime).T).all()


def test_odds_and_the_best_site_weigh_each_mismatch(shell):
    found = recovered(ONE_WRONG, center=(10, 20), radius=2)
    weights = 200.0**-found.seed_mismatches
    report = json.loads(shell("slimelab recover --chunks seen.txt --format json").stdout)
    for test in report["tests"]:
        slime = slimelab.is_slime(found.seeds, test["x"], test["z"])
        assert test["odds"] == pytest.approx(np.average(slime, weights=weights))

    x, z = np.arange(0, 21)[:, None], np.arange(10, 31)
    slime = slimelab.is_slime(found.seeds[:, None, None], x, z)
    odds = np.average(slime, 0, weights)

    def ring(block_x, block_z):
        squared = (np.arange(0, 336)[:, None] - block_x) ** 2 + (np.arange(160, 496) - block_z) ** 2
        return ((squared > 24**2) & (squared <= 128**2)).reshape(21, 16, 21, 16).sum((1, 3))

    site = found.site
    scores = (slime * ring(site.block_x, site.block_z)).sum((1, 2))
    assert (site.lowest, site.highest) == (scores.min(), scores.max())
    assert site.expected == pytest.approx(np.average(scores, weights=weights))
    others = [(odds * ring(a, b)).sum() for a in range(128, 208, 3) for b in range(288, 368, 3)]
    assert site.expected >= max(others) - 1e-6

    shell("slimelab recover --chunks seen.txt --format csv > seeds.csv")
    drawn = shell("slimelab map --seed-file seeds.csv --center 10,20 --radius 2").stdout
    assert (
        drawn.splitlines()[3]
        in shell("slimelab recover --chunks seen.txt --center 10,20 --radius 2").stdout
    )
    assert "are candidates" in shell("slimelab farm --seed-file seeds.csv --radius 0").stderr


@pytest.mark.parametrize("batch", range(5))
@pytest.mark.slow
def test_the_true_seed_is_in_every_complete_answer(batch):
    random = np.random.default_rng(batch)
    complete = 0
    for _ in range(100):
        seed, reach = int(random.integers(2**48)), int(random.choice([30, 100, 1000]))
        x, z = np.unique(random.integers(-reach, reach, (2000, 2)), axis=0).T
        slime = slimelab.is_slime(seed, x, z)
        count, wrong = random.integers(20, 41), random.integers(3)
        picked = [
            *random.choice(np.flatnonzero(slime), count - wrong, replace=False),
            *random.choice(np.flatnonzero(~slime), wrong, replace=False),
        ]
        found = recovered("".join(f"{x[i]},{z[i]}\n" for i in picked), radius=4)
        complete += found.complete
        assert not found.complete or found.seed_mismatches[found.seeds == seed].tolist() == [wrong]
        assert all(slimelab.is_slime(seed, *chunk) for chunk in found.sure_slime)
    assert complete > 95


def test_an_answer_says_which_levels_it_covers():
    found = recovered(" ".join(ONE_WRONG.split()[:13]), radius=2)
    assert (found.complete, found.covered_mismatches, found.sure_slime) == (False, 1, [])
    assert "covers up to 1 chunk wrong, and not the 2 allowed" in str(found)
    assert found.tests


CHUNKS = [(-3, 4), (12, 40), (5, -6)]
BLOCKS = [(16 * x + 3, 16 * z + 9) for x, z in CHUNKS]


def listed(text):
    Path("seen.txt").write_text(text)
    case = slimelab.find(seed=[1, 2], chunks="seen.txt").record["cases"][0]
    return case["question"]["region"], case["question"]["stencils"]


@pytest.mark.parametrize(
    "text",
    [
        "-3,4 12,40 5,-6",
        "-3,4, 12,40, 5,-6",
        "-3:4 12:40\n5:-6",
        "-3:4,12:40,5:-6",
        "-3,4; 12,40; 5,-6 ; seen twice",
        "(-3,4), (12, 40), (5,-6)",
        "[-3, 4] [12, 40]\n[5, -6]",
        "-3 4 slime\n12 40 Slime\n5 -6 slime",
        ",-3,4,\n,12,40,\n,,,\n,5,-6,",
        "".join(f"{x},-58,{z}\n" for x, z in BLOCKS),
        "".join(f"{x}.5 12 {z}\n" for x, z in BLOCKS),
        "".join(f"XYZ: {x}.0 / 12.0 / {z}.0\n" for x, z in BLOCKS),
        "X,Y,Z\n" + "".join(f"{x},0,{z}\n" for x, z in BLOCKS),
        json.dumps([{"name": "a", "x": x, "y": 3, "z": z} for x, z in BLOCKS]),
        "sets:gui.xaero_default\nwaypoint:Home:H:0:64:0:1:false:0:a\n"
        + "".join(f"waypoint:Slime::{x}:~:{z}:10:false:0:a\n" for x, z in BLOCKS),
        "subworlds:\nname:a,x:0,z:0,y:9,dimensions:the_nether#\n"
        + "".join(f"name:a,x:{x},z:{z},y:9,dimensions:overworld#\n" for x, z in BLOCKS),
    ],
    ids=lambda text: text[:24],
)
def test_lists_as_people_keep_them(text):
    assert listed(text) == listed("-3,4\n12,40\n5,-6\n")


def test_words_for_no_slime_and_blocks_beyond_the_last_chunk():
    assert listed("1 2 slime\n3 4 noslime\n5 6 not slime") == listed("1,2\n3,4,0\n5,6,0")
    assert listed("20000000,5\n160,-1") == listed("1250000,0\n10,-1")


@pytest.mark.parametrize("name", ["own.txt", "own.points", "own.csv"])
def test_our_own_exports_are_lists(name):
    search = slimelab.farm if name.endswith("csv") else slimelab.find
    search(seed=7, radius=20, export=name, **{} if name.endswith("csv") else {"n": 1})
    found = slimelab.recover(chunks=name, seed=7)
    assert (found.fits, found.mismatches) == (True, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n12,,0", "z is blank"),
        ("1,2\n\t40\t0", "x is blank"),
        ("1,2\n3,4,5", "mixes chunks and blocks"),
        ("1,234 5,678", "one place or two"),
        ("1,2\n3 4 maybe", "slime or noslime"),
    ],
)
def test_an_unclear_line_is_named(text, cause):
    with pytest.raises(slimelab.BadInput, match=cause):
        listed(text)


def test_a_quoted_line_break_makes_no_seed():
    Path("seeds.csv").write_text('seed,note\n5,"a ""b""\n\n# 6\n7"\n8,c\n')
    assert slimelab.farm(seed_file="seeds.csv", radius=0).hits["seed"].tolist() in ([5, 8], [8, 5])
    Path("seeds.csv").write_text('5\n"6\n7"\n')
    with pytest.raises(slimelab.BadInput, match="line break"):
        slimelab.farm(seed_file="seeds.csv")
