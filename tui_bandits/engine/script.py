"""Rounds whose arm is dictated: by a scenario's `play`, a pick on screen, or a log being audited."""

from collections.abc import Mapping

import numpy as np

from tui_bandits.api.component import Component, Floats, Ints, frozen


class Script(Component):
    """For each of `rounds`, the arm, and the probability and outcome to use instead (NaN: none)."""

    def __init__(self, rounds: Ints, arms: Ints, p: Floats, outcomes: Floats) -> None:
        self.rounds = frozen(np.append(rounds, 0).astype(np.int64))  # 0 is never due
        self.arms = frozen(arms.astype(np.int64))
        self.p = frozen(p.astype(np.float64))
        self.outcomes = frozen(outcomes.astype(np.float64))
        self.line = 0
        self.due = int(self.rounds[0])

    @classmethod
    def of_picks(cls, picks: Mapping[int, int], after: int = 0) -> "Script":
        rounds = sorted(t for t in picks if t > after)
        unset = np.full(len(rounds), np.nan)
        return cls(np.array(rounds), np.array([picks[t] for t in rounds]), unset, unset)

    def advance(self) -> None:
        self.line += 1
        self.due = int(self.rounds[self.line])
