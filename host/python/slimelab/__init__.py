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
    recover,
    replay,
    resume,
    run,
)
from ._commands import (
    map as map,  # not in __all__, where `import *` would hide the built-in one
)
from ._core import VERSION
from ._lab import close
from ._rule import is_slime
from ._types import (
    COUNT,
    HIT,
    SHAPE,
    BadInput,
    LikelySite,
    Map,
    Progress,
    Recovery,
    Report,
    Result,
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
    "LikelySite",
    "Map",
    "Progress",
    "Recovery",
    "Report",
    "Result",
    "ScannerFailed",
    "Spot",
    "WriteFailed",
    "archive",
    "at",
    "check",
    "close",
    "compare",
    "farm",
    "find",
    "is_slime",
    "largest",
    "recover",
    "replay",
    "resume",
    "run",
]
