from typing import Any, ClassVar

from tui_bandits import Environment, Now, hookimpl, param, per_row


class Contextual(Environment):
    """Equally likely contexts, each with its own coins. The features mark the context with a 1."""

    stochastic = True
    example: ClassVar[dict[str, Any]] = {"gains": [[0.75, 0.25], [0.25, 0.75]]}

    losses: Any = param(None, help="a list of mean losses for each context")
    gains: Any = param(None, help="the mean gains, instead")

    def start(self) -> None:
        self.means = per_row(self.scope, self.losses_or_gains(self.losses, self.gains), self.sense, "context")
        self.contexts, self.arms = self.means.shape
        self.features = self.contexts

    def offer(self, now: Now) -> None:
        now.features[now.context] = 0.0
        now.context = int(self.luck.uniform(now.t, self.arms) * self.contexts)
        now.features[now.context] = 1.0

    def mean(self, now: Now, arm: int) -> float:
        return float(self.means[now.context, arm])

    def outcome(self, now: Now, arm: int) -> float:
        return self.luck.coin(now.t, arm, self.mean(now, arm))


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Contextual]
