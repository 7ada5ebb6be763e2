"""Binary trees over the arms, so that changing one arm costs O(log K).

Node 1 is the root, node n has children 2n and 2n + 1, and arm a is the leaf `first + a`.
"""

import math

import numpy as np

from tui_bandits.api.choice import Choice
from tui_bandits.api.component import Component, Floats
from tui_bandits.helpers.numeric import larger


def _first_leaf(arms: int) -> int:
    return 1 << max(2, (arms - 1).bit_length())


class SumTree(Choice):
    """Non-negative weights, and the distribution in proportion to them."""

    def __init__(self, arms: int) -> None:
        self.first = _first_leaf(arms)
        self.arms = arms
        self.nodes = np.zeros(2 * self.first)

    def total(self) -> float:
        return float(self.nodes[1])

    def get(self, arm: int) -> float:
        return float(self.nodes[self.first + arm])

    def set(self, arm: int, weight: float) -> None:
        node = self.first + arm
        self.nodes[node] = weight
        while node > 1:
            weight += self.nodes[node ^ 1]
            node >>= 1
            self.nodes[node] = weight

    def leaves(self) -> Floats:
        """The weights, for setting many; call `rebuild` after."""
        return self.nodes[self.first :]

    def rebuild(self) -> None:
        level, used = self.first, self.arms
        while level > 1:
            level, used = level >> 1, (used + 1) >> 1
            for node in range(level, level + used):
                self.nodes[node] = self.nodes[2 * node] + self.nodes[2 * node + 1]

    def draw(self, u: float) -> int:
        target, node = u * self.nodes[1], 1
        if self.arms <= 16 and self._heaviest_quarter() < 0.9 * self.nodes[1]:
            return self._count_up_to(target)
        while node < self.first:
            node *= 2
            # Rounding can leave the target past the last weight; an empty side is never entered.
            if target >= self.nodes[node] and self.nodes[node + 1] > 0.0:
                target -= self.nodes[node]
                node += 1
        return node - self.first

    def _heaviest_quarter(self) -> float:
        return larger(larger(self.nodes[4], self.nodes[5]), larger(self.nodes[6], self.nodes[7]))

    def _count_up_to(self, target: float) -> int:
        """While p is spread over a few arms, counting beats branches that cannot be predicted."""
        arm, running = 0, 0.0
        for leaf in range(self.first, self.first + self.arms - 1):
            running += self.nodes[leaf]
            arm += int(running <= target)
        while self.get(arm) == 0.0:
            arm -= 1
        return arm

    def probability(self, arm: int) -> float:
        return float(self.nodes[self.first + arm] / self.nodes[1])


class Tournament(Component):
    """A score for each arm, with the largest always at hand."""

    def __init__(self, arms: int) -> None:
        self.first = _first_leaf(arms)
        self.scores = np.full(2 * self.first, -math.inf)
        self.winners = np.maximum(np.arange(-self.first, self.first, dtype=np.int64), 0)

    def winner(self) -> int:
        return int(self.winners[1])

    def score(self, arm: int) -> float:
        return float(self.scores[self.first + arm])

    def set(self, arm: int, score: float) -> None:
        node = self.first + arm
        self.scores[node] = score
        while node > 1:
            rival, rival_arm = self.scores[node ^ 1], self.winners[node ^ 1]
            arm = rival_arm if rival > score else arm
            score = rival if rival > score else score
            node >>= 1
            self.scores[node], self.winners[node] = score, arm

    def put(self, arm: int, score: float) -> None:
        """Set one of many scores; call `rebuild` after the last."""
        self.scores[self.first + arm] = score

    def rebuild(self) -> None:
        for node in range(self.first - 1, 0, -1):
            child = 2 * node + int(self.scores[2 * node + 1] > self.scores[2 * node])
            self.scores[node], self.winners[node] = self.scores[child], self.winners[child]

    def best_without(self, arm: int) -> float:
        best, node = -math.inf, self.first + arm
        while node > 1:
            best = larger(best, self.scores[node ^ 1])
            node >>= 1
        return best

    def next_reaching(self, arm: int, floor: float) -> int:
        """The first arm from `arm` on whose score is at least `floor`, or −1."""
        if arm >= self.first:
            return -1
        node = self.first + arm
        while not self.scores[node] >= floor:
            while node & 1:
                node >>= 1
            if node == 0:
                return -1
            node += 1
        while node < self.first:
            node = 2 * node + int(not self.scores[2 * node] >= floor)
        return node - self.first
