import math

import numpy as np

from tui_bandits import Algorithm, Averages, Floats, Greedy, Now, Seen, hookimpl, param, show, ties_param


class AUER(Algorithm):
    """UCB among the arms that are awake (Kleinberg, Niculescu-Mizil and Sharma 2010).

    The bonus is √(c ln t / N), and an arm not yet seen comes first.
    """

    steps = "awake arms → mean + bonus → largest index → update"
    sleeping = True
    unbounded = True

    c: float = param(8, at_least=0, help="scale of the bonus")
    ties: str = ties_param()
    index: Floats = show("index")

    def start(self, arms: int) -> None:
        self.averages = Averages(arms)
        self.index = np.zeros(arms)
        self.greedy = Greedy(arms, self.ties)

    def choose(self, now: Now) -> Greedy:
        level = self.c * math.log(now.t)
        for arm in range(self.arms):
            count = self.averages.count[arm]
            index = self.averages.mean(arm) + math.sqrt(level / count) if count > 0.0 else math.inf
            self.index[arm] = index if now.awake[arm] else -math.inf
        return self.greedy.among(self.index)

    def learn(self, seen: Seen) -> None:
        self.averages.add(seen.arm, seen.gain)


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [AUER]
