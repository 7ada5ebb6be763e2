from tui_bandits import Algorithm, Now, Seen, Softmax, hookimpl, param, show, shows


class Gradient(Algorithm):
    """Stochastic gradient ascent on preferences H, playing p ∝ exp(H) (Sutton and Barto 2018, section 2.8).

    After a gain g, each H(a) moves by step·(g − baseline)·(1{a was played} − p(a)).
    """

    steps = "preferences → softmax → draw → gradient step"
    feedback = ("bandit",)
    unbounded = True

    step: float = param(0.1, above=0, at_most=1e6, symbol="α", help="step size")
    use_baseline: bool = param(True, help="subtract the average of the earlier gains")
    baseline: float = show("baseline")

    def start(self, arms: int) -> None:
        self.softmax = Softmax(arms, 1.0)
        self.baseline = 0.0

    @shows("preference H")
    def preference(self, arm: int) -> float:
        return float(self.softmax.scores[arm])

    def choose(self, now: Now) -> Softmax:
        return self.softmax

    def learn(self, seen: Seen) -> None:
        if self.use_baseline and seen.t == 1:
            self.baseline = seen.gain
        push = self.step * (seen.gain - self.baseline)
        for arm in range(self.arms):
            self.softmax.scores[arm] -= push * self.softmax.probability(arm)
        self.softmax.scores[seen.arm] += push
        self.softmax.rebase()
        if self.use_baseline:
            self.baseline += (seen.gain - self.baseline) / seen.t


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Gradient]
