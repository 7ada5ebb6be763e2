"""Means, standard errors, quantiles and intervals over runs."""

import math
from typing import Any, NamedTuple

import numpy as np

from tui_bandits.api.component import Floats


class Summary(NamedTuple):
    """Numbers for a final score, or arrays over the rounds for a curve. One run has no `se`: NaN."""

    mean: Any
    se: Any
    q05: Any
    q50: Any
    q95: Any


class Difference(NamedTuple):
    """One learner's score minus another's in the same runs, with a 95% interval for its mean."""

    mean: float
    se: float
    low: float
    high: float


UNKNOWN = Summary(*[math.nan] * 5)


def summarise(values: Floats, shared_errors: Floats | None = None) -> Summary:
    """Over the first axis, which is the runs. `shared_errors` are those that averaging runs cannot shrink."""
    with np.errstate(all="ignore"):
        se = standard_error(values)
        if shared_errors is not None:
            se = np.sqrt(np.nan_to_num(se) ** 2 + (shared_errors**2).mean(0))
        return Summary(values.mean(0), se, *np.quantile(values, (0.05, 0.5, 0.95), axis=0))


def standard_error(values: Floats) -> Any:
    runs = len(values)
    if runs < 2:
        return np.full(values.shape[1:], np.nan)[()]
    with np.errstate(all="ignore"):  # runs that agree have no error, however their mean rounds
        return np.where(np.ptp(values, axis=0) == 0, 0.0, values.std(0, ddof=1) / math.sqrt(runs))[()]


def paired(values: Floats, baseline: Floats) -> Difference:
    """Over the runs that both have."""
    runs = min(len(values), len(baseline))
    with np.errstate(all="ignore"):
        differences = values[:runs] - baseline[:runs]
        mean, se = float(differences.mean()), float(standard_error(differences))
    return Difference(mean, se, mean - reach(runs) * se, mean + reach(runs) * se)


def reach(runs: int) -> float:
    """How many standard errors a 95% interval spans on each side: Student's t, to within 0.01%."""
    freedom = runs - 1
    if freedom < 5:
        return (math.nan, 12.7062, 4.3027, 3.1824, 2.7764)[max(0, freedom)]
    z = 1.959964  # the normal quantile
    terms = (  # Fisher's expansion in powers of 1/freedom
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
