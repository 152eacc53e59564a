"""Warm workers, and what may happen to a call: crashes, Ctrl-C, threads and forks."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import slimelab

SMALL = {"seed": 0, "n": 2, "x0": -500, "z0": -500, "width": 1000, "height": 1000, "device": "cpu"}
ENDLESS = {"seed": 1, "n": 5, "world": True, "scanner": "direct", "device": "cpu", "threads": 1}


def workers(parent=None):
    found = set()
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, _, rest = file.read_text().rpartition(") ")
        except OSError:
            continue
        state, its_parent = rest.split()[:2]
        if (
            name.endswith("(slimelab-worker")
            and state != "Z"
            and int(its_parent) == (parent or os.getpid())
        ):
            found.add(int(file.parent.name))
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def small_count(_=None):
    return slimelab.find(**SMALL).count


@pytest.fixture(autouse=True)
def _cold():
    slimelab.close()


def test_workers_stay_warm_until_they_are_closed():
    small_count()
    slimelab.farm(seed=1, radius=50, device="cpu")
    warm = workers()
    assert len(warm) >= 2
    for _ in range(5):
        assert small_count() == 104
        slimelab.farm(seed=1, radius=50, device="cpu")
    assert workers() == warm
    slimelab.close()
    assert not workers()


def test_cuda_starts_once(gpu):
    slimelab.find(seed=0, n=5, world=True, device="cuda")
    warm = workers()
    for seed in range(1, 20):
        slimelab.find(seed=seed, n=5, world=True, device="cuda")
    assert workers() == warm


def test_workers_that_died_while_idle_are_replaced():
    small_count()
    for worker in workers():
        os.kill(worker, signal.SIGKILL)
        # It looks like a zombie before its last thread has ended and closed the socket.
        os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert not workers()
    assert small_count() == 104


def test_a_crash_raises_and_the_next_call_works(root):
    with pytest.raises(slimelab.ScannerFailed, match="SIGSEGV") as raised:
        slimelab.find(**SMALL, scanner=[root / "tests/plugins/crashes-cpu.so", "tiled"])
    assert raised.value.result.count == 104
    assert small_count() == 104


def test_a_plugin_that_is_built_again_is_loaded_again(root):
    shutil.copy(root / "tests/plugins/plain-cpu.so", "mine.so")
    assert slimelab.find(**SMALL, scanner="./mine.so").count == 104
    os.remove("mine.so")
    shutil.copy(root / "tests/plugins/crashes-cpu.so", "mine.so")
    with pytest.raises(slimelab.ScannerFailed):
        slimelab.find(**SMALL, scanner="./mine.so")


def test_ctrl_c_stops_a_search_that_can_then_be_resumed(caplog):
    # The timer's thread gets to run only because the search has released the GIL.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        slimelab.find(**ENDLESS, out="run")
    assert "resume run" in caplog.text
    assert Path("run/journal.sqlite").exists()
    assert small_count() == 104


def test_progress_is_reported_and_may_stop_the_search():
    reports = []
    slimelab.find(**SMALL, progress=reports.append)
    assert (reports[-1].share, reports[-1].is_last) == (1, True)

    def stop_when_under_way(now):
        if now.share > 0:
            raise LookupError(now)

    with pytest.raises(LookupError) as raised:
        slimelab.find(**ENDLESS, progress=stop_when_under_way)
    now = raised.value.args[0]
    assert now.title == "direct on cpu"
    assert now.anchors_per_second > 0
    assert now.seconds_left > 0


def test_threads_search_at_once_and_their_workers_outlive_them():
    both_have_scanned = threading.Barrier(2, timeout=60)

    def search(_):
        return slimelab.find(
            **SMALL, progress=lambda now: now.is_last and both_have_scanned.wait()
        ).count

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(search, range(6))) == [104] * 6
    warm = workers()
    assert small_count() == 104
    assert workers() == warm


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_workers_of_its_own():
    small_count()
    warm = workers()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(small_count, range(6)) == [104] * 6
    assert small_count() == 104
    assert workers() == warm


@pytest.mark.parametrize("is_killed", [False, True])
def test_no_worker_outlives_the_interpreter(is_killed):
    under_a_day = {**ENDLESS, "world": False, "radius": 300_000}  # and so gets no warning
    script = f"""import slimelab, threading
threading.Thread(target=slimelab.find, kwargs={under_a_day}, daemon=True).start()
input()"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert eventually(lambda: len(workers(child.pid)) == 2)
        started = workers(child.pid)
        if is_killed:
            child.kill()
        assert child.communicate(b"\n", timeout=60)[1] == b""
    assert child.returncode == (-signal.SIGKILL if is_killed else 0)
    assert eventually(lambda: not any(Path(f"/proc/{pid}/exe").exists() for pid in started))
