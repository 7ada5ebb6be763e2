"""What the engine needs in order to play: the contract that a scenario fulfils."""

from collections.abc import Mapping
from typing import Protocol

from tui_bandits.api.setting import Setting
from tui_bandits.engine.game import Game


class Playable(Protocol):
    """One learner in one environment, at one point of a sweep."""

    @property
    def name(self) -> str: ...

    @property
    def setting(self) -> Setting: ...

    @property
    def picks(self) -> Mapping[int, int]:
        """The arm (from 0) that is forced in each of some rounds (from 1)."""

    @property
    def varies_by_run(self) -> bool:
        """Whether `game` depends on the run, as with a hint of that run's L*."""

    def game(self, run: int) -> Game:
        """A new game, before round 1."""
