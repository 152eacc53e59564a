"""The command `slimelab` of a package that pip has installed."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = str(Path(__file__).parent / "bin/slimelab")
    os.environ.setdefault("SLIMELAB_PYTHON", sys.executable)
    os.execv(program, [program, *sys.argv[1:]])
