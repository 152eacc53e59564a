"""Scanners that are written in Python."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest

import slimelab

SMALL = {"seed": 1, "pattern": "2x2", "radius": 300, "device": "cpu"}
OFFSET = np.array([0, 0])


def scores_of(tile, stencil):
    return sum(
        weight * tile.slime[dz : dz + tile.height, dx : dx + tile.width]
        for dx, dz, weight in stencil.cells
    )


def plain(tile, stencil):
    scores = scores_of(tile, stencil)
    z, x = np.nonzero(scores >= stencil.threshold)
    return tile.x0 + x + OFFSET[0], tile.z0 + z, scores[z, x]


@pytest.fixture
def starter(shell):
    assert shell("slimelab new-plugin mine --lang python").returncode == 0
    return Path("mine/scanner.py")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def rows(result):
    return {row["label"]: row for row in result.record["cases"][0]["results"]}


@pytest.mark.parametrize("rule", [{}, {"slime_salt": -5}, {"edition": "bedrock"}])
@pytest.mark.parametrize("area", [(-3, 7, 1, 1), (2**31 - 700, -(2**31), 700, 33), (5, 5, 3, 2500)])
def test_the_bitmap_follows_the_rule(rule, area):
    x0, z0, width, height = area
    xs, zs = np.arange(x0, x0 + width), np.arange(z0, z0 + height)[:, None]
    drawn = slimelab.bitmap("Glacier", *area, **rule)
    assert np.array_equal(drawn, slimelab.is_slime("Glacier", xs, zs, **rule))


def test_a_function_brings_what_it_uses_and_agrees_with_the_built_in_scanner():
    result = slimelab.find(**SMALL, scanner=["direct", plain])
    assert [row["status"] for row in rows(result).values()] == ["ok", "ok"]
    assert "plain" in rows(result)
    assert result.count > 10
    best = {"seed": range(3), "radius": 40, "best": 3}
    assert np.array_equal(slimelab.farm(**best, scanner=plain).hits, slimelab.farm(**best).hits)


def test_what_has_no_source_is_refused():
    with pytest.raises(slimelab.BadInput, match="made with def"):
        slimelab.find(**SMALL, scanner=lambda tile, stencil: ([], [], []))


def test_each_core_gets_a_process_and_print_does_no_harm(starter, shell):
    edit(starter, "    z, x =", "    print('pid', __import__('os').getpid())\n    z, x =")
    done = shell(
        f"slimelab find --seed 1 -n 2 --radius 1500 --threads 2 --scanner {starter} --format csv"
    )
    assert done.returncode == 0
    assert "pid" not in done.stdout
    assert len({line for line in done.stderr.splitlines() if line.startswith("pid ")}) == 2


def test_a_traceback_has_the_lines_of_the_functions_own_file():
    def fails(tile, stencil):
        return [][tile.width]

    with pytest.raises(slimelab.ScannerFailed) as failure:
        slimelab.find(**SMALL, scanner=fails)
    line = fails.__code__.co_firstlineno + 1
    assert "IndexError" in str(failure.value)
    assert f"test_scanners.py, line {line}, in fails: return [][tile.width]" in str(failure.value)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero; at scanner.py, line 15, in scan: 1 / 0"),
        ("raise SystemExit(3)", "SystemExit"),
        ("__import__('os')._exit(3)", "exit(3)"),
        ("while True: pass", "hangs"),
        ("return None", "must return a tuple"),
        ("return [0], [0], [0.5]", "score must be an int"),
        ("if", "SyntaxError"),
    ],
)
def test_a_fault_costs_only_its_row(starter, fault, cause):
    edit(starter, "    z, x =", f"    {fault}\n    z, x =")
    limit = 3 if cause == "hangs" else None
    with pytest.raises(slimelab.ScannerFailed) as failure:
        slimelab.find(**SMALL, scanner=[starter, "direct"], time_limit=limit, threads=1)
    assert cause in rows(failure.value.result)["mine"]["message"]
    assert np.array_equal(failure.value.result.hits, slimelab.find(**SMALL).hits)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(">= stencil", "> stencil", "missed"), ("tile.x0 + x", "tile.x0 + x + 1", "false hit")],
)
def test_check_catches_a_wrong_scanner(starter, old, new, cause):
    edit(starter, old, new)
    report = slimelab.check(starter, quick=True)
    assert not report
    assert cause in report.text


@pytest.mark.slow
def test_the_starter_passes_the_whole_check(starter):
    assert slimelab.check(starter)


def test_a_file_that_is_no_plugin_is_called_that():
    Path("notes.py").write_text("x = 1\n")
    Path("notes.txt").write_text("x\n")
    assert "is not a plugin" in slimelab.check("notes.py").text
    with pytest.raises(slimelab.BadInput, match="is not a plugin"):
        slimelab.check("notes.txt")


def test_parameters_are_options():
    def tuned(
        tile, stencil, way: Literal["a", "b"] = "a", skip_none: Annotated[bool, "help"] = True
    ):
        return plain(tile, stencil) if way == "a" and skip_none is True else ([], [], [])

    with pytest.raises(slimelab.ScannerFailed) as failure:
        slimelab.find(**SMALL, scanner=tuned, option={"way": "a,b"})
    statuses = {label: row["status"] for label, row in rows(failure.value.result).items()}
    assert statuses == {"tuned way=a": "ok", "tuned way=b": "wrong"}
    with pytest.raises(slimelab.BadInput, match="way"):
        slimelab.find(**SMALL, scanner=tuned, option={"way": "c"})


WHOLE = """
import numpy as np
import slimelab

