"""Each homework algorithm against steps worked with pencil and paper."""

from math import exp, inf, log, sqrt

import numpy as np
import pytest
from pytest import approx
from support import coins, match, play


def normalised(*weights):
    return approx(np.array(weights) / sum(weights))


def test_exp3():
    r = play({"kind": "exp3", "eta": 0.5, "play": [1, 2]}, [[1, 0], [0, 0.5], [0, 0]])
    assert r.estimate[:, 0] == approx([2, 0])
    assert r.p[:, 1] == normalised(exp(-1), 1)
    assert r.p[:, 2] == normalised(exp(-1), exp(-0.25 * (1 + exp(-1))))


def test_hedge_sees_every_loss():
    r = play({"kind": "hedge", "eta": 1}, [[1, 0, 0.5], [0, 1, 0.5], [0, 0, 0]])
    assert r.p[:, 1] == normalised(exp(-1), 1, exp(-0.5))
    assert r.p[:, 2] == normalised(1, 1, 1)


def test_naive_gains_raise_the_arm_pulled():
    r = play({"kind": "exp3-gain-naive", "eta": 0.5, "play": [2]}, {"kind": "table", "gains": [[1, 0.5], [0, 0]]})
    assert r.p[:, 1] == normalised(1, exp(0.5))
    assert r.log_p[:, 1] == approx(np.log(r.p[:, 1]))
    assert r.step[0] == 0.5


def test_mixed_gains_divide_by_p_and_not_the_weight():
    learner = {"kind": "exp3-gain", "eta": 0.1, "play": [1, 1]}
    r = play(learner, {"kind": "table", "gains": [[1, 0], [1, 0]]})
    weight = exp(0.2) / (exp(0.2) + 1)
    assert r.weight[0, 1] == approx(weight)
    assert r.p[0, 1] == approx(0.8 * weight + 0.1)
    assert r.estimate[0, 1] == approx(1 / (0.8 * weight + 0.1))


@pytest.mark.parametrize(("expert", "eta"), [("fixed", sqrt(log(2))), ("self-tuning", sqrt(log(2) / 1.2))])
def test_blackbox_feeds_its_expert_scaled_costs(expert, eta):
    r = play({"kind": "blackbox", "alpha": 0.4, "expert": expert, "play": [1]}, [[1, 0], [0, 0]])
    assert r.cost[:, 0] == approx([0.4, 0])
    assert r.expert_cost[0] == approx(0.2)
    assert r.weight[:, 1] == normalised(exp(-0.4 * eta), 1)
    assert r.p[:, 1] == approx(0.6 * r.weight[:, 1] + 0.2)


def test_log_barrier_projects_and_does_not_normalise():
    r = play({"kind": "log-barrier", "eta": 0.5, "play": [1]}, [[1, 0], [0, 0]])
    assert r.stepped[:, 0] == approx([1 / 3, 1 / 2])
    assert r.shift[0] == approx((3 - sqrt(5)) / 2)
    assert r.p[:, 1] == approx([0.381966, 0.618034], abs=1e-6)


def test_clipping_divides_by_p_and_not_the_weight():
    # With η = 10, these two losses leave the weights (0.7, 0.25, 0.05).
    first = log(0.7 / 0.25) / 30
    second = log(0.7 / 0.05) / 10 * 0.7 / 1.65
    learner = {"kind": "clipped-exp3", "eta": 10, "gamma": 0.1, "play": [2, 3, 1]}
    r = play(learner, [[0, first, 0], [0, 0, second], [1, 0, 0]]).at(2)
    assert r.weight == approx([0.7, 0.25, 0.05])
    assert list(r.clipped) == [False, False, True]
    assert r.p == approx([0.7 / 0.95, 0.25 / 0.95, 0])
    assert r.estimate[0] == approx(1.357143, abs=1e-6)


@pytest.mark.parametrize("arms", [9, 10, 11, 17, 49])
def test_the_largest_gamma_never_clips_every_arm(arms):
    environment = {"kind": "bernoulli", "losses": {"arms": arms, "each": 0.5}}
    r = play({"kind": "clipped-exp3", "eta": 0.3, "gamma": "1 / K"}, environment, horizon=200)
    assert r.p.sum(0) == approx(np.ones(200))
    assert np.array_equal(r.clipped, (r.weight < 1 / arms) & (r.weight < r.weight.max(0)))


@pytest.mark.parametrize(
    ("kind", "first_budget", "first_eta"), [("clipped-exp3", 4 * log(2), 0.25), ("log-barrier", 8 * log(400), 0.5)]
)
def test_doubling_restarts_after_the_round_that_spends_the_budget(kind, first_budget, first_eta):
    r = play(kind, {"kind": "constant", "losses": [1, 1]}, horizon=400)
    second = int(np.ceil(first_budget))
    third = second + int(np.ceil(4 * first_budget))
    assert list(np.flatnonzero(r.restarted)[:2]) == [second, third]
    assert r.eta[[0, second, third]] == approx([first_eta, first_eta / 2, first_eta / 4])
    assert r.p[:, second] == approx([0.5, 0.5])
    assert r.loss_sum[:, second] == approx([1, 1])


def test_ucb():
    r = play({"kind": "ucb", "delta": 0.5}, {"kind": "table", "gains": [[0.2, 0], [0, 0.6], [0, 0.4], [0, 0]]})
    width = sqrt(2 * log(4))
    assert list(r.arm) == [0, 1, 1, 0]
    assert r.index[:, 3] == approx([0.2 + width, 0.5 + width / sqrt(2)])


