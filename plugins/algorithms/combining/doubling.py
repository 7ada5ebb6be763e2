from typing import Any

from tui_bandits import Algorithm, Now, Seen, hookimpl, located, param, show, shows


class Doubling(Algorithm):
    """Restarts any learner on horizons that double, so that it need not know T (Cesa-Bianchi et al. 1997).

    Each epoch's learner is tuned to that epoch's length, and counts its rounds from 1.
    """

    steps = "epoch → its learner's round"
    proof = "doubling"
    feedback = ("bandit", "delayed", "batched", "graph", "full")
    unbounded = True
    sleeping = True

    learner: Any = param("exp3", help="the learner to restart: a name, or a table with its parameters")
    first: int = param("4 * K * ceil(log(K))", at_least=1, help="the length of the first epoch")
    epoch: int = show("epoch")
    length: int = show("epoch's length")

    def start(self, arms: int) -> None:
        count = (-(-self.horizon // self.first)).bit_length()
        with located("learner"):
            self.learners = [self.scope.build(Algorithm, self.learner, horizon=self.first << m) for m in range(count)]
        self.learner = self.learners[0].name
        self.epoch, self.length, self.before = 0, self.first, 0

    @shows("this epoch's learner")
    def current(self) -> Algorithm:
        return self.learners[self.epoch]

    def choose(self, now: Now) -> Any:
        if now.t > self.before + self.length:
            self.epoch, self.before, self.length = self.epoch + 1, self.before + self.length, 2 * self.length
            now.restart()
        epoch_start = now.epoch_start
        now.t -= self.before
        answer = self.current().choose(now)
        now.t += self.before
        if now.epoch_start != epoch_start:  # it restarted by itself, on its own clock
            now.restart()
        return answer

    def learn(self, seen: Seen) -> None:
        if seen.t > self.before:  # late news of an earlier epoch is of no use
            seen.t -= self.before
            self.current().learn(seen)
            seen.t += self.before

    def finish(self, now: Now) -> None:
        now.t -= self.before
        self.current().finish(now)
        now.t += self.before

    def recommend(self) -> int:
        return self.current().recommend()


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Doubling]
