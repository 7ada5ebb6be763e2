"""Bounds for the relatives of Exp3."""

from math import e

from numpy import log, minimum, sqrt

from tui_bandits import Claim, Proof, Rounds, Sides, exceeds, hookimpl, near

from .._common import adversarial_bandit, bounded, estimate, estimate_sum, hedge_sides, oblivious, regret

exp3_p, exp3_ix, exp3_s, anytime, tsallis, doubling = (
    Proof(name, assumes=adversarial_bandit)
    for name in ("exp3-p", "exp3-ix", "exp3-s", "exp3-anytime", "tsallis-inf", "doubling")
)
graph = Proof("exp3-graph", assumes=bounded)
HEDGE_STEP = "Σ⟨p,ℓ̂⟩ − L̂(a) ≤ ln K/η + (η/2)Σ⟨p,ℓ̂²⟩"


@exp3_p.claim("exp3-p.prob", "P(Reg > 5.15·√(TK ln(K/δ))) ≤ δ", "prob")
def optimistic(r: Rounds) -> Sides:
    """With β/p added, every arm's estimated sum is at least its true sum less ln(K/δ)/β, but for a chance
    of δ. The usual path bound on the estimates then speaks of the true gains, in this very run."""
    rate = sqrt(log(r.K) / (r.T * r.K))
    tuned = near(r.eta, 0.95 * rate) & near(r.gamma, min(1, 1.05 * r.K * rate))
    r.assume(tuned & near(r.beta, sqrt(log(r.K / r.delta) / (r.T * r.K))), "the tuned β, η and γ")
    return exceeds(regret(r), r.term("bound", 5.15 * sqrt(r.T * r.K * log(r.K / r.delta)))), r.delta


@exp3_ix.claim("exp3-ix.path", HEDGE_STEP, "prefix")
@graph.claim("exp3-graph.path", HEDGE_STEP, "prefix")
def hedge_step(r: Rounds) -> Sides:
    """The learner is Hedge run on its estimates. That analysis needs them only to be non-negative, so it
    does not care what they were divided by."""
    return hedge_sides(r, r.p, estimate(r), estimate_sum(r), share=0.5)


@exp3_ix.claim("exp3-ix.prob", "P(Reg > 2√(2KT ln K) + (√(2KT/ln K) + 1)·ln 40) ≤ 0.05", "prob")
def implicit(r: Rounds) -> Sides:
    """Dividing by p + γ makes the estimates' upper tail light, so they seldom overstate any arm's loss.
    The price is a bias of γ·Σℓ̂ in the learner's own loss, which matches the other terms."""
    r.assume(near(r.eta, sqrt(2 * log(r.K) / (r.K * r.T))) & near(r.gamma, r.eta / 2), "the tuned η = 2γ")
    bound = 2 * sqrt(2 * r.K * r.T * log(r.K)) + (sqrt(2 * r.K * r.T / log(r.K)) + 1) * log(2 / 0.05)
    return exceeds(regret(r), r.term("bound", bound)), 0.05


@graph.claim("exp3-graph.any", "E Reg ≤ ln K/η + η·c·T/2", "mean", bounds="regret")
def cliques(r: Rounds) -> Sides:
    """The second moments have mean at most Σ p(a)/q(a). Within a clique every q is at least the clique's
    total p, so each of the c cliques adds at most 1."""
    return regret(r), log(r.K) / r.eta + r.eta * r.cliques * r.T / 2


@exp3_s.claim("exp3-s.switching", "E dynamic Reg ≤ 2√((e − 1)·KT(S ln(KT) + e))", "mean", bounds="dynamic_regret")
def switching(r: Rounds) -> Sides:
    """Sharing keeps every weight above a fixed share of the total, so a new best arm needs only ln(KT)/η of
    gain to take over. Exp3's analysis is then repeated on each of S segments."""
    oblivious(r)
    steady = r.setting.stationary or bool(r.setting.phase_ends)
    r.assume(steady and len(r.setting.phase_ends) < r.segments, "means that are fixed within each of S phases")
    size = r.segments * log(r.K * r.T) + e
    tuned = near(r.alpha, 1 / r.T) & near(r.gamma, minimum(1, sqrt(r.K * size / ((e - 1) * r.T))))
    r.assume(tuned, "the tuned α and γ")
    return r.dynamic_regret, 2 * sqrt((e - 1) * r.K * r.T * size)


@anytime.claim("exp3-anytime.tuned", "E Reg ≤ 2√(tK ln K)", "mean", bounds="regret")
def falling_rate(r: Rounds) -> Sides:
    """With a rate that never rises, the regret is at most ln K/ηₜ + (K/2)·Σηₛ. The sum of 1/√s is at most
    2√t, so not knowing the horizon costs a factor √2."""
    r.assume(r.scale == 1, "scale = 1")
    return regret(r), 2 * sqrt(r.t * r.K * log(r.K))


@tsallis.claim("tsallis-inf.worst", "E Reg ≤ 4√(Kt) + 1", "mean", bounds="regret")
def tsallis_worst(r: Rounds) -> Sides:
    """Under this regulariser, both a round's stability and its penalty are of order Σ√p(a)/√t. That sum is
    at most √K, with no ln K, and far less once p has settled on one arm."""
    r.assume(r.scale == 2, "scale = 2")
    return regret(r), 4 * sqrt(r.K * r.t) + 1


@doubling.claim("doubling.exp3", "E Reg ≤ Σ over epochs (ln K/η + ηK·length/2)", "mean", bounds="regret")
def epochs(r: Rounds) -> Sides:
    """Regret to one arm is at most the sum of each epoch's regret to its own best arm. Tuned, those bounds
    grow by √2 an epoch, so the sum is a constant times the last."""
    r.assume(r.params.get("learner") == "exp3", "that the learner inside is exp3")
    return regret(r), r.sum((r.epoch_start == r.t) * log(r.K) / r.eta + r.eta * r.K / 2)


@hookimpl
def tui_bandits_claims() -> list[Claim]:
    proofs = exp3_p, exp3_ix, graph, exp3_s, anytime, tsallis, doubling
    return [claim for proof in proofs for claim in proof.claims]
