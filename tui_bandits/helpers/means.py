"""The ways that a scenario can write one number for each arm."""

from typing import Any

import numpy as np

from tui_bandits import limits
from tui_bandits.api.component import Component, Floats, frozen
from tui_bandits.api.plugin import Scope
from tui_bandits.api.random import Luck
from tui_bandits.errors import InputError, brief, located, unknown

_DRAWS = ("uniform", "normal")


def per_arm(scope: Scope, written: Any, *, bounded: bool = True) -> Floats:
    """Read a list of numbers or formulas, or `{ arms = 5, each = "a formula of the arm a" }`."""
    if isinstance(written, dict) and set(written) == {"arms", "each"}:
        written = [written["each"]] * _arm_count(scope, written["arms"])
    if not isinstance(written, list):
        raise InputError(f"expected a list with a number for each arm, not {brief(written)}")
    values = np.zeros(_arm_count(scope, len(written)))
    for arm, cell in enumerate(written):
        with located(f"arm {arm + 1}"):
            values[arm] = scope.number(cell, K=len(written), a=arm + 1)
            if bounded and not 0 <= values[arm] <= 1:
                raise InputError(f"{values[arm]:g} is outside [0, 1]")
    return values


def per_row(scope: Scope, written: Any, key: str, row_word: str, *, bounded: bool = True) -> Floats:
    """Read a list of what `per_arm` reads. Messages call the list `key` and each item a `row_word`."""
    if not isinstance(written, list) or not written:
        raise InputError(f"{key}: give a list with a list of numbers for each {row_word}")
    width = scope.number(written[0].get("arms", 0)) if isinstance(written[0], dict) else 0
    if len(written) * width > limits.TABLE_CELLS:
        raise InputError(f"{key}: {len(written):,} × {width:,.0f} is more than {limits.TABLE_CELLS:,} numbers")
    rows: list[Floats] = []
    for number, row in enumerate(written, 1):
        with located(f"{key}, {row_word} {number}"):
            rows.append(per_arm(scope, row, bounded=bounded))
            if len(rows[-1]) != len(rows[0]):
                raise InputError(f"it has {len(rows[-1])} arms, and {row_word} 1 has {len(rows[0])}")
    return frozen(np.array(rows))


def _arm_count(scope: Scope, written: Any) -> int:
    arms = scope.number(written)
    if arms != int(arms) or not 2 <= arms <= limits.ARMS:
        raise InputError(f"there must be from 2 to {limits.ARMS:,} arms, not {arms:g}")
    return int(arms)


class Means(Component):
    """What `per_arm` reads, or `{ draw = "uniform", arms = 10 }` for new means in each run.

    In a table, `shuffle = true` deals the means to the arms in a new order each run.
    """

    def __init__(self, scope: Scope, written: Any, *, bounded: bool = True) -> None:
        table = dict(written) if isinstance(written, dict) else {}
        for key in table.keys() - {"arms", "draw", "each", "shuffle"}:
            raise unknown("key", key, ["arms", "draw", "each", "shuffle"])
        if table and ("arms" not in table or ("draw" in table) == ("each" in table)):
            raise InputError("give `arms`, and either `draw` or `each`")
        self.shuffled = table.pop("shuffle", False)
        if not isinstance(self.shuffled, bool):
            raise InputError("`shuffle` must be true or false")
        if "draw" in table and table["draw"] not in _DRAWS:
            raise unknown("draw", str(table["draw"]), _DRAWS)
        self.draw: str | None = table.get("draw")
        if self.draw == "normal" and bounded:
            raise InputError('normal draws leave [0, 1]; use draw = "uniform"')
        if "draw" in table:
            self.values = np.zeros(_arm_count(scope, table["arms"]))
        else:
            self.values = per_arm(scope, table or written, bounded=bounded)
        self.random = bool(self.draw) or self.shuffled

    def begin(self, luck: Luck) -> None:
        for arm in range(len(self.values)):
            if self.draw == "uniform":
                self.values[arm] = luck.uniform(0, arm)
            elif self.draw == "normal":
                self.values[arm] = luck.normal(0, arm)
            elif self.shuffled:
                other = int(luck.uniform(0, arm) * (arm + 1))
                self.values[arm], self.values[other] = self.values[other], self.values[arm]
