"""Results, arrays and keywords, as a notebook uses them."""

import os
import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import slimelab

SMALL = {"seed": 0, "pattern": "2x2", "radius": 300}


def follow(page):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
    Path("page.py").write_text("\n".join(blocks))
    return runpy.run_path("page.py", run_name="__main__")


def test_a_result_is_a_sequence_with_a_short_text():
    result = slimelab.find(**SMALL)
    assert len(result) == result.count > 10
    assert [row.x for row in result] == list(result["x"])
    assert repr(result).startswith(f"<slimelab.Result: {result.count} hits for 2x2; seed 0")
    assert result._repr_html_().count("<tr>") == 11
    assert np.array_equal(pickle.loads(pickle.dumps(result)).hits, result.hits)
    assert not slimelab.find(**SMALL | {"pattern": "4x4"})
    assert "NOT complete" in repr(
        slimelab.find(**SMALL | {"radius": 10**5}, scanner="direct", stop_after=0.01)
    )


def test_a_users_text_stays_text_in_a_notebook():
    result = slimelab.find(**SMALL | {"pattern": {"rows": "##/##", "name": "<b>"}})
    assert "&lt;b&gt;" in result._repr_html_()


def test_results_and_reports_make_data_frames():
    pandas = pytest.importorskip("pandas")
    result = slimelab.find(**SMALL, scanner=["direct", "tiled"], device="cpu", repeats=2)
    assert pandas.DataFrame(result).equals(pandas.DataFrame(result.hits))
    assert pandas.DataFrame(slimelab.find(**SMALL, count_by="seed"))["count"].sum() == result.count
    assert list(pandas.DataFrame(slimelab.compare(result))["lanes"]) == [1, 1]
    assert list(result.timings["label"]) == ["direct", "direct", "tiled", "tiled"]
    assert list(result.timings["round"]) == [1, 2, 1, 2]
    assert (result.timings["wall_seconds"] > 0).all()


def test_a_run_and_an_entry_are_loaded(notes):
    result = slimelab.find(**SMALL | {"radius": 1000}, out="run")
    loaded = slimelab.load("run")
    assert loaded.complete
    assert np.array_equal(loaded.hits, result.hits)
    assert np.array_equal(loaded.timings, result.timings)
    assert slimelab.load(slimelab.archive("run", all_hits=True)).complete

    entry = slimelab.load(slimelab.archive("run"))
    assert (len(entry), entry.count, entry.complete) == (200, result.count, False)
    assert "only the first 200" in notes()
    with pytest.raises(slimelab.BadInput, match="not a run folder"):
        slimelab.load(".")


def test_each_stored_format_and_entry_is_loaded(source):
    records = [*source.glob("tests/formats/**/record.json"), *source.glob("archive/*/record.json")]
    if not records:
        pytest.skip("the checkout is not here")
    for record in records:
        loaded = slimelab.load(record.parent)
        assert loaded.count == sum(case["count"] for case in loaded.record["cases"])


def test_a_report_is_drawn_anew():
    slimelab.find(**SMALL, out="run")
    page = Path("run/report.html").read_text()
    Path("run/report.html").write_text("old")
    assert slimelab.report("run").read_text() == page


def test_some_cases_are_run_and_replayed():
    cases = [{"name": "Two", "n": 2}, {"name": "one", "n": 1}, {"name": "two", "n": 2, "seed": 5}]
    asked = {"radius": 40, "cases": [{"seed": 0} | case for case in cases]}
    counts = [case["count"] for case in slimelab.run(**asked, out="all").record["cases"]]
    assert slimelab.run(**asked, case="two", out="some").count == counts[0] + counts[2]
    assert slimelab.run(**asked, case=2).count == counts[1]
    assert [row["hits"] for row in slimelab.replay("some")] == ["equal", "equal"]
    again = slimelab.replay("all", case=[3, "one"], out="again")
    assert [(row["case"], row["hits"]) for row in again] == [(2, "equal"), (3, "equal")]
    assert slimelab.load("again").count == counts[1] + counts[2]
    dry = slimelab.replay("all", dry_run=True)
    assert "Nothing was run" in dry.text
    assert all(row["seconds"] > 0 for row in dry)
    for wrong in ("three", 4, 0):
        with pytest.raises(slimelab.BadInput, match="case"):
            slimelab.run(**asked, case=wrong)


