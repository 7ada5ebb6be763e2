import numpy as np

from tui_bandits import Averages, Component, bernoulli_kl, largest

_EDGE = 1e-6  # means are kept this far from 0 and 1, and count as tied when this close


class Proportions(Component):
    """The shares w* of the plays that tell the best coin from the rest soonest (Garivier and Kaufmann 2016, theorem 5).

    Give arm a the ratio x = w(a)/w(best), and let m be the pooled mean of the two. At the optimum,
    d(best, m) + x·d(a, m) has one value y for every a, and Σ d(best, m)/d(a, m) = 1. Both equations
    are solved by Newton's method, from the last round's answers.
    """

    def __init__(self, arms: int) -> None:
        self.means, self.ratios, self.shares = np.zeros(arms), np.ones(arms), np.full(arms, 1 / arms)
        self.fraction = 0.5  # y, as a share of its upper limit

    def solve(self, averages: Averages) -> None:
        for arm in range(len(self.means)):
            self.means[arm] = min(1.0 - _EDGE, max(_EDGE, averages.mean(arm)))
        top, second, ties = largest(self.means), 0.0, 0
        for mean in self.means:
            ties += int(mean > top - _EDGE)
            second = max(second, mean if mean < top else 0.0)
        total = float(ties) if ties > 1 else self._balance(top, bernoulli_kl(top, second))
        for arm in range(len(self.means)):
            ratio = 1.0 if self.means[arm] > top - _EDGE else 0.0 if ties > 1 else self.ratios[arm]
            self.shares[arm] = ratio / total

    def _balance(self, top: float, limit: float) -> float:
        low, high, total = 0.0, 1.0, 1.0
        for _ in range(60):
            y, balance, slope, total = self.fraction * limit, 0.0, 0.0, 1.0
            for arm in range(len(self.means)):
                mean = self.means[arm]
                if mean < top:
                    self.ratios[arm] = x = self._ratio(top, mean, y, self.ratios[arm])
                    m = (top + x * mean) / (1.0 + x)
                    behind = max(bernoulli_kl(mean, m), 1e-30)
                    balance += bernoulli_kl(top, m) / behind
                    slope += (m - mean) * (m - mean) * y / (m * (1.0 - m) * (1.0 + x) * behind * behind * behind)
                    total += x
            if abs(balance - 1.0) < 1e-6 or high - low < 1e-6:
                break
            low, high = (self.fraction, high) if balance < 1.0 else (low, self.fraction)
            step = self.fraction - (balance - 1.0) / max(slope * limit, 1e-300)
            self.fraction = step if low < step < high else 0.5 * (low + high)
        return total

    def _ratio(self, top: float, mean: float, y: float, x: float) -> float:
        for _ in range(60):
            m = (top + x * mean) / (1.0 + x)
            behind = max(bernoulli_kl(mean, m), 1e-30)
            last, x = x, min(1e6, max(0.0, (y - bernoulli_kl(top, m)) / behind))
            if abs(x - last) <= 1e-4 * x:
                break
        return x
