"""Packs the folder that `./dev package` has made as a wheel: make_wheel.py FOLDER VERSION OUT."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomllib

TOP = Path(__file__).parent.parent.parent


def descriptions(version: str, python: str) -> dict[str, list[str]]:
    project = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
    return {
        "METADATA": [
            "Metadata-Version: 2.1",
            "Name: slimelab",
            f"Version: {version}",
            f"Summary: {project['description']}",
            *(f"Requires-Dist: {need}" for need in project["dependencies"]),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Root-Is-Purelib: false",
            f"Tag: {python}-{python}-linux_{platform.machine()}",
        ],
        "entry_points.txt": ["[console_scripts]", f"slimelab = {project['scripts']['slimelab']}"],
    }


def main(folder: Path, version: str, out: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        package = Path(name, "slimelab")
        shutil.copytree(folder / "python/slimelab", package)
        for part in ("bin", "include", "lib", "licences", "share/slimelab", "web"):
            if (folder / part).exists():
                shutil.copytree(folder / part, package / part)
        python = "cp" + next(package.glob("_core.*.so")).name.split("-")[1]
        info = Path(name, f"slimelab-{version}.dist-info")
        info.mkdir()
        for file, lines in descriptions(version, python).items():
            (info / file).write_text("\n".join(lines) + "\n")
        pack = [sys.executable, "-m", "wheel", "pack", name, "--dest-dir", out]
        subprocess.run(pack, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
