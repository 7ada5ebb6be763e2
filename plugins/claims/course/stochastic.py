"""Bounds for arms with fixed means."""

from typing import Any

import numpy as np
from numpy import exp, log, pi, sqrt

from tui_bandits import Claim, Proof, Rounds, Sides, hookimpl

from .._common import bandit, bounded, stochastic


def independent(r: Rounds) -> None:
    bandit(r)
    stochastic(r)


def coins(r: Rounds) -> None:
    independent(r)
    bounded(r)


def over_worse_arms(r: Rounds, per_arm: Any) -> Any:
    return np.where(r.gaps > 0, per_arm, 0.0).sum(0)


etc = Proof("etc", assumes=independent)
elimination, ucb1, ucb_v, moss, halving = (
    Proof(name, assumes=coins) for name in ("elimination", "ucb1", "ucb-v", "moss", "halving")
)


@etc.claim("etc.gap", "E PReg ≤ mΣΔ + (T − mK)·ΣΔ·exp(−mΔ²/4σ²)", "mean", bounds="pseudo_regret")
def explore_then_commit(r: Rounds) -> Sides:
    """Exploring costs each arm's gap m times. After that a worse arm is kept only if its average beat the
    best arm's, and the difference of two averages of m draws rarely strays by Δ."""
    r.assume(r.m * r.K <= r.T, "that exploring ends before T")
    mistakes = over_worse_arms(r, r.gaps * exp(-r.m * r.gaps**2 / (4 * r.setting.sigma**2)))
    exploring = r.term("exploring", r.m * r.gaps.sum(0))
    return r.pseudo_regret, exploring + r.term("committing wrongly", (r.T - r.m * r.K) * mistakes)


@elimination.claim("elimination.gap", "E PReg ≤ Σ(32 ln T/Δ + Δ) + 2K/T²", "mean", bounds="pseudo_regret")
def successive_elimination(r: Rounds) -> Sides:
    """Every average stays within its radius, but for a chance of 2K/T³. Then the best arm is never dropped,
    and a worse one goes as soon as four radii are less than its gap."""
    return r.pseudo_regret, over_worse_arms(r, 32 * log(r.T) / r.gaps + r.gaps) + 2 * r.K / r.T**2


@ucb1.claim("ucb1.gap", "E PReg ≤ Σ(8 ln T/Δ + (1 + π²/3)Δ)", "mean", bounds="pseudo_regret")
def ucb1_gap(r: Rounds) -> Sides:
    """After 8 ln T/Δ² pulls, an arm's bonus is under half its gap. It is then played only if an interval
    fails, and those chances add up to π²/3 over all rounds and counts."""
    r.assume(r.c == 2, "c = 2")
    return r.pseudo_regret, over_worse_arms(r, 8 * log(r.T) / r.gaps + (1 + pi**2 / 3) * r.gaps)


@ucb_v.claim("ucb-v.gap", "E PReg ≤ 10·Σ(μ(1 − μ)/Δ + 2)·ln T", "mean", bounds="pseudo_regret")
def ucb_v_gap(r: Rounds) -> Sides:
    """Bernstein's inequality puts the arm's variance where Hoeffding's has ¼, so a quiet arm is ruled out
    sooner. An outcome in [0, 1] with mean μ has variance at most μ(1 − μ)."""
    r.assume((r.c == 1) & (r.zeta == 1.2) & (r.T > 1), "c = 1, ζ = 1.2 and T ≥ 2")
    return r.pseudo_regret, 10 * log(r.T) * over_worse_arms(r, r.means * (1 - r.means) / r.gaps + 2)


@moss.claim("moss.worst", "E PReg ≤ 49√(KT)", "mean", bounds="pseudo_regret")
def moss_worst(r: Rounds) -> Sides:
    """An arm that has had its fair share of T/K pulls gets no bonus. That removes the √(ln T) from UCB's
    worst case, and matches the lower bound up to the constant."""
    r.assume(not r.params.get("anytime"), "the bonus that knows T")
    return r.pseudo_regret, 49 * sqrt(r.K * r.T)


@halving.claim("halving.error", "P(wrong arm) ≤ 3S·exp(−T/(16·H·S)), S = ⌈log₂K⌉", "prob")
def halving_error(r: Rounds) -> Sides:
    """The best arm goes out only if half the field beats it in one stage. With the arms ranked, H = max i/Δᵢ²
    measures how likely that is. The paper's 8 is doubled, because a stage's length is rounded down."""
    stages, ranks = np.ceil(np.log2(r.K)), np.arange(2, r.K + 1)[:, None]
    hardness = r.term("H", (ranks / np.sort(r.gaps, axis=0)[1:] ** 2).max(0))
    return r.stopped & (r.error_rate > 0), np.minimum(1.0, 3 * stages * exp(-r.T / (16 * hardness * stages)))


@hookimpl
def tui_bandits_claims() -> list[Claim]:
    return [claim for proof in (etc, elimination, ucb1, ucb_v, moss, halving) for claim in proof.claims]
