"""Ridge regression, kept up to date one observation at a time."""

import numpy as np

from tui_bandits import limits
from tui_bandits.api.component import Component, Floats
from tui_bandits.api.setting import Setting
from tui_bandits.errors import InputError
from tui_bandits.helpers.numeric import dot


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
        self.inverse = np.repeat((np.eye(size) / penalty)[..., None], arms, axis=2)  # its upper half
        self.direction = np.zeros(size)

    def predict(self, x: Floats, gains: Floats) -> None:
        for arm in range(len(gains)):
            gains[arm] = 0.0
        for i in range(len(x)):
            if x[i] != 0.0:
                for arm in range(len(gains)):
                    gains[arm] += self.theta[i, arm] * x[i]

    def variances(self, x: Floats, out: Floats) -> None:
        """xᵀA⁻¹x for each arm."""
        for arm in range(len(out)):
            out[arm] = 0.0
        for i in range(len(x)):
            for j in range(i, len(x) if x[i] != 0.0 else i):
                product = (1.0 if i == j else 2.0) * x[i] * x[j]
                if product != 0.0:
                    for arm in range(len(out)):
                        out[arm] += self.inverse[i, j, arm] * product
        for arm in range(len(out)):
            out[arm] = max(0.0, out[arm])

    def fit(self, arm: int, x: Floats, gain: float) -> None:
        """Sherman and Morrison's update."""
        direction, error = self.direction, gain
        for i in range(len(x)):
            error -= self.theta[i, arm] * x[i]
            along = self.inverse[i, i, arm] * x[i]
            for j in range(i):
                along += self.inverse[j, i, arm] * x[j]
                direction[j] += self.inverse[j, i, arm] * x[i]
            direction[i] = along
        scale = 1.0 / (1.0 + max(0.0, dot(direction, x)))
        for i in range(len(x)):
            step = scale * direction[i]
            self.theta[i, arm] += step * error
            for j in range(i, len(x)):
                self.inverse[i, j, arm] -= step * direction[j]
