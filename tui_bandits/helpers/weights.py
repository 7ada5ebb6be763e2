"""Exponential weights."""

import math

import numpy as np

from tui_bandits.api.choice import Choice
from tui_bandits.api.component import Floats, rarely
from tui_bandits.api.quantities import show, shows
from tui_bandits.helpers.trees import SumTree

# Cached weights are rebuilt from the sums once they stray this far from 1.
_LARGEST_EXPONENT = 60.0
_SMALLEST_TOTAL = 1e-26


class ExpWeights(Choice):
    """p̂(a) ∝ exp(−η · sum of a's estimated losses), at O(log K) a round.

    The sums are the state, so a weight that underflows can come back.

    >>> weights = ExpWeights(2, eta=math.log(3))
    >>> weights.add(0, 1.0)
    >>> round(weights.probability(1), 6)
    0.75
    """

    sign = -1.0
    estimate: Floats = show("estimate", after=True, per_round=True)
    estimate_sum: Floats = show("sum of est.", after=True, truth="loss_sum")

    def __init__(self, arms: int, eta: float) -> None:
        self.eta = float(eta)
        self.estimate = np.zeros(arms)
        self.estimate_sum = np.zeros(arms)
        self.tree = SumTree(arms)
        self.base = 0.0
        self.changes = 0  # lets a helper built on these weights see what it has missed
        self.last_changed = -1
        self.stale = False
        self.rebase()

    @shows("weight", style="bar", help="p̂, before any mixing or clipping")
    def weight(self, arm: int) -> float:
        return self.tree.probability(arm)

    def log_weight(self, arm: int) -> float:
        """ln p̂(a), which stays finite when p̂(a) underflows."""
        return self._exponent(arm) - math.log(self.tree.total())

    def draw(self, u: float) -> int:
        return self.tree.draw(u)

    def probability(self, arm: int) -> float:
        return self.tree.probability(arm)

    def add(self, arm: int, estimate: float) -> None:
        if estimate == 0.0:
            return
        self.estimate[arm] += estimate
        self.estimate_sum[arm] += estimate
        self.changes += 1
        self.last_changed = arm
        exponent = self._exponent(arm)
        if exponent < _LARGEST_EXPONENT:
            self.tree.set(arm, math.exp(exponent))
            if self.tree.total() > _SMALLEST_TOTAL:
                return
        self.rebase()

    def defer(self, arm: int, estimate: float) -> None:
        """Add to a sum, but leave the weights as they are until `set_eta`."""
        self.estimate[arm] += estimate
        self.estimate_sum[arm] += estimate
        self.stale = self.stale or estimate != 0.0

    def set_eta(self, eta: float) -> None:
        """Change the rate, which then multiplies the whole sums. Costs O(K)."""
        if eta != self.eta or self.stale:
            self.eta = eta
            self.rebase()

    def restart(self, eta: float) -> None:
        self.eta = eta
        for arm in range(len(self.estimate_sum)):
            self.estimate_sum[arm] = 0.0
        self.rebase()

    @rarely
    def rebase(self) -> None:
        """Rebuild the weights from the sums, with the heaviest at 1."""
        self.base = self.estimate_sum[0]
        for value in self.estimate_sum:
            if self.sign * value > self.sign * self.base:
                self.base = value
        for arm in range(len(self.estimate_sum)):
            self.tree.put(arm, math.exp(self._exponent(arm)))
        self.tree.rebuild()
        self.changes += 1
        self.last_changed = -1
        self.stale = False

    def _exponent(self, arm: int) -> float:
        return float(self.sign * self.eta * (self.estimate_sum[arm] - self.base))


class GainWeights(ExpWeights):
    """p̂(a) ∝ exp(η · sum of a's estimated gains)."""

    sign = 1.0
    estimate_sum: Floats = show("sum of est.", after=True, truth="gain_sum")
