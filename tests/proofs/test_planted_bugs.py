"""Every path-wise claim catches the mistake that it is there for, and passes the same run without it."""

import functools
from math import log, sqrt

import numpy as np
import pytest
from proofs.pencil import Barrier, Blackbox, Clipped, Exp3, Gain, Greedy, Hedge, Optimist, record_of

from tui_bandits.analysis.proofs.tracker import Tracker


def constant(*row):
    return {"outcomes": lambda t, pulls, random: row}


def exact(*means):
    return constant(*means) | {"means": means}


def noisy(*means):
    return {"outcomes": lambda t, pulls, random: random.normal(means, 3), "means": means}


def misleading(delta):
    """Means (1, 0), with noise that holds both averages just inside their intervals, the wrong way."""
    size = 0.999999 * sqrt(2 * log(2 / delta)) * np.array([-1, 1])
    return {"outcomes": lambda t, n, random: np.array([1, 0]) + size * (np.sqrt(n + 1) - np.sqrt(n)), "means": (1, 0)}


SET_UPS = {
    "greedy": (Greedy, {"epsilon": 0.1}, 200, exact(1, 0)),
    "greedy, loud": (Greedy, {"epsilon": 0.5}, 30, noisy(0.4, 0.5, 0.6)),
    "greedy, tied": (Greedy, {"epsilon": 0.1}, 1, exact(0, 0, 0)),
    "greedy, last best": (Greedy, {"epsilon": 0.5}, 30, exact(0.75, 1)),
    "ucb": (Optimist, {"delta": 0.5}, 100, exact(1, 0)),
    "ucb, misled": (Optimist, {"delta": 0.5}, 400, misleading(0.5)),
    "lcb": (Optimist, {"theta": 0.0}, 300, exact(1, 0)),
    "lcb, misled": (Optimist, {"theta": 0.0}, 1500, misleading(2 / 1500**2)),
    "blackbox": (Blackbox, {"alpha": 0.2}, 100, constant(1, 0.5)),
    "blackbox, fixed": (Blackbox, {"alpha": 1.0, "eta": sqrt(2 * log(2) / 200)}, 200, constant(1, 0)),
    "blackbox, exploring": (Blackbox, {"alpha": 1.0}, 100, constant(1, 0)),
    "blackbox, even": (Blackbox, {"alpha": 0.02}, 19, constant(*[1] * 20)),
    "blackbox, uneven": (Blackbox, {"alpha": 0.1}, 300, constant(1, 0)),
    "naive": (Gain, {"eta": 0.1}, 10, constant(1, 0.5)),
    "gain": (Gain, {"eta": 0.05, "alpha": 0.1}, 300, constant(1, 0)),
    "gain, bold": (Gain, {"eta": 0.15, "alpha": 0.75}, 200, constant(1, 1, 1, 1, 1)),
    "barrier": (Barrier, {"eta": 0.1}, 300, constant(1, 0)),
    "barrier, doubling": (Barrier, {"eta": 0.5, "budget": 8 * log(2000)}, 2000, constant(1, 0)),
    "clipped": (Clipped, {"eta": 0.1, "gamma": 0.1}, 200, constant(1, 0)),
    "clipped, close": (Clipped, {"eta": 0.3, "gamma": 0.15}, 200, constant(1, 0.9, 0.8, 0.7)),
    "clipped, sharp": (Clipped, {"eta": 1.0, "gamma": 0.4}, 300, constant(1, 1)),
    "clipped, doubling": (Clipped, {"eta": 0.25, "gamma": 0.25, "budget": 4 * log(2)}, 600, constant(1, 0)),
    "hedge": (Hedge, {"eta": 0.2}, 100, constant(1, 0)),
    "exp3": (Exp3, {"eta": 0.1}, 200, constant(1, 0)),
}

