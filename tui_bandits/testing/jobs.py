"""What a collected test does. A job is plain data, so that it can run in a process with a time limit."""

import contextlib
import dataclasses
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tui_bandits.analysis.proofs.check import check
from tui_bandits.analysis.proofs.standing import Standing
from tui_bandits.analysis.proofs.step import Unshown
from tui_bandits.analysis.proofs.tracker import Tracker
from tui_bandits.analysis.recordings.recording import read_log
from tui_bandits.analysis.recordings.replay import replay
from tui_bandits.analysis.recordings.writer import record
from tui_bandits.engine.run import Run
from tui_bandits.errors import InputError
from tui_bandits.registry import GROUPS, Registry
from tui_bandits.scenario.files import load_scenario
from tui_bandits.scenario.scenario import Scenario

_OUTPUT_TAIL = 2_000


@dataclass(frozen=True)
class Job:
    action: Literal["check", "first-rounds", "replay", "refresh"]
    path: str
    plugins: tuple[str, ...] = ()
    submission: tuple[str, ...] = ()  # plugins that are being graded
    scenario: str | None = None  # for a log
    decimals: int | None = None
    rounds: int = 0
    must_fail: bool = False

    def failures(self) -> list[str]:
        """Do the job here. Empty if it passes."""
        try:
            registry = Registry([*self.plugins, *self.submission])
            files = [str(file) for file in registry.files]
            if problems := [problem for problem in registry.problems if any(file in problem for file in files)]:
                return problems
            if self.action in ("replay", "refresh"):
                return self._replay(registry)
            scenario = load_scenario(self.path, plugins=registry)
            if self.action == "first-rounds":
                found = _first_rounds(scenario, self.rounds)
                return [] if self.must_fail else found
            found = self._check(scenario)
        except InputError as error:
            return [str(error)]
        return ["it is marked as one that must fail, but `check` passes it"] * (not found) if self.must_fail else found

    def failures_within(self, seconds: float) -> list[str]:
        """Do the job in a process of its own. A compiled loop ignores signals, so only that can be stopped."""
        with tempfile.TemporaryDirectory() as folder, Path(folder, "output").open("w+b") as output:
            result = Path(folder, "result.json")
            command = [sys.executable, "-P", "-m", __name__, json.dumps(dataclasses.asdict(self)), str(result)]
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
            try:
                child.wait(seconds)
            except subprocess.TimeoutExpired:
                return [f"it did not finish within the time limit of {seconds:g} s"]
            finally:
                _stop(child)
            if result.exists():
                return list(json.loads(result.read_text(encoding="utf-8")))
            output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_TAIL))
            return [
                f"its process ended early, with status {child.returncode}\n{output.read().decode(errors='replace')}"
            ]

    def _replay(self, registry: Registry) -> list[str]:
        path = Path(self.path)
        if self.action == "refresh":
            header = read_log(path).header
            scenario = Scenario(header.scenario, registry, self.path, path.parent.resolve())
            record(scenario, path, run=header.run, point=header.point)
        verdict = replay(path, self.scenario, plugins=registry, decimals=self.decimals)
        graded = self.scenario is not None
        return [] if verdict and not (graded and verdict.unfair_draws) else [str(verdict)]

    def _check(self, scenario: Scenario) -> list[str]:
        if self.submission and (failures := _ungradable(scenario, self.submission)):
            return failures
        return list(check(scenario, jobs=1 if self.submission else None).failures)


def _first_rounds(scenario: Scenario, rounds: int) -> list[str]:
    return [
        f"{name} violates {standing.claim.name} at round {standing.violation.round}"
        for name, standing in _standings(scenario, rounds)
        if standing.violation
    ]


def _standings(scenario: Scenario, rounds: int) -> Iterator[tuple[str, Standing]]:
    """How each learner's claims stand after the first rounds of its first run."""
    for learner in scenario.learners:
        match = scenario.match(learner.name)
        tracker = Tracker.of(match)
        tracker.feed(Run(match, mode="interpreted").record(rounds))
        yield from ((match.name, standing) for standing in tracker.standings)


def _ungradable(scenario: Scenario, files: tuple[str, ...]) -> list[str]:
    """A submission must not pass by being left out, or by escaping claims: showing too little, or unmet assumptions."""
    registry, origins = scenario.registry, {str(Path(file).resolve()) for file in files}
    offered = [name for group in GROUPS for name in registry.all(group) if registry.origin(group, name) in origins]
    written = json.dumps(scenario.data, default=str, ensure_ascii=False)
    if not any(json.dumps(name, ensure_ascii=False) in written for name in offered):
        return [f"{scenario.label} uses nothing from the submission, which offers: {', '.join(offered) or 'nothing'}"]
    standings = list(_standings(scenario, 2))
    if not standings and not any(learner.expect for learner in scenario.learners):
        return [f"{scenario.label} holds it to nothing; give its learner a `proof`, `claims` or `expect`"]
    graded = {learner.name for learner in scenario.learners if learner.kind in offered}
    met = {s.claim.name for name, s in standings if name not in graded and s.claim.pathwise and not s.obstacle}
    return [
        f"{name}: {s.claim.name} {s.obstacle}"
        for name, s in standings
        if isinstance(s.obstacle, Unshown) or (s.obstacle and name in graded and s.claim.name in met)
    ]


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """End the child, and any workers that it started."""
    if child.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL) if hasattr(os, "killpg") else child.kill()
        child.wait()


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(Job(**json.loads(sys.argv[1])).failures()), encoding="utf-8")