@pytest.mark.parametrize(
    "goal",
    [
        {"mask": "chunks"},
        {"mask": "blocks", "outer": 40},
        {"mask": "blocks", "outer": 40, "fewest": True},
        {"mask": "3x2", "slime_salt": 5},
        {"mask": "spawn", "floors": [-58], "game_version": "1.21.4"},
    ],
)
def test_scores_are_those_of_the_rows(goal):
    region = {"seed": 3, "x0": -70, "z0": 20, "width": 70 if "floors" in goal else 270, "height": 5}
    rows = slimelab.farm(**region, **goal, all_positions=True, best=10**4)
    scores = slimelab.scores(**region, **goal)
    assert scores.shape == (5, region["width"])
    assert len(rows) == scores.size
    assert np.array_equal(scores[rows["z"] - 20, rows["x"] + 70], rows["score"])


def test_a_pattern_may_be_an_array():
    drawn = np.array([[True, False], [True, True]])
    hits = slimelab.find(**SMALL | {"pattern": "#./##"}).hits
    for pattern in (drawn, drawn.astype(int), drawn.tolist()):
        assert np.array_equal(slimelab.find(**SMALL | {"pattern": pattern}).hits, hits)
    assert np.array_equal(slimelab.weights(pattern=drawn), [[1, -1], [1, 1]])
    z, x = np.nonzero(slimelab.scores(**SMALL | {"pattern": drawn}) == 3)
    assert sorted(zip(x - 300, z - 300, strict=True)) == list(
        zip(hits["x"], hits["z"], strict=True)
    )
    with pytest.raises(slimelab.BadInput, match="limit"):
        slimelab.scores(seed=0, n=2, world=True)


def test_the_masks_have_their_weights():
    ring = slimelab.weights(mask="chunks")
    assert (ring.shape, ring.sum(), ring[8, 8]) == ((17, 17), 192, 0)
    best = slimelab.farm(seed=1, radius=20, best=1)[0]
    weights = slimelab.weights(center_block=(best["block_x"], best["block_z"]))
    assert weights.sum() == 49_640
    assert (weights * slimelab.bitmap(1, best["x"] - 8, best["z"] - 8, 17, 17)).sum() == best[
        "score"
    ]


def test_progress_may_be_shown(capsys):
    slimelab.find(**SMALL, progress=True)
    assert re.search(r"\r.* on cpu: 100% *\n$", capsys.readouterr().err)


@pytest.mark.slow
def test_a_type_checker_catches_a_wrong_keyword(root):
    pytest.importorskip("mypy")
    Path("use.py").write_text(
        "import slimelab\n"
        "slimelab.find(seeds=range(3), pattern='2x2', radius=10, per_seed=True).hits\n"
        "slimelab.replay('run', case=1, dry_run=True)\n"
        "slimelab.find(seed=1, raduis=10)\n"
        "slimelab.at(seed=1, best=3)\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "use.py"],
        env=os.environ | {"PYTHONPATH": str(root / "python")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert re.findall(r"use.py:(\d+): error", done.stdout) == ["4", "5"], done.stdout
    assert 'did you mean "radius"' in done.stdout


@pytest.mark.slow
def test_the_guide_to_scanners_works_in_a_notebook(source):
    assert follow(source / "docs/python-scanners.md")["race"].count > 0


@pytest.mark.slow
def test_the_recipes(source):
    made = follow(source / "docs/recipes.md")

    def around(x, z, side):
        return slimelab.bitmap("Glacier", x - side // 2, z - side // 2, side, side)

    x, z = made["pair"]["x"], made["pair"]["z"]
    seen = {
        (at + dx, z + dz)
        for at in (x - 6, x + 6)
        for dx in range(-8, 9)
        for dz in range(-8, 9)
        if 1 < dx * dx + dz * dz <= 64 and slimelab.is_slime("Glacier", at + dx, z + dz)
    }
    assert len(seen) == made["pair"]["score"]

    side, dense = made["side"], made["dense"][0]
    assert around(dense["x"], dense["z"], side).sum() == dense["score"] >= 16
    assert slimelab.scores(seed="Glacier", mask=f"{side - 1}x{side - 1}").max() < 16

    side, corner = made["empty"], made["corner"]
    assert not slimelab.bitmap("Glacier", corner["x"], corner["z"], side, side).any()
    assert slimelab.scores(seed="Glacier", n=side + 1, radius=500).min() > 0

    seed = made["winner"]["seed"]
    assert slimelab.find(seed=seed, n=3, radius=100)
    assert slimelab.scores(seed=seed, radius=100).max() == made["winner"]["score"]
    assert made["best"][5] == slimelab.scores(seed=5, mask="chunks", radius=100).max()