def test_lcb():
    r = play("lcb", [[0.2, 0], [0, 0.6], [0.4, 0], [0, 0]])
    assert list(r.arm) == [0, 1, 0, 1]
    assert r.mean[:, 3] == approx([0.3, 0.6])
    assert r.index[:, 3] == approx([0.3 - 2 * sqrt(log(4) / 2), 0.6 - 2 * sqrt(log(4))])


def test_ucb1():
    r = play("ucb1", {"kind": "table", "gains": [[1, 0]] * 4})
    assert r.index[:, 3] == approx([1 + sqrt(log(4)), sqrt(2 * log(4))])


@pytest.mark.parametrize("kind", ["ucb", "lcb"])
def test_alternating_losses_beat_ucb_every_round(kind):
    r = play(
        {"kind": kind, "ties": "first"}, {"kind": "table", "losses": [[1, 0], [0, 1]], "repeat": True}, horizon=200
    )
    assert r.total[-1] == 200


def test_edge_noise_takes_ucb_to_its_threshold():
    assert play("ucb", {"kind": "edge-noise", "gains": [1, 0]}, horizon=2000).pulls[1, -1] == 133


def test_epsilon_greedy():
    learner = {"kind": "epsilon-greedy", "epsilon": 0.3, "play": [2, 2]}
    r = play(learner, {"kind": "table", "gains": [[0, 0.9, 0], [0, 0, 0], [0, 0, 0]]})
    assert r.p[:, 1] == approx([0.1, 0.8, 0.1])
    assert r.prediction[:, 2] == approx([0.5, 0.45, 0.5])
    assert r.p[:, 2] == approx([0.45, 0.1, 0.45])


def test_ties_are_split_unless_asked():
    equal = coins(*[0.5] * 5)
    assert play({"kind": "epsilon-greedy", "epsilon": 0.1}, equal, horizon=1).p[:, 0] == approx([0.2] * 5)
    first = play({"kind": "epsilon-greedy", "epsilon": 0.1, "ties": "first"}, equal, horizon=1)
    assert first.p[:, 0] == approx([0.92, 0.02, 0.02, 0.02, 0.02])


@pytest.mark.parametrize(("oracle", "apart"), [("table", True), ("blind", False)])
def test_only_the_table_oracle_tells_contexts_apart(oracle, apart):
    learner = {"kind": "epsilon-greedy", "epsilon": 1, "oracle": oracle}
    last = play(learner, {"kind": "contextual", "gains": [[1, 0], [0, 1]]}, horizon=200).at(-1)
    assert np.array_equal(last.prediction, last.means) == apart


def test_the_ridge_oracle_solves_the_normal_equations():
    learner = {"kind": "epsilon-greedy", "epsilon": 1, "oracle": {"kind": "ridge", "penalty": 2, "clip": False}}
    r = play(learner, {"kind": "linear", "arms": 2, "features": 4}, horizon=60)
    for arm in range(2):
        x, y = r.features[:, :-1][:, r.arm[:-1] == arm], r.gain[:-1][r.arm[:-1] == arm]
        assert r.prediction[arm, -1] == approx(np.linalg.solve(x @ x.T + 2 * np.eye(4), x @ y) @ r.features[:, -1])


K, T = 3, 10_000


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        ({"kind": "exp3"}, {"eta": sqrt(2 * log(K) / (T * K))}),
        ({"kind": "hedge"}, {"eta": sqrt(2 * log(K) / T)}),
        ({"kind": "exp3-gain"}, {"eta": sqrt(log(K) / (T * K)), "alpha": sqrt(K * log(K) / T)}),
        ({"kind": "ucb"}, {"delta": 1 / (K * T**2)}),
        ({"kind": "blackbox"}, {"alpha": (K * log(K) / T) ** (1 / 3), "expert": "self-tuning-hedge"}),
        ({"kind": "blackbox", "tuning": "plain"}, {"alpha": sqrt(2 * K) * (log(K) / T) ** 0.25, "expert": "hedge"}),
        ({"kind": "epsilon-greedy"}, {"epsilon": (K * K * (0.5 + 0.25 * log(T)) / T) ** (1 / 3)}),
        ({"kind": "log-barrier", "hint": 500}, {"eta": 1 / (1 + sqrt(1 + 500 / (K * log(T))))}),
        ({"kind": "clipped-exp3", "hint": 1}, {"eta": 1 / (2 * K), "gamma": 1 / (2 * K)}),
        ({"kind": "clipped-exp3", "hint": 500}, {"eta": sqrt(log(K) / (1000 * K)), "gamma": sqrt(log(K) / (1000 * K))}),
    ],
)
def test_the_default_tuning_is_the_theorys(learner, expected):
    params = match(learner, coins(0.2, 0.5, 0.8), horizon=T).params
    assert {name: params[name] for name in expected} == approx(expected)


def test_a_hint_of_lstar_is_each_runs_own_best_loss():
    runs = [play({"kind": "clipped-exp3", "hint": "Lstar"}, coins(0.3, 0.6), horizon=300, run=n) for n in (1, 2, 3)]
    assert [r.params["hint"] for r in runs] == [r.arm_totals[:, -1].min() for r in runs]
    assert len({r.params["hint"] for r in runs}) > 1
    assert runs[0].budget[0] == inf
