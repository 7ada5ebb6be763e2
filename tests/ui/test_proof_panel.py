import numpy as np
from ui.driver import drives, opened

from tui_bandits import Run, load_scenario


def headless(source, learner=None):
    made = load_scenario(source).match(learner)
    return Run(made).record(made.setting.horizon)


@drives
async def test_a_step_is_explained_and_its_tightest_round_is_found():
    async with opened("hw3-4-clipping") as user:
        index = [reading.claim.name for reading in user.frame.readings].index("hw3.4b.iii")
        await user.press(*["down"] * (index + 1))
        assert "slack" in user.text() and user.frame.readings[index].claim.why[:40] in user.text()
        await user.press("t")
        spread = headless("hw3-4-clipping").spread
        assert user.frame.t == spread.argmax() + 1
        assert f"left {spread.max():.4g}" in user.text() and "right 79.91" in user.text()
        await user.press("escape")
        assert "slack" not in user.text()


@drives
async def test_breakpoints_stop_where_something_first_becomes_true():
    record = headless("hw3-4-clipping")
    newly_clipped = np.flatnonzero((record.clipped[:, 1:] & ~record.clipped[:, :-1]).any(0)) + 2
    async with opened("hw3-4-clipping") as user:
        await user.answer("b", "min(q) < 0.1")
        assert "unknown name 'q'" in user.app.screen.refusal
        await user.press("escape")
        await user.answer("b", "min(p) < 0.1")
        assert user.frame.t == np.argmax(record.p.min(0) < 0.1) + 1
        await user.press("b", "down", "enter")
        assert user.frame.t == newly_clipped[0] and "until an arm is clipped" in user.text()
        await user.press(*"+" * 8, "space")
        assert user.frame.t == newly_clipped[1]

        await user.press("l", "home", "b")
        await user.click_on("an epoch restarts")
        assert user.frame.t == headless("hw3-4-clipping", "doubling").restarted.argmax() + 1


@drives
async def test_a_typed_conjecture_joins_the_panel_and_breaks_where_it_should():
    first_break = np.argmax(headless("first-steps").gap_total > 5) + 1
    async with opened("first-steps") as user:
        await user.answer("a", "regrett <= 5")
        assert "did you mean 'regret'" in user.app.screen.refusal
        await user.press("escape")
        await user.answer("a", "pseudo_regret <= 5")
        assert "✓ pseudo_regret <= 5" in user.text()
        await user.press("b")
        await user.click_on("a claim breaks")
        assert user.frame.t == first_break and f"first broken in round {first_break}" in user.text()
        await user.press("left")
        assert "✓ pseudo_regret <= 5" in user.text()


@drives
async def test_the_chart_says_when_the_bound_is_above_the_horizon():
    async with opened("hw3-1-blackbox", settings=("horizon=10",), learner="plain") as user:
        assert "bound above T: says nothing" in user.text()
    async with opened("hw3-1-blackbox") as user:
        assert "bound on mean regret at T" in user.text() and "says nothing" not in user.text()
