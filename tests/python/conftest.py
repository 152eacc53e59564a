import csv
import logging
import signal
import subprocess
from pathlib import Path

import pytest

import slimelab


def pytest_addoption(parser):
    parser.addoption("--list-for-ctest", action="store_true", help="for tests/register.cmake")
    parser.addoption("--skip-status", type=int, default=0, help="exit so if a test was skipped")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and a test that sends it would search for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "slow: not in the quick set")
    config.addinivalue_line("markers", "cuda: needs a GPU; set for whatever takes the fixture gpu")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.fixturenames:
            item.add_marker("cuda")


def pytest_collection_finish(session):
    if not session.config.getoption("--list-for-ctest") or session.testsfailed:
        return
    entries = set()
    for item in session.items:
        label = next((mark for mark in ("cuda", "slow") if item.get_closest_marker(mark)), "")
        test = item.nodeid.partition("::")[2] if label else ""
        entries.add((item.path.stem.removeprefix("test_"), test, label))
    for entry in sorted(entries):
        print("add_pytest_case(" + " ".join(f"[==[{word}]==]" for word in entry) + ")")
    pytest.exit("listed", returncode=0)


def pytest_sessionfinish(session, exitstatus):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = session.config.getoption("--skip-status")


@pytest.fixture(scope="session", autouse=True)
def _cache_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def root():
    """The build folder or the package."""
    return Path(slimelab.__file__).parents[2]


@pytest.fixture(scope="session")
def source():
    return Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def cli(root):
    """Runs the program, and returns the lines of its CSV as lists, without the header."""

    def run(*words):
        command = [root / "bin/slimelab", *words, "--format", "csv"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        return list(csv.reader(done.stdout.splitlines()))[1:]

    return run


@pytest.fixture(scope="session")
def gpu(cli):
    if not any(row[1] == "cuda" and row[3] == "ready" for row in cli("plugins")):
        pytest.skip("there is no GPU")


@pytest.fixture
def notes(caplog, recwarn):
    """Gives all that slimelab has said so far."""
    caplog.set_level(logging.INFO)
    return lambda: caplog.text + "".join(str(warning.message) for warning in recwarn)


@pytest.fixture(scope="session")
def shell(root):
    """Runs a command line, with the program on the path."""

    def run(line):
        command = ["bash", "-c", f'PATH="{root}/bin:$PATH"; {line}']
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run
