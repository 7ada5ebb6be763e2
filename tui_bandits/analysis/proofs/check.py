"""Judging every claim and every expectation of a scenario."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tui_bandits.analysis.proofs.opening import open_command, setting_words
from tui_bandits.analysis.proofs.report import Checked, Expected, Report
from tui_bandits.analysis.proofs.tracker import Tracker
from tui_bandits.analysis.proofs.trial import Plan, Tallies, add_tallies, plan_key, try_runs
from tui_bandits.analysis.proofs.verdicts import Verdict
from tui_bandits.analysis.runs.parallel import Progress, map_runs
from tui_bandits.analysis.runs.scoring import Scores, joined
from tui_bandits.analysis.runs.tasks import Task
from tui_bandits.errors import InputError, located
from tui_bandits.registry import Registry
from tui_bandits.scenario.files import Source, load_scenario
from tui_bandits.scenario.scenario import Scenario

_SECONDS_PER_CELL, _SECONDS_PER_RUN = 5e-8, 3e-3  # of following claims: rough, to share out the work


def check(
    source: Source | Scenario,
    *,
    plugins: Iterable[str | Path] | Registry = (),
    set: Mapping[str, Any] | Sequence[str] = (),
    learner: str | None = None,
    claims: Sequence[str] = (),
    runs: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Hold each learner to its proof, its own `claims` and its `expect` ranges, and also to `claims`.

    With `runs`, at most that many are played, and an expectation fails only by more than sampling error.

    >>> coins = {"kind": "bernoulli", "losses": [0.2, 0.8]}
    >>> check({"horizon": 50, "environment": coins, "learner": [{"kind": "exp3"}]}).ok
    True
    """
    if runs is not None and runs < 1:
        raise InputError(f"runs must be at least 1, but is {runs}")
    if isinstance(source, Scenario) and (plugins or set or learner):
        raise InputError("give `plugins`, `set` and `learner` to load_scenario, or give check the scenario's file")
    loaded = (
        source if isinstance(source, Scenario) else load_scenario(source, plugins=plugins, set=set, learner=learner)
    )
    tables = [{**table, "claims": [*table.get("claims", ()), *claims]} for table in loaded.data["learner"]]
    scenario = loaded.with_data({**loaded.data, "learner": tables}) if claims else loaded
    numbers = range(1, min(scenario.runs, runs or scenario.runs) + 1)

    plans, tasks, followed, notes = {}, {}, {}, []
    for match in scenario.matches():
        key, setting = plan_key(match), match.setting
        with located(scenario.label):
            plans[key], followed[key] = Plan.of(match), Tracker.of(match).claims
        cost = (setting.arms + 5) * _SECONDS_PER_CELL + _SECONDS_PER_RUN / setting.horizon
        needed = numbers if plans[key].expectations or len(plans[key].ruled_out) < len(followed[key]) else range(0)
        tasks[key] = Task.of(match, needed, alike=len(scenario.points), python_per_round=cost * plans[key].every_round)
        why = tasks[key].why_interpreted
        notes += [match.stage.environment.note, why and f"{match.name} runs interpreted: {why}"]

    tallies: dict[Any, Tallies] = {key: {} for key in plans}
    scores: dict[Any, list[Scores]] = {key: [] for key in plans}
    work = functools.partial(try_runs, plans)
    for piece, (tally, score) in map_runs(scenario, work, list(tasks.values()), jobs=jobs, progress=progress):
        key = piece.learner, *piece.point.values()
        add_tallies(tallies[key], tally)
        scores[key] += [score] if score else []

    report = Report(scenario.title, len(numbers), [], [], [note for note in dict.fromkeys(notes) if note])
    for key, task in tasks.items():
        own = {f"{task.learner}.claims": list(scenario.learner(task.learner).claims)} if claims else {}
        settings = [*setting_words(set), *setting_words({**task.point, **own})]
        for claim in followed[key]:
            excuse = plans[key].ruled_out.get(claim.name)
            verdict = Verdict("not-applicable", excuse) if excuse else tallies[key][claim.name].verdict(claim)
            on_disk, place = verdict.run and not isinstance(source, Mapping), (task.learner, verdict.run, verdict.round)
            opens = open_command(scenario.label, scenario.registry, settings, *place) if on_disk else ""
            named: dict[str, Any] = {"id": claim.name, "kind": claim.kind, "formula": claim.formula, "open": opens}
            report.claims.append(Checked(**vars(verdict) | named, learner=task.learner, point=task.point))
        if scores[key]:
            scored, fewer = joined(scores[key]), len(numbers) < scenario.runs
            for wanted in plans[key].expectations:
                outcome = wanted.judge(scored, task.horizon, fewer_runs=fewer)
                report.expectations.append(Expected(**vars(outcome), learner=task.learner, point=task.point))
    return report
