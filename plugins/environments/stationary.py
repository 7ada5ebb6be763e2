"""Arms whose means never change."""

from typing import Any, ClassVar

from tui_bandits import Environment, Means, Now, hookimpl, located, param

_FORMS = 'a list, { arms = 5, each = "formula of a" }, or { arms = 5, draw = "uniform" }'


class Stationary(Environment):
    stationary = True
    stochastic = True
    example: ClassVar[dict[str, Any]] = {"losses": [0.6, 0.2, 0.5]}

    losses: Any = param(None, help=f"the mean losses: {_FORMS}")
    gains: Any = param(None, help="the mean gains, instead")

    def start(self) -> None:
        written = self.losses_or_gains(self.losses, self.gains)
        with located(self.sense):
            self.means = Means(self.scope, written, bounded=self.bounded)
        self.arms = len(self.means.values)

    def begin(self) -> None:
        self.means.begin(self.luck)

    def mean(self, now: Now, arm: int) -> float:
        return float(self.means.values[arm])


class Bernoulli(Stationary):
    """Each outcome is an independent coin: 1 with the arm's mean as its chance, else 0."""

    falsify_writes = "means"

    def outcome(self, now: Now, arm: int) -> float:
        return self.luck.coin(now.t, arm, self.means.values[arm])


class Gaussian(Stationary):
    """Each outcome is the arm's mean plus independent normal noise, so it can leave [0, 1]."""

    bounded = False

    sigma: float = param(1, at_least=0, at_most=1e100, symbol="σ", help="standard deviation of the noise")

    def outcome(self, now: Now, arm: int) -> float:
        return self.mean(now, arm) + self.sigma * self.luck.normal(now.t, arm)


class Constant(Stationary):
    """Each arm gives its mean every round."""

    sigma = 0.0
    falsify_writes = "constants"

    def start(self) -> None:
        super().start()
        self.random = self.means.random

    def outcome(self, now: Now, arm: int) -> float:
        return self.mean(now, arm)


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Bernoulli, Gaussian, Constant]
