"""A scenario in a form that another process, or another machine, can rebuild."""

import functools
import tempfile
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui_bandits.analysis.runs import provenance
from tui_bandits.analysis.runs.scoring import Pulse
from tui_bandits.analysis.runs.tasks import Task
from tui_bandits.errors import InputError
from tui_bandits.files import stamps_of
from tui_bandits.registry import Registry, user_folder
from tui_bandits.scenario.match import Match
from tui_bandits.scenario.scenario import Scenario

Work = Callable[[Match, range, Pulse], Any]
_rebuilding = threading.Lock()


class Matches:
    """Makes the match of each task, keeping the last, and notices a data file that changes meanwhile."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._stamps = stamps_of(scenario.files)
        self._last: Match | None = None

    def of(self, task: Task) -> Match:
        last = self._last
        if last is None or (last.name, last.point) != (task.learner, task.point):
            self._last = last = self.scenario.match(task.learner, task.point)
            for file, stamp in self._stamps.items():
                if stamps_of([file])[file] != stamp:
                    raise InputError(f"{file} changed while the runs were being played; start again")
        return last


@dataclass(frozen=True, eq=False)
class Recipe:
    """It carries the plugin and data files themselves, so an edit made meanwhile reaches no worker."""

    key: str
    data: dict[str, Any]
    label: str
    plugins: list[str]
    files: dict[str, bytes]
    """By their paths below the folder that they are unpacked into."""
    packages: set[str]
    digests: provenance.Fingerprint

    @classmethod
    def of(cls, scenario: Scenario) -> "Recipe":
        packages = {package for match in scenario.matches() for package in provenance.packages_of(match)}
        registry = scenario.registry
        own = [file for file in map(Path.resolve, sorted(user_folder().glob("*.py"))) if file in registry.sources]
        plugins = [_packed(file) for file in [*own, *registry.files]]
        contents = {file: file.read_bytes() for file in scenario.files} | registry.sources
        files = {_packed(file): content for file, content in contents.items()}
        data = scenario.data_with_paths(lambda _, file: _packed(file))
        digests = provenance.package_digests(packages)
        return cls(uuid.uuid4().hex, data, scenario.label, plugins, files, packages, digests)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self.key == other.key


def perform(recipe: Recipe, work: Work, task: Task) -> Any:
    """Do one task in a worker."""
    with _rebuilding:
        match = _rebuilt(recipe)[0].of(task)
    if changed := provenance.differences(recipe.digests, provenance.package_digests(recipe.packages)):
        raise InputError(f"a worker differs in {changed}; install the same versions there and restart it")
    return work(match, task.numbers, lambda rounds: None)


@functools.lru_cache(maxsize=2)
def _rebuilt(recipe: Recipe) -> tuple[Matches, tempfile.TemporaryDirectory[str]]:
    """The folder lasts as long as it is held here."""
    scratch = tempfile.TemporaryDirectory(prefix="tui-bandits-")
    folder = Path(scratch.name).resolve()
    for name, content in recipe.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    registry = Registry([folder / name for name in recipe.plugins], user_plugins=False)
    return Matches(Scenario(recipe.data, registry, recipe.label, folder)), scratch


def _packed(file: Path) -> str:
    """A relative path that keeps the file's name, and its place among its neighbours."""
    return Path(*file.parent.resolve().parts[1:], file.name).as_posix()
