"""Metrics: ways to score a run, from the running sums that the engine keeps."""

from typing import ClassVar

from tui_bandits.api.component import Floats
from tui_bandits.api.record import Record
from tui_bandits.api.setting import Setting


class Metric:
    """A score. Its docstring is what `describe` prints."""

    group: ClassVar[str] = "metrics"
    name: ClassVar[str]
    hindsight: ClassVar[bool] = False
    """Whether it reads `arm_totals` or `best_total`, which cost a draw for every arm."""
    averaged: ClassVar[bool] = False
    """Whether it reads `expected_total` or `expected_gap`, which cost the whole of pₜ."""
    is_regret: ClassVar[bool] = False
    """Whether a learner's regret bound and rate speak of it."""
    by_phase: ClassVar[bool] = False
    """Report what `value` grew by in each phase, as NAME_1, NAME_2 and so on."""
    rank: ClassVar[int] = 50
    """Orders the metrics that are reported by default. The lowest leads tables and figures."""
    why_nan: ClassVar[str] = "it is undefined"
    """What to say of a run whose score is NaN."""

    @property
    def label(self) -> str:
        """What tables and charts call it. Set `label = "..."` for something other than its name."""
        return self.name

    def by_default(self, setting: Setting) -> bool:
        """Whether to report it in this setting without being asked."""
        return False

    def reads_hindsight(self, setting: Setting) -> bool:
        """`hindsight`, for a metric that can do without in some settings."""
        return self.hindsight

    def higher_is_better(self, setting: Setting) -> bool:
        return False

    def unavailable(self, setting: Setting) -> str:
        """Why it cannot be known in this setting; empty if it can."""
        unknown = self.reads_hindsight(setting) and not setting.hindsight
        return "the outcomes of the other arms are unknown" if unknown else ""

    def value(self, r: Record) -> Floats:
        """The score at each of the record's rounds, which may come from different runs."""
        raise NotImplementedError("a metric needs a `value` method")

    def shared_error(self, r: Record) -> Floats | None:
        """The standard error that comes from data which all runs share, so that more runs do not shrink it."""
        return None
