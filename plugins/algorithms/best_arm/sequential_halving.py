from tui_bandits import Algorithm, InputError, Now, hookimpl, shows

from .._elimination import Elimination


class SequentialHalving(Elimination):
    """Spends the horizon in ⌈log₂K⌉ equal stages, dropping the worse half after each (Karnin, Koren and Somekh 2013).

    As in the paper, each stage judges by its own plays alone.
    """

    proof = "halving"
    metrics = ("stopping_time", "error_rate")
    unbounded = True

    def start(self, arms: int) -> None:
        super().start(arms)
        self.stages = (arms - 1).bit_length()
        if self.horizon < arms * self.stages:
            raise InputError(f"with {arms} arms, sequential-halving needs a horizon of at least {arms * self.stages}")

    @shows("laps in this stage")
    def stage_laps(self) -> int:
        return self.horizon // (self.left * self.stages)

    def eliminate(self, now: Now) -> None:
        if self.laps < self.stage_laps():
            return
        for place in range(self.left):
            arm, ahead = self.live[place], 0
            for other in self.live[: self.left]:
                margin = self.averages.total[other] - self.averages.total[arm]
                ahead += int(margin > 0.0 or (margin == 0.0 and other < arm))
            self.dropped[arm] = 2 * ahead >= self.left
        self.laps = 0
        if self.left == 2:
            now.stop()
        else:
            for arm in range(self.arms):
                self.averages.count[arm] = self.averages.total[arm] = 0.0


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [SequentialHalving]
