"""Confidence limits for a mean or a chance, which stay wide when the runs are few or all alike."""

import math
from typing import Any

import numpy as np

TO_HOLD = 1e-2
"""The risk allowed of saying that a false claim holds."""
TO_VIOLATE = 1e-6
"""The risk allowed of accusing a correct learner. It is small, since a class runs thousands of checks."""


def margin(deviation: Any, scale: Any, runs: Any, risk: float) -> Any:
    """How far a mean may be from the average of these runs, on one side, in the form of Bernstein's bound.

    The second term allows for a rare outcome, as far off as `scale`, that no run has shown yet.
    """
    surprise = math.log(1 / risk)
    return deviation * np.sqrt(2 * surprise / runs) + scale * surprise / runs


def highest_chance(share: Any, runs: Any, risk: float) -> Any:
    """The largest chance under which so small a share of the runs is plausible, by Chernoff's bound."""
    low, high = np.asarray(share, dtype=float), np.ones(np.shape(share))
    with np.errstate(all="ignore"):
        for _ in range(60):
            chance = (low + high) / 2
            parts = (np.where(p > 0, p * np.log(p / q), 0.0) for p, q in ((share, chance), (1 - share, 1 - chance)))
            plausible = runs * sum(parts) <= math.log(1 / risk)
            low, high = np.where(plausible, chance, low), np.where(plausible, high, chance)
    return high
