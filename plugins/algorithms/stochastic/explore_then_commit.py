import numpy as np

from tui_bandits import Algorithm, Averages, Flags, Greedy, Now, Seen, hookimpl, param, show


class ExploreThenCommit(Algorithm):
    """Plays every arm m times in turn, then the best average for good (Lattimore and Szepesvári 2020, ch. 6)."""

    steps = "explore in turn → commit"
    proof = "etc"
    theory = "K^(1/3) * T^(2/3)"
    unbounded = True
    feedback = ("bandit",)

    m: int = param("ceil((T / K) ** (2 / 3))", at_least=1, help="plays of each arm before committing")
    committed: Flags = show("committed", style="flag")

    def start(self, arms: int) -> None:
        self.averages = Averages(arms)
        self.greedy = Greedy(arms)
        self.committed = np.zeros(arms, dtype=np.bool_)
        self.exploring = min(self.m * arms, self.horizon)
        self.choice = -1

    def choose(self, now: Now) -> Greedy:
        if now.t <= self.exploring:
            return self.greedy.only((now.t - 1) % self.arms)
        if self.choice >= 0:
            return self.greedy.only(self.choice)
        self.greedy.clear()
        for arm in range(self.arms):
            self.greedy.offer(arm, self.averages.mean(arm))
        return self.greedy

    def learn(self, seen: Seen) -> None:
        self.averages.add(seen.arm, seen.gain)
        if seen.t > self.exploring and self.choice < 0:  # a tie is settled by the first draw
            self.choice = seen.arm
            self.committed[seen.arm] = True


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [ExploreThenCommit]
