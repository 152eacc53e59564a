"""Writes _commands.pyi into a built package: make_stub.py PACKAGE

It is _commands.py with each **settings spelt out by the table of keys, so that editors complete
the keywords, and type checkers catch a wrong one.
"""

import ast
import importlib
import sys
from pathlib import Path

COUNTED = {"N", "K", "R", "X", "Y", "Z", "W", "H", "BLOCKS", "SECONDS"}

HEADER = """# The build writes this file, from _commands.py and the table of keys.
from collections.abc import Iterable
from typing import SupportsFloat
"""


def type_of(argument: str) -> str:
    """By what the help shows after the flag. Text may stand for any value, as in a file."""
    if argument == "":
        return "bool | np.bool_ | str | None"
    return "SupportsFloat | str | Iterable[object] | None" if argument in COUNTED else "object"


def spell_out(function: ast.FunctionDef, keys: list[tuple[str, str]]) -> None:
    parameters = function.args
    taken = {parameter.arg for parameter in (*parameters.args, *parameters.kwonlyargs)}
    parameters.kwarg = None
    for keyword, argument in {name.replace("-", "_"): one for name, one in keys}.items():
        if keyword not in taken:
            parameters.kwonlyargs.append(
                ast.arg(keyword, ast.parse(type_of(argument), mode="eval").body)
            )
            parameters.kw_defaults.append(ast.Constant(None))


def stub_of(package: Path) -> str:
    sys.path.insert(0, str(package))  # the package itself needs NumPy, which a build may lack
    core = importlib.import_module("_core")
    module = ast.parse((package / "_commands.py").read_text())
    module.body = [
        node for node in module.body[1:] if not getattr(node, "name", "").startswith("_")
    ]
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            node.body = [node.body[0], ast.Expr(ast.Constant(...))]
            if node.args.kwarg is not None:
                spell_out(node, core.keys_for(node.name))
    return HEADER + ast.unparse(module) + "\n"


if __name__ == "__main__":
    (Path(sys.argv[1]) / "_commands.pyi").write_text(stub_of(Path(sys.argv[1])))
