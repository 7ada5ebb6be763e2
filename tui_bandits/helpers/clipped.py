"""Dropping the arms whose weight is under a threshold."""

import numpy as np

from tui_bandits.api.choice import Choice
from tui_bandits.api.component import Flags, rarely
from tui_bandits.api.quantities import show, shows
from tui_bandits.helpers.numeric import largest
from tui_bandits.helpers.trees import SumTree
from tui_bandits.helpers.weights import ExpWeights


class Clipped(Choice):
    """p ∝ p̂ on the arms with p̂ ≥ γ, and 0 elsewhere.

    The heaviest arms are always kept, because at γ = 1/K rounding could clip them all.
    """

    clipped: Flags = show("clipped", style="flag")

    def __init__(self, weights: ExpWeights) -> None:
        self.weights = weights
        self.clipped = np.zeros(len(weights.estimate_sum), dtype=np.bool_)
        self.kept = SumTree(len(self.clipped))
        self.gamma = 0.0
        self.heaviest_clipped = 0.0
        self.changes = -1

    @shows("Z", help="the total weight of the arms that are kept")
    def kept_weight(self) -> float:
        return self.kept.total() / self.weights.tree.total()

    @shows("γ", style="line", across="weight", help="weights under this are clipped")
    def threshold(self) -> float:
        return self.gamma

    def under(self, gamma: float) -> "Clipped":
        """Clip the current weights at `gamma`."""
        missed = self.weights.changes - self.changes
        if gamma != self.gamma or missed > 1 or (missed == 1 and not self._follow_one_change()):
            self.gamma = gamma
            self._clip_all()
        self.changes = self.weights.changes
        return self

    def draw(self, u: float) -> int:
        return self.kept.draw(u)

    def probability(self, arm: int) -> float:
        return self.kept.probability(arm)

    def _follow_one_change(self) -> bool:
        """Most rounds lower one weight and move no arm across the line."""
        arm, tree = self.weights.last_changed, self.weights.tree
        if arm < 0 or tree.get(arm) > self.kept.get(arm) or tree.probability(arm) < self.gamma:
            return False
        self.kept.set(arm, tree.get(arm))
        return self.heaviest_clipped / tree.total() < self.gamma

    @rarely
    def _clip_all(self) -> None:
        tree, kept = self.weights.tree, self.kept.leaves()
        heaviest = largest(tree.leaves())
        self.heaviest_clipped = 0.0
        for arm in range(len(self.clipped)):
            weight = tree.get(arm)
            self.clipped[arm] = tree.probability(arm) < self.gamma and weight < heaviest
            kept[arm] = 0.0 if self.clipped[arm] else weight
            self.heaviest_clipped = max(self.heaviest_clipped, weight if self.clipped[arm] else 0.0)
        self.kept.rebuild()
        if heaviest / tree.total() < self.gamma:  # kept only as the heaviest: look again next time
            self.heaviest_clipped = np.inf
