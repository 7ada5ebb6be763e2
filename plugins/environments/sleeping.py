from typing import Any

from tui_bandits import Environment, InputError, Now, hookimpl, located, param, per_arm

from .stationary import Bernoulli


class Sleeping(Bernoulli):
    """Coins of which only some are awake in each round. Regret is against the best arm awake.

    If every arm would sleep, one chosen at random wakes.
    """

    sleeping = True
    stationary = False

    awake: Any = param(0.7, help="each arm's chance of being awake: one number, or a list")

    def start(self) -> None:
        super().start()
        with located("awake"):
            self.chances = per_arm(self.scope, self.awake if isinstance(self.awake, list) else [self.awake] * self.arms)
            if len(self.chances) != self.arms:
                raise InputError(f"give a chance for each of the {self.arms} arms")

    def offer(self, now: Now) -> None:
        anyone = False
        for arm in range(self.arms):
            now.awake[arm] = self.luck.uniform(now.t, self.arms + arm) < self.chances[arm]
            anyone |= now.awake[arm]
        if not anyone:
            now.awake[int(self.luck.uniform(now.t, 2 * self.arms) * self.arms)] = True


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Sleeping]
