"""Weights that fall as a power of the estimated loss."""

import numpy as np

from tui_bandits.api.choice import Choice
from tui_bandits.api.component import Floats
from tui_bandits.api.quantities import show
from tui_bandits.errors import InputError


class BarrierWeights(Choice):
    """p(a) = 1/(η·L̂(a) + x), where x makes the sum 1: mirror descent with the log-barrier.

    >>> weights = BarrierWeights(2, eta=0.5)
    >>> weights.add(0, 2.0)
    >>> round(weights.probability(0), 6)
    0.381966
    """

    estimate: Floats = show("estimate", after=True, per_round=True)
    estimate_sum: Floats = show("sum of est.", after=True, truth="loss_sum")

    def __init__(self, arms: int, eta: float) -> None:
        self.estimate = np.zeros(arms)
        self.estimate_sum = np.zeros(arms)
        self.p = np.zeros(arms)
        self.restart(float(eta))

    def restart(self, eta: float) -> None:
        self.eta, self.least, self.x, self.total, self.shift = eta, 0.0, float(len(self.p)), 1.0, 0.0
        for arm in range(len(self.p)):
            self.estimate_sum[arm] = 0.0
            self.p[arm] = 1.0 / self.x

    def draw(self, u: float) -> int:
        target, running = u * self.total, 0.0
        for arm in range(len(self.p) - 1):
            running += self.p[arm]
            if running > target:
                return arm
        return len(self.p) - 1

    def probability(self, arm: int) -> float:
        return float(self.p[arm] / self.total)

    def add(self, arm: int, estimate: float) -> None:
        self.shift = 0.0
        if estimate == 0.0:
            return
        self.estimate[arm] += estimate
        self.estimate_sum[arm] += estimate
        least = np.inf
        for value in self.estimate_sum:
            least = min(least, value)
        x = 1.0
        for _ in range(50):  # Newton's method on the concave 1/Σp, which rises to the root
            total, squares = 0.0, 0.0
            for other in range(len(self.p)):
                self.p[other] = 1.0 / (self.eta * (self.estimate_sum[other] - least) + x)
                total += self.p[other]
                squares += self.p[other] * self.p[other]
            if total - 1.0 <= 1e-14 + 1e-16 * len(self.p):
                self.shift = self.x - x + self.eta * (least - self.least)
                self.least, self.x, self.total = least, x, total
                return
            x += total * (total - 1.0) / squares
        raise InputError("the projection did not converge")
