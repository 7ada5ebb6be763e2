"""Whether a log's arms were drawn from its p."""

import numpy as np
import pytest

from tui_bandits.analysis.recordings.draws import Draws

P = np.array([0.2, 0.5, 0.3])


def doubt(arms, p=P, **columns):
    draws = Draws()
    for t in np.array_split(np.arange(len(arms)), 20):
        block = {"t": t + 1, "arm": arms[t], "p": np.repeat(p[:, None], len(t), 1)}
        draws.follow(block | {name: column[t] for name, column in columns.items()})
    return draws.doubt


@pytest.mark.parametrize(
    ("true", "finding"),
    [
        ([0, 1, 0], "the likeliest arm too often"),
        ([1 / 3] * 3, "the likeliest arm too seldom"),
        ([0, 0.5, 0.5], "high arms too often"),
        ([0.4, 0.5, 0.1], "low arms too often"),
    ],
)
def test_a_habit_is_named(true, finding):
    assert doubt(np.random.default_rng(0).choice(3, 2000, p=true)).endswith(finding)


def test_fair_draws_are_not_doubted():
    random = np.random.default_rng(0)
    assert not any(doubt(random.choice(3, 400, p=P)) for _ in range(100))


def test_rounding_does_not_add_up_to_a_doubt():
    arms = np.random.default_rng(0).choice(2, 300_000, p=[0.99949, 0.00051])
    assert not doubt(arms, np.array([0.999, 0.001]))


def test_forced_rounds_and_those_without_p_are_left_out():
    arms = np.ones(500, dtype=int)
    assert not doubt(arms, forced=np.ones(500, dtype=bool))
    assert not doubt(arms, np.full(3, np.nan))
