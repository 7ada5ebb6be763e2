"""The argument that both UCB proofs share. An arm seen N times has the interval conf = √(width/N).

Counts and averages are worked out from the truth, so that a learner's mistake cannot hide in its own
assumptions.
"""

from typing import Any

import numpy as np

from tui_bandits import Rounds, Sides, shared

from ._common import bandit, fixed_means, is_played

_LEAST_GAP = 1e-9  # rounding may hide a smaller gap from the learner


def fixed_arms(r: Rounds) -> None:
    fixed_means(r)
    bandit(r)
    r.assume(r.T >= r.K, "T ≥ K, so that every arm is tried")


def after_opening(r: Rounds) -> None:
    r.where(r.t > r.K, "t > K")


def gaps(r: Rounds) -> Any:
    return r.term("Δ(a)", r.gaps)


@shared
def earlier_pulls(r: Rounds) -> Any:
    """N, from the rounds before this one."""
    return r.pulls - is_played(r)


def intervals_hold(r: Rounds, width: Any) -> Any:
    """The good event through each round. Only the arm just played can leave its interval."""
    noise = r.sum(is_played(r) * (r.outcome - r.played(r.means)))
    missed = r.played(noise) ** 2 > width * r.played(r.pulls)
    return r.term("good event", (r.sum(r.previous(missed, start=0)) == 0) | (r.t <= r.K))


def threshold(r: Rounds, width: Any) -> Any:
    """n(a): with more pulls than this, an arm's whole interval is narrower than its gap."""
    r.where(gaps(r) > _LEAST_GAP, "Δ(a) > 0")
    return r.term("n(a)", 4 * width / r.gaps**2)


def played_gap_sides(r: Rounds, width: Any) -> Sides:
    after_opening(r)
    pulls = r.term("N(aₜ)", r.played(r.pulls) - 1)
    return r.played(r.gaps), 2 * r.term("conf(aₜ)", np.sqrt(width / pulls))
