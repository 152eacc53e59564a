"""Scanners that may miss hits, in races, comparisons and checks. None of this judges a time."""

import re
from pathlib import Path

import pytest

import slimelab

SMALL = {"seed": 7, "radius": 150, "mask": "chunks", "best": 3, "device": "cpu"}


@pytest.fixture
def heuristic(shell):
    """Writes the starter under a name, with one edit and three parts, so that it ends by itself."""
    assert shell("slimelab new-plugin climb --lang python --best-effort").returncode == 0
    text = Path("climb/scanner.py").read_text().replace("query.anchors // CLIMBS + 1", "3")
    text = text.replace("default_rng()", "default_rng(part.index)")

    def write(name, old="", new=""):
        assert old in text
        Path(f"{name}.py").write_text(text.replace(old, new))
        return {"library": f"{name}.py", "label": "climb"}

    return write


NOTHING = ("scores >= part.threshold", "scores > 10**9")
INVERTED = ("score(tried)) > scores", "score(tried)) < scores")


def test_a_heuristic_has_sites_in_a_small_region(heuristic):
    found = slimelab.farm(**SMALL, scanner=heuristic("good"))
    assert len(found) == 3
    assert not found.complete
    assert found[0]["score"] > 30


def test_a_slow_heuristic_is_asked_for_less_in_a_large_region(heuristic):
    slow = heuristic("slow", "min(3, 10**15)", "10**9")
    first = slimelab.farm(**SMALL | {"radius": 10**6}, scanner=slow, stop_after=1, out="run")
    assert len(first) == 3
    assert slimelab.resume("run", stop_after=0.1)[0]["score"] >= first[0]["score"]


@pytest.mark.parametrize(("edit", "passes"), [((), True), (NOTHING, False), (INVERTED, False)])
def test_the_gate_goes_by_the_score(heuristic, edit, passes):
    old = slimelab.farm(**SMALL, scanner=heuristic("old"), repeats=2)
    new = slimelab.farm(**SMALL, scanner=heuristic("new", *edit), repeats=2)
    report = slimelab.compare(old, new, fail_if_slower="5%")
    assert report.passed == passes
    assert ("WORSE" in report.text) != passes
    assert [row["rank"] for row in report] == [1, 1 if passes else 2]
    assert report[0]["score_low"] <= report[0]["score"] <= report[0]["score_high"]


def test_a_report_has_every_scanner_with_its_gap_its_wins_and_one_colour(heuristic):
    scanners = [
        heuristic("good") | {"label": "good"},
        heuristic("bad", "steps=30", "steps=0") | {"label": "bad"},
        heuristic("none", *NOTHING) | {"label": "none"},
    ]
    cases = [{"seed": 7}, {"seed": 8}, {"seed": 7, "scanner": "density"}]
    asked = {key: value for key, value in SMALL.items() if key != "seed"}
    race = slimelab.run(**asked, cases=cases, scanner=scanners, out="run")
    page = Path("run/report.html").read_text()
    assert "Of 2 cases, by the best score and then by its time, good on cpu won 2" in page
    assert "no hit" in page
    assert "gap to the optimum" in page
    assert len(re.findall("<b>Case . of 3: the best 3 sites, .*; seed .; radius 150", page)) == 2
    assert len(set(re.findall(r'color:#(\w+)">.</span> (good|bad) on', page))) == 2
    gaps = [row["gap"] for row in slimelab.compare(race) if row["score"] is not None]
    assert 0 <= gaps[0] < gaps[1]
    assert gaps[2:] == [None, None]


def test_a_replay_shows_the_scores(heuristic):
    best = slimelab.farm(**SMALL, scanner=heuristic("good"), repeats=2, out="run")[0]["score"]
    report = slimelab.replay("run", build_sources=True)
    assert report[0]["then_score"] == report[0]["now_score"] == report[0]["now_score_high"] == best
    assert "score now" in report.text


def test_check_says_that_no_hit_was_found_and_how_to_repeat_it(heuristic, shell):
    assert slimelab.check(heuristic("good")["library"])
    report = slimelab.check(heuristic("none", *NOTHING)["library"])
    assert "found no hit" in report.text
    again = shell(report.text.splitlines()[-1])
    assert again.returncode == 1
    assert "found no hit" in again.stdout
