"""Refusing a plugin whose luck does not come from the run's seed."""

import dis
import functools
import random
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np

from tui_bandits.api.component import Component, components_in
from tui_bandits.engine.compiler import source
from tui_bandits.errors import InputError

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_FIX = (
    "return the probabilities and let the engine draw, or use `now.random` or `seen.random` "
    "(in an environment, `self.luck`)"
)


def refuse_own_randomness(game: Component) -> None:
    """Runs would share their noise or could not be repeated, and the arm drawn would be taken for certain."""
    for part in components_in(game):
        cls: type = type(part)
        if not source.is_bundled(cls):
            for name, value in vars(part).items():
                if isinstance(value, _GENERATORS):
                    raise InputError(f"`{name}` is a generator made in `start`, which every run would share; {_FIX}")
            for function in source.functions_of(cls):
                if line := _line_of_global_draw(function):
                    place = f"{Path(function.__code__.co_filename).name}, line {line}"
                    raise InputError(f"{place}, draws from `np.random` or `random`, so no run can be repeated; {_FIX}")


@functools.cache
def _line_of_global_draw(function: FunctionType) -> int:
    """Follows names, imports and module attributes through the bytecode. 0 if it finds none."""
    names = {name: value for name, value in function.__globals__.items() if name not in function.__code__.co_varnames}
    value = imported = None
    for step in dis.get_instructions(function):
        loads = "LOAD_FAST" in step.opname or step.opname == "LOAD_GLOBAL"
        # From Python 3.13, one step may store or load a variable and then load another.
        first, last = step.argval if step.opname.count("_FAST") == 2 else (step.argval, step.argval)
        if step.opname.startswith("STORE_FAST"):
            names[first] = value
        if step.opname == "IMPORT_NAME":
            value, imported = sys.modules.get(step.argval.partition(".")[0]), sys.modules.get(step.argval)
        elif step.opname == "IMPORT_FROM":
            value = getattr(imported, step.argval, None)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        else:
            value = names.get(last) if loads else None
        if isinstance(value, _GENERATORS) or isinstance(getattr(value, "__self__", None), _GENERATORS):
            return (step.positions and step.positions.lineno) or function.__code__.co_firstlineno
    return 0
