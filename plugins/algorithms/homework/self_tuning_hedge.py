import math

from tui_bandits import Algorithm, ExpWeights, Now, Seen, hookimpl, show, shows


class SelfTuningHedge(Algorithm):
    """Hedge whose rate falls as its loss H grows, for a small-loss bound (Auer, Cesa-Bianchi and Gentile 2002).

    Plays p(a) ∝ exp(−η L(a)) with η = √(ln K / (1 + H)). It needs neither T nor L*.
    """

    steps = "tune η → weights → draw → see every loss"
    feedback = ("full",)
    skips_zeros = True

    own_loss: float = show("H", after=True, help="the sum of ⟨p, ℓ⟩ over the rounds so far")

    def start(self, arms: int) -> None:
        self.log_arms = math.log(arms)
        self.own_loss = 0.0
        self.weights = ExpWeights(arms, math.sqrt(self.log_arms))

    @shows("η")
    def eta(self) -> float:
        return self.weights.eta

    def choose(self, now: Now) -> ExpWeights:
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.own_loss += self.weights.weight(seen.arm) * seen.loss
        self.weights.defer(seen.arm, seen.loss)

    def finish(self, now: Now) -> None:
        self.weights.set_eta(math.sqrt(self.log_arms / (1.0 + self.own_loss)))


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [SelfTuningHedge]
