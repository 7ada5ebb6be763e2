from tui_bandits import Algorithm, Now, Softmax, hookimpl, param

from .._oracle_learner import OracleLearner


class Boltzmann(OracleLearner):
    """Plays p(a) ∝ exp(R̂(a)/τ) over a regression oracle (Luce 1959; Cesa-Bianchi et al. 2017).

    Without contexts, the table oracle's R̂ is each arm's average. A fixed τ has linear regret.
    """

    steps = "context → predict → softmax → draw → fit"

    temperature: float = param(0.1, at_least=1e-100, symbol="τ", help="lower is greedier")

    def start(self, arms: int) -> None:
        self.softmax = Softmax(arms, 1 / self.temperature)
        self.prediction = self.softmax.scores

    def choose(self, now: Now) -> Softmax:
        self.oracle.predict(now, self.prediction)
        self.softmax.rebase()
        return self.softmax


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Boltzmann]