FEATURES = {"count", "many-stencils"}

def plan(query):
    if query.edition != "java" or query.width == 7:
        raise slimelab.Declined("not that one")
    return len(query.tiling(128)), query.anchors * 1e-8

def prepare(query):
    global tiling
    tiling = query.tiling(128)

def run(query, part):
    for tile in tiling[part.index]:
        for index, stencil in enumerate(query.stencils):
            with part.phase("sum"):
                scores = sum(w * tile.slime[dz:dz + tile.height, dx:dx + tile.width]
                             for dx, dz, w in stencil.cells)
            z, x = np.nonzero(scores >= part.thresholds[index])
            part.total("tiles", 1)
            if part.count_only:
                part.count(len(x))
            else:
                part.report(tile.seed, tile.x0 + x, tile.z0 + z, scores[z, x], index)
"""


def test_the_whole_contract():
    Path("whole.py").write_text(WHOLE)
    asked = {"seed": [1, 5], "any_of": ["2x2", "#.#/.#."], "radius": 100}
    right = slimelab.find(**asked)
    found = slimelab.find(**asked, scanner="whole.py")
    assert np.array_equal(found.hits, right.hits)
    assert rows(found)["whole"]["figures"] == {"tiles": 16}
    assert "sum" in rows(found)["whole"]["samples"][0]["phases"]
    assert slimelab.find(**asked, scanner="whole.py", count=True).count == right.count
    with pytest.raises(slimelab.BadInput, match="not that one"):
        slimelab.find(seed=1, n=2, radius=3, scanner="whole.py")


@pytest.mark.parametrize(
    "named", [{"scanner": "mine/scanner.py"}, {"scanner": "mine", "plugin_dir": "mine"}]
)
def test_resume_never_mixes_two_programs(starter, named):
    helper = starter.with_name("helper.py")
    helper.write_text("import time\ndef pause(): time.sleep(0.02)\n")
    edit(starter, "import numpy", "from helper import pause\nimport numpy")
    edit(starter, "    z, x =", "    pause()\n    z, x =")
    asked = SMALL | {"radius": 900}
    assert not slimelab.find(**asked, **named, stop_after=0.05, out="run").complete

    helper.write_text("def pause(): raise KeyError\n")
    with pytest.raises(slimelab.BadInput, match="has changed"):
        slimelab.resume("run")
    assert np.array_equal(slimelab.resume("run", trust=True).hits, slimelab.find(**asked).hits)
    assert "time.sleep" in Path("run/source/mine/helper.py").read_text()


def test_two_functions_are_archived_with_their_source_and_replayed(shell):
    def other(tile, stencil):
        return plain(tile, stencil)

    slimelab.find(**SMALL, scanner=[plain, other], out="run")
    entry = slimelab.archive("run")
    assert "def scores_of" in (entry / "source/plain/scanner.py").read_text()
    assert shell(f"slimelab replay {entry}").returncode == 2  # no code runs unasked
    replayed = json.loads(shell(f"slimelab replay {entry} --build-sources --format json").stdout)
    assert [(row["label"], row["hits"]) for row in replayed] == [
        ("plain", "equal"),
        ("other", "equal"),
    ]
    assert all(row["now_hash"] == row["then_hash"] for row in replayed)


def test_a_scanner_for_a_gpu_gets_a_process_for_each_card(starter):
    cards = 'DEVICE = "cuda"\ndef devices(): return ["A", "B"]\ndef select_device(index): pass\n'
    edit(starter, "NAME =", cards + "NAME =")
    found = slimelab.find(**SMALL | {"device": "cuda"}, scanner=starter, gpus="all")
    assert np.array_equal(found.hits, slimelab.find(**SMALL).hits)
    plugin = rows(found)["mine"]["plugins"][0]
    assert (plugin["hardware"], plugin["lanes"]) == ("A; B", 2)


def test_a_whole_project_takes_the_place_of_its_script_in_the_archive(starter):
    slimelab.find(**SMALL, scanner=starter, out="run")
    entry = slimelab.archive("run", with_source="mine")
    assert os.listdir(entry / "source") == ["mine"]
    assert (entry / "source/mine/README.md").exists()
    assert slimelab.replay(entry, build_sources=True)
