"""A random order of the rows that takes no memory."""

import math

from tui_bandits.api.component import Component
from tui_bandits.api.random import Luck

_ROUNDS = 6


class Shuffle(Component):
    """A permutation computed on demand, so that a checkpoint has no array to copy.

    A Feistel network permutes the cells of a square; a cell past the last row is permuted again.
    It uses slots 0 to 5 of the `luck` that it is given.
    """

    def __init__(self, rows: int) -> None:
        self.rows = rows
        self.side = max(4, math.isqrt(rows - 1) + 1)

    def row(self, luck: Luck, step: int) -> int:
        """The row, from 0, at this step, from 0. Each pass through the rows has a new order."""
        offset, cell = step // self.rows * self.side, step % self.rows
        while True:
            left, right = cell // self.side, cell % self.side
            for slot in range(_ROUNDS):
                moved = left + int(luck.uniform(offset + right, slot) * self.side)
                left, right = right, moved - self.side if moved >= self.side else moved
            cell = left * self.side + right
            if cell < self.rows:
                return cell
