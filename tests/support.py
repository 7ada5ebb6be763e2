"""Short ways to set up a match in a test."""

import functools

from tui_bandits import Run, load_scenario
from tui_bandits.registry import Registry

bundled_registry = functools.cache(Registry)


def match(learner, environment, *, plugins=None, **top):
    """`learner` is a kind or a table; `environment` is a table, or rows of losses."""
    learner = {"kind": learner} if isinstance(learner, str) else learner
    environment = {"kind": "table", "losses": environment} if isinstance(environment, list) else environment
    data = {"environment": environment, "learner": [learner], **top}
    return load_scenario(data, plugins=plugins or bundled_registry()).match()


def play(learner, environment, *, mode="auto", run=1, **top):
    """The record of one whole run."""
    made = match(learner, environment, **top)
    return Run(made, run, mode=mode).record(made.setting.horizon)
