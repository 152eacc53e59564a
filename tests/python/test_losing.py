"""A search heeds a stop, and no failure or stop loses what it has found."""

import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import slimelab

# The scanners end these in a moment, and the host would then work for hours.
HOSTS_WORK = [
    "--game-version 1.21.4 --best 1000000 --all-positions --radius 400",
    "--game-version 1.21.4 --at-least 0 --all-positions --radius 400",
    "--mask spawn --floors=-63,39 --count-by score --radius 3000",
]
SLOW = {"seed": 1, "n": 3, "radius": 15000, "scanner": "direct", "device": "cpu"}


@pytest.mark.parametrize("flags", HOSTS_WORK)
def test_the_hosts_own_work_heeds_the_time(shell, flags):
    done = shell(f"timeout 100 slimelab farm --seed 1 {flags} --stop-after 0.5 --format json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["complete"], answer["partial"]) == (0, False, True)
    assert answer["covered"] < 0.5


def test_the_hosts_own_work_shows_progress_and_heeds_an_interruption():
    shares = []

    def watch(now):
        shares.append(now.share)
        if len(shares) == 4:
            raise KeyboardInterrupt

    settings = {"game_version": "1.21.4", "at_least": 0, "all_positions": True, "radius": 400}
    with pytest.raises(KeyboardInterrupt):
        slimelab.farm(seed=1, **settings, progress=watch, out="run")
    assert max(shares) < 0.5
    assert Path("run/journal.partial/record.json").exists()


@pytest.mark.slow
def test_a_search_that_was_stopped_in_the_hosts_work_resumes_to_the_same_answer():
    settings = {"seed": 1, "game_version": "1.21.4", "best": 150}
    assert not slimelab.farm(**settings, stop_after=0.01, threads=1, out="run").complete
    assert slimelab.resume("run").hits.tolist() == slimelab.farm(**settings).hits.tolist()


@pytest.mark.slow
def test_a_hunt_that_runs_out_goes_on_exactly(notes):
    settings = {"seed": "all", "radius": 0, "device": "cpu"}
    for seconds in (4, 16, 64):  # a slow machine needs longer to run out
        run = f"run-{seconds}"
        found = slimelab.farm(**settings, stop_after=seconds, out=run)
        if "goes on exactly" in notes() and found.covered > 0:
            break
    case = found.record["cases"][0]
    assert "goes on exactly" in notes()
    assert (case["ended_by"], case["best_effort"]) == ("stop-after", False)
    assert found.hits["score"][0] >= 12338
    assert slimelab.resume(run, stop_after=0.5).covered > found.covered


def test_a_failed_export_leaves_the_answer_and_the_other_files(shell):
    def take_the_name(_):
        Path("a.txt").write_text("mine")

    with pytest.raises(OSError, match=r"a\.txt already exists") as failure:
        slimelab.farm(seed=1, export=["a.txt", "a.csv"], progress=take_the_name)
    assert failure.value.result.hits.tolist() == slimelab.farm(seed=1).hits.tolist()
    assert (Path("a.txt").read_text(), Path("a.csv").exists()) == ("mine", True)

    done = shell("ulimit -f 1; slimelab farm --seed 1 --export b.png --format csv")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 11)
    assert "cannot write b.png" in done.stderr


def test_a_full_folder_does_not_end_a_search_that_asked_for_none(shell):
    search = "slimelab find --seed 1 -n 3 --radius 15000 --scanner direct --format csv"
    done = shell(f"ulimit -f 1; {search} --stop-after 0.2")
    assert (done.returncode, done.stdout.startswith("seed,x,z")) == (0, True)
    assert "cannot be resumed" in done.stderr
    assert not list(Path().glob("runs/*"))


def test_a_file_with_the_name_of_a_draft_is_left_alone():
    Path("a.txt.part").write_text("mine")
    slimelab.farm(seed=1, export="a.txt")
    assert Path("a.txt.part").read_text() == "mine"
    assert sorted(file.name for file in Path().iterdir()) == ["a.txt", "a.txt.part"]


@pytest.mark.slow
def test_a_partial_export_says_so_until_resume_renews_it(notes):
    names = [f"a.{end}" for end in ("txt", "points", "csv", "svg", "mcfunction", "litematic")]

    def say_partial():
        contents = [Path(name).read_bytes() for name in names]
        return [
            b"partial" in content for content in [*contents[:-1], gzip.decompress(contents[-1])]
        ]

    slimelab.find(**SLOW | {"n": 2}, stop_after=0.05, out="run", export=[*names, "edited.txt"])
    assert all(say_partial())
    Path("edited.txt").write_text("mine")
    assert slimelab.resume("run").complete
    assert not any(say_partial())
    assert Path("edited.txt").read_text() == "mine"
    assert "edited.txt already exists" in notes()
    Path("a.txt").unlink()
    slimelab.resume("run")
    assert not Path("a.txt").exists()


@pytest.mark.slow
def test_resume_writes_the_export_of_an_interrupted_search():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        slimelab.find(**SLOW | {"n": 2}, threads=1, out="run", export="a.txt", progress=interrupt)
    assert not Path("a.txt").exists()
    slimelab.resume("run")
    assert "partial" not in Path("a.txt").read_text()


def test_partial_counts_stand_beside_their_own_share_of_chance():
    found = slimelab.find(**SLOW | {"n": 2, "radius": 100_000}, count_by="score", stop_after=0.2)
    assert found.covered < 0.5
    assert found.counts["count"][0] / found.counts["expected"][0] == pytest.approx(1, abs=0.2)


def test_a_run_without_its_gpu_is_told_of_the_cpu(shell, source):
    done = shell(f"CUDA_VISIBLE_DEVICES= slimelab run {source}/experiments/first-experiment.yaml")
    assert done.returncode == 1
    assert "--device cpu" in done.stderr
    assert "slimelab resume" not in done.stderr


def test_a_child_that_is_forked_during_a_search_can_search():
    script = """import os, threading, slimelab
def search(y):
    slimelab.farm(seed=1, floors=[-63, y], radius=0, dry_run=True, in_process=True)
thread = threading.Thread(target=lambda: [search(y) for y in range(-60, 39, 7)])
thread.start()
while thread.is_alive():
    if (child := os.fork()) == 0:
        search(0)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0"""
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True) as parent:
        try:
            assert parent.wait(100) == 0
        except subprocess.TimeoutExpired:
            os.killpg(parent.pid, signal.SIGKILL)
            raise
