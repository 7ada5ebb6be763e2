import math

import numpy as np

from tui_bandits import Algorithm, Floats, Now, hookimpl, largest, param

from .._oracle_learner import OracleLearner


class SquareCB(OracleLearner):
    """Inverse-gap weighting over a regression oracle (Abe and Long 1999; Foster and Rakhlin 2020).

    An arm predicted to trail the best by a gap gets p = 1/(K + γ·gap), and the best gets the rest.
    By default γ = √(8KT/Ē), where Ē bounds the oracle's total squared error.
    """

    name = "squarecb"
    steps = "context → predict → inverse gaps → draw → fit"
    proof = "squarecb"

    gamma: float = param(None, above=0, symbol="γ", help="how sharply gaps are punished")

    def start(self, arms: int) -> None:
        self.gamma = self.gamma or math.sqrt(8 * arms * self.horizon / self.oracle.error_bound())
        self.prediction, self.shares = np.zeros(arms), np.zeros(arms)

    def choose(self, now: Now) -> Floats:
        self.oracle.predict(now, self.prediction)
        best, rest, ties = largest(self.prediction), 1.0, 0
        for arm in range(self.arms):
            self.shares[arm] = 1.0 / (self.arms + self.gamma * (best - self.prediction[arm]))
            rest -= self.shares[arm]
            ties += int(self.prediction[arm] == best)
        for arm in range(self.arms):
            if self.prediction[arm] == best:
                self.shares[arm] += rest / ties
        return self.shares


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [SquareCB]
