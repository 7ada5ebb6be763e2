"""Everything that a scenario's runs came to."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from tui_bandits.analysis.runs import report
from tui_bandits.analysis.runs.rates import Rate, fit_rates
from tui_bandits.analysis.runs.result import Result
from tui_bandits.errors import InputError, unknown


class Results:
    """A Result for each learner at each point. `results["exp3"]` and `results.get("exp3", gap=0.1)` pick one."""

    def __init__(self, title: str, results: Sequence[Result]) -> None:
        self.title = title
        self._results = list(results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __getitem__(self, key: int | str) -> Result:
        return self.get(key) if isinstance(key, str) else self._results[key]

    def get(self, learner: str, /, **point: float) -> Result:
        if learner not in (learners := [result.learner for result in self]):
            raise unknown("learner", learner, learners)
        found = [result for result in self if result.learner == learner and point.items() <= result.point.items()]
        if len(found) != 1:
            example = "".join(f", {name}={value}" for name, value in self[0].point.items())
            raise InputError(f"{len(found)} points match; name one, as in get({learner!r}{example})")
        return found[0]

    @functools.cached_property
    def metric(self) -> str:
        """The one that leads: the first that every learner has."""
        return leading_metric(self._results)

    @functools.cached_property
    def rates(self) -> list[Rate]:
        return list(fit_rates(self._results, self.metric))

    def to_json(self) -> dict[str, Any]:
        rates = {"rates": [vars(rate) for rate in self.rates]} if self.rates else {}
        return {"results": [result.to_json() for result in self], **rates}

    def tables(self) -> list[report.Table]:
        return report.tables(self.title, self._results, self.metric, self.rates)

    def __repr__(self) -> str:
        return report.as_text(self.tables())


def leading_metric(results: Sequence[Result]) -> str:
    """The first metric that is known for every result."""
    names = list(results[0].summary)
    shared = (name for name in names if all(name in r.summary and name not in r.unavailable for r in results))
    return next(shared, names[0])
