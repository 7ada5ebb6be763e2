"""The columns of a record: the engine's own, and those that a game's parts show."""

import dataclasses
import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tui_bandits.api.algorithm import Algorithm
from tui_bandits.api.component import Component, Floats
from tui_bandits.api.plugin import Plugin
from tui_bandits.api.quantities import Quantity, declared_quantities
from tui_bandits.api.record import DERIVED
from tui_bandits.errors import InputError
from tui_bandits.helpers.player import Player


class Column(NamedTuple):
    name: str
    reader: str  # an expression over `game`, and `arm` if it is per arm
    quantity: Quantity
    dtype: type = float


def _engine_column(name: str, reader: str, dtype: type = float) -> Column:
    return Column(name, f"game.{reader}", Quantity(name, after=True, per_arm="[arm]" in reader), dtype)


SUMS = (
    _engine_column("t", "now.t", int),
    _engine_column("stopped", "now.stopped", bool),
    _engine_column("recommended", "learner.recommend()", int),
    *(_engine_column(name, f"ledger.{name}") for name in ("total", "best_total", "expected_total")),
    *(_engine_column(name, f"ledger.{name}") for name in ("gap_total", "expected_gap")),
    *(_engine_column(name, f"ledger.{name}[arm]") for name in ("pulls", "arm_totals", "arm_gaps", "means")),
)
ROUND = (
    _engine_column("arm", "arm", int),
    _engine_column("outcome", "outcome"),
    _engine_column("forced", "forced", bool),
    _engine_column("context", "now.context", int),
    _engine_column("epoch_start", "now.epoch_start", int),
    _engine_column("p", "p[arm]"),
    _engine_column("awake", "now.awake[arm]", bool),
    _engine_column("outcomes", "ledger.outcomes[arm]"),
    _engine_column("epoch_totals", "ledger.epoch_totals[arm]"),
)
_RESERVED = {column.name for column in SUMS + ROUND} | {*DERIVED, "features", "advice"}


def shown_columns(game: Any) -> tuple[Column, ...]:
    """What the learner, the environment and their helpers show. The outermost owner keeps a name."""
    columns: dict[str, Column] = {}
    for part in ("learner", "environment", "feedback"):
        for column in _columns_of(getattr(game, part), f"game.{part}", "", game.setting.arms, set()):
            if column.name in _RESERVED and column.quantity.style != "param":
                raise InputError(f"it shows `{column.name}`, a name that the engine uses; rename it")
            if column.name not in _RESERVED:
                columns.setdefault(column.name, column)
    return tuple(columns.values())


def _columns_of(owner: Component, path: str, prefix: str, arms: int, seen: set[int]) -> Iterator[Column]:
    seen.add(id(owner))
    quantities = declared_quantities(type(owner))
    if isinstance(owner, Algorithm):
        for name, declared in owner.params.items():
            if declared.type is float and getattr(owner, name) is not None:
                quantities.setdefault(name, Quantity(declared.symbol or name, declared.help, "param"))
    for name, quantity in quantities.items():
        value = getattr(owner, name)
        if callable(value) and not inspect.signature(value).parameters and _returns_component(value):
            yield from _columns_of(value(), f"{path}.{name}()", prefix, arms, seen)
            continue
        if callable(value):
            per_arm = bool(inspect.signature(value).parameters)
            reader = "(arm)" if per_arm else "()"
        elif isinstance(value, int | float | np.number | np.bool_) or np.shape(value) == (arms,):
            per_arm = np.ndim(value) == 1
            reader = "[arm]" if per_arm else ""
        elif isinstance(value, Quantity):
            raise InputError(f"it shows `{name}` but never sets it; set self.{name} in `start`")
        else:
            raise InputError(f"it shows `{name}`, which must be a number or have one for each arm")
        style = "hidden" if prefix and per_arm else quantity.style
        label = prefix.replace("_", " ") + quantity.label
        drawn = dataclasses.replace(quantity, per_arm=per_arm, style=style, label=label)
        yield Column(prefix + name, f"{path}.{name}{reader}", drawn, bool if quantity.style == "flag" else float)
    inner = [(name, part) for name, part in vars(owner).items() if isinstance(part, Component)]
    for name, part in sorted(inner, key=lambda item: not isinstance(item[1], Plugin)):
        rival = isinstance(part, Player) or (isinstance(part, Algorithm) and not path.startswith("game.learner"))
        if id(part) not in seen and name.isidentifier() and not rival:
            inner_prefix = f"{prefix}{name}_" if isinstance(part, Plugin) else prefix
            yield from _columns_of(part, f"{path}.{name}", inner_prefix, arms, seen)


def _returns_component(method: Any) -> bool:
    returned = inspect.get_annotations(method, eval_str=True).get("return")
    return isinstance(returned, type) and issubclass(returned, Component)


def all_columns(shown: tuple[Column, ...]) -> tuple[Column, ...]:
    return sum_columns(shown) + ROUND + tuple(column for column in shown if not column.quantity.summary)


def sum_columns(shown: tuple[Column, ...]) -> tuple[Column, ...]:
    return SUMS + tuple(column for column in shown if column.quantity.summary)


def height_of(columns: tuple[Column, ...], arms: int) -> int:
    return sum(arms if column.quantity.per_arm else 1 for column in columns)


def split(cells: Floats, columns: tuple[Column, ...], arms: int) -> dict[str, Any]:
    """Name the rows of a tape."""
    named: dict[str, Any] = {}
    row = 0
    for name, _, quantity, dtype in columns:
        named[name] = (cells[row : row + arms] if quantity.per_arm else cells[row]).astype(dtype, copy=False)
        row += arms if quantity.per_arm else 1
    return named
