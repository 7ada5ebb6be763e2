"""How a claim has fared in one run."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tui_bandits.api.claim import Claim

Status = Literal["holds", "violated", "not-applicable", "inconclusive"]


class Moment(NamedTuple):
    """A claim's sides in one round. `arm` counts from 0, and is None unless the claim is about every arm."""

    round: int
    arm: int | None
    left: float
    right: float
    slack: float

    @property
    def tightness(self) -> float:
        """How much of its room the left side uses, from 0 to 1."""
        if not self.slack > 0:
            return 1.0
        return 0.0 if math.isinf(self.slack) else max(0.0, 1 - self.slack / max(abs(self.left), abs(self.right)))


@dataclass(frozen=True)
class Standing:
    """The story up to some round. Only a path-wise claim has a `violation` or a `tightest` round."""

    claim: Claim
    applied: bool = False  # whether it has been about any round yet
    obstacle: str = ""  # the assumption that failed, or the quantity that is missing
    unmet: str = "no round has been played"  # the condition that no round has met
    violation: Moment | None = None  # the first
    tightest: Moment | None = None

    @property
    def status(self) -> Status:
        if self.violation:
            return "violated"
        if self.obstacle or not self.applied:
            return "not-applicable"
        return "holds" if self.claim.pathwise else "inconclusive"

    @property
    def reason(self) -> str:
        """Why it neither holds nor is violated."""
        if self.status == "inconclusive":
            return f"one run cannot decide {'an expectation' if self.claim.kind == 'mean' else 'a probability'}"
        return self.obstacle or self.unmet if self.status == "not-applicable" else ""
