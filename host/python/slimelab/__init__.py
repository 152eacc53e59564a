"""Finds slime chunks in Minecraft worlds: patterns, farm sites, and the seeds that have them.

>>> slimelab.find(seed=0, pattern="2x2", radius=500).hits[["x", "z"]]

A keyword is a key of an experiment file, or a flag of the command line, with _ for -.
"""

from ._commands import (
    archive,
    at,
    check,
    compare,
    farm,
    find,
    largest,
    load,
    recover,
    replay,
    report,
    resume,
    run,
    scores,
    weights,
)
from ._commands import (
    map as map,  # not in __all__, where `import *` would hide the built-in one
)
from ._core import VERSION
from ._lab import close
from ._result import COUNT, HIT, SHAPE, Result
from ._rule import bitmap, is_slime
from ._scanner import BadOption, Declined, Part, Query, Stencil, Tile
from ._types import (
    BadInput,
    LikelySite,
    Map,
    Progress,
    Recovery,
    Report,
    ScannerFailed,
    Spot,
    WriteFailed,
)

__version__ = VERSION

__all__ = [
    "COUNT",
    "HIT",
    "SHAPE",
    "BadInput",
    "BadOption",
    "Declined",
    "LikelySite",
    "Map",
    "Part",
    "Progress",
    "Query",
    "Recovery",
    "Report",
    "Result",
    "ScannerFailed",
    "Spot",
    "Stencil",
    "Tile",
    "WriteFailed",
    "archive",
    "at",
    "bitmap",
    "check",
    "close",
    "compare",
    "farm",
    "find",
    "is_slime",
    "largest",
    "load",
    "recover",
    "replay",
    "report",
    "resume",
    "run",
    "scores",
    "weights",
]
