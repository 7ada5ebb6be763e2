"""Weights that fall as a power of the estimated loss."""

import math

import numpy as np

from tui_bandits.api.choice import Choice
from tui_bandits.api.component import Floats, rarely
from tui_bandits.api.quantities import show
from tui_bandits.errors import InputError
from tui_bandits.helpers.numeric import dot, least


class BarrierWeights(Choice):
    """p(a) = 1/(η·L̂(a) + x), where x makes the sum 1: mirror descent with the log-barrier.

    >>> weights = BarrierWeights(2, eta=0.5)
    >>> weights.add(0, 2.0)
    >>> round(weights.probability(0), 6)
    0.381966
    """

    squared = False
    estimate: Floats = show("estimate", after=True, per_round=True)
    estimate_sum: Floats = show("sum of est.", after=True, truth="loss_sum")

    def __init__(self, arms: int, eta: float) -> None:
        self.estimate = np.zeros(arms)
        self.estimate_sum = np.zeros(arms)
        self.roots = np.zeros(arms)  # 1/(η·L̂ + x)
        self.p = np.zeros(arms) if self.squared else self.roots
        self.ones = np.ones(arms)
        self.eta = self.x = self.least = self.total = self.slope = self.shift = 0.0
        self.restart(float(eta))

    def restart(self, eta: float) -> None:
        for arm in range(len(self.p)):
            self.estimate_sum[arm] = 0.0
        self.eta, self.least = eta, 0.0
        self._solve(math.sqrt(len(self.p)) if self.squared else float(len(self.p)))
        self.shift = 0.0

    def draw(self, u: float) -> int:
        target, running, arm = u * self.total, 0.0, 0
        while arm + 8 < len(self.p):  # eight at a stride, so that the additions overlap
            p = self.p
            low = (p[arm] + p[arm + 1]) + (p[arm + 2] + p[arm + 3])
            block = low + ((p[arm + 4] + p[arm + 5]) + (p[arm + 6] + p[arm + 7]))
            if running + block > target:
                break
            running, arm = running + block, arm + 8
        found = arm
        for other in range(arm, min(arm + 8, len(self.p)) - 1):
            running += self.p[other]
            found += int(running <= target)
        return found

    def probability(self, arm: int) -> float:
        return float(self.p[arm] / self.total)

    def add(self, arm: int, estimate: float) -> None:
        """Leaves in `shift` how far x fell: the projection's λ."""
        self.shift = 0.0
        if estimate != 0.0:
            self._project(arm, estimate)

    def defer(self, arm: int, estimate: float) -> None:
        """Add to a sum, but leave the weights as they are until `set_eta`."""
        if estimate != 0.0:  # a guess that it is 0 lets the next round start before this one's draw is known
            self.estimate[arm] += estimate
            self.estimate_sum[arm] += estimate

    def set_eta(self, eta: float) -> None:
        lowest = least(self.estimate_sum)
        drift = (eta / self.eta - 1.0) * (self.x - self.total / self.slope)  # to first order, from the new rate
        x = self.x + drift + eta * (lowest - self.least)
        self.eta, self.least = eta, lowest
        self._solve(x)

    @rarely
    def _project(self, arm: int, estimate: float) -> None:
        was_least = self.estimate_sum[arm] == self.least
        self.defer(arm, estimate)
        # One term has changed, so Newton's first step needs no pass over the arms.
        root = 1.0 / (self.eta * (self.estimate_sum[arm] - self.least) + self.x)
        p = root * root if self.squared else root
        slope = max(self.slope + p * root - self.p[arm] * self.roots[arm], p * root, 1e-300)
        step = self._step(max(self.total + p - self.p[arm], p), slope)
        lowest = least(self.estimate_sum) if was_least or estimate < 0.0 else self.least
        x = self.x + self.eta * (lowest - self.least)
        self.least = lowest
        self._solve(x + step)
        self.shift = x - self.x

    def _step(self, total: float, slope: float) -> float:
        """Newton's step for 1/Σp (or its root), which is concave in x: it never ends above the solution."""
        return total * ((math.sqrt(total) if self.squared else total) - 1.0) / slope

    @rarely
    def _solve(self, x: float) -> None:
        sums, eta, lowest = self.estimate_sum, self.eta, self.least
        for _ in range(50):
            x = min(x, float(len(sums))) if x > 1.0 else 1.0
            for arm in range(len(sums)):
                self.roots[arm] = root = 1.0 / (eta * (sums[arm] - lowest) + x)
                if self.squared:
                    self.p[arm] = root * root
            self.x, self.total, self.slope = x, dot(self.p, self.ones), dot(self.p, self.roots)
            if abs(self.total - 1.0) <= 1e-14 + 1e-16 * len(sums):
                return
            x += self._step(self.total, self.slope)
        raise InputError("its weights are no longer finite numbers")


class TsallisWeights(BarrierWeights):
    """p(a) = 1/(η·L̂(a) + x)²: mirror descent with the Tsallis entropy of order ½."""

    squared = True
