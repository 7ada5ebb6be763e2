"""Writing rounds down as they are played."""

import functools
from typing import Any

import numpy as np

from tui_bandits.api.component import Component, Floats, Ints, frozen, rarely
from tui_bandits.api.setting import Setting
from tui_bandits.engine.columns import Column, all_columns, sum_columns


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
    return type("Tape", (Tape,), {"__module__": __name__} | {method: methods[method] for method in sorted(bodies)})
