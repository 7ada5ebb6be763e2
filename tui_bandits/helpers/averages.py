"""Each arm's count and average gain."""

import math

import numpy as np

from tui_bandits.api.component import Component, Floats
from tui_bandits.api.quantities import show, shows


class Averages(Component):
    count: Floats = show("N", help="observations of the arm before this round")

    def __init__(self, arms: int) -> None:
        self.count = np.zeros(arms)
        self.total = np.zeros(arms)

    def add(self, arm: int, gain: float) -> None:
        self.count[arm] += 1.0
        self.total[arm] += gain

    @shows("mean gain", truth="mean_gain", help="the average gain so far")
    def mean(self, arm: int) -> float:
        return float(self.total[arm] / self.count[arm]) if self.count[arm] > 0.0 else math.nan
