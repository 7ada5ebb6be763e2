"""Looking over an outside plugin before round 1."""

import contextlib
import dis
import io
import random
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from tui_bandits.api.component import Component, duplicate
from tui_bandits.api.quantities import Quantity
from tui_bandits.engine.compiler import source
from tui_bandits.engine.game import Game
from tui_bandits.errors import InputError

_ROUNDS = 3
_UNSET = object()


def refuse_global_randomness(classes: Iterable[type]) -> None:
    """Such draws would differ after a rewind, and the engine would take the arm drawn for certain."""
    for function in (function for cls in classes for function in source.functions_of(cls)):
        value = None
        for step in dis.get_instructions(function):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                value = getattr(value, step.argval, None)
            else:
                value = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            if isinstance(getattr(value, "__self__", None), np.random.RandomState | random.Random):
                line = step.positions.lineno if step.positions else 0
                raise InputError(
                    f"{Path(function.__code__.co_filename).name}, line {line}, draws from `np.random` or `random`, "
                    "so no run could be repeated; return the probabilities and let the engine draw, or use "
                    "`now.random` or `seen.random` (in an environment, `self.luck`)"
                )


def settle_types(game: Game) -> None:
    """Play a few rounds on a copy. Ints that became floats start as floats; late fields start as 0."""
    trial = duplicate(game)
    # A failure is reported by the real run, at its own round.
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        trial.play(1, min(_ROUNDS, game.setting.horizon))
    _adopt(game, trial, set())


def _adopt(owner: Any, trial: Any, seen: set[int]) -> None:
    if id(owner) in seen:
        return
    seen.add(id(owner))
    for name, later in vars(trial).items():
        value = getattr(owner, name, _UNSET)
        if isinstance(value, Component):
            _adopt(value, later, seen)
        elif isinstance(value, list) and value and isinstance(value[0], Component):
            for item in value:
                _adopt(item, later[0], seen)
        elif isinstance(later, np.ndarray | np.generic | int | float):
            if isinstance(value, Quantity) or (value is _UNSET and not _asks_what_is_set(type(owner))):
                vars(owner)[name] = np.zeros_like(later)[()]
            elif isinstance(value, np.ndarray) and isinstance(later, np.ndarray):
                vars(owner)[name] = value.astype(np.result_type(value, later), copy=False)
            elif isinstance(value, int | float):
                vars(owner)[name] = float(value) if isinstance(later, float) else value


def _asks_what_is_set(cls: type) -> bool:
    asking = {"hasattr", "getattr", "vars", "__dict__", "AttributeError"}
    return bool(asking & source.names_used_by(cls))
