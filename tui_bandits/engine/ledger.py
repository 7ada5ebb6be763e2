"""The running sums that metrics are made from. All are in the environment's own sense."""

import numpy as np

from tui_bandits.api.component import Component, Floats, rarely
from tui_bandits.api.environment import Environment
from tui_bandits.api.round import Now
from tui_bandits.api.setting import Setting


class Ledger(Component):
    """Sums that need every arm's outcome (`hindsight`) or all of pₜ (`averaged`) are kept on request."""

    def __init__(self, setting: Setting, hindsight: bool, averaged: bool) -> None:
        self.sign = 1.0 if setting.sense == "losses" else -1.0
        self.has_means = setting.has_means
        self.means_move = setting.has_means and not setting.stationary
        self.hindsight = (hindsight or averaged) and setting.hindsight
        self.averaged = averaged and setting.hindsight
        self.total = 0.0
        self.pulls = np.zeros(setting.arms)
        self.outcomes = np.zeros(setting.arms)
        self.arm_totals = np.zeros(setting.arms)
        self.epoch_totals = np.zeros(setting.arms)  # since the learner last restarted
        self.best_total = 0.0  # of each round's best outcome
        self.expected_total = 0.0  # of ⟨p, outcomes⟩
        self.means = np.zeros(setting.arms)
        self.gaps = np.zeros(setting.arms)  # each mean's distance from the round's best
        self.gap_total = 0.0  # of the played arm's gap
        self.arm_gaps = np.zeros(setting.arms)  # of each arm's gap, where the means move
        self.expected_gap = 0.0  # of ⟨p, gaps⟩

    def enter(self, now: Now, environment: Environment, arm: int, outcome: float, p: Floats) -> None:
        if self.means_move or (now.t == 1 and self.has_means):
            self._enter_means(now, environment)
        self.total += outcome
        self.pulls[arm] += 1.0
        self.gap_total += self.gaps[arm]
        if self.hindsight:
            self._enter_all_arms(now, environment, p)

    def _better(self, best: float, value: float, awake: bool) -> float:
        """`best` is kept times the sign, so that less is better."""
        return self.sign * value if awake and self.sign * value < best else best

    @rarely
    def _enter_means(self, now: Now, environment: Environment) -> None:
        best = np.inf
        for arm in range(len(self.means)):
            self.means[arm] = environment.mean(now, arm)
            best = self._better(best, self.means[arm], now.awake[arm])
        for arm in range(len(self.means)):
            self.gaps[arm] = self.sign * self.means[arm] - best
            self.arm_gaps[arm] += self.gaps[arm]

    @rarely
    def _enter_all_arms(self, now: Now, environment: Environment, p: Floats) -> None:
        best, restarted = np.inf, now.epoch_start == now.t
        for arm in range(len(self.outcomes)):
            outcome = environment.outcome(now, arm)
            self.outcomes[arm] = outcome
            self.arm_totals[arm] += outcome
            self.epoch_totals[arm] = outcome if restarted else self.epoch_totals[arm] + outcome
            best = self._better(best, outcome, now.awake[arm])
        self.best_total += self.sign * best
        if self.averaged:
            outcome, gap = 0.0, 0.0
            for arm in range(len(self.outcomes)):
                outcome += p[arm] * self.outcomes[arm]
                gap += p[arm] * self.gaps[arm]
            self.expected_total += outcome
            self.expected_gap += gap
