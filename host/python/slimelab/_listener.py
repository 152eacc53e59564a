"""What the library says during a call, and how its errors read in Python."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from ._types import BadInput, Progress, ScannerFailed

_log = logging.getLogger("slimelab")
_LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)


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

    def note(self, level: int, text: str) -> None:
        _log.log(_LEVELS[level], "%s", text)

    def bad_input(self, message: str, key: str) -> Exception:
        return BadInput(message, key.replace("-", "_") or None)

    def os_error(self, message: str) -> Exception:
        return OSError(message)

    def scanner_failed(self, message: str) -> Exception:
        return ScannerFailed(message)
