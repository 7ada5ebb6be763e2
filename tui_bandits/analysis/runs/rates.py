"""How a score grows along one axis of a sweep."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tui_bandits.analysis.runs.result import Result
from tui_bandits.analysis.runs.scoring import CURVE_RUNS, SHARED
from tui_bandits.analysis.runs.statistics import standard_error
from tui_bandits.api.component import Floats
from tui_bandits.scenario.scenario import Point


@dataclass(frozen=True)
class Rate:
    """Two least-squares fits of the mean against the logarithm of `axis`, over its positive values.

    The errors are those of the sampling alone. They allow for run n sharing its luck between points.
    """

    learner: str
    metric: str
    axis: str
    point: Point
    """The rest of the sweep."""
    slope: float
    """b in mean ∝ axis^b. NaN unless every mean is positive."""
    se: float
    per_doubling: float
    """b in mean = a + b·log₂(axis): steady where growth is logarithmic."""
    per_doubling_se: float
    theory: str
    theory_slope: float
    """The same fit as `slope`, to the theory's formula at the same points."""
    turns: bool
    """Whether the mean clearly both rises and falls along the axis, so that neither fit describes it."""


def lines_along(results: Sequence[Result], axis: str) -> list[list[Result]]:
    """The results that differ only in `axis`, each group in its rising order."""
    lines = defaultdict(list)
    for result in results:
        lines[result.learner, *(value for name, value in result.point.items() if name != axis)].append(result)
    return [sorted(line, key=lambda result: result.point[axis]) for line in lines.values()]


def swept_axes(results: Sequence[Result]) -> list[str]:
    return [axis for axis in results[0].point if len({result.point[axis] for result in results}) > 1]


def fit_rates(results: Sequence[Result], metric: str) -> Iterator[Rate]:
    for axis in swept_axes(results):
        for line in lines_along(results, axis):
            if rate := fit_rate(line, axis, metric):
                yield rate


def fit_rate(line: Sequence[Result], axis: str, metric: str) -> Rate | None:
    line = [result for result in line if result.point[axis] > 0]
    if len(line) < 2 or not all(result.knows(metric) for result in line):
        return None
    logs = np.log([float(result.point[axis]) for result in line])
    weights = (logs - logs.mean()) / ((logs - logs.mean()) ** 2).sum()
    means = np.array([result.summary[metric].mean for result in line])
    slope = _log_slope(weights, means)
    theories = [result.entry.theory for result in line if result.entry.theory]
    expected = np.array([theory.value for theory in theories])
    speaks = len(theories) == len(line) and (
        theories[0].stated or (line[0].entry.columns[metric].is_regret and np.ptp(expected) > 0)
    )
    return Rate(
        learner=line[0].learner,
        metric=metric,
        axis=axis,
        point={name: value for name, value in line[0].point.items() if name != axis},
        slope=slope,
        se=math.nan if math.isnan(slope) else _error(line, metric, weights / means),
        per_doubling=float(weights @ (means - means[0])) * math.log(2),
        per_doubling_se=_error(line, metric, weights) * math.log(2),
        theory=theories[0].formula if speaks else "",
        theory_slope=_log_slope(weights, expected) if speaks else math.nan,
        turns=_turns(means, np.array([result.summary[metric].se for result in line])),
    )


def _turns(means: Floats, errors: Floats) -> bool:
    """A change counts past three standard errors at each end, and past a twentieth of the whole range."""
    doubt = np.maximum(3 * errors, np.ptp(means) / 40) + 1e-9 * np.abs(means)
    low, high = means - doubt, means + doubt
    return bool((low > np.minimum.accumulate(high)).any() and (high < np.maximum.accumulate(low)).any())


def _log_slope(weights: Floats, values: Floats) -> float:
    return float(weights @ np.log(values / values[0])) if (values > 0).all() else math.nan


def _error(line: Sequence[Result], metric: str, weights: Floats) -> float:
    """The standard error of Σ weight × mean, from each run's own term in that sum."""
    if metric + SHARED in line[0].values:
        return math.nan
    terms = np.array([result[metric][:CURVE_RUNS] for result in line]) * weights[:, None]
    error = float(standard_error(terms.sum(0))) * math.sqrt(terms.shape[1] / line[0].runs)
    return 0.0 if error < 1e-13 * np.abs(terms).max() else error  # all that is left of terms that cancel
