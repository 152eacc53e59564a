"""What the library says during a call, and how its errors read in Python."""

import logging
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from ._types import BadInput, Progress, ScannerFailed

_log = logging.getLogger("slimelab")
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING}

# A flag that a message advises. One in quotes or in a path is the user's own text.
_FLAG = re.compile(r"(?<=[ (])--([a-z]+0?(?:-[a-z]+)*)")


def reworded(message: str) -> str:
    """With `max_hits` in place of --max-hits."""
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", message)


@dataclass
class Listener:
    callback: Callable[[Progress], object] | None = None
    is_exiting: ClassVar[bool] = False

    @property
    def wants_progress(self) -> bool:
        return self.callback is not None

    def poll(self) -> None:
        """Running any Python code lets Ctrl-C raise KeyboardInterrupt, which stops the call."""
        if self.is_exiting and threading.current_thread().daemon:
            raise SystemExit

    def progress(self, title: str, share: float, rate: float, left: float, is_last: bool) -> None:
        if self.callback is not None:
            self.callback(Progress(title, share, rate, left, is_last))

    def note(self, line: str) -> None:
        level, _, rest = line.partition(": ")
        _log.log(
            _LEVELS.get(level, logging.INFO), "%s", reworded(rest if level in _LEVELS else line)
        )

    def bad_input(self, message: str) -> Exception:
        return BadInput(reworded(message))

    def os_error(self, message: str) -> Exception:
        return OSError(message)

    def scanner_failed(self, message: str) -> Exception:
        return ScannerFailed(reworded(message))
