"""Keywords, results and errors."""

import json
import logging
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import slimelab

SMALL = {"seed": 0, "pattern": "2x2", "x0": -500, "z0": -500, "width": 1000, "height": 1000}


def test_a_result_is_plain_data_and_no_folder_is_made():
    result = pickle.loads(pickle.dumps(slimelab.find(**SMALL)))
    assert result.hits.dtype.names[:6] == ("seed", "x", "z", "score", "block_x", "block_z")
    assert result.record["cases"][0]["count"] == result.count == len(result.hits) == 104
    assert result.folder is None
    assert not list(Path().iterdir())


def test_a_count_and_a_dry_run_have_no_rows():
    counted = slimelab.find(**SMALL, count=True)
    assert (counted.count, len(counted.hits), counted.complete) == (104, 0, True)
    dry = slimelab.find(**SMALL, dry_run=True)
    assert (dry.count, len(dry.hits), dry.complete) == (0, 0, False)
    assert dry.estimates[0]["seconds"] > 0


@pytest.mark.parametrize(
    "same",
    [
        {"seed": range(3, 6)},
        {"seed": range(5, 2, -1)},
        {"seed": np.arange(3, 6, dtype=np.uint8)},
        {"seed": (seed for seed in (3, "4", 5.0))},
        {"seed": None, "seeds": {"from": 3, "to": 5}},
        {"pattern": ["##", "#."]},
        {"pattern": Path("corner.txt")},
        {"center": np.array([7, -9])},
        {"center": None, "center_block": (7 * 16 + 0.5, -9 * 16)},
        {"radius": 1e2, "count": False, "world": np.False_},
        {"scanner": "fft", "option": {"tile": 64}},
        {"scanners": ["direct", {"name": "fft", "precision": "double"}]},
    ],
)
def test_values_may_be_what_python_has_at_hand(same):
    Path("corner.txt").write_text("##\n#.\n")
    plain = {"seed": "3..5", "pattern": "##/#.", "center": "7,-9", "radius": "100", "device": "cpu"}
    wanted = slimelab.find(**plain).hits
    assert len(wanted) > 50
    assert np.array_equal(slimelab.find(**{**plain, **same}, out="run").hits, wanted)
    assert slimelab.replay("run")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"radious": 5}, "did you mean 'radius'"),
        ({"radius": -1}, "radius must be from 0"),
        ({"radius": 2.5}, "whole number"),
        ({"seed": None}, "a seed is needed; give seed="),
        ({"seed": 6.1692151016558e18}, "no exact whole number"),
        ({"seed": True}, "no exact whole number"),
        ({"seed": []}, "is empty"),
        ({"seed": range(0, 10**15, 2)}, "step 1"),
        ({"n": object()}, "no text, number, list or dict"),
        ({"world": True}, "max_hits=N"),
        ({"scanner": "caf\udce9"}, "is not UTF-8"),
        ({"plugin_dir": "caf\udce9"}, "caf\udce9 does not exist"),
        ({"best": 3}, "belongs to a farm search"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(keywords, cause):
    with pytest.raises(ValueError, match=re.escape(cause)) as raised:
        slimelab.find(**{"seed": 1, "n": 2, **keywords})
    assert raised.type is slimelab.BadInput


def test_notes_go_to_the_log_and_nothing_is_printed(caplog, capfd):
    caplog.set_level(logging.INFO, "slimelab")
    slimelab.find(seed=["Glacier", "1,234"], n=2, radius=9)
    assert [record.levelname for record in caplog.records] == ["INFO", "WARNING"]
    assert "1772835215" in caplog.messages[0]
    assert capfd.readouterr() == ("", "")


def test_a_run_is_stored_archived_replayed_and_compared():
    Path("e.yaml").write_text(
        "{seed: 0, patterns: [2x2, 3x1], radius: 300, scanners: [tiled, probe]}"
    )
    result = slimelab.run("e.yaml", repeats=2, device="cpu", out=Path("runs/one"))
    assert result.record == json.loads((result.folder / "record.json").read_text())
    assert set(result.hits["case"]) == {1, 2}
    assert np.array_equal(slimelab.resume(result.folder).hits, result.hits)

    entry = slimelab.archive(result.folder, name="First try")
    assert entry.name.endswith("-first-try")
    assert "The hits are equal" in str(slimelab.replay(entry, repeats=1))
    assert len(json.loads(slimelab.compare(entry, result.folder, format="json").text)) == 8
    with pytest.raises(slimelab.BadInput, match="unknown key 'seed'"):
        slimelab.replay(entry, seed=1)

    lines = (entry / "hits.csv").read_text().splitlines(keepends=True)
    (entry / "hits.csv").write_text("".join(lines[:1] + lines[2:]))
    assert not slimelab.replay(entry)


@pytest.mark.slow
def test_check_tells_a_good_plugin_from_a_bad_one(root):
    assert slimelab.check(root / "tests/plugins/plain-cpu.so")
    report = slimelab.check(root / "tests/plugins/invents-cpu.so")
    assert not report.passed
    assert "false hit" in report.text


def test_the_manual_runs(source, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    pytest.importorskip("matplotlib")
    Path("experiments").symlink_to(source / "experiments")
    blocks = re.findall(
        r"^```python\n(.*?)^```", (source / "docs/python.md").read_text(), re.M | re.S
    )
    names = {}
    exec("\n".join(blocks), names)
    assert names["rows"]["count"].sum() == 1001**2
    assert abs(names["mean"] - 19.2) < 0.1
    assert Path("scores.png").stat().st_size > 10_000


def test_a_stopped_search_says_what_it_has_covered():
    slow = {"seed": 1, "n": 3, "radius": 100_000, "scanner": "direct", "device": "cpu"}
    result = slimelab.find(**slow, stop_after=0.1)
    assert not result.complete
    assert 0 < result.covered < 1
    assert slimelab.find(**SMALL, stop_after=60).covered == 1


def test_a_seed_is_recovered_from_chunks_with_a_wrong_one():
    xs, zs = np.random.default_rng(1).integers(-300, 300, (2, 250))
    slime = slimelab.is_slime("Glacier", xs, zs)
    wrong = int(xs[~slime][0]), int(zs[~slime][0])
    np.savetxt("seen.txt", [*zip(xs[slime], zs[slime], strict=True), wrong], "%d", ",")
    found = slimelab.recover(chunks="seen.txt")
    assert (bool(found), found.mismatches, found.doubted) == (True, 1, [wrong])
    assert 1772835215 in found.seeds
    assert found.world_seeds[1772835215] == "text"
    assert all(slimelab.is_slime("Glacier", x, z) for x, z in found.sure_slime)
    assert "Doubted" in str(found)
    assert not slimelab.recover(chunks="seen.txt", seed=5)
