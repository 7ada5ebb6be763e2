"""Writing rounds down as they are played."""

import dataclasses
import functools
import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tui_bandits.api.algorithm import Algorithm
from tui_bandits.api.component import Component, Floats, Ints, frozen, rarely
from tui_bandits.api.plugin import Plugin
from tui_bandits.api.quantities import Quantity, declared_quantities
from tui_bandits.api.record import DERIVED
from tui_bandits.api.setting import Setting
from tui_bandits.errors import InputError
from tui_bandits.helpers.player import Player


class Column(NamedTuple):
    name: str
    reader: str  # an expression over `game`, and `arm` if it is per arm
    quantity: Quantity
    dtype: type = float


class Tape(Component):
    """Copies the columns into `cells`, one row for each number and one column for each of `rounds`.

    The ledger's sums come first. Only they are written, unless the setting is given as `whole_of`.
    `tape_class` fills in the copying, which is unrolled so that it compiles to plain loads and stores.
    """

    def __init__(self, rounds: Ints | None = None, height: int = 0, whole_of: Setting | None = None) -> None:
        self.rounds = frozen(np.append(() if rounds is None else rounds, 0).astype(np.int64))
        # An odd width keeps the rows from landing on the same cache lines.
        self.cells: Floats = np.empty((height, len(self.rounds) | 1))
        offers = whole_of or Setting(0, 0)
        self.features = np.empty((offers.features, len(self.rounds)))
        self.advice = np.empty((offers.experts, offers.arms, len(self.rounds)))
        self.whole = whole_of is not None
        self.written = 0
        self.due = int(self.rounds[0])

    @rarely
    def before(self, game: Any) -> None:
        if self.whole:
            self.copy_choice(game)
            for i in range(len(self.features)):
                self.features[i, self.written] = game.now.features[i]
            for expert in range(len(self.advice)):
                for arm in range(len(game.p)):
                    self.advice[expert, arm, self.written] = game.now.advice[expert, arm]

    @rarely
    def after(self, game: Any, taped: bool) -> None:
        """A learner that stops leaves its last sums in every round still to be written, unless `whole`."""
        if self.whole and not taped:
            return
        while self.due > 0:
            self.copy_sums(game)
            if self.whole:
                self.copy_update(game)
            self.written += 1
            self.due = int(self.rounds[self.written])
            if self.whole or not game.now.stopped:
                return

    def copy_sums(self, game: Any) -> None: ...

    def copy_choice(self, game: Any) -> None: ...

    def copy_update(self, game: Any) -> None: ...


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


@functools.cache
def tape_class(shown: tuple[Column, ...]) -> type[Tape]:
    """The Tape that copies the engine's columns and these."""
    bodies: dict[str, list[str]] = {"copy_sums": [], "copy_choice": [], "copy_update": []}
    loops: dict[str, list[str]] = {method: [] for method in bodies}
    scalars = vectors = 0
    for column in all_columns(shown):
        _, reader, quantity, _ = column
        method = "copy_sums" if column in sum_columns(shown) else "copy_update" if quantity.after else "copy_choice"
        lines, offset = (loops, " + arm") if quantity.per_arm else (bodies, "")
        lines[method].append(f"cells[{scalars} + {vectors} * arms{offset}, index] = {reader}")
        if quantity.per_round:
            lines["copy_choice"].append(f"{reader} = 0")
        scalars, vectors = scalars + (not quantity.per_arm), vectors + quantity.per_arm
    methods: dict[str, Any] = {"__name__": __name__}
    for method, body in bodies.items():
        statements = [
            "cells, index, arms = self.cells, self.written, len(game.p)",
            *body,
            "for arm in range(arms):",
            *(f"    {line}" for line in loops[method] or ["pass"]),
        ]
        exec(f"def {method}(self, game):\n    " + "\n    ".join(statements), methods)
    return type("Tape", (Tape,), {"__module__": __name__} | {method: methods[method] for method in bodies})
