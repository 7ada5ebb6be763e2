from tui_bandits import Algorithm, GainWeights, Mixed, Now, Seen, hookimpl, param


class Exp3P(Algorithm):
    """Gain Exp3 with optimistic estimates, for a bound that holds with high probability (Auer et al. 2002).

    Every arm's estimate is (g·1{played} + β)/p(a). The tuning is that of Bubeck and Cesa-Bianchi
    (2012, theorem 3.2).
    """

    steps = "weights → mix → draw → estimate + β/p → update"
    proof = "exp3-p"
    theory = "sqrt(K * T * log(K))"
    feedback = ("bandit",)

    delta: float = param(0.05, above=0, below=1, symbol="δ", help="chance that the bound fails")
    beta: float = param("sqrt(log(K / delta) / (T * K))", at_least=0, symbol="β", help="optimism")
    eta: float = param("0.95 * sqrt(log(K) / (T * K))", above=0, symbol="η", help="learning rate")
    gamma: float = param("min(1, 1.05 * sqrt(K * log(K) / T))", above=0, at_most=1, symbol="γ", help="exploration")

    def start(self, arms: int) -> None:
        self.weights = GainWeights(arms, self.eta)
        self.mixed = Mixed(self.weights, arms, self.gamma)

    def choose(self, now: Now) -> Mixed:
        return self.mixed

    def learn(self, seen: Seen) -> None:
        for arm in range(self.arms):
            self.weights.defer(arm, self.beta / self.mixed.probability(arm))
        self.weights.defer(seen.arm, seen.gain / seen.p)
        self.weights.set_eta(self.eta)


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3P]
