import math

import numpy as np

from tui_bandits import (
    Algorithm,
    Clipped,
    ExpWeights,
    InputError,
    Now,
    Record,
    Seen,
    hookimpl,
    largest,
    least,
    param,
    show,
    shows,
)


class ClippedExp3(Algorithm):
    """Exp3 that never plays an arm whose weight is under γ (HW3 4b).

    The weights are p̂(a) ∝ exp(−η L̂(a)). It keeps the arms with p̂(a) ≥ γ and plays p = p̂/Z on them.
    Write B′ = 2K ln K. Given a hint L̄ ≥ L*, η = γ = min{1/(2K), √(ln K/(2K·L̄))}. Given nothing, it
    doubles: epoch m uses η = γ = 2⁻ᵐ/(2K), and ends once its own loss reaches 4ᵐ·B′.
    """

    name = "clipped-exp3"
    steps = "weights → clip → draw → estimate → update"
    proof = "hw3.4b"
    theory = "sqrt(K * Lstar * log(K)) + K * log(K * (1 + Lstar))"

    eta: float = param(None, above=0, symbol="η", help="learning rate; γ if only that is given")
    gamma: float = param(None, above=0, at_most="1 / K", symbol="γ", help="threshold; η if only that is given")
    hint: float = param(None, at_least=0, symbol="L̄", help='a promise that L* is at most this; "Lstar" is exact')

    epoch: int = show("epoch")
    budget: float = show("budget", help="the epoch ends when its loss reaches this")
    epoch_loss: float = show("epoch's loss", after=True)

    def start(self, arms: int) -> None:
        given = self.eta or self.gamma
        if given and self.hint is not None:
            raise InputError("give `hint`, or `eta` and `gamma`, not both")
        scale = 2 * arms * math.log(arms)
        tuned = math.sqrt(scale / max(scale, self.hint or 0.0)) / (2 * arms)
        self.eta, self.gamma = self.eta or given or tuned, self.gamma or min(given or tuned, 1 / arms)
        self.epoch, self.epoch_loss = 0, 0.0
        self.budget = math.inf if given or self.hint is not None else scale
        self.weights = ExpWeights(arms, self.eta)
        self.clipping = Clipped(self.weights)

    @shows("spread", after=True, help="max L̂ − min L̂")
    def spread(self) -> float:
        return largest(self.weights.estimate_sum) - least(self.weights.estimate_sum)

    def choose(self, now: Now) -> Clipped:
        if self.epoch_loss >= self.budget:
            self.epoch, self.epoch_loss, self.budget = self.epoch + 1, 0.0, 4.0 * self.budget
            self.eta, self.gamma = self.eta / 2.0, self.gamma / 2.0
            self.weights.restart(self.eta)
            now.restart()
        return self.clipping.under(self.gamma)

    def learn(self, seen: Seen) -> None:
        self.weights.add(seen.arm, seen.loss / seen.p)
        self.epoch_loss += seen.loss

    def narrate(self, r: Record) -> str:
        under, p = np.flatnonzero(r.clipped) + 1, r.p[r.arm]
        if len(under) > 4 or not len(under):
            clipped = f"{len(under) or 'No'} arms are"
        else:
            clipped = f"Arm {under[0]} is" if len(under) == 1 else f"Arms {', '.join(map(str, under))} are"
        return (
            f"{clipped} under γ. Drew arm {r.arm + 1} with p = {r.weight[r.arm]:.3f} / {r.kept_weight:.3f} = {p:.3f}. "
            f"Estimate: {r.loss:.3g} / {p:.3f} = {r.estimate[r.arm]:.3g}."
        )


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [ClippedExp3]
