import math

import numpy as np

from tui_bandits import Algorithm, IndexPolicy, Seen, hookimpl, param


class SlidingWindowUCB(IndexPolicy):
    """UCB on the last τ rounds alone (Garivier and Moulines 2011): the bonus is √(ξ·ln min{t, τ} / N)."""

    feedback = ("bandit",)
    unbounded = True

    tau: int = param("ceil(2 * sqrt(T * log(T + 1)))", at_least=1, at_most=10**8, symbol="τ", help="window length")
    xi: float = param(0.6, above=0, symbol="ξ", help="scale of the bonus")

    def start(self, arms: int) -> None:
        super().start(arms)
        size = min(self.tau, self.horizon)
        self.past_arms, self.past_gains = np.full(size, -1, dtype=np.int64), np.zeros(size)
        self.oldest = 0

    def level(self, t: int) -> float:
        return math.log(min(t, self.tau))

    def score(self, arm: int, level: float) -> float:
        return self.average(arm) + math.sqrt(self.xi * level / self.count[arm])

    def observe(self, seen: Seen) -> None:
        arm = int(self.past_arms[self.oldest])
        if arm >= 0:
            self.count[arm] -= 1.0
            self.gain_total[arm] -= self.past_gains[self.oldest]
            self.changed(arm)
        self.past_arms[self.oldest], self.past_gains[self.oldest] = seen.arm, seen.gain
        self.oldest = self.oldest + 1 if self.oldest + 1 < len(self.past_arms) else 0


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [SlidingWindowUCB]
