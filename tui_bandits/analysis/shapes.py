"""Reading stored JSON as the dataclasses that it was written from."""

import dataclasses
import functools
import typing
from typing import Any, TypeVar

from tui_bandits.errors import InputError, brief, located

Shape = TypeVar("Shape")
_hints: Any = functools.cache(typing.get_type_hints)


def checked(kind: type[Shape], value: Any) -> Shape:
    """JSON as a value of this type. Unknown keys are passed over, so that a release may add some."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    result: Any = value
    if type(None) in parts and len(parts) == 2 and value is not None:
        return checked(parts[0], value)  # type: ignore[no-any-return]
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        given = {}
        for name, hint in _hints(kind).items():
            if name in value:
                with located(name):
                    given[name] = checked(hint, value[name])
        try:
            result = kind(**given)
        except TypeError:
            raise InputError("a key is missing") from None
    elif origin is dict and isinstance(value, dict):
        result = {key: checked(parts[1], item) for key, item in value.items()}
    elif origin in (list, tuple) and isinstance(value, list):
        result = origin(checked(parts[0], item) for item in value)
    elif not _fits(kind, value):
        raise InputError(f"{brief(value)} does not belong here")
    return result  # type: ignore[no-any-return]


def _fits(kind: Any, value: Any) -> bool:
    if typing.get_origin(kind) is typing.Literal:
        return value in typing.get_args(kind)
    if typing.get_origin(kind) in (dict, list, tuple):
        return False
    if options := typing.get_args(kind):
        return any(_fits(option, value) for option in options)
    return kind is Any or type(value) is kind or (kind is float and type(value) is int and abs(value) < 1e308)
