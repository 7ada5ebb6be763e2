import gc
import itertools
import math

import numpy as np
import pytest
from support import bundled_registry, match

from tui_bandits import InputError, Proof, Run
from tui_bandits.analysis.proofs.tracker import Tracker, claims_of
from tui_bandits.errors import PluginError

COINS = {"kind": "bernoulli", "losses": [0.2, 0.5, 0.9]}
TABLE = [[1, 0], [0, 1], [1, 0], [1, 0]]


def steps_of(learner, environment=COINS, extra=(), **top):
    learner = {"kind": learner} if isinstance(learner, str) else learner
    made = match({"claims": list(extra)} | learner, environment, **top)
    steps = Tracker.of(made).feed(Run(made, mode="interpreted").record(made.setting.horizon))
    return {step.claim.name: step for step in steps}


def test_the_sides_match_a_round_worked_by_hand():
    # Exp3 with η = ln 3 plays arm 1 at p = ½ and loses 1, so ℓ̂ = (2, 0).
    reading = steps_of({"kind": "exp3", "eta": "log(3)", "play": [1]}, TABLE)["base.exp3.path"].at(0)
    assert (reading.now.arm, reading.now.left) == (1, 1)
    assert reading.terms["ln K/η"] == pytest.approx(math.log(2) / math.log(3))
    assert reading.terms["second moments"] == pytest.approx(math.log(3) / 2 * 0.5 * 4)
    assert reading.now.right == pytest.approx(math.log(2) / math.log(3) + math.log(3))


def test_the_printed_root_gives_the_figures_worked_by_hand():
    learner, means = {"kind": "epsilon-greedy", "epsilon": 1}, {"kind": "constant", "gains": [0.6, 0.5]}
    steps = steps_of(learner, means, ["hw1.1b.ii.printed"], horizon=1)
    assert steps["hw1.1b.ii"].after.tightest[2:4] == pytest.approx((0.1, 0.1))
    assert steps["hw1.1b.ii.printed"].after.violation[2:4] == pytest.approx((0.1, 0.0070710678))


@pytest.mark.parametrize(
    "kind", ["epsilon-greedy", "ucb", "lcb", "blackbox", "exp3-gain-naive", "log-barrier", "clipped-exp3", "hedge"]
)
def test_cutting_a_run_into_blocks_and_going_back_changes_nothing(kind):
    made = match(kind, {"kind": "bernoulli", "losses": [0.8, 0.9]}, horizon=150)
    record = Run(made, mode="interpreted").record(150)
    whole, tracker = Tracker.of(made).feed(record), Tracker.of(made)
    cuts = sorted({0, 1, 2, 40, 41, 149, 150, *np.flatnonzero(record.restarted)[:1]})
    for start, end in itertools.pairwise(cuts):
        tracker.copy().feed(record.at(slice(start, None)))
        for part, step in zip(tracker.feed(record.at(slice(start, end))), whole, strict=True):
            np.testing.assert_allclose(part.slack, step.slack[start:end], rtol=1e-12, atol=1e-12)
            assert (part.after.status, part.after.reason) == (
                step.standing(end - 1).status,
                step.standing(end - 1).reason,
            )


def test_a_block_is_freed_without_the_garbage_collector():
    made = match("clipped-exp3", COINS, horizon=20)
    record, tracker = Run(made, mode="interpreted").record(20), Tracker.of(made)
    gc.collect()
    gc.disable()
    try:
        tracker.feed(record)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_claim_stops_applying_when_the_good_event_breaks():
    noise = {"kind": "edge-noise", "gains": [1, 0], "reach": 1.01}
    step = steps_of("ucb", noise, horizon=50)["hw1.2e.path"]
    assert step.at(1).standing.status == "holds"
    assert (step.after.status, step.after.reason) == (
        "not-applicable",
        "assumes the good event, which fails from round 3",
    )


