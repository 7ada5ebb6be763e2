import math

from tui_bandits import (
    Algorithm,
    BarrierWeights,
    InputError,
    Now,
    Record,
    Seen,
    hookimpl,
    param,
    show,
    shows,
)


class LogBarrier(Algorithm):
    """Online mirror descent with the regulariser −Σ ln p(a) (HW3 4a).

    The step is 1/p′(a) = 1/p(a) + η·ℓ̂(a). The projection is 1/p(a) ← 1/p′(a) − λ, with λ ≥ 0 making
    the sum 1. Write B = K ln T. Given a hint L̄ ≥ L*, η = 1/(1 + √(1 + L̄/B)). Given nothing, it
    doubles: epoch m uses η = 2⁻⁽ᵐ⁺¹⁾, and ends once its own loss reaches 4ᵐ⁺¹·B.
    """

    steps = "p → draw → estimate → mirror step p′ → project"
    proof = "hw3.4a"
    theory = "sqrt(K * Lstar * log(T)) + K * log(T)"
    feedback = ("bandit",)

    eta: float = param(None, above=0, at_most=1e100, symbol="η", help="learning rate")
    hint: float = param(None, at_least=0, symbol="L̄", help='a promise that L* is at most this; "Lstar" is exact')

    epoch: int = show("epoch")
    budget: float = show("budget", help="the epoch ends when its loss reaches this")
    epoch_loss: float = show("epoch's loss", after=True)

    def start(self, arms: int) -> None:
        if self.eta and self.hint is not None:
            raise InputError("give `hint` or `eta`, not both")
        scale = arms * math.log(max(2, self.horizon))
        self.epoch, self.epoch_loss = 0, 0.0
        self.budget = math.inf if self.eta or self.hint is not None else 4 * scale
        self.eta = self.eta or 1 / (1 + math.sqrt(1 + (self.hint or 0.0) / scale))
        self.weights = BarrierWeights(arms, self.eta)

    @shows("step p′", style="bar", after=True, help="after the mirror step; it sums to less than 1")
    def stepped(self, arm: int) -> float:
        return 1.0 / (1.0 / self.weights.probability(arm) + self.weights.shift)

    @shows("projected", style="bar", after=True, help="next round's p")
    def projected(self, arm: int) -> float:
        return self.weights.probability(arm)

    @shows("λ", after=True, help="what the projection takes off every 1/p′")
    def shift(self) -> float:
        return self.weights.shift

    def choose(self, now: Now) -> BarrierWeights:
        if self.epoch_loss >= self.budget:
            self.epoch, self.epoch_loss, self.budget = self.epoch + 1, 0.0, 4.0 * self.budget
            self.eta /= 2.0
            self.weights.restart(self.eta)
            now.restart()
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.add(seen.arm, seen.loss / seen.p)
        self.epoch_loss += seen.loss

    def narrate(self, r: Record) -> str:
        arm, p = r.arm, r.p[r.arm]
        return (
            f"Drew arm {arm + 1} with p = {p:.3f}. Estimate: {r.loss:.3g} / {p:.3f} = {r.estimate[arm]:.3g}. "
            f"The step takes it to p′ = {r.stepped[arm]:.3f}, and projecting with λ = {r.shift:.3g} "
            f"to {r.projected[arm]:.3f}."
        )


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [LogBarrier]
