"""Environments and feedback models, and the pairings that are refused."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support import coins, match, play

from tui_bandits import InputError


def test_late_feedback_is_divided_by_the_p_at_play():
    environment = {"kind": "table", "losses": [[1, 0]] * 4, "feedback": {"kind": "delayed", "delay": 2}}
    r = play({"kind": "exp3", "eta": 1, "play": [1, 1, 2, 2]}, environment)
    assert r.p[0, 3] != 0.5
    assert list(r.estimate[0]) == [0, 0, 2, 2]


def test_batches_arrive_together_with_their_contexts():
    environment = {"kind": "contextual", "gains": [[1, 0], [0, 1]], "feedback": {"kind": "batched", "size": 30}}
    r = play({"kind": "epsilon-greedy", "epsilon": 1}, environment, horizon=40)
    assert (r.prediction[:, :30] == 0.5).all()
    assert np.array_equal(r.prediction[:, 30:], r.means[:, 30:])


def test_a_directed_graph_shows_only_out_neighbours():
    feedback = {"kind": "graph", "neighbours": [[2], [], [1, 2]]}
    r = play({"kind": "exp3-graph", "play": [1]}, {"kind": "table", "losses": [[1, 1, 1]], "feedback": feedback})
    assert r.estimate[:, 0] == approx([1.5, 1, 0])
    assert r.cliques[0] == 3


@pytest.mark.parametrize("kind", ["auer", "thompson"])
def test_only_awake_arms_are_played_and_compared(kind):
    r = play(kind, {"kind": "sleeping", "losses": [0.1, 0.5, 0.9], "awake": 0.4}, horizon=300)
    assert r.played(r.awake).all()
    assert r.gap_total[-1] == approx((r.played(r.means) - np.where(r.awake, r.means, 1).min(0)).sum())


def test_the_adversary_strikes_the_likeliest_arm():
    r = play("exp3", {"kind": "adversary", "arms": 3}, horizon=100)
    assert np.array_equal(r.outcomes, np.arange(3)[:, None] == r.p.argmax(0))


def test_phases_switch_after_their_last_round():
    r = play("exp3", {"kind": "phases", "gains": [[0, 1], [1, 0.25]], "ends": ["T / 3"]}, horizon=10)
    assert list(r.outcomes[1]) == [1] * 3 + [0.25] * 7


def test_small_loss_has_the_chosen_best_loss():
    r = play("exp3", {"kind": "small-loss", "arms": 3, "best_loss": 7, "best": 2}, horizon=100)
    assert r.arm_totals[:, -1] == approx([100, 7, 100])


def test_drifting_means():
    r = play("exp3", {"kind": "drifting", "losses": [0.5, 0.5], "amplitude": 0.2, "period": 8}, horizon=16)
    assert r.means[0] == approx(0.5 + 0.2 * np.sin(np.pi * r.t / 4))
    assert r.means[1] == approx(1 - r.means[0])


def test_the_opponent_learns_to_punish_a_fixed_row():
    game = {"kind": "game", "losses": [[0, 1], [1, 0]], "opponent": "hedge"}
    r = play({"kind": "exp3", "eta": 1e-9, "play": [1] * 300}, game, horizon=300)
    assert r.loss[-100:].mean() > 0.95


def test_drawn_means_differ_by_run_and_shuffled_ones_are_dealt_out():
    drawn = {"kind": "bernoulli", "gains": {"draw": "uniform", "arms": 4}}
    dealt = {"kind": "bernoulli", "gains": {"arms": 3, "each": "a / 4", "shuffle": True}}
    assert len({tuple(play("exp3", drawn, horizon=1, run=n).means[:, 0]) for n in range(1, 5)}) == 4
    orders = {tuple(play("exp3", dealt, horizon=1, run=n).means[:, 0]) for n in range(1, 60)}
    assert len(orders) == 6
    assert {tuple(sorted(order)) for order in orders} == {(0.25, 0.5, 0.75)}


def test_gaussian_noise_has_its_sigma():
    r = play("ucb", {"kind": "gaussian", "gains": [0, 3], "sigma": 2}, horizon=2000)
    assert stats.kstest(((r.outcomes - r.means) / 2).ravel(), "norm").pvalue > 0.001


@pytest.mark.parametrize(
    ("learner", "environment", "cause"),
    [
        ("exp3", {"kind": "gaussian", "losses": [0, 1]}, r"outcomes in \[0, 1\]"),
        ("hedge", coins(0, 1, feedback="bandit"), "needs full feedback"),
        ("log-barrier", coins(0, 1, feedback="delayed"), "needs bandit feedback"),
        ("ucb1", {"kind": "sleeping", "losses": [0, 1]}, "awake"),
        ("linucb", coins(0, 1), "needs features"),
        ("exp4", coins(0, 1), "needs advice"),
        ("epsilon-greedy", {"kind": "linear"}, "ridge"),
        ({"kind": "blackbox", "expert": "exp3"}, coins(0, 1), "expert: exp3 needs bandit"),
        ({"kind": "log-barrier", "hint": "Lstar"}, {"kind": "adversary"}, "Lstar cannot be known"),
    ],
)
def test_a_senseless_pairing_is_refused_before_round_1(learner, environment, cause):
    with pytest.raises(InputError, match=cause):
        match(learner, environment, horizon=10)
