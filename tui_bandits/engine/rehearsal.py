"""Learning the types of an outside plugin's fields, so that its author need not think about them."""

import contextlib
import io
from typing import Any

import numpy as np

from tui_bandits.api.component import Component, duplicate
from tui_bandits.api.quantities import Quantity
from tui_bandits.engine.compiler import source
from tui_bandits.engine.game import Game

_ROUNDS = 3
_UNSET = object()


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
