import math

from tui_bandits import Algorithm, Now, Seen, TsallisWeights, hookimpl, param, show


class TsallisInf(Algorithm):
    """Mirror descent that is near optimal on stochastic and adversarial losses alike (Zimmert and Seldin 2021).

    Plays p(a) = 4/(η·(L̂(a) − x))², where x makes the sum 1 and η = scale/√t.
    """

    steps = "tune η → normalise → draw → estimate → update"
    proof = "tsallis-inf"
    theory = "sqrt(K * T)"

    scale: float = param(2, above=0, help="η at round 1")
    eta: float = show("η")

    def start(self, arms: int) -> None:
        self.eta = self.scale
        self.weights = TsallisWeights(arms, self.eta / 2)

    def choose(self, now: Now) -> TsallisWeights:
        self.eta = self.scale / math.sqrt(now.t)
        self.weights.set_eta(self.eta / 2.0)
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.defer(seen.arm, seen.loss / seen.p)


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [TsallisInf]
