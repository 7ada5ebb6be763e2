"""Reasons to stop playing."""

import bisect
from collections.abc import Callable
from typing import Protocol

import numpy as np

from tui_bandits.analysis.proofs.formulas import RoundFormula
from tui_bandits.analysis.proofs.standing import Standing
from tui_bandits.analysis.proofs.tracker import Tracker
from tui_bandits.api.component import Flags
from tui_bandits.api.record import Record
from tui_bandits.ui.stepper.checked import CheckedBlock


class Breakpoint(Protocol):
    label: str

    def resume(self, now: Record, tracker: Tracker) -> None:
        """Play is about to go on from this round."""

    def first(self, block: CheckedBlock, start: int, stop: int) -> int | None:
        """The index of the first round to stop at, in that part of the block."""


class WhenTrue:
    """Stops where a formula is true. After that, only where it becomes true again, or of another arm."""

    def __init__(self, text: str, label: str = "") -> None:
        self.text, self.label = text, label or " ".join(text.split())
        self._formula: RoundFormula | None = None

    def resume(self, now: Record, tracker: Tracker) -> None:
        fresh, self._formula = self._formula is None, tracker.formula(self.text)
        self._was = self._truth(now) & (not fresh)

    def first(self, block: CheckedBlock, start: int, stop: int) -> int | None:
        true = np.hstack([self._was, self._truth(block.at(slice(start, stop)))])
        self._was, rises = true[:, -1:], np.flatnonzero((true[:, 1:] & ~true[:, :-1]).any(0))
        return start + int(rises[0]) if len(rises) else None

    def _truth(self, rounds: Record) -> Flags:
        assert self._formula
        return np.atleast_2d(np.abs(self._formula.values(rounds)) > 0)


class WhenClaim:
    """Stops where something that cannot be undone first becomes so of any claim."""

    def __init__(self, label: str, is_so: Callable[[Standing], object]) -> None:
        self.label, self._is_so = label, is_so

    def resume(self, now: Record, tracker: Tracker) -> None:
        pass

    def first(self, block: CheckedBlock, start: int, stop: int) -> int | None:
        turned = [step for step in block.steps if self._is_so(step.after) and not self._is_so(step.before)]
        indices = (
            bisect.bisect_left(range(stop), True, key=lambda index: bool(self._is_so(step.standing(index))))
            for step in turned
        )
        return min((index for index in indices if start <= index < stop), default=None)


def ready_made(r: Record) -> list[Breakpoint]:
    """One for each flag that the learner shows, and those that suit any learner."""
    flags = [(name, quantity) for name, quantity in r.shown.items() if quantity.style == "flag" and name in r.columns]
    return [
        *(WhenTrue(name, f"an arm is {q.label}" if q.per_arm else q.label) for name, q in flags),
        WhenClaim("a claim breaks", lambda standing: standing.violation),
        WhenClaim("an assumption fails", lambda standing: standing.obstacle),
        WhenTrue("restarted", "an epoch restarts"),
    ]
