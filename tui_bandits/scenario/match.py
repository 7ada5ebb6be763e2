"""One learner of a scenario in its environment, at one point of the sweep."""

import dataclasses
from collections.abc import Mapping

from tui_bandits.api.algorithm import Algorithm
from tui_bandits.api.component import duplicate
from tui_bandits.api.feedback import Feedback
from tui_bandits.engine.game import Game
from tui_bandits.errors import InputError, brief, located
from tui_bandits.scenario.schema import Learner
from tui_bandits.scenario.stage import Stage


class Match:
    """What the engine plays. Making one checks all that can be checked before round 1."""

    def __init__(self, stage: Stage, learner: Learner, point: Mapping[str, float], place: str) -> None:
        self.stage = stage
        self.learner = learner
        self.name = learner.name
        self.point = dict(point)
        self.reads_best_loss = False
        self._place = f"{place}: learner {brief(learner.name)}"
        with located(self._place):
            self.algorithm: type[Algorithm] = stage.scope.registry.get("algorithms", learner.kind)
            with located("feedback"):
                feedback = stage.feedback or self.algorithm.feedback[0]
                self._feedback = stage.scope.build(Feedback, feedback)
            self.setting = dataclasses.replace(
                stage.setting, feedback=self._feedback.family, cliques=self._feedback.cliques
            )
            self.picks = {t: arm - 1 for t, arm in learner.play.items()}
            if any(arm >= self.setting.arms for arm in self.picks.values()):
                raise InputError(f"play: arms are numbered 1 to {self.setting.arms}")
        self.prototype = self._learner(1)
        """The learner of run 1, started. Only for reading."""
        self.params = self.prototype.params_in_force()
        self.varies_by_run = self.reads_best_loss and stage.environment.random

    def game(self, run: int) -> Game:
        learner = self._learner(run) if self.varies_by_run else duplicate(self.prototype)
        return Game(
            self.setting,
            self.stage.seed,
            duplicate(self.stage.environment),
            learner,
            duplicate(self._feedback),
        )

    def _learner(self, run: int) -> Algorithm:
        def best_loss() -> float:
            self.reads_best_loss = True
            return self.stage.best_loss(run)

        scope = self.stage.scope.within(self.setting)
        scope = dataclasses.replace(scope, names={"Lstar": best_loss, **scope.names})
        with located(self._place):
            return scope.build(Algorithm, self.learner.table)
