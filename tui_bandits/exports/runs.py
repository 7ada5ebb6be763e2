"""Public names for many runs."""

from tui_bandits.analysis.runs.experiment import load_results, run
from tui_bandits.analysis.runs.result import Result
from tui_bandits.analysis.runs.results import Results

__all__ = ["Result", "Results", "load_results", "run"]
