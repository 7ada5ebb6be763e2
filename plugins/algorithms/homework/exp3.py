from tui_bandits import Algorithm, ExpWeights, Now, Record, Seen, hookimpl, param


class Exp3(Algorithm):
    """Exponential weights on importance-weighted losses (Auer, Cesa-Bianchi, Freund and Schapire 2002).

    Plays p(a) ∝ exp(−η L̂(a)), where L̂ sums the estimates ℓ̂(a) = ℓ(a)/p(a) of the arms played.
    """

    steps = "weights → draw → estimate → update"
    proof = "base.exp3"
    theory = "sqrt(K * T * log(K))"

    eta: float = param("sqrt(2 * log(K) / (T * K))", above=0, symbol="η", help="learning rate")

    def start(self, arms: int) -> None:
        self.weights = ExpWeights(arms, self.eta)

    def choose(self, now: Now) -> ExpWeights:
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.add(seen.arm, seen.loss / seen.p)

    def narrate(self, r: Record) -> str:
        p, effect = r.p[r.arm], "its weight shrinks" if r.loss > 0 else "nothing changes"
        return (
            f"Drew arm {r.arm + 1} with p = {p:.3f} and lost {r.loss:.3g}. "
            f"Estimate: {r.loss:.3g} / {p:.3f} = {r.estimate[r.arm]:.3g}, so {effect}."
        )


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3]
