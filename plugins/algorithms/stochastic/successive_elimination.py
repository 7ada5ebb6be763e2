import math

from tui_bandits import Algorithm, Now, hookimpl, shows

from .._elimination import Elimination


class SuccessiveElimination(Elimination):
    """Drops an arm once its interval lies below another's (Even-Dar, Mannor and Mansour 2006).

    After n laps, every interval has the radius √(2 ln T / n).
    """

    proof = "elimination"

    @shows("radius", after=True)
    def radius(self) -> float:
        return math.sqrt(2.0 * math.log(self.horizon) / self.laps) if self.laps else math.inf

    def eliminate(self, now: Now) -> None:
        line = self.averages.mean(self.extreme(1.0)) - 2.0 * self.radius()
        for place in range(self.left):
            self.dropped[self.live[place]] = self.averages.mean(self.live[place]) < line


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [SuccessiveElimination]
