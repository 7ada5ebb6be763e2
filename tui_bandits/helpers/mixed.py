"""Mixing a distribution with the uniform one."""

from tui_bandits.api.choice import Choice
from tui_bandits.api.quantities import shows


class Mixed(Choice):
    """p = (1 − α)·inner + α/K, drawn in two steps so that it costs no more than `inner` does."""

    def __init__(self, inner: Choice, arms: int, alpha: float) -> None:
        self.inner = inner
        self.arms = arms
        self.share = 1.0 / arms
        self.alpha = float(alpha)

    @shows("floor", style="line", help="the least probability that mixing leaves any arm")
    def floor(self) -> float:
        return self.alpha * self.share

    def draw(self, u: float) -> int:
        if u < self.alpha:
            return min(int(u / self.alpha * self.arms), self.arms - 1)
        return self.inner.draw((u - self.alpha) / (1.0 - self.alpha))

    def probability(self, arm: int) -> float:
        return (1.0 - self.alpha) * self.inner.probability(arm) + self.floor()
