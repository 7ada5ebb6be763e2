import math

from tui_bandits import Algorithm, hookimpl, shows

from .ucb import UCB


class LCB(UCB):
    """UCB on losses (HW3 3).

    Plays each arm once, then the least μ̂(a) − conf(a), where conf(a) = 2√(ln T / N(a)). That is
    `ucb` on the gains 1 − ℓ with δ = 2/T², shown in terms of losses.
    """

    steps = "mean − bonus → least index → update"
    proof = "hw3.3"
    sigma = 1.0
    delta = 1.0

    def start(self, arms: int) -> None:
        self.delta = 2 / self.horizon**2
        super().start(arms)

    @shows("mean ± conf", radius="bonus", truth="mean_loss", help="the average loss so far")
    def mean(self, arm: int) -> float:
        return 1.0 - super().mean(arm)

    @shows("index")
    def index(self, arm: int) -> float:
        return 1.0 - super().index(arm)

    @shows("θ", help="the proof splits the arms at this gap; the algorithm never uses it")
    def theta(self) -> float:
        return min(1.0, 4.0 * math.sqrt(self.arms * math.log(self.horizon) / self.horizon))


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [LCB]
