"""What the library says during a call, and how its errors read in Python."""

import logging
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from ._types import BadInput, Progress, ScannerFailed

_log = logging.getLogger("slimelab")
_LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)


def _show(now: Progress) -> None:
    """One line that is written over, as a terminal and a notebook both understand."""
    left = f", {now.seconds_left:,.0f} s left" if now.seconds_left >= 1 and not now.is_last else ""
    print(f"\r{f'{now.title}: {now.share:.0%}{left}':60}", end="", file=sys.stderr, flush=True)


@dataclass
class Listener:
    callback: Callable[[Progress], object] | bool | None = None
    is_exiting: ClassVar[bool] = False

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *error: object) -> None:
        if self.callback is True:
            print(file=sys.stderr)

    @property
    def wants_progress(self) -> bool:
        return self.callback not in (None, False)

    def poll(self) -> None:
        """Running any Python code lets Ctrl-C raise KeyboardInterrupt, which stops the call."""
        if self.is_exiting and threading.current_thread().daemon:
            raise SystemExit

    def progress(self, title: str, share: float, rate: float, left: float, is_last: bool) -> None:
        show = self.callback if callable(self.callback) else _show
        show(Progress(title, share, rate, left, is_last))

    def note(self, level: int, text: str) -> None:
        _log.log(_LEVELS[level], "%s", text)

    def bad_input(self, message: str, key: str) -> Exception:
        return BadInput(message, key.replace("-", "_") or None)

    def os_error(self, message: str) -> Exception:
        return OSError(message)

    def scanner_failed(self, message: str) -> Exception:
        return ScannerFailed(message)
