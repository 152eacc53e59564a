import csv
import logging
import subprocess
from pathlib import Path

import pytest

import slimelab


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
