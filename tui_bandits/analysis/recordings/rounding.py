"""How coarsely the numbers of a log were written."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_bandits.analysis.recordings.log import Log

FEWEST_DIGITS = 4  # 0.5 and 0.95 are far likelier to be exact than to be rounded
_MOST_DIGITS = 12
_SHARE = 0.9  # of the distinct values, so that one odd cell does not decide for the rest
_SAMPLE = 20_000


@dataclass(frozen=True)
class Rounding:
    """Either count may be the one that the writer fixed, so the coarser of the two is allowed for."""

    decimals: int
    significant: int = 17

    def error(self, values: Any) -> Any:
        """The most that each value can be off."""
        return 0.5 * 10.0 ** np.maximum(-self.decimals, _exponent(values) + 1 - self.significant)


def find_roundings(log: Log) -> dict[str, Rounding | None]:
    """For each column that has fractions, its rounding, or None at full precision."""
    seen: dict[str, Any] = {}
    for block in log.blocks():
        for name, column in block.items():
            if column.dtype.kind == "f" and len(known := seen.get(name, ())) < _SAMPLE:
                seen[name] = np.union1d(known, column[np.isfinite(column) & (column != np.floor(column))])
        if len(seen["p"]) >= _SAMPLE:
            break
    return {name: _rounding_of(np.abs(values)) for name, values in seen.items() if len(values)}


def _rounding_of(values: Any) -> Rounding | None:
    def fewest(scaled: Any, offset: int) -> int:
        for digits in range(FEWEST_DIGITS, _MOST_DIGITS + 1):
            exact = np.abs(np.round(scaled, digits - offset) - scaled) <= 1e-15 * scaled
            if exact.mean() >= _SHARE:
                return digits
        return 400

    values = values.clip(1e-290)
    found = Rounding(fewest(values, 0), fewest(values / 10.0 ** _exponent(values), 1))
    return found if min(found.decimals, found.significant) <= _MOST_DIGITS else None


def _exponent(values: Any) -> Any:
    return np.floor(np.log10(np.nan_to_num(np.abs(values), posinf=0.0).clip(1e-300)))
