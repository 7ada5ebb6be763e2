import math

from tui_bandits import Algorithm, ExpWeights, GainWeights, Mixed, Now, Seen, hookimpl, param, show


class Exp3Anytime(Algorithm):
    """Exp3 that needs no horizon: η = scale·√(ln K/(tK)) (Bubeck and Cesa-Bianchi 2012, theorem 3.1)."""

    steps = "tune η → weights → draw → estimate → update"
    proof = "exp3-anytime"
    theory = "sqrt(K * T * log(K))"

    scale: float = param(1, above=0, help="multiplies the rate")
    eta: float = show("η")

    def start(self, arms: int) -> None:
        self.eta = self.first_eta = self.scale * math.sqrt(math.log(arms) / arms)
        self.weights = ExpWeights(arms, self.eta)

    def choose(self, now: Now) -> ExpWeights:
        self.eta = self.first_eta / math.sqrt(now.t)
        self.weights.set_eta(self.eta)
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.defer(seen.arm, seen.loss / seen.p)


class Exp3GainAnytime(Algorithm):
    """Gain Exp3 that needs no horizon (Seldin, Szepesvári, Auer and Abbasi-Yadkori 2012).

    With εₜ = min{1/K, √(ln K/(Kt))}, it plays p = (1 − Kεₜ)·softmax(εₜ₋₁·Ĝ) + εₜ.
    """

    steps = "tune ε → weights → mix → draw → estimate → update"

    def start(self, arms: int) -> None:
        self.rate = math.log(arms) / arms
        self.weights = GainWeights(arms, 1 / arms)
        self.mixed = Mixed(self.weights, arms, 1.0)

    def choose(self, now: Now) -> Mixed:
        self.weights.set_eta(self._epsilon(max(1, now.t - 1)))
        self.mixed.alpha = min(1.0, self.arms * self._epsilon(now.t))
        return self.mixed

    def learn(self, seen: Seen) -> None:
        self.weights.defer(seen.arm, seen.gain / seen.p)

    def _epsilon(self, t: int) -> float:
        return min(1.0 / self.arms, math.sqrt(self.rate / t))


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3Anytime, Exp3GainAnytime]
