"""A folder of results: saved piece by piece, so that it can be resumed and read back.

Format 1 is `manifest.json`, and `parts/KEY/ENTRY-FIRST.npz` with the scores of the runs from FIRST on.
KEY is a digest of the inputs, so parts of different inputs never meet, even if two commands share the folder.
"""

import dataclasses
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tui_bandits import limits
from tui_bandits.analysis.runs import provenance
from tui_bandits.analysis.runs.entry import Entry
from tui_bandits.analysis.runs.scoring import Scores
from tui_bandits.analysis.shapes import checked
from tui_bandits.errors import InputError, located
from tui_bandits.files import read_text, refuse_unwritable, replacing, write_text
from tui_bandits.scenario.files import scenario_text
from tui_bandits.scenario.scenario import Scenario

FORMAT = 1
FILES = (
    *("parts", "resolved.toml", "summary.md", "summary.tex"),
    *(f"{table}.{suffix}" for table in ("summary", "runs", "curves", "rates") for suffix in ("csv", "parquet")),
    "manifest.json",
)
"""All that a store may write. Nothing else in its folder is touched."""
_MANIFEST_BYTES = 2**32
_GROUPS = ("values", "curves", "params")


@dataclasses.dataclass(frozen=True)
class Manifest:
    format: int
    title: str
    runs: int
    versions: dict[str, str]
    inputs: provenance.Fingerprint
    entries: list[Entry]

    def __post_init__(self) -> None:
        axes = {tuple(entry.point) for entry in self.entries}
        sound = all(entry.columns and 1 <= entry.horizon <= limits.HORIZON for entry in self.entries)
        if not (1 <= self.runs <= limits.RUNS and len(axes) == 1 and sound):
            raise InputError("its sizes do not agree")


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.title, self.runs, self.entries = manifest.title, manifest.runs, manifest.entries
        key = provenance.digest(json.dumps(manifest.inputs, sort_keys=True).encode())[:16]
        self._parts = folder / "parts" / key
        self._unwritten: Scenario | None = None

    @classmethod
    def open(cls, folder: Path) -> "Store":
        path = folder / "manifest.json"
        try:
            manifest = json.loads(read_text(path, _MANIFEST_BYTES))
            if manifest["format"] > FORMAT:
                raise InputError(f"{folder} was written by a later version of tui-bandits")
            with located(f"{path} is damaged"):
                return cls(folder, checked(Manifest, manifest))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{path} is damaged, or was not written by tui-bandits") from None

    @classmethod
    def claim(
        cls, folder: Path, scenario: Scenario, entries: list[Entry], inputs: provenance.Fingerprint, overwrite: bool
    ) -> "Store":
        """The store to resume, or a new one. Nothing is written or removed before the first part is saved."""
        if scenario.registry.added:
            raise InputError("stored results cannot be tied to a plugin added from Python; put it in a file")
        refuse_unwritable(folder, folder=True)
        if taken := [name for name in FILES if os.path.lexists(folder / name)]:
            _refuse_own_input(folder, taken, scenario)
            try:
                return cls._resumed(folder, taken, inputs)
            except InputError as error:
                if not overwrite:
                    raise InputError(f"{error}; choose another folder, or replace them with --overwrite") from None
        store = cls(folder, Manifest(FORMAT, scenario.title, scenario.runs, provenance.versions(), inputs, entries))
        store._unwritten = scenario
        return store

    @classmethod
    def _resumed(cls, folder: Path, taken: list[str], inputs: provenance.Fingerprint) -> "Store":
        if "manifest.json" not in taken:
            raise InputError(f"{folder} already holds files that results would replace ({', '.join(taken)})")
        store = cls.open(folder)
        if changed := provenance.differences(store.manifest.inputs, inputs):
            raise InputError(f"{folder} holds results from before a change to {changed}")
        return store

    def saved(self, index: int) -> int:
        """How many runs of an entry are saved, up to the first part that is missing or damaged."""
        return 0 if self._unwritten else sum(scores.runs for scores in self._chain(index, self.runs))

    def parts(self, index: int, runs: int | None = None) -> Iterator[Scores]:
        """The scores of an entry's first `runs`, by default all."""
        done, wanted = 0, self.runs if runs is None else runs
        for scores in self._chain(index, wanted):
            done += scores.runs
            if done <= wanted:  # or another command is writing here too
                yield scores
        if done != wanted:
            raise InputError(
                f"the results in {self.folder} are unfinished: {self.entries[index].learner} has {done:,} of "
                f"{self.runs:,} runs; repeat the command that began them"
            )

    def _chain(self, index: int, runs: int) -> Iterator[Scores]:
        done = 0
        while done < runs and (scores := _read_part(self._part(index, done + 1))):
            if any(curve.shape[1] != len(self.entries[index].rounds) for curve in scores.curves.values()):
                raise InputError(f"{self.folder / 'manifest.json'} is damaged: it does not agree with the parts")
            done += scores.runs
            yield scores

    def save(self, index: int, first: int, scores: Scores) -> None:
        if self._unwritten:
            self._start_afresh(self._unwritten)
            self._unwritten = None
        arrays = {f"{group}.{name}": array for group in _GROUPS for name, array in getattr(scores, group).items()}
        with replacing(self._part(index, first)) as draft:
            np.savez(draft, runs=scores.runs, pulls=scores.pulls, **arrays)

    def _part(self, index: int, first: int) -> Path:
        return self._parts / f"{index + 1}-{first}.npz"

    def _start_afresh(self, scenario: Scenario) -> None:
        try:
            for part in (self.folder / "parts").glob("[0-9a-f]" * 16):
                shutil.rmtree(part)
            for name in FILES[1:]:
                (self.folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot clear {self.folder}: {error.strerror}") from None
        write_text(
            self.folder / "manifest.json", json.dumps(dataclasses.asdict(self.manifest), default=provenance.plain)
        )
        versions = "".join(f"# {name} {version}\n" for name, version in self.manifest.versions.items())
        write_text(self.folder / "resolved.toml", f"{versions}\n{scenario_text(scenario, self.folder)}")


def _read_part(path: Path) -> Scores | None:
    try:
        with path.open("rb") as stream, np.load(stream) as saved:
            names = [key.partition(".") for key in saved]
            groups = ({name: saved[f"{g}.{name}"] for g, _, name in names if g == group} for group in _GROUPS)
            values, curves, params = groups
            return Scores(int(saved["runs"]), values, curves, params, saved["pulls"])
    except Exception:  # zipfile and NumPy have a dozen ways to say that a file is damaged
        return None


def _refuse_own_input(folder: Path, taken: list[str], scenario: Scenario) -> None:
    read = {file.resolve() for file in scenario.files}
    for name in taken:
        if (folder / name).resolve() in read:
            raise InputError(f"results would replace {folder / name}, which the scenario reads; choose another folder")
