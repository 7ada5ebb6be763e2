import math

import numpy as np

from tui_bandits import Algorithm, Floats, Greedy, Now, Seen, hookimpl, param, show, ties_param


class DiscountedUCB(Algorithm):
    """UCB on sums that fade by γ every round, played or not (Garivier and Moulines 2011).

    With discounted counts N that add up to n, the bonus is 2·√(ξ ln n / N).
    """

    steps = "mean + bonus → largest index → discount all → update"
    feedback = ("bandit",)
    unbounded = True

    gamma: float = param("1 - 1 / (4 * sqrt(T))", above=0, at_most=1, symbol="γ", help="discount")
    xi: float = param(0.6, above=0, symbol="ξ", help="scale of the bonus")
    ties: str = ties_param()
    count: Floats = show("N", after=True, help="the discounted count")
    mean: Floats = show("mean", truth="mean_gain", help="the discounted average gain")
    index: Floats = show("index")

    def start(self, arms: int) -> None:
        self.count, self.mean, self.index = np.zeros(arms), np.zeros(arms), np.zeros(arms)
        self.all_counts = 0.0
        self.greedy = Greedy(arms, self.ties)

    def choose(self, now: Now) -> Greedy:
        level = 4.0 * self.xi * math.log(max(1.0, self.all_counts))
        for arm in range(self.arms):
            count = self.count[arm]
            self.index[arm] = self.mean[arm] + math.sqrt(level / count) if count > 0.0 else math.inf
        return self.greedy.among(self.index)

    def learn(self, seen: Seen) -> None:
        for arm in range(self.arms):
            self.count[arm] *= self.gamma
        self.count[seen.arm] += 1.0
        self.mean[seen.arm] += (seen.gain - self.mean[seen.arm]) / self.count[seen.arm]
        self.all_counts = self.gamma * self.all_counts + 1.0


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [DiscountedUCB]
