from tui_bandits import Algorithm, ExpWeights, Now, Record, Seen, hookimpl, param


class Hedge(Algorithm):
    """Exponential weights with every loss in view (Freund and Schapire 1997).

    Plays p(a) ∝ exp(−η L(a)), where L sums the arm's losses.
    """

    steps = "weights → draw → see every loss → update"
    proof = "base.hedge"
    theory = "sqrt(T * log(K))"
    feedback = ("full",)
    skips_zeros = True

    eta: float = param("sqrt(2 * log(K) / T)", above=0, symbol="η", help="learning rate")

    def start(self, arms: int) -> None:
        self.weights = ExpWeights(arms, self.eta)

    def choose(self, now: Now) -> ExpWeights:
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.defer(seen.arm, seen.loss)

    def finish(self, now: Now) -> None:
        self.weights.set_eta(self.eta)

    def narrate(self, r: Record) -> str:
        return (
            f"Drew arm {r.arm + 1} with p = {r.p[r.arm]:.3f} and lost {r.loss:.3g}. Every loss is seen, so "
            f"nothing is estimated: on average this round cost {r.p @ r.estimate:.3g}."
        )


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Hedge]
