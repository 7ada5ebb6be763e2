from tui_bandits import Algorithm, ExpWeights, Now, Record, Seen, hookimpl, param


class Exp3IX(Algorithm):
    """Exp3 with implicit exploration: the estimate ℓ/(p + γ) is biased down (Neu 2015)."""

    steps = "weights → draw → estimate ℓ/(p + γ) → update"
    proof = "exp3-ix"
    theory = "sqrt(K * T * log(K))"

    eta: float = param("sqrt(2 * log(K) / (K * T))", above=0, symbol="η", help="learning rate")
    gamma: float = param("eta / 2", at_least=0, symbol="γ", help="added to the denominator")

    def start(self, arms: int) -> None:
        self.weights = ExpWeights(arms, self.eta)

    def choose(self, now: Now) -> ExpWeights:
        return self.weights

    def learn(self, seen: Seen) -> None:
        self.weights.add(seen.arm, seen.loss / (seen.p + self.gamma))

    def narrate(self, r: Record) -> str:
        p = r.p[r.arm]
        return f"Drew arm {r.arm + 1} with p = {p:.3f}. Estimate: ℓ / (p + γ) = {r.loss / (p + r.gamma):.3g}."


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [Exp3IX]
