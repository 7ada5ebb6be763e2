import math

from tui_bandits import Algorithm, IndexPolicy, hookimpl, param


class MOSS(IndexPolicy):
    """The minimax optimal index (Audibert and Bubeck 2009): the bonus is √(max{0, ln(T/(K·N))} / N)."""

    proof = "moss"
    theory = "sqrt(K * T)"

    anytime: bool = param(False, help="put the round t in place of T")

    def level(self, t: int) -> float:
        return (t if self.anytime else self.horizon) / self.arms

    def score(self, arm: int, level: float) -> float:
        count = self.count[arm]
        return self.average(arm) + (math.sqrt(math.log(level / count) / count) if count < level else 0.0)


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [MOSS]
