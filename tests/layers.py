"""Checks that every #include of the project goes with the layers: layers.py [CHECKOUT]"""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FRONTS = ("cli", "python", "web")
SOURCES = (".c", ".h", ".cpp", ".hpp", ".cu", ".cuh")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]')

# Headers from outside that only certain folders or files of the host may include.
OWNERS = {
    r"yaml-cpp/.*": ("experiment/yaml.cpp",),
    r"SQLiteCpp/.*|sqlite3\.h": ("record/journal.cpp",),
    r"zlib\.h": ("record/csv_files.cpp", "game/nbt.cpp"),
    r"minizip/.*": ("game/save_files.cpp",),
    r"md5\.h|sha2\.h": ("game/",),
    r"nlohmann/.*": ("present/json_output.hpp", "record/", "report/"),
    r"cereal/.*": ("plugin/messages.cpp",),
    r"mpi\.h": ("workers/mpi_module.cpp",),
    r"pybind11/.*": ("python/",),
    r"thread": ("os/", "workers/"),
    r"(sys|linux)/.*|(unistd|fcntl|dlfcn|poll|sched|spawn|signal|pthread|semaphore)\.h|csignal": (
        "os/",
    ),
    r"iostream": ("os/process.cpp", "workers/worker_main.cpp", "cli/"),
}

# Text for a user that spells a flag. Below the fronts, a message names a key with key_ref().
FLAG = re.compile(r'^(?!\s*//).*"(?:[^"]*[ (`])?--[a-z{]')
RUNS_OTHER_PROGRAMS = "host/record/sources.cpp"


class Checkout:
    """Its files are named by their paths from the top, such as host/base/text.hpp."""

    def __init__(self, top: Path) -> None:
        self.top = top
        houses = re.findall(
            r"^set\(\w+_house (.*)\)", (top / "host/layers.cmake").read_text(), re.M
        )
        self.lower_house = houses[0].split()
        self.layers = " ".join(houses).split()
        self.files = {
            str(file.relative_to(top))
            for folder in ("host", "plugins", "sdk")
            for file in (top / folder).rglob("*")
            if file.suffix in SOURCES
        }

    def includes(self, file: str) -> Iterator[tuple[int, str, str | None]]:
        """The line, the name and, if it is the project's, the file of each #include."""
        for number, line in enumerate((self.top / file).read_text().splitlines(), 1):
            if found := INCLUDE.match(line):
                roots = (
                    os.path.dirname(file),
                    "host",
                    "host/include",
                    "sdk/include",
                    "plugins",
                    "",
                )
                paths = (os.path.normpath(os.path.join(root, found[1])) for root in roots)
                yield number, found[1], next((path for path in paths if path in self.files), None)

    def may_include(self, file: str, other: str) -> bool:
        if not file.startswith("host/"):
            own = "/".join(file.split("/")[:2]) + "/"
            return other.startswith(("sdk/include/", "sdk/" if file.startswith("sdk/") else own))
        ours, theirs = layer_of(file), layer_of(other)
        if file.startswith("host/include/"):
            return other.startswith("host/include/")
        if other.startswith("sdk/include/") or ours == theirs:
            return True
        if ours == "python":
            return other.startswith("host/include/")
        if ours == "web":
            return theirs in self.lower_house
        below = self.layers if ours in FRONTS else self.layers[: self.layers.index(ours)]
        return theirs in below

    def flags_in(self, file: str) -> Iterator[str]:
        if layer_of(file) not in self.layers or file == RUNS_OTHER_PROGRAMS:
            return
        for number, line in enumerate((self.top / file).read_text().splitlines(), 1):
            if FLAG.match(line):
                yield f"{file}:{number}: only the command line spells a flag; use key_ref()"

    def faults(self) -> Iterator[str]:
        graph: dict[str, set[str]] = {}
        for file in sorted(self.files):
            if file.startswith("host/") and layer_of(file) not in (*self.layers, *FRONTS):
                yield f"{file}: its folder is no layer of host/CMakeLists.txt"
                continue
            yield from self.flags_in(file)
            for number, name, other in self.includes(file):
                if other is None and not is_owner(file, name):
                    yield f"{file}:{number}: this layer must know nothing of <{name}>"
                elif other is not None and not self.may_include(file, other):
                    yield f"{file}:{number}: including {other} goes against the layers"
                elif other is not None and other != file:
                    graph.setdefault(file, set()).add(other)
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as cycle:
            yield "these include one another: " + ", ".join(cycle.args[1])


def layer_of(file: str) -> str:
    """The small public headers are everyone's, and the Lab's own belongs to api."""
    if file.startswith("host/include/"):
        return "base" if file.startswith("host/include/slimelab/lab/") else "api"
    return file.split("/")[1] if file.startswith("host/") else ""


def is_owner(file: str, name: str) -> bool:
    return not file.startswith("host/") or all(
        file.removeprefix("host/").startswith(owners)
        for pattern, owners in OWNERS.items()
        if re.fullmatch(pattern, name)
    )


if __name__ == "__main__":
    checkout = Checkout(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent)
    sys.exit("\n".join(checkout.faults()) or None)
