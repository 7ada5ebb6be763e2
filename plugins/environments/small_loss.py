from tui_bandits import Environment, InputError, Now, hookimpl, param


class SmallLoss(Environment):
    """One arm loses `best_loss` in all, spread evenly over the rounds. The others lose `others` each round."""

    stationary = True
    stochastic = True
    random = False
    sigma = 0.0

    arms: int = param(5, at_least=2, at_most=100_000, symbol="K", help="number of arms")
    best_loss: float = param(0, at_least=0, at_most="T", symbol="L*", help="the best arm's total loss")
    best: int = param(1, at_least=1, at_most="arms", help="which arm is best")
    others: float = param(1, at_least=0, at_most=1, help="every other arm's loss in each round")

    def start(self) -> None:
        self.rate = self.best_loss / self.scope.number("T")
        if self.rate > self.others:
            raise InputError(f"best_loss is above the other arms' total of {self.others * self.horizon:g}")

    def mean(self, now: Now, arm: int) -> float:
        return self.rate if arm == self.best - 1 else self.others

    def outcome(self, now: Now, arm: int) -> float:
        return self.mean(now, arm)


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [SmallLoss]