@pytest.mark.parametrize(
    ("learner", "environment", "claim", "reason"),
    [
        ("ucb", TABLE, "hw1.2c", "a stochastic environment"),
        ("ucb", {"kind": "gaussian", "gains": [1, 0], "sigma": 2}, "hw1.2a", "noise no larger"),
        ("lcb", {"kind": "bernoulli", "losses": [0.5] * 5}, "hw3.3.worst", "T ≥ K"),
        ({"kind": "exp3", "eta": 0.3}, COINS, "base.exp3.tuned", "the tuned η"),
        ({"kind": "exp3", "play": [1]}, COINS, "base.exp3.any", "picked by hand"),
        ("exp3", {"kind": "adversary"}, "base.exp3.any", "do not depend on the learner"),
        ("exp3", COINS | {"feedback": {"kind": "delayed", "delay": 1}}, "base.exp3.shrink", "no delay"),
        ("exp3-gain-naive", COINS, "hw3.2b.range", "not promised here"),
        ("log-barrier", COINS, "hw3.4a.iii.any", "no doubling"),
        ({"kind": "log-barrier", "hint": 0}, [[1, 1]] * 4, "hw3.4a.iii", "at most the hint"),
        ({"kind": "clipped-exp3", "gamma": "1 / K"}, COINS, "hw3.4b.iv.any", "γ < 1/K"),
        ({"kind": "epsilon-greedy", "epsilon": 0}, COINS, "hw1.1c", "ε > 0"),
        ("epsilon-greedy", TABLE, "hw1.1a", "the arms' means"),
        ({"kind": "thompson", "proof": "base.exp3"}, COINS, "base.exp3.shrink", "p is known"),
    ],
)
def test_a_failed_assumption_is_named(learner, environment, claim, reason):
    standing = steps_of(learner, environment, horizon=4)[claim].after
    assert standing.status == "not-applicable"
    assert reason in standing.reason


def test_a_broken_hint_voids_only_the_tuned_bound():
    steps = steps_of({"kind": "log-barrier", "hint": 0}, [[1, 1]] * 4)
    assert [steps[name].after.status for name in ("hw3.4a.iii.path", "hw3.4a.iii.any")] == ["holds", "inconclusive"]


def test_one_run_above_a_bound_on_the_mean_is_no_violation():
    step = steps_of({"kind": "log-barrier", "hint": 0}, [[1] * 99 + [0]] * 90, ["hw3.4a.iii.printed"])
    reading = step["hw3.4a.iii.printed"].at(-1)
    assert reading.now.slack < 0
    assert reading.standing.status == "inconclusive"


@pytest.mark.parametrize(("horizon", "vacuous"), [(2575, True), (2576, False)])
def test_the_bound_says_when_it_is_above_the_horizon(horizon, vacuous):
    learner = {"kind": "blackbox", "tuning": "plain", "proof": "hw3.1.plain"}
    made = match(learner, {"kind": "constant", "losses": [0, 1, 1, 1, 1]}, horizon=horizon)
    bound = Tracker.of(made).bound(Run(made, mode="interpreted").sample(np.array([2, 7])))
    assert (bound.metric, bound.vacuous) == ("regret", vacuous)
    assert bound.values[-1] == pytest.approx(2 * math.sqrt(10) * math.log(5) ** 0.25 * horizon**0.75)


@pytest.mark.parametrize(
    ("formula", "first"),
    [("arm == 2", 1), ("t > 3", 3), ("p[arm] < 0.5", 2), ("p < 0.2", 1), ("regret > Lstar", 0), ("K > 2", None)],
)
def test_a_breakpoint_finds_its_first_round(formula, first):
    made = match({"kind": "exp3", "eta": 1, "play": [1, 2, 1, 1]}, [[1, 0], [0, 0.1], [1, 0], [1, 0]])
    true = np.atleast_2d(Tracker.of(made).formula(formula).values(Run(made).record(4))).any(0)
    assert next(iter(np.flatnonzero(true)), None) == first


@pytest.mark.parametrize(
    ("formula", "broken_at"),
    [
        ("t <= 3", 4),
        ("t < 3", 3),
        ("3 >= t", 4),
        ("0 < t < 2", 2),
        ("t != 2", 2),
        ("t == 1", 2),
        ("sqrt(2 - t) >= 0", 3),
        ("1 / (t - 2) <= 5", 2),
        ("sum(p) == 1", None),
        ("mean <= 1", None),
    ],
)
def test_a_conjecture_breaks_in_the_right_round(formula, broken_at):
    standing = steps_of("ucb1", TABLE, [formula])[formula].after
    assert (standing.violation and standing.violation.round) == broken_at
    assert standing.status == ("violated" if broken_at else "holds")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("regrt <= 1", "did you mean 'regret'"),
        ("regret + 1", "must be a comparison"),
        ("hw3.4b.vi", "unknown claim"),
        ("__import__('os') < 1", "unknown function"),
        ("p[3] < 1", "arms are numbered 1 to 2"),
    ],
)
def test_a_bad_conjecture_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        steps_of("exp3", TABLE, [text])


def test_a_part_of_a_proof_can_be_named():
    assert [claim.name for claim in claims_of(bundled_registry(), "hw1.1b")] == ["hw1.1b.i", "hw1.1b.ii"]


def test_a_claim_that_crashes_is_named_with_its_own_line():
    proof, made = Proof("mine"), match("exp3", TABLE)
    proof.claim("mine.bad", "1 ≤ 2")(lambda r: (r.p.T, 1))
    with pytest.raises(PluginError, match=r"the claim mine\.bad failed"):
        Tracker.of(made).only(proof.claims[0]).feed(Run(made).record(4))
