"""The slime rule itself, over arrays."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._listener import Listener
from ._settings import bad_keyword, seed_text
from ._types import BadInput

_INT32 = np.iinfo(np.int32)


def is_slime(
    seed: ArrayLike,
    x: ArrayLike,
    z: ArrayLike,
    *,
    slime_salt: int = _core.DEFAULT_SALT,
    edition: Literal["java", "bedrock"] = "java",
) -> NDArray[np.bool_] | np.bool_:
    """Whether chunks are slime chunks. The arguments broadcast, as those of a NumPy ufunc do.

    A seed is an int, or text as it is typed in the game. x and z count chunks, not blocks.
    In Bedrock Edition any seed gives the same answers.

    >>> is_slime("Glacier", np.arange(-8, 8), np.arange(-8, 8)[:, None])  # a map, with north up
    """
    if edition not in ("java", "bedrock"):
        raise bad_keyword("edition", 'give "java" or "bedrock"')
    if not isinstance(slime_salt, int | np.integer) or isinstance(slime_salt, bool):
        raise bad_keyword("slime_salt", "give an int")
    if edition == "bedrock" and slime_salt != _core.DEFAULT_SALT:
        raise bad_keyword("slime_salt", "a salt belongs to a Java Edition server; Bedrock has none")
    salt = (int(slime_salt) + 2**31) % 2**32 - 2**31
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
