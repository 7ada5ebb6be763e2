import numpy as np

from tui_bandits import Algorithm, Averages, Flags, Now, Seen, show


class Elimination(Algorithm):
    """The base of learners that play the arms still in the running in turn, and drop some after each lap."""

    steps = "play each live arm → compare → drop"
    feedback = ("bandit",)

    dropped: Flags = show("dropped", style="flag", after=True)

    def eliminate(self, now: Now) -> None:
        """Called after each lap. Set `dropped` for the arms that go."""
        raise NotImplementedError

    def start(self, arms: int) -> None:
        self.averages = Averages(arms)
        self.dropped = np.zeros(arms, dtype=np.bool_)
        self.live = np.arange(arms, dtype=np.int64)  # the first `left` of these
        self.left, self.turn, self.laps = arms, 0, 0

    def choose(self, now: Now) -> int:
        return int(self.live[self.turn])

    def learn(self, seen: Seen) -> None:
        self.averages.add(seen.arm, seen.gain)

    def finish(self, now: Now) -> None:
        self.turn = (self.turn + 1) * (self.turn + 1 < self.left)
        if self.turn == 0:
            self.laps += 1
            if self.left > 1:
                self.eliminate(now)
                self._close_ranks()

    def recommend(self) -> int:
        return self.extreme(1.0)

    def extreme(self, sign: float) -> int:
        """The live arm with the best average, or with the sign −1 the worst. The lowest in a tie."""
        found = int(self.live[0])
        for place in range(1, self.left):
            arm = int(self.live[place])
            if sign * self.averages.mean(arm) > sign * self.averages.mean(found):
                found = arm
        return found

    def _close_ranks(self) -> None:
        kept = 0
        for place in range(self.left):
            self.live[kept] = self.live[place]
            kept += int(not self.dropped[self.live[place]])
        self.left = kept
