"""Work to be done, and a rough idea of its cost, which decides how it is cut up and where it runs."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass

from tui_bandits.engine.run import Run
from tui_bandits.scenario.match import Match
from tui_bandits.scenario.scenario import Point

_REWIND, _REBUILD = 2e-7, 2e-3  # seconds of Python between one run and the next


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
    why_interpreted: str

    @classmethod
    def of(cls, match: Match, numbers: range, *, alike: int = 1, python_per_round: float = 0.0) -> "Task":
        """Compiles the match if that will pay over `alike` tasks such as this one.

        `python_per_round` is the seconds that the work itself spends on each round.
        """
        horizon, arms = match.setting.horizon, match.setting.arms
        run, interpreted = Run(match), horizon * (arms + 10) * 1e-6
        compiles = run.worth_compiling(horizon * len(numbers) * alike)
        why = run.compile() if compiles else ""
        fast = compiles and not why
        python = (_REBUILD if match.varies_by_run or not fast else _REWIND) + horizon * python_per_round
        compiled = horizon * (arms + 30) * 1e-9 if fast else 0.0
        return cls(match.name, match.point, numbers, horizon, compiled, python + (0 if fast else interpreted), why)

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
