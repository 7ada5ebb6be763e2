"""Metrics: ways to score a run, from the running sums that the engine keeps."""

from typing import ClassVar

from tui_bandits.api.component import Floats
from tui_bandits.api.record import Record
from tui_bandits.api.setting import Setting


class Metric:
    """A score. Its docstring is what `describe` prints."""

    group: ClassVar[str] = "metrics"
    name: ClassVar[str]
    label: ClassVar[str]
    hindsight: ClassVar[bool] = False
    """Whether it reads `arm_totals` or `best_total`, which cost a draw for every arm."""
    averaged: ClassVar[bool] = False
    """Whether it reads `expected_total` or `expected_gap`, which cost the whole of pₜ."""

    def unavailable(self, setting: Setting) -> str:
        """Why it cannot be known in this setting; empty if it can."""
        return "the outcomes of the other arms are unknown" if self.hindsight and not setting.hindsight else ""

    def value(self, r: Record) -> Floats:
        """The score at each of the record's rounds."""
        raise NotImplementedError
