from tui_bandits import Algorithm, Now, hookimpl, param, show

from .._elimination import Elimination
from ._chernoff import evidence, threshold


class Racing(Elimination):
    """Chernoff racing (Garivier and Kaufmann 2016, section 6).

    After each lap, it drops the worst arm if the evidence that the best beats it passes
    ln((ln t + 1)/δ), and stops when one arm is left.
    """

    metrics = ("stopping_time", "error_rate")

    delta: float = param(0.1, above=0, below=1, symbol="δ", help="chance of naming the wrong arm")
    evidence: float = show("evidence", after=True, help="for the best live arm over the worst")
    needed: float = show("needed", after=True)

    def start(self, arms: int) -> None:
        super().start(arms)
        self.evidence, self.needed = 0.0, threshold(1, self.delta)

    def eliminate(self, now: Now) -> None:
        worst = self.extreme(-1.0)
        self.evidence, self.needed = evidence(self.averages, self.extreme(1.0), worst), threshold(now.t, self.delta)
        if self.evidence > self.needed:
            self.dropped[worst] = True
            if self.left == 2:
                now.stop()


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Racing]
