"""An axis of a chart: its range, its ticks, and where a value falls on it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_bandits.api.component import Floats

Range = tuple[float | None, float | None]
_LARGEST = 1e150  # differences and products of such numbers stay finite


@dataclass(frozen=True)
class Axis:
    low: float  # both ends are logarithms on a log axis
    high: float
    log: bool = False

    @classmethod
    def covering(cls, values: list[Floats], log: bool = False, fixed: Range = (None, None)) -> "Axis":
        scaled = _scaled(np.concatenate([*values, []]), log)
        scaled = scaled[np.isfinite(scaled)]
        ends = (scaled.min(), scaled.max()) if len(scaled) else (0.0, 1.0)
        given = _scaled(np.array(fixed, dtype=float), log)
        low, high = np.where(np.isfinite(given), given, ends).tolist()
        if high - low <= 1e-9 * max(abs(low), 1e-100):
            high = low + max(1.0, abs(low))
        return cls(low, high, log)

    def place(self, values: Any) -> Any:
        """From 0 at the low end to 1 at the high one. NaN where a value has no place."""
        return (_scaled(values, self.log) - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[float]:
        """Round values on the axis, about `most` at most."""
        if self.log and self.high - self.low >= 1:
            powers = range(math.floor(self.low), math.floor(self.high) + 1)
            leads = (1, 2, 5) if 3 * (self.high - self.low) <= most else (1,)
            stride = math.ceil((self.high - self.low) / max(1, most))
            values = [lead * 10.0**power for power in powers[::stride] for lead in leads]
        else:
            low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
            step = round_up((high - low) / max(1, most))
            values = [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
        return [value for value in values if -1e-9 <= self.place(value) <= 1 + 1e-9]


def round_up(value: float) -> float:
    """The least of 1, 2 and 5 times a power of ten that is at least this positive value."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in (1, 2, 5, 10) if lead * power >= value * (1 - 1e-12))


def roomy(value: float, steps: int = 4) -> float:
    """A round number a little further from 0, which stays the same while the value changes a little."""
    step = round_up(abs(value) / steps) if 1 / _LARGEST < abs(value) < _LARGEST else 0
    return math.copysign(math.ceil(abs(value) / step) * step, value) if step else value


def _scaled(values: Any, log: bool) -> Any:
    with np.errstate(all="ignore"):
        values = np.where(np.isfinite(values), np.clip(values, -_LARGEST, _LARGEST), np.nan)
        return np.where(values > 1 / _LARGEST, np.log10(values), np.nan) if log else values
