"""Checks that no file of the project is too large, and no line of its prose too long."""

import sys
from collections.abc import Iterator
from pathlib import Path

TOP = Path(__file__).parent.parent
FOLDERS = ("archive", "docs", "experiments", "host", "plugins", "sdk", "tests")
MOST_BYTES = 2_000_000
MOST_COLUMNS = 120


def long_lines(page: Path) -> Iterator[int]:
    """Tables and code cannot be wrapped."""
    is_code = False
    for number, line in enumerate(page.read_text().splitlines(), 1):
        is_code ^= line.lstrip().startswith("```")
        if len(line) > MOST_COLUMNS and not is_code and not line.startswith(("|", "    ")):
            yield number


def faults() -> Iterator[str]:
    for file in [
        TOP / "README.md",
        *(file for name in FOLDERS for file in (TOP / name).rglob("*")),
    ]:
        name = file.relative_to(TOP)
        if file.stat().st_size > MOST_BYTES:
            yield f"{name}: it has over {MOST_BYTES:,} bytes"
        is_stored = name.is_relative_to("archive") or name.is_relative_to("tests")
        if file.suffix == ".md" and not is_stored:
            yield from (
                f"{name}:{line}: wrap it at {MOST_COLUMNS} columns" for line in long_lines(file)
            )


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