PLANTED = [
    ("hw1.1a.greedy", "unclipped", "greedy, loud"),
    ("hw1.1a", "swap", "greedy"),
    ("hw1.1b.i", "ties", "greedy, tied"),
    ("hw1.1b.ii", "skip", "greedy, last best"),
    ("hw1.1c.floor", "skip", "greedy, last best"),
    ("hw1.1c", "swap", "greedy"),
    ("hw1.1d.path", "swap", "greedy"),
    ("hw1.2b.i", "stale", "ucb, misled"),
    ("hw1.2b.ii", "wide", "ucb, misled"),
    ("hw1.2c", "nowidth", "ucb, misled"),
    ("hw1.2d.index", "nowidth", "ucb, misled"),
    ("hw1.2d", "wide", "ucb, misled"),
    ("hw1.2d.played", "swap", "ucb"),
    ("hw1.2e.count", "wide", "ucb, misled"),
    ("hw1.2e.path", "wide", "ucb, misled"),
    ("hw3.1.range", "unscaled", "blackbox"),
    ("hw3.1.unbiased", "p̂", "blackbox"),
    ("hw3.1.mix", "mixswap", "blackbox, uneven"),
    ("hw3.1.expert.fixed", "sign", "blackbox, fixed"),
    ("hw3.1.expert.worst", "unscaled", "blackbox, even"),
    ("hw3.1.expert.small", "overwrite", "blackbox, exploring"),
    ("hw3.2a.rich", "sign", "naive"),
    ("hw3.2b.range", "undermix", "gain, bold"),
    ("hw3.2b.exp", "undermix", "gain, bold"),
    ("hw3.2b.unbiased", "p̂", "gain"),
    ("hw3.2b.hedge", "sign", "gain"),
    ("hw3.2b.first", "mixswap", "gain"),
    ("hw3.2b.second", "mixswap", "gain"),
    ("hw3.2b.path", "sign", "gain"),
    ("hw3.3.split", "opening", "lcb"),
    ("hw3.3.played", "swap", "lcb"),
    ("hw3.3.count", "wide", "lcb, misled"),
    ("hw3.3.path", "wide", "lcb, misled"),
    ("hw3.4a.proj", "divide", "barrier"),
    ("hw3.4a.unbiased", "raw", "barrier"),
    ("hw3.4a.omd", "sign", "barrier"),
    ("hw3.4a.i", "noeta", "barrier"),
    ("hw3.4a.ii", "noeta", "barrier"),
    ("hw3.4a.iii.q", "start", "barrier"),
    ("hw3.4a.iii.path", "sign", "barrier"),
    ("hw3.4a.dbl.path", "sign", "barrier, doubling"),
    ("hw3.4b.hedge", "sign", "clipped"),
    ("hw3.4b.i.bias", "p̂", "clipped, close"),
    ("hw3.4b.i.lo", "overclip", "clipped, close"),
    ("hw3.4b.i.hi", "raise", "clipped"),
    ("hw3.4b.ii.first", "overclip", "clipped, close"),
    ("hw3.4b.ii.second", "twice", "clipped"),
    ("hw3.4b.iii", "noclip", "clipped, sharp"),
    ("hw3.4b.iv", "sign", "clipped"),
    ("hw3.4b.dbl.path", "sign", "clipped, doubling"),
    ("base.hedge.path", "overwrite", "hedge"),
    ("base.exp3.shrink", "sign", "exp3"),
    ("base.exp3.path", "overwrite", "exp3"),
]
RUNS = 20  # a bug shows in some runs only


@functools.cache
def played(set_up, bug, seed):
    kind, params, horizon, environment = SET_UPS[set_up]
    return record_of(kind, bug, params, horizon, seed=seed, **environment)


def status(registry, claim, record):
    return Tracker(registry, extra=[claim]).feed(record)[0].after.status


@pytest.mark.parametrize(("claim", "bug", "set_up"), PLANTED)
def test_the_claim_catches_its_bug_and_passes_without_it(registry, claim, bug, set_up):
    caught = next((s for s in range(RUNS) if status(registry, claim, played(set_up, bug, s)) == "violated"), None)
    assert caught is not None
    assert status(registry, claim, played(set_up, None, caught)) == "holds"


def test_every_path_wise_claim_of_the_homeworks_has_a_planted_bug(registry):
    claims = [c for c in registry.all("claims").values() if c.name.startswith(("hw", "base.")) and not c.printed]
    assert len(claims) == 79
    assert sorted(c.name for c in claims if c.pathwise) == sorted(claim for claim, _, _ in PLANTED)
    assert len(PLANTED) == 53
