import math

import numpy as np

from tui_bandits import Environment, Now, hookimpl, param

from .stationary import Stationary


class EdgeNoise(Stationary):
    """Scripted noise that keeps every average at the very edge of UCB's interval, to mislead it most.

    An arm's j-th pull adds ±reach·√(2 ln(2/δ))·(√j − √(j − 1)): against the best arm, and in favour
    of the others. With `reach` under 1 the good event just holds.
    """

    bounded = False
    stochastic = False
    random = False
    sigma = 1.0

    delta: float = param(None, above=0, below=1, symbol="δ", help="the learner's δ; 1/(KT²) by default")
    reach: float = param(0.999999, at_least=0, at_most=1e6, help="the share of the interval that noise uses up")

    def start(self) -> None:
        super().start()
        self.delta = self.delta or self.scope.number("1 / (K * T ** 2)", K=self.arms)
        self.pulls = np.zeros(self.arms)
        self.size = self.reach * math.sqrt(2 * math.log(2 / self.delta))
        self.sign = 1.0 if self.sense == "gains" else -1.0
        self.best = 0.0

    def begin(self) -> None:
        super().begin()
        self.best = -math.inf
        for mean in self.means.values:
            self.best = max(self.best, self.sign * mean)

    def outcome(self, now: Now, arm: int) -> float:
        mean = self.mean(now, arm)
        noise = self.sign * self.size * (math.sqrt(self.pulls[arm] + 1.0) - math.sqrt(self.pulls[arm]))
        return mean - noise if self.sign * mean == self.best else mean + noise

    def settle(self, now: Now, arm: int) -> None:
        self.pulls[arm] += 1.0


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [EdgeNoise]
