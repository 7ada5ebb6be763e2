from tui_bandits import Algorithm, GainWeights, Mixed, Now, Record, Seen, hookimpl, param, show


class Exp3Gain(Algorithm):
    """Exp3 on gains, with uniform exploration mixed in (HW3 2b).

    The weights are p̂(a) ∝ exp(η Ĝ(a)), and it plays p = (1 − α)p̂ + α/K. The estimate
    ĝ(a) = g(a)/p(a) divides by p, so η·ĝ ≤ ηK/α ≤ 1.
    """

    steps = "weights → mix → draw → estimate → update"
    proof = "hw3.2b"
    theory = "sqrt(K * T * log(K))"

    eta: float = param("min(sqrt(log(K) / (T * K)), 1 / (2 * K))", above=0, symbol="η", help="learning rate")
    alpha: float = param("eta * K", above=0, below=1, symbol="α", help="share of uniform exploration")
    step: float = show("η·ĝ", after=True, help="the proof needs this to be at most 1")

    def start(self, arms: int) -> None:
        self.weights = GainWeights(arms, self.eta)
        self.mixed = Mixed(self.weights, arms, self.alpha)
        self.step = 0.0

    def choose(self, now: Now) -> Mixed:
        return self.mixed

    def learn(self, seen: Seen) -> None:
        estimate = seen.gain / seen.p
        self.weights.add(seen.arm, estimate)
        self.step = self.eta * estimate

    def narrate(self, r: Record) -> str:
        p = r.p[r.arm]
        return (
            f"Drew arm {r.arm + 1} with p = {1 - r.alpha:.3g} × {r.weight[r.arm]:.3f} + {r.floor:.3g} = {p:.3f}. "
            f"Estimate: {r.gain:.3g} / {p:.3f} = {r.estimate[r.arm]:.3g}, so η·ĝ = {r.step:.3g}."
        )


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3Gain]
