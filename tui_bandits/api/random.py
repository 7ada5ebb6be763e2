"""Random numbers that are pure functions of a key and a counter, so any round can be revisited."""

import math

import numpy as np

from tui_bandits.api.bits import wrapping_product
from tui_bandits.api.component import Component, Floats, rarely


def scramble(key: int, counter: int) -> int:
    """SplitMix64's mixing steps (Steele, Lea and Flood 2014), modulo 2⁶³."""
    z = key ^ wrapping_product(counter, 0x1E3779B97F4A7C15)
    z = wrapping_product(z ^ (z >> 30), 0x3F58476D1CE4E5B9)
    z = wrapping_product(z ^ (z >> 27), 0x14D049BB133111EB)
    return z ^ (z >> 31)


def _unit(bits: int) -> float:
    return (bits >> 10) * 2.0**-53


def _ziggurat() -> Floats:
    """The right edges of 256 layers of equal area under the normal curve (Marsaglia and Tsang 2000)."""
    tail = 3.6541528853610088
    height = math.exp(-0.5 * tail * tail)
    area = tail * height + math.sqrt(math.pi / 2) * math.erfc(tail / math.sqrt(2))
    edges = [area / height, tail]
    while len(edges) < 256:
        edges.append(math.sqrt(-2.0 * math.log(area / edges[-1] + math.exp(-0.5 * edges[-1] ** 2))))
    return np.array([*edges, 0.0])


_EDGES = _ziggurat()


def _normal(bits: int) -> float:
    """One counter is one draw: the few that need more bits take them from these."""
    x = _across_layer(bits)
    return x if abs(x) < _EDGES[(bits & 255) + 1] else _normal_near_edge(bits)


def _across_layer(bits: int) -> float:
    return float((2.0 * _unit(bits) - 1.0) * _EDGES[bits & 255])


@rarely
def _normal_near_edge(bits: int) -> float:
    while True:
        layer, x = bits & 255, _across_layer(bits)
        outer, inner = float(_EDGES[layer]), float(_EDGES[layer + 1])
        if abs(x) < inner:
            return x
        while layer == 0:
            beyond = -math.log(1.0 - _unit(scramble(bits, 1))) / inner
            if -2.0 * math.log(1.0 - _unit(scramble(bits, 2))) > beyond * beyond:
                return math.copysign(inner + beyond, x)
            bits = scramble(bits, 3)
        low, high = math.exp(-0.5 * outer * outer), math.exp(-0.5 * inner * inner)
        if low + _unit(scramble(bits, 1)) * (high - low) < math.exp(-0.5 * x * x):
            return x
        bits = scramble(bits, 2)


class Luck(Component):
    """An environment's randomness: the same (t, slot) always gives the same number in a run.

    Slots 0 to K − 1 are the arms' by custom; any slot below 2²⁰ is free. Round 0 is for set-up.
    """

    def __init__(self, key: int = 0) -> None:
        self.key = key

    def uniform(self, t: int, slot: int) -> float:
        return _unit(scramble(self.key, (t << 20) + slot))

    def coin(self, t: int, slot: int, chance: float) -> float:
        return 1.0 if self.uniform(t, slot) < chance else 0.0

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
