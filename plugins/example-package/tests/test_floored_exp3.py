import pytest


def test_it_conforms(bandits):
    bandits.conforms("floored-exp3")


def test_one_round_worked_by_hand(bandits):
    """With η = ln(3)/2, an estimate of 2 leaves weights (1/4, 3/4), and α = 0.2 mixes them to (0.3, 0.7)."""
    learner = {"kind": "floored-exp3", "eta": "log(3) / 2", "alpha": 0.2, "play": [1]}
    record = bandits.play({"environment": {"kind": "table", "losses": [[1, 0], [0, 0]]}, "learner": [learner]})
    assert record.p[:, 1] == pytest.approx([0.3, 0.7])
