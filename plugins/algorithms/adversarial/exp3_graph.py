import math

from tui_bandits import Algorithm, Record, hookimpl, param, show

from ..homework.exp3 import Exp3


class Exp3Graph(Exp3):
    """Exp3 on a feedback graph, also called Exp3-SET (Alon et al. 2017).

    Every arm seen gets the estimate ℓ/q, where q is its chance of being seen. If c cliques cover
    the graph, η = √(2 ln K/(cT)), and c takes the place of K in Exp3's bound.
    """

    steps = "weights → draw → see the neighbours → estimate ℓ/q → update"
    proof = "exp3-graph"
    feedback = ("graph", "bandit", "full")

    eta: float = param(None, above=0, symbol="η", help="learning rate")
    cliques: int = show("cliques", help="how many groups of arms that all see each other cover the graph")

    def start(self, arms: int) -> None:
        setting = self.scope.setting
        self.cliques = setting.cliques or (1 if setting.feedback == "full" else arms)
        self.eta = self.eta or math.sqrt(2 * math.log(arms) / (self.cliques * self.horizon))
        super().start(arms)

    def narrate(self, r: Record) -> str:
        told = f"Drew arm {r.arm + 1} with p = {r.p[r.arm]:.3f} and lost {r.loss:.3g}."
        if r.loss == 0:
            return told
        chance = r.loss / r.estimate[r.arm]
        return f"{told} It is seen with chance q = {chance:.3f}. Estimate: {r.loss:.3g} / q = {r.estimate[r.arm]:.3g}."


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3Graph]
