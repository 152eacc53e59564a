"""The check that `./dev lint` makes of the includes."""

import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def lint(source, tmp_path):
    if not (source / "host").exists():
        pytest.skip("a package has no sources")
    for folder in ("host", "plugins", "sdk"):
        shutil.copytree(source / folder, tmp_path / folder)
    command = [sys.executable, source / "tests/layers.py", tmp_path]
    return lambda: subprocess.run(command, capture_output=True, text=True)


def test_the_project_passes(lint):
    done = lint()
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "included", "cause"),
    [
        ("host/search/nearest.cpp", '"engine/engine.hpp"', "against the layers"),
        ("host/base/text.cpp", '"../query/mask.hpp"', "against the layers"),
        ("host/base/text.cpp", "<query/mask.hpp>", "against the layers"),
        ("host/draw/table.cpp", '"slimelab/lab.hpp"', "against the layers"),
        ("host/python/core.cpp", '"cli/terminal.hpp"', "against the layers"),
        ("host/include/slimelab/lab.hpp", '"base/text.hpp"', "against the layers"),
        ("plugins/direct/cpu.cpp", '"base/text.hpp"', "against the layers"),
        ("plugins/direct/cpu.cpp", '"density/bitmap.hpp"', "against the layers"),
        ("plugins/direct/cpu.cpp", '"../arc/layout.hpp"', "against the layers"),
        ("host/web/job.cpp", '"os/system.hpp"', "against the layers"),
        ("host/workers/server.cpp", "<unistd.h>", "know nothing of"),
        ("host/engine/engine.cpp", "<sqlite3.h>", "know nothing of"),
        ("host/draw/table.cpp", "<iostream>", "know nothing of"),
        ("host/base/errors.hpp", '"base/text.hpp"', "include one another"),
        ("host/stray.cpp", "<vector>", "no layer"),
    ],
)
def test_a_wrong_include_fails(lint, tmp_path, file, included, cause):
    with (tmp_path / file).open("a") as text:
        print("#include", included, file=text)
    done = lint()
    assert done.returncode == 1
    assert file in done.stderr
    assert cause in done.stderr


def test_a_flag_below_the_fronts_fails(lint, tmp_path):
    with (tmp_path / "host/query/mask.cpp").open("a") as text:
        print('const char* remedy = "give --outer 44";', file=text)
    assert "host/query/mask.cpp" in lint().stderr
