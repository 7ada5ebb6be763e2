import math

from tui_bandits import Algorithm, IndexPolicy, hookimpl, param


class UCB1(IndexPolicy):
    """Upper confidence bounds that widen with time (Auer, Cesa-Bianchi and Fischer 2002).

    Plays each arm once, then at round t the largest R̂(a) + √(c ln t / N(a)).
    """

    name = "ucb1"
    proof = "ucb1"
    unbounded = True

    c: float = param(2, at_least=0, help="scale of the bonus")

    def score(self, arm: int, level: float) -> float:
        return self.average(arm) + math.sqrt(self.c * level / self.count[arm])


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [UCB1]
