"""A scanner's options: the parameters of its function that have defaults."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

_ABI_TYPES = {int: 0, float: 1, bool: 2, str: 4}
_ABI_CHOICE = 3


@dataclass(frozen=True)
class Option:
    keyword: str
    default: int | float | bool | str
    help: str = ""
    choices: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.keyword.lower().replace("_", "-")

    def declared(self) -> tuple[int, str, str, str, str]:
        """As the fields of a slimelab_option."""
        kind = _ABI_CHOICE if self.choices else _ABI_TYPES[type(self.default)]
        text = str(self.default).lower() if isinstance(self.default, bool) else str(self.default)
        return kind, self.name, self.help, text, "|".join(self.choices)

    def read(self, text: str) -> int | float | bool | str:
        return text == "true" if isinstance(self.default, bool) else type(self.default)(text)


def options_of(function: Callable[..., Any]) -> list[Option]:
    """Annotated[int, "text"] gives one its help, and Literal["a", "b"] its choices."""
    options = []
    for keyword, parameter in inspect.signature(function).parameters.items():
        if type(parameter.default) not in _ABI_TYPES:
            continue
        hint = get_type_hints(function, include_extras=True).get(keyword)
        hint, help = get_args(hint)[:2] if get_origin(hint) is Annotated else (hint, "")
        is_choice = get_origin(hint) is Literal and isinstance(parameter.default, str)
        default = float(parameter.default) if hint is float else parameter.default
        options.append(Option(keyword, default, str(help), get_args(hint) if is_choice else ()))
    return options
