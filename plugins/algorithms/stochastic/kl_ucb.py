import math

from tui_bandits import Algorithm, IndexPolicy, bernoulli_kl, hookimpl, param


class KLUCB(IndexPolicy):
    """Upper bounds from the Bernoulli divergence d (Garivier and Cappé 2011).

    The index is the largest q with N·d(mean, q) ≤ ln t + c·ln ln t.
    """

    name = "kl-ucb"

    c: float = param(0, at_least=0, help="weight of ln ln t; the proof needs 3, the paper recommends 0")

    def level(self, t: int) -> float:
        return math.log(t) + self.c * math.log(max(1.0, math.log(t)))

    def score(self, arm: int, level: float) -> float:
        mean, room = self.average(arm), level / float(self.count[arm])
        if mean >= 1.0 or room == 0.0:
            return mean
        # Start from a bound above the root: d is convex, so Newton's method falls straight to it.
        variance = mean * (1.0 - mean)
        q = mean + min(math.sqrt(room / 2.0), room + math.sqrt(room * (room + 2.0 * variance)))
        if q > 0.5 + 0.5 * mean:
            own = mean * math.log(mean) if mean > 0.0 else 0.0
            q = min(q, 1.0 - (1.0 - mean) * math.exp((own - room) / (1.0 - mean)))
        for _ in range(50):
            if not mean < q < 1.0:
                break
            step = (bernoulli_kl(mean, q) - room) * q * (1.0 - q) / (q - mean)
            q -= step
            if step < 1e-6 * min(q - mean, 1.0 - q):  # the next step would be under 10⁻¹²
                break
        return q


@hookimpl
def tui_bandits_algorithms() -> list[type[Algorithm]]:
    return [KLUCB]
