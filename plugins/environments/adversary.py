from tui_bandits import Environment, Floats, Now, hookimpl, param


class Adversary(Environment):
    """Reads pₜ, and puts a loss of 1 on the likeliest arm (the lowest, in a tie) and 0 on the rest.

    It never sees the round's draw. Where a learner's pₜ has no closed form, it strikes the arm
    played last.
    """

    falsify_writes = "arms"

    arms: int = param(2, at_least=2, at_most=100_000, symbol="K", help="number of arms")

    def start(self) -> None:
        self.target = 0
        self.last_played = 0

    def react(self, now: Now, p: Floats) -> None:
        self.target, heaviest = self.last_played, 0.0
        for arm in range(self.arms):
            if p[arm] > heaviest:
                self.target, heaviest = arm, p[arm]

    def outcome(self, now: Now, arm: int) -> float:
        return 1.0 if arm == self.target else 0.0

    def settle(self, now: Now, arm: int) -> None:
        self.last_played = arm


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Adversary]
