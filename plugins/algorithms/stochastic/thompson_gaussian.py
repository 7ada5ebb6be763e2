import math

import numpy as np

from tui_bandits import Algorithm, Floats, Now, Seen, best_awake, hookimpl, param, show


class ThompsonGaussian(Algorithm):
    """Thompson sampling with normal posteriors (Agrawal and Goyal 2013).

    An arm's sample has the mean Σg/(N + 1) and the variance σ²/(N + 1).
    """

    steps = "posterior → sample → largest → update"
    feedback = ("bandit", "delayed", "batched", "graph", "full")
    unbounded = True
    sleeping = True

    sigma: float = param(1, above=0, symbol="σ", help="standard deviation of the noise and of the prior")
    mean: Floats = show("posterior ± s.d.", radius="deviation", truth="mean_gain")
    deviation: Floats = show("s.d.", style="hidden")
    sample: Floats = show("sample", help="the draw that decided this round")

    def start(self, arms: int) -> None:
        self.mean, self.deviation = np.zeros(arms), np.full(arms, self.sigma)
        self.weight, self.sample = np.ones(arms), np.zeros(arms)

    def choose(self, now: Now) -> int:
        for arm in range(self.arms):
            self.sample[arm] = self.mean[arm] + self.deviation[arm] * now.random.normal()
        return best_awake(self.sample, now)

    def learn(self, seen: Seen) -> None:
        self.weight[seen.arm] += 1.0
        self.mean[seen.arm] += (seen.gain - self.mean[seen.arm]) / self.weight[seen.arm]
        self.deviation[seen.arm] = self.sigma / math.sqrt(self.weight[seen.arm])


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [ThompsonGaussian]
