"""The slime rule itself, over arrays."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._listener import Listener
from ._settings import bad_keyword, seed_text
from ._types import BadInput

Edition: TypeAlias = Literal["java", "bedrock"]

_INT32 = np.iinfo(np.int32)


def is_slime(
    seed: ArrayLike,
    x: ArrayLike,
    z: ArrayLike,
    *,
    slime_salt: int = _core.DEFAULT_SALT,
    edition: Edition = "java",
) -> NDArray[np.bool_] | np.bool_:
    """Whether chunks are slime chunks. The arguments broadcast, as those of a NumPy ufunc do.

    A seed is an int, or text as it is typed in the game. x and z count chunks, not blocks.
    In Bedrock Edition any seed gives the same answers.

    >>> is_slime("Glacier", np.arange(-8, 8), np.arange(-8, 8)[:, None])  # a map, with north up
    """
    salt = _salt(slime_salt, edition)
    arrays = (_seeds(seed), _coordinates("x", x), _coordinates("z", z))
    try:
        answers = np.empty(np.broadcast(*arrays).shape, np.bool_)
    except ValueError as error:
        raise BadInput(f"seed, x and z do not broadcast: {error}") from None
    unanswered = answers.reshape(-1)
    pieces = np.nditer(
        arrays, ["external_loop", "buffered", "zerosize_ok"], order="C", buffersize=1 << 16
    )
    for piece in pieces:
        seeds, xs, zs = (np.require(numbers, requirements=["C", "A"]) for numbers in piece)
        _core.test_chunks(seeds, xs, zs, unanswered[: len(seeds)], salt, edition == "bedrock")
        unanswered = unanswered[len(seeds) :]
    return answers[()]


def bitmap(
    seed: int | str,
    x0: int,
    z0: int,
    width: int,
    height: int,
    *,
    slime_salt: int = _core.DEFAULT_SALT,
    edition: Edition = "java",
) -> NDArray[np.bool_]:
    """A rectangle of chunks by [z - z0, x - x0], several times as fast as is_slime() gives it."""
    if min(width, height) < 1:
        raise bad_keyword("width" if width < 1 else "height", "give 1 or more")
    _coordinates("x", [x0, x0 + width - 1])
    _coordinates("z", [z0, z0 + height - 1])
    return drawn(int(_seeds(seed)), x0, z0, (height, width), _salt(slime_salt, edition), edition)


def drawn(
    seed: int, x0: int, z0: int, shape: tuple[int, int], salt: int, edition: Edition
) -> NDArray[np.bool_]:
    """The same for arguments that are known to be sound."""
    chunks = np.zeros(shape, np.bool_)
    _core.draw_chunks(seed, x0, z0, chunks, salt, edition == "bedrock")
    return chunks


def _salt(slime_salt: int, edition: Edition) -> int:
    if edition not in ("java", "bedrock"):
        raise bad_keyword("edition", 'give "java" or "bedrock"')
    if not isinstance(slime_salt, int | np.integer) or isinstance(slime_salt, bool):
        raise bad_keyword("slime_salt", "give an int")
    if edition == "bedrock" and slime_salt != _core.DEFAULT_SALT:
        raise bad_keyword("slime_salt", "a salt belongs to a Java Edition server; Bedrock has none")
    return (int(slime_salt) + 2**31) % 2**32 - 2**31


def _seeds(given: ArrayLike) -> NDArray[np.int64]:
    seeds: NDArray[Any] = np.asarray(given)
    if seeds.dtype.kind == "i":
        return seeds.astype(np.int64, copy=False)
    typed = np.asarray(given, dtype=object)  # NumPy would round a list with huge ints
    if not all(
        isinstance(one, str | int | np.integer) and not isinstance(one, bool) for one in typed.flat
    ):
        raise bad_keyword("seed", "give ints or text; a float may have lost digits")
    texts = (one if isinstance(one, str) else seed_text("seed", int(one)) for one in typed.flat)
    numbers = [_core.seed_of(text, Listener()) for text in texts]
    return np.array(numbers, np.int64).reshape(typed.shape)


def _coordinates(name: str, given: ArrayLike) -> NDArray[np.int64]:
    chunks: NDArray[Any] = np.asarray(given)
    if chunks.size > 0 and not (
        chunks.dtype.kind in "iu"
        and _INT32.min <= int(chunks.min())
        and int(chunks.max()) <= _INT32.max
    ):
        raise bad_keyword(
            name, f"chunk coordinates are ints that fit 32 bits; a block's is {name} // 16"
        )
    return chunks.astype(np.int64, copy=False)
