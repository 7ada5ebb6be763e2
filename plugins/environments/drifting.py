import math

import numpy as np

from tui_bandits import Environment, Now, frozen, hookimpl, param

from .stationary import Stationary


class Drifting(Stationary):
    """Coins whose means swing about the given ones, out of step, and are kept in [0, 1].

    Arm a's mean at round t is its own plus amplitude·sin(2π·(t/period + (a − 1)/K)).
    """

    stationary = False
    stochastic = False

    amplitude: float = param(0.3, at_least=0, at_most=1, help="how far a mean swings each way")
    period: float = param("T / 2", above=0, help="rounds in one whole swing")

    def start(self) -> None:
        super().start()
        angles = [2 * math.pi * arm / self.arms for arm in range(self.arms)]
        self.arm_sines, self.arm_cosines = (frozen(np.array([*map(f, angles)])) for f in (math.sin, math.cos))
        self.sine = self.cosine = 0.0

    def offer(self, now: Now) -> None:
        angle = 2.0 * math.pi * now.t / self.period
        self.sine, self.cosine = self.amplitude * math.sin(angle), self.amplitude * math.cos(angle)

    def mean(self, now: Now, arm: int) -> float:
        swing = self.sine * self.arm_cosines[arm] + self.cosine * self.arm_sines[arm]
        return min(1.0, max(0.0, float(self.means.values[arm] + swing)))

    def outcome(self, now: Now, arm: int) -> float:
        return self.luck.coin(now.t, arm, self.mean(now, arm))


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Drifting]
