"""The one Lab that all calls share, so that its workers stay warm."""

import atexit
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from . import _core
from ._listener import Listener


class _Shared:
    def __init__(self) -> None:
        self.lab = _core.Lab()
        self.calls = 0
        self.changed = threading.Condition()


_shared = _Shared()


@contextmanager
def shared_lab() -> Iterator[_core.Lab]:
    shared = _shared
    with shared.changed:
        Listener().poll()
        shared.calls += 1
    try:
        yield shared.lab
    finally:
        with shared.changed:
            shared.calls -= 1
            shared.changed.notify_all()


def close() -> None:
    """Ends the idle workers, which frees their memory and the GPU, until the next call."""
    _shared.lab.release_workers()


def _after_fork() -> None:
    """The workers are the parent's: the child must neither use them nor end them."""
    global _shared
    _shared.lab.abandon()
    _shared = _Shared()


def _at_exit() -> None:
    """Stops the calls of daemon threads, which could not return into a dying interpreter."""
    with _shared.changed:
        Listener.is_exiting = True
        _shared.changed.wait_for(lambda: _shared.calls == 0)


os.environ.setdefault("SLIMELAB_PYTHON", sys.executable)  # scanners get the packages that we have
os.register_at_fork(after_in_child=_after_fork)
atexit.register(_at_exit)
