import math

import numpy as np

from tui_bandits import Algorithm, Floats, Mixed, Now, Seen, SumTree, hookimpl, param, show, shows


class Exp3S(Algorithm):
    """Gain Exp3 that shares weight among the arms, so that it can follow switches (Auer et al. 2002, section 8).

    Each round, w(a) ← w(a)·exp(γ·ĝ(a)/K) + e·α·W/K, where W is the total weight.
    """

    steps = "weights → mix → draw → estimate → update → share"
    proof = "exp3-s"
    feedback = ("bandit",)

    segments: int = param(2, at_least=1, symbol="S", help="the rival may use this many arms in succession")
    alpha: float = param("1 / T", above=0, at_most=1, symbol="α", help="weight shared each round")
    gamma: float = param(
        "min(1, sqrt(K * (segments * log(K * T) + exp(1)) / ((exp(1) - 1) * T)))",
        above=0,
        at_most=1,
        symbol="γ",
        help="exploration, and K times the learning rate",
    )
    estimate: Floats = show("estimate", after=True, per_round=True)

    def start(self, arms: int) -> None:
        # w(a) = earned(a) + shared: the same amount goes to every arm, so it is kept once.
        self.earned, self.shared = SumTree(arms), 1.0
        self.mixed = Mixed(self.earned, arms, 1.0)
        self.estimate = np.zeros(arms)
        self.earned.leaves()[:arms] = 1.0
        self.earned.rebuild()

    @shows("weight", style="bar", help="w/W, before mixing")
    def weight(self, arm: int) -> float:
        return (self.earned.get(arm) + self.shared) / self._total()

    @shows("floor", style="line", help="the least probability that mixing leaves any arm")
    def floor(self) -> float:
        return self.gamma / self.arms

    def choose(self, now: Now) -> Mixed:
        self.mixed.alpha = self.gamma + (1.0 - self.gamma) * self.arms * self.shared / self._total()
        return self.mixed

    def learn(self, seen: Seen) -> None:
        total, earned = self._total(), self.earned.get(seen.arm)
        self.estimate[seen.arm] = estimate = seen.gain / seen.p
        growth = math.exp(self.gamma * estimate / self.arms) - 1.0
        self.earned.set(seen.arm, earned + (earned + self.shared) * growth)
        self.shared += math.e * self.alpha * total / self.arms
        if total > 1e30:
            for arm in range(self.arms):  # what is shared moves into the tree, which keeps it from emptying
                self.earned.leaves()[arm] = (self.earned.get(arm) + self.shared) / total
            self.shared = 0.0
            self.earned.rebuild()

    def _total(self) -> float:
        return self.earned.total() + self.arms * self.shared


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3S]
