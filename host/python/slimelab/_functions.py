"""Makes a scanner's file of a function, such as one from a notebook, and all that it uses."""

import ast
import contextlib
import hashlib
import inspect
import linecache
import pickle
import re
import symtable
import tempfile
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from ._types import BadInput

_ORIGIN = re.compile(r"# From (.*), line (\d+)\.")


def origin_of(file: str, line: int) -> str:
    """Where a line of a scanner's file was written."""
    for above in range(line - 1, 0, -1):
        if mark := _ORIGIN.match(linecache.getline(file, above)):
            return f"{mark[1]}, line {int(mark[2]) + line - above - 1}"
    return f"{Path(file).name}, line {line}"


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="slimelab-")


def file_of(function: Callable[..., object]) -> Path:
    """It lasts as long as this process. A run folder keeps its own copy."""
    if not hasattr(function, "__name__"):
        raise _unusable("it is no function made with def")
    source = _Source(function.__module__)
    source.define(function.__name__, function)
    text = "\n\n".join(source.blocks) + "\n"
    if function.__name__ != "scan":
        text += f"\n\nscan = {function.__name__}\n"
    text += f"NAME = {re.sub('[^a-z0-9_]+', '-', function.__name__.lower())!r}\n"
    file = Path(_folder().name, hashlib.sha256(text.encode()).hexdigest()[:16], "scanner.py")
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return file


class _Source:
    """Statements that define names, each after those that it uses."""

    def __init__(self, home: str) -> None:
        self.blocks: list[str] = []
        self._home = home
        self._defined: dict[str, object] = {}

    def define(self, name: str, value: Any) -> None:
        if name in self._defined:
            if self._defined[name] is not value:
                raise _unusable(f"it uses two things that are called {name}")
            return
        self._defined[name] = value
        self.blocks.append(self._statement(name, value))

    def _statement(self, name: str, value: Any) -> str:
        if isinstance(value, ModuleType):
            alias = f" as {name}" if name != value.__name__ else ""
            return f"import {value.__name__}{alias}"
        if getattr(value, "__module__", None) in (self._home, "__main__"):
            return self._function(name, value)
        with contextlib.suppress(ValueError, SyntaxError):
            if type(ast.literal_eval(repr(value))) is type(value):
                return f"{name} = {value!r}"
        try:
            return f"{name} = __import__('pickle').loads({pickle.dumps(value)!r})"
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise _unusable(f"it uses {name}, which cannot be pickled ({error})") from None

    def _function(self, name: str, value: Any) -> str:
        function = inspect.unwrap(value)
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise _unusable(f"{name} is neither a function made with def nor plain data")
        try:
            lines, first = inspect.getsourcelines(function)
        except OSError:
            raise _unusable(f"Python has not kept the source of {name}") from None
        text = textwrap.dedent("".join(lines))
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        known = {**function.__globals__, **{key: cell.cell_contents for key, cell in cells}}
        for used in sorted(_globals_in(symtable.symtable(text, "scanner.py", "exec"))):
            if used in known and used != function.__name__:
                self.define(used, known[used])
        alias = f"\n\n{name} = {function.__name__}" if name != function.__name__ else ""
        return f"# From {Path(function.__code__.co_filename).name}, line {first}.\n{text}{alias}"


def _globals_in(scope: symtable.SymbolTable) -> set[str]:
    own = {one.get_name() for one in scope.get_symbols() if one.is_global() and one.is_referenced()}
    return own.union(*map(_globals_in, scope.get_children()))


def _unusable(cause: str) -> BadInput:
    return BadInput(f"scanner: {cause}; put the scanner in a file, and give its path", "scanner")
