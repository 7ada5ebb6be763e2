import numpy as np

from tui_bandits import Algorithm, IndexPolicy, Record, Seen, hookimpl, param


class OptimisticGreedy(IndexPolicy):
    """Greedy play from estimates that start too high (Sutton and Barto 2018, section 2.6).

    Each gain moves the arm's estimate Q by step·(g − Q), so disappointment does the exploring.
    """

    steps = "estimates → largest → update"
    tries_each_first = False
    unbounded = True

    initial: float = param(1, help="every estimate's first value")
    step: float = param(0.1, above=0, at_most=1, symbol="α", help="step size")

    def start(self, arms: int) -> None:
        super().start(arms)
        self.value = np.full(arms, self.initial)

    def level(self, t: int) -> float:
        return 0.0

    def score(self, arm: int, level: float) -> float:
        return float(self.value[arm])

    def observe(self, seen: Seen) -> None:
        self.value[seen.arm] += self.step * (seen.gain - self.value[seen.arm])

    def narrate(self, r: Record) -> str:
        return f"Arm {r.arm + 1} has the largest estimate, {r.index[r.arm]:.3f}. It gained {r.gain:.3g}."


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [OptimisticGreedy]
