"""An algorithm with claims of its own, as a package outside tui-bandits would offer it."""

from numpy import log

from tui_bandits import Algorithm, Claim, ExpWeights, Mixed, Now, Proof, Rounds, Seen, Sides, hookimpl, param

TUI_BANDITS_API = 1


class FlooredExp3(Algorithm):
    """Exp3 on losses that leaves every arm a probability of at least α/K.

    The weights are p̂(a) ∝ exp(−η L̂(a)), and it plays p = (1 − α)p̂ + α/K.
    """

    name = "floored-exp3"
    steps = "weights → mix → draw → estimate → update"
    proof = "floored-exp3"
    feedback = ("bandit",)

    eta: float = param("sqrt(log(K) / (K * T))", above=0, symbol="η", help="learning rate")
    alpha: float = param("min(eta * K, 0.5)", above=0, below=1, symbol="α", help="share of uniform exploration")

    def start(self, arms: int) -> None:
        self.weights = ExpWeights(arms, self.eta)
        self.mixed = Mixed(self.weights, arms, self.alpha)

    def choose(self, now: Now) -> Mixed:
        return self.mixed

    def learn(self, seen: Seen) -> None:
        self.weights.add(seen.arm, seen.loss / seen.p)


proof = Proof("floored-exp3")


@proof.claim("floored-exp3.estimate", "ℓ̂(a) ≤ K/α")
def estimate(r: Rounds) -> Sides:
    """A loss is at most 1, and it is divided by a probability of at least α/K."""
    return r.estimate, r.K / r.alpha


@proof.claim("floored-exp3.regret", "E Reg ≤ ln K/η + ηKT/(2(1 − α)) + αT", "mean", bounds="regret")
def regret(r: Rounds) -> Sides:
    """The weights run Hedge on the estimates, and p̂/p ≤ 1/(1 − α) bounds its second moment. Mixing
    adds at most α to each round's expected loss."""
    r.assume(not r.setting.reactive, "outcomes that do not depend on the learner")
    second_moment = r.term("ηKT/(2(1 − α))", r.eta * r.K * r.T / (2 * (1 - r.alpha)))
    return r.regret, r.term("ln K/η", log(r.K) / r.eta) + second_moment + r.term("αT", r.alpha * r.T)


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [FlooredExp3]


@hookimpl
def tui_bandits_claims() -> list[Claim]:
    return proof.claims
