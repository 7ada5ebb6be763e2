"""Collecting scenarios, recordings and submissions as pytest tests. Loaded only when asked for."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tui_bandits.testing.jobs import Job
from tui_bandits.testing.pytest_plugin import plugin_files

SUBMISSION_SECONDS = 120.0
_SCENARIO = re.compile(rb"^\s*(\[\[?\s*learners?\s*\]|\[environment|environment\s*=|learner\s*=)", re.MULTILINE)
_RECORDING = re.compile(rb'"format":\s*"tui-bandits recording"')
_LOGS = (".csv", ".jsonl")


class Collection:
    """Collects everywhere that pytest looks, or only inside `folders` if there are any."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.suffix not in (".toml", ".jsonl") or not file_path.is_file():
            return None
        if self.folders and not any(map(file_path.is_relative_to, self.folders)):
            return None
        if (submissions := _submissions_folder(parent.config)) and file_path.is_relative_to(submissions):
            return None
        kind, pattern = (ScenarioFile, _SCENARIO) if file_path.suffix == ".toml" else (RecordingFile, _RECORDING)
        with file_path.open("rb") as file:
            return kind.from_parent(parent, path=file_path) if pattern.search(file.read(2**22)) else None

    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        """A submission's own test_*.py or conftest.py must not run in the grader's process."""
        submissions = _submissions_folder(config)
        return True if submissions and collection_path.is_relative_to(submissions) else None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        config = self.config
        must_fail = any(map(self.path.match, config.getini("bandits_must_fail")))
        check = Job("check", str(self.path), plugin_files(config), must_fail=must_fail)
        if folder := _submissions_folder(config):
            for name, job in _graded(folder, check, config.getoption("bandits_decimals")):
                yield JobItem.from_parent(self, name=name, job=job, seconds=SUBMISSION_SECONDS)
            return
        if rounds := config.getini("bandits_first_rounds"):
            yield JobItem.from_parent(
                self, name="first-rounds", job=dataclasses.replace(check, action="first-rounds", rounds=rounds)
            )
        item = JobItem.from_parent(self, name="check", job=check)
        for mark in config.getini("bandits_check_marks"):
            item.add_marker(mark)
        yield item


class RecordingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        refresh = self.config.getoption("bandits_refresh")
        job = Job("refresh" if refresh else "replay", str(self.path), plugin_files(self.config))
        yield JobItem.from_parent(self, name="replay", job=job)


class JobItem(pytest.Item):
    def __init__(self, *, job: Job | str, seconds: float = 0.0, **arguments: Any) -> None:
        """`job` is text where there is nothing to do but fail with it."""
        super().__init__(**arguments)
        self.job, self.seconds = job, self.config.getoption("bandits_timeout") or seconds

    def runtest(self) -> None:
        if isinstance(self.job, str):
            pytest.fail(self.job, pytrace=False)
        if failures := self.job.failures_within(self.seconds) if self.seconds else self.job.failures():
            pytest.fail("\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


def _submissions_folder(config: pytest.Config) -> Path | None:
    folder = config.getoption("bandits_submissions")
    return (config.invocation_params.dir / folder).resolve() if folder else None


def _graded(folder: Path, check: Job, decimals: int | None) -> Iterator[tuple[str, Job | str]]:
    """A job for each plugin or log in the folder, or in one of its subfolders."""
    for entry in sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__"))):
        inside = [path for path in sorted(entry.rglob("*")) if path.is_file()] if entry.is_dir() else [entry]
        inside = [
            path for path in inside if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        ]
        plugins = [str(path) for path in inside if path.suffix.lower() == ".py" and b"hookimpl" in path.read_bytes()]
        logs = [path for path in inside if path.suffix.lower() in _LOGS]
        if plugins:
            yield entry.name, dataclasses.replace(check, submission=tuple(plugins))
        elif not logs:
            yield entry.name, f"{entry} holds no plugin (a .py file with @hookimpl) and no .csv or .jsonl log"
        for log in () if plugins else logs:
            job = Job("replay", str(log), check.plugins, scenario=check.path, decimals=decimals)
            yield log.relative_to(folder).as_posix(), job
