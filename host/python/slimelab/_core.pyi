from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._listener import Listener
from ._settings import Plain
from ._types import Spot

VERSION: str
DEFAULT_SALT: int

class Found:
    has_failed_to_write: bool
    def write_hits(self, array: NDArray[np.uint8], listener: Listener) -> int: ...
    def count(self) -> int: ...
    def complete(self) -> bool: ...
    def covered(self) -> float: ...
    def record(self) -> str: ...
    def estimates(self) -> str: ...
    def folder(self) -> bytes: ...
    def failure(self) -> str | None: ...
    def log_remarks(self, listener: Listener) -> None: ...

class Lab:
    def search(
        self,
        command: Literal["find", "farm", "largest", "run", "resume"],
        path: bytes,
        settings: dict[str, Plain],
        listener: Listener,
    ) -> Found: ...
    def report(
        self,
        command: Literal["replay", "compare", "check"],
        names: list[bytes],
        settings: dict[str, Plain],
        listener: Listener,
    ) -> tuple[bool, str, list[dict[str, str]]]: ...
    def at(
        self, settings: dict[str, Plain], make: Callable[..., Spot], listener: Listener
    ) -> list[Spot]: ...
    def recover(self, settings: dict[str, Plain], listener: Listener) -> dict[str, Any]: ...
    def map(
        self, settings: dict[str, Plain], listener: Listener
    ) -> tuple[int, int, int, bytes, str, Callable[[str], bytes]]: ...
    def archive(self, folder: bytes, settings: dict[str, Plain], listener: Listener) -> bytes: ...
    def release_workers(self) -> None: ...
    def abandon(self) -> None:
        """Keeps it from ever being destroyed."""

def seed_of(typed: str, listener: Listener) -> int: ...
def test_chunks(
    seeds: NDArray[np.int64],
    xs: NDArray[np.int64],
    zs: NDArray[np.int64],
    answers: NDArray[np.bool_],
    salt: int,
    is_bedrock: bool,
) -> None: ...
