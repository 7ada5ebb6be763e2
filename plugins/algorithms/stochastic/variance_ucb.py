import math

import numpy as np

from tui_bandits import Algorithm, IndexPolicy, Seen, hookimpl, param, shows


class VarianceAware(IndexPolicy):
    def start(self, arms: int) -> None:
        super().start(arms)
        self.square_total = np.zeros(arms)

    def observe(self, seen: Seen) -> None:
        self.square_total[seen.arm] += seen.gain * seen.gain

    @shows("variance")
    def variance(self, arm: int) -> float:
        if self.count[arm] == 0.0:
            return math.nan
        return max(0.0, float(self.square_total[arm] / self.count[arm]) - self.average(arm) * self.average(arm))


class UCBTuned(VarianceAware):
    """UCB1 with a bonus scaled by the variance (Auer, Cesa-Bianchi and Fischer 2002, section 4).

    The bonus is √((ln t / N)·min{¼, V + √(2 ln t / N)}). No regret bound is known.
    """

    def score(self, arm: int, level: float) -> float:
        rate = level / self.count[arm]
        return self.average(arm) + math.sqrt(rate * min(0.25, self.variance(arm) + math.sqrt(2.0 * rate)))


class UCBV(VarianceAware):
    """UCB from the empirical Bernstein inequality (Audibert, Munos and Szepesvári 2009).

    The bonus is √(2·V·ζ ln t / N) + 3c·ζ ln t / N.
    """

    name = "ucb-v"
    proof = "ucb-v"

    zeta: float = param(1.2, above=0, symbol="ζ", help="scale of the exploration function ζ ln t")
    c: float = param(1, at_least=0, help="scale of the second term")

    def score(self, arm: int, level: float) -> float:
        rate = self.zeta * level / float(self.count[arm])
        return self.average(arm) + math.sqrt(2.0 * self.variance(arm) * rate) + 3.0 * self.c * rate


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [UCBTuned, UCBV]
