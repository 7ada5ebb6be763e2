from typing import Any

from tui_bandits import Metric, Record, hookimpl


class Total(Metric):
    """The learner's summed outcome, in the environment's own sense."""

    name = "total"
    label = "total"

    def value(self, r: Record) -> Any:
        return r.total


@hookimpl
def tui_bandits_metrics() -> list[type[Metric]]:
    return [Total]
