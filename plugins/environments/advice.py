from typing import Any

import numpy as np

from tui_bandits import Environment, InputError, Now, frozen, hookimpl, least, param, shows

from .contextual import Contextual


class Advice(Contextual):
    """The contextual environment, with experts who each name an arm for every context."""

    policies: Any = param(None, help="for each expert, its arm in each context; by default, one expert for each arm")

    def start(self) -> None:
        super().start()
        policies = self.policies or [[arm + 1] * self.contexts for arm in range(self.arms)]
        rows = isinstance(policies, list) and all(isinstance(row, list) for row in policies)
        if not rows or any(len(row) != self.contexts for row in policies):
            raise InputError(f"policies: give each expert a list of {self.contexts} arms, one for each context")
        if not all(type(arm) is int and 1 <= arm <= self.arms for row in policies for arm in row):
            raise InputError(f"policies: arms are numbered 1 to {self.arms}")
        self.advised, self.experts = frozen(np.array(policies, dtype=np.int64) - 1), len(policies)
        gaps = abs(self.means - (self.means.min if self.sense == "losses" else self.means.max)(1)[:, None])
        self.expert_gaps = frozen(gaps[np.arange(self.contexts), self.advised])
        self.gap_totals = np.zeros(self.experts)

    @shows("best expert's pseudo-regret", after=True, summary=True)
    def expert_gap(self) -> float:
        return least(self.gap_totals)

    def offer(self, now: Now) -> None:
        for expert in range(self.experts):
            now.advice[expert, self.advised[expert, now.context]] = 0.0
        super().offer(now)
        for expert in range(self.experts):
            now.advice[expert, self.advised[expert, now.context]] = 1.0
            self.gap_totals[expert] += self.expert_gaps[expert, now.context]


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Advice]
