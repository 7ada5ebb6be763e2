"""Work to be done, and a rough idea of its cost, which decides how it is cut up and where it runs."""

import dataclasses
import functools
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tui_bandits.engine.compiler.layout import Layout
from tui_bandits.engine.compiler.machine import why_interpreted
from tui_bandits.engine.compiler.workers import compile_together
from tui_bandits.engine.run import Run
from tui_bandits.errors import InputError
from tui_bandits.scenario.match import Match
from tui_bandits.scenario.scenario import Point

JOBS = 1_024
_REWIND, _REBUILD = 2e-7, 2e-3  # seconds of Python between one run and the next


def cores_for(jobs: int | None) -> int:
    if jobs is not None and not 1 <= jobs <= JOBS:
        raise InputError(f"jobs must be from 1 to {JOBS:,}, but is {jobs}")
    return jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


@dataclass(frozen=True)
class Task:
    """Some runs (from 1) of one learner at one point."""

    learner: str
    point: Point
    numbers: range
    horizon: int
    compiled_seconds: float
    """Each run's time in the compiled loop, which threads can share."""
    python_seconds: float
    """Each run's time in Python, which only processes can share."""
    why_interpreted: str = ""

    @property
    def seconds(self) -> float:
        return len(self.numbers) * (self.compiled_seconds + self.python_seconds)

    def after(self, runs: int) -> "Task":
        """What is left once the first `runs` are done."""
        return dataclasses.replace(self, numbers=self.numbers[runs:])

    def pieces(self, seconds: float) -> Iterator["Task"]:
        """Even pieces that take about this long."""
        runs = len(self.numbers)
        count = min(runs, math.ceil(self.seconds / seconds))
        for index in range(count):
            yield dataclasses.replace(self, numbers=self.numbers[runs * index // count : runs * (index + 1) // count])


class Draft:
    """A task whose cost waits on whether its loop compiles. It is compiled if that pays over `alike` such tasks.

    `python_per_round` is the seconds that the work itself spends on each round.
    """

    def __init__(self, match: Match, numbers: range, *, alike: int = 1, python_per_round: float = 0.0) -> None:
        horizon, arms, run = match.setting.horizon, match.setting.arms, Run(match)
        self.layout = _shared(run.layout) if run.worth_compiling(horizon * len(numbers) * alike) else None
        task, own = functools.partial(Task, match.name, match.point, numbers, horizon), horizon * python_per_round
        self.if_compiled = task(horizon * (arms + 30) * 1e-9, own + (_REBUILD if match.varies_by_run else _REWIND))
        self.if_interpreted = task(0.0, own + _REBUILD + horizon * (arms + 10) * 1e-6)


@functools.lru_cache(maxsize=64)
def _shared(layout: Layout) -> Layout:
    """A sweep's thousands of equal layouts are held as one."""
    return layout


def compiled(drafts: Sequence[Draft], jobs: int | None = None) -> list[Task]:
    layouts = dict.fromkeys(draft.layout for draft in drafts if draft.layout)
    compile_together(layouts, cores_for(jobs))
    reasons = {None: ""} | {layout: why_interpreted(layout) for layout in layouts}
    return [
        dataclasses.replace(draft.if_interpreted, why_interpreted=why)
        if (why := reasons[draft.layout]) or not draft.layout
        else draft.if_compiled
        for draft in drafts
    ]
