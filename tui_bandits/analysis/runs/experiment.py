"""Running a whole scenario."""

import functools
from collections.abc import Sequence

from tui_bandits.analysis.runs.entry import Entry
from tui_bandits.analysis.runs.parallel import map_runs
from tui_bandits.analysis.runs.result import Tally
from tui_bandits.analysis.runs.results import Results
from tui_bandits.analysis.runs.scoring import Pulse, Scores, reported_metrics, score_runs
from tui_bandits.analysis.runs.tasks import Task
from tui_bandits.scenario.files import load_scenario
from tui_bandits.scenario.match import Match
from tui_bandits.scenario.scenario import Scenario


def run(scenario, *, plugins=(), set=(), learner=None, jobs=None, cluster=None, curves=True, progress=None, note=None):
    if not isinstance(scenario, Scenario):
        scenario = load_scenario(scenario, plugins=plugins, set=set, learner=learner)
    entries, tasks = [], []
    for match in scenario.matches():
        entries.append(Entry.of(match, reported_metrics(match, scenario.metrics)))
        tasks.append(Task.of(match, range(1, scenario.runs + 1), alike=len(scenario.points)))
    work = functools.partial(_score, asked=scenario.metrics, curves=curves)
    played = map_runs(scenario, work, tasks, jobs=jobs, cluster=cluster, progress=progress)
    results, first = [], None
    for entry in entries:
        tally = Tally(entry, scenario.runs)
        while tally.done < scenario.runs:
            tally.add(next(played)[1])
        first = first if first and first.point == entry.point else None
        results.append(tally.result(first))
        first = first or results[-1]
    list(played)
    return Results(scenario.title, results)


def _score(match: Match, numbers: range, pulse: Pulse, *, asked: Sequence[str], curves: bool) -> Scores:
    return score_runs(match, numbers, pulse, metrics=reported_metrics(match, asked), curves=curves)
