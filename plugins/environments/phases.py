from typing import Any, ClassVar

import numpy as np

from tui_bandits import Environment, InputError, Now, frozen, hookimpl, located, param, per_row


class Phases(Environment):
    """Means that switch at given rounds: one row of `losses` or `gains` for each phase."""

    example: ClassVar[dict[str, Any]] = {"losses": [[0.2, 0.8], [0.9, 0.1]], "coins": True}

    losses: Any = param(None, help="a list of mean losses for each phase")
    gains: Any = param(None, help="the mean gains, instead")
    ends: Any = param(None, help="the last round of each phase but the final one; equal phases by default")
    coins: bool = param(False, help="draw each outcome as a coin, instead of giving the mean itself")

    def start(self) -> None:
        self.means = per_row(self.scope, self.losses_or_gains(self.losses, self.gains), self.sense, "phase")
        phases, self.arms = self.means.shape
        with located("ends"):
            ends = self._read_ends(phases)
        self.last_rounds = frozen(np.array([*ends, 2**62], dtype=np.int64))
        self.phase_ends = tuple(ends)
        self.phase = 0
        self.random, self.sigma = self.coins, 0.5 if self.coins else 0.0

    def _read_ends(self, phases: int) -> list[int]:
        if self.ends is None:
            return [self.horizon * phase // phases for phase in range(1, phases)]
        if not isinstance(self.ends, list) or len(self.ends) != phases - 1:
            raise InputError(f"give a list of {phases - 1}: one round for each phase but the last")
        ends = [int(min(self.scope.number(end), 2**61)) for end in self.ends]
        if sorted([0, *ends]) != [0, *ends]:
            raise InputError(f"the rounds must rise from 0, but are {ends}")
        return ends

    def offer(self, now: Now) -> None:
        while now.t > self.last_rounds[self.phase]:
            self.phase += 1

    def mean(self, now: Now, arm: int) -> float:
        return float(self.means[self.phase, arm])

    def outcome(self, now: Now, arm: int) -> float:
        if self.coins:
            return self.luck.coin(now.t, arm, self.mean(now, arm))
        return self.mean(now, arm)


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Phases]
