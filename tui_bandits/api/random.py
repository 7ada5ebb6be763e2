"""Random numbers that are pure functions of a key and a counter, so any round can be revisited."""

import math

from tui_bandits.api.component import Component

# 63 bits, so that Python's integers and compiled 64-bit ones agree.
_MASK = 2**63 - 1


def wrapping_product(a: int, b: int) -> int:
    """a·b modulo 2⁶³. The compiler swaps in the processor's own, since Numba's must not overflow."""
    return int(a) * b & _MASK


def scramble(key: int, counter: int) -> int:
    """SplitMix64's mixing steps (Steele, Lea and Flood 2014), modulo 2⁶³."""
    z = key ^ wrapping_product(counter, 0x1E3779B97F4A7C15)
    z = wrapping_product(z ^ (z >> 30), 0x3F58476D1CE4E5B9)
    z = wrapping_product(z ^ (z >> 27), 0x14D049BB133111EB)
    return z ^ (z >> 31)


def _unit(bits: int) -> float:
    return (bits >> 10) * 2.0**-53


def _normal(bits: int) -> float:
    """Marsaglia's polar method; further bits come from these, so one counter is one draw."""
    while True:
        more = scramble(bits, 1)
        x, y = 2.0 * _unit(bits) - 1.0, 2.0 * _unit(more) - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            return x * math.sqrt(-2.0 * math.log(square) / square)
        bits = scramble(more, 2)


class Luck(Component):
    """An environment's randomness: the same (t, slot) always gives the same number in a run.

    Slots 0 to K − 1 are the arms' by custom; any slot below 2²⁰ is free. Round 0 is for set-up.
    """

    def __init__(self, key: int = 0) -> None:
        self.key = key

    def uniform(self, t: int, slot: int) -> float:
        return _unit(scramble(self.key, (t << 20) + slot))

    def normal(self, t: int, slot: int) -> float:
        return _normal(scramble(self.key, (t << 20) + slot))


class Random(Component):
    """A learner's randomness: a stream that is checkpointed with the run."""

    def __init__(self, key: int = 0) -> None:
        self.key = key
        self.draws = 0

    def uniform(self) -> float:
        self.draws += 1
        return _unit(scramble(self.key, self.draws))

    def normal(self) -> float:
        self.draws += 1
        return _normal(scramble(self.key, self.draws))

    def gamma(self, shape: float) -> float:
        """Marsaglia and Tsang's method (2000)."""
        boost = 1.0
        if shape < 1.0:
            boost = math.exp(math.log(1.0 - self.uniform()) / shape)
            shape += 1.0
        d = shape - 1.0 / 3.0
        c = 1.0 / math.sqrt(9.0 * d)
        while True:
            x = self.normal()
            root = 1.0 + c * x
            if root > 0.0:
                v, u, square = root * root * root, 1.0 - self.uniform(), x * x
                if u < 1.0 - 0.0331 * square * square or math.log(u) < 0.5 * square + d * (1.0 - v + math.log(v)):
                    return boost * d * v

    def beta(self, a: float, b: float) -> float:
        x = self.gamma(a)
        return x / (x + self.gamma(b))
