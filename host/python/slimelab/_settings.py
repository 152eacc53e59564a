"""From keywords to settings: text, lists and maps, as an experiment file has them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._functions import file_of
from ._types import BadInput

Plain: TypeAlias = str | list["Plain"] | dict[str, "Plain"]

_EXACT_FLOATS = 2**53
_LONGEST_RANGE = 4_000_000


def bad_keyword(key: str, cause: str) -> BadInput:
    return BadInput(f"{key}: {cause}", key)


def plain_settings(keywords: Mapping[Any, object], *, of_seeds: bool = False) -> dict[str, Plain]:
    """None stands for a keyword that is left out."""
    return {
        str(key): _plain(str(key), value, of_seeds or str(key) in ("seed", "seeds"))
        for key, value in keywords.items()
        if value is not None
    }


def compact_blocks(blocks: object) -> object:
    """Writes each X, Y, Z of a list as one text, which takes a quarter of the memory of three."""
    if isinstance(blocks, np.ndarray):
        blocks = blocks.tolist()
    if not isinstance(blocks, list | tuple):
        return blocks
    return [
        "{} {} {}".format(*block)
        if isinstance(block, list | tuple) and list(map(type, block)) == [int, int, int]
        else block
        for block in blocks
    ]


def _plain(key: str, value: object, is_seed: bool) -> Plain:
    if isinstance(value, str):
        return value
    if callable(value) and key in ("scanner", "scanners", "library"):
        return str(file_of(value))
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool) and not is_seed:
        return "true" if value else "false"
    if isinstance(value, int | float):
        return _number(key, value, is_seed)
    if isinstance(value, range) and is_seed and value and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, range) and value[_LONGEST_RANGE:]:
        raise bad_keyword(key, "a range this long must be one of seeds, with the step 1")
    if isinstance(value, Mapping):
        return plain_settings(value, of_seeds=is_seed)
    if isinstance(value, Iterable):
        return [_plain(key, item, is_seed) for item in value]
    raise bad_keyword(key, f"a {type(value).__name__} is no text, number, list or dict")


def _number(key: str, number: float, is_seed: bool) -> str:
    if key.replace("-", "_") == "game_version":
        raise bad_keyword(key, 'give a version as a str, such as "1.20"; as a number it is 1.2')
    is_whole = isinstance(number, int) or (number.is_integer() and abs(number) < _EXACT_FLOATS)
    if is_seed and (not is_whole or isinstance(number, bool)):
        raise bad_keyword(key, f"{number} is no exact whole number; give a seed as an int or a str")
    if is_seed:
        return seed_text(key, int(number))
    return str(int(number)) if is_whole else repr(number)


def seed_text(key: str, seed: int) -> str:
    """The game would hash the digits of a larger number, where other tools mean its 64 bits."""
    if -(2**63) <= seed < 2**63:
        return str(seed)
    signed = f"If it is unsigned, give {seed - 2**64}. " if 0 < seed < 2**64 else ""
    raise bad_keyword(
        key,
        f"{seed} is no signed 64-bit integer. {signed}"
        "If it was typed into the game, give it as a str",
    )
