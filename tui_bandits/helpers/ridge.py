"""Ridge regression, kept up to date one observation at a time."""

import numpy as np

from tui_bandits import limits
from tui_bandits.api.component import Component, Floats
from tui_bandits.api.setting import Setting
from tui_bandits.errors import InputError


class RidgeModels(Component):
    """For each arm, θ = A⁻¹·Σ gain·x with A = λI + Σ x·xᵀ. An update costs O(d²).

    The arm is the last axis, so that a loop over arms runs on the processor's vector units.
    """

    def __init__(self, setting: Setting, penalty: float) -> None:
        size, arms = setting.features, setting.arms
        if not size:
            raise InputError(f"it needs features, and the {setting.environment} environment offers none")
        if size * size * arms > limits.MODEL_CELLS:
            raise InputError(f"{arms:,} arms with {size:,} features need over {limits.MODEL_CELLS:,} numbers")
        self.theta = np.zeros((size, arms))
        self.inverse = np.repeat((np.eye(size) / penalty)[None], arms, axis=0)
        self.direction = np.zeros(size)

    def predict(self, x: Floats, gains: Floats) -> None:
        for arm in range(len(gains)):
            gains[arm] = 0.0
        for i in range(len(x)):
            if x[i] != 0.0:
                for arm in range(len(gains)):
                    gains[arm] += self.theta[i, arm] * x[i]

    def variance(self, arm: int, x: Floats) -> float:
        """xᵀA⁻¹x. Leaves A⁻¹x in `direction`."""
        for j in range(len(x)):
            self.direction[j] = 0.0
        for i in range(len(x)):
            if x[i] != 0.0:
                for j in range(len(x)):
                    self.direction[j] += self.inverse[arm, i, j] * x[i]
        total = 0.0
        for i in range(len(x)):
            total += self.direction[i] * x[i]
        return max(0.0, total)

    def fit(self, arm: int, x: Floats, gain: float) -> None:
        """Sherman and Morrison's update."""
        scale, error = 1.0 / (1.0 + self.variance(arm, x)), gain
        for i in range(len(x)):
            error -= self.theta[i, arm] * x[i]
        for i in range(len(x)):
            self.theta[i, arm] += scale * error * self.direction[i]
            for j in range(len(x)):
                self.inverse[arm, i, j] -= scale * (self.direction[i] * self.direction[j])
