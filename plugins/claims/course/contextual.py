"""Bounds for learners that see advice or a context."""

from numpy import log

from tui_bandits import Claim, Proof, Rounds, Sides, hookimpl

from .._common import adversarial_bandit, inner, oblivious

exp4, squarecb = Proof("exp4", assumes=adversarial_bandit), Proof("squarecb")


@exp4.claim("exp4.any", "E[PReg − the best expert's] ≤ ln N/η + ηKT/2", "mean")
def best_expert(r: Rounds) -> Sides:
    """Exp4 is Hedge over the experts, on unbiased estimates of their losses. The second moments add up over
    the arms, not the experts, so N appears only in a logarithm."""
    oblivious(r)
    return r.gap_total - r.expert_gap, log(r.setting.experts) / r.eta + r.eta * r.K * r.T / 2


@squarecb.claim("squarecb.round", "R(a*) − ⟨p,R⟩ ≤ 2K/γ + (γ/4)·⟨p,(R̂ − R)²⟩")
def inverse_gaps(r: Rounds) -> Sides:
    """Each arm's p times its predicted gap is under 1/γ. And the best arm's p is large enough, against its
    predicted gap, that an error there shows up in the squared error. So regret is paid for by regression."""
    r.assume(r.setting.has_means, "that the means are known")
    error = r.term("squared error", inner(r.p, (r.prediction - r.mean_gain) ** 2))
    return inner(r.p, r.gaps), r.term("2K/γ", 2 * r.K / r.gamma) + r.gamma / 4 * error


@hookimpl
def tui_bandits_claims() -> list[Claim]:
    return exp4.claims + squarecb.claims
