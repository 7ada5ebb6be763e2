"""Holding another learner."""

from typing import Any

import numpy as np

from tui_bandits.api.algorithm import Algorithm
from tui_bandits.api.choice import Choice, Chooser, Vector
from tui_bandits.api.component import duplicate
from tui_bandits.api.round import Now


class Player(Choice):
    """A held learner's latest choice, as a distribution that can be kept in a field.

    Call `ask` each round. An arm that the learner sampled by itself is taken as certain, given the
    sample: that keeps importance weights unbiased.
    """

    def __init__(self, learner: Algorithm, arms: int) -> None:
        self.learner = learner
        self.chooser = Chooser(arms)
        self.copy, self.copied = Vector(arms), False
        self.choice = self._kept_choice()

    def ask(self, now: Now) -> None:
        answer = self.chooser.ask(self.learner, now)
        self.chooser.one.sampled = False
        self.copied = answer is not self.choice
        if self.copied:
            answer.fill(self.copy.p)

    def draw(self, u: float) -> int:
        return self.copy.draw(u) if self.copied else self.choice.draw(u)

    def probability(self, arm: int) -> float:
        return self.copy.probability(arm) if self.copied else self.choice.probability(arm)

    def _kept_choice(self) -> Choice:
        """Compiled fields keep their object, so find which one usually holds the learner's answers."""
        copies: dict[int, Any] = {}
        trial = duplicate(self, copies)
        now = Now(self.learner.scope.setting)
        now.t = 1
        now.advice[:] = 1 / len(self.copy.p)
        with np.errstate(all="ignore"):
            answer = trial.chooser.ask(trial.learner, now)
        originals: list[Any] = copies[id(copies)]  # deepcopy keeps them alive here
        kept: Choice = next((item for item in originals if copies[id(item)] is answer), answer)
        return kept
