import os
from typing import NamedTuple

import pytest
from hypothesis import settings

from tui_bandits.cli import main
from tui_bandits.registry import Registry

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    # Neither the user's plugins nor their cache; the tests' own cache lasts between test runs.
    os.environ["TUI_BANDITS_CONFIG"] = str(config.rootpath / ".pytest_cache" / "no-config")
    os.environ.setdefault("TUI_BANDITS_CACHE", str(config.rootpath / ".pytest_cache" / "compiled"))


@pytest.fixture(scope="session")
def registry():
    return Registry()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: cli("run", path, "--json")."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return call
