"""The facts of a problem that are known before round 1."""

from dataclasses import dataclass
from typing import Literal

Sense = Literal["losses", "gains"]


@dataclass(frozen=True)
class Setting:
    arms: int
    horizon: int
    sense: Sense = "losses"
    environment: str = ""
    feedback: str = "bandit"  # the feedback model's family
    cliques: int = 0  # under graph feedback, how many groups of arms that all see each other cover them
    bounded: bool = True  # every outcome lies in [0, 1]
    sigma: float = 0.5  # the noise about the means is σ-sub-Gaussian
    has_means: bool = False
    stationary: bool = False  # each arm has one mean for the whole run
    stochastic: bool = False  # outcomes are independent draws about means fixed by arm and context
    reactive: bool = False  # outcomes depend on the learner
    hindsight: bool = True  # the outcomes of arms not played are known
    contexts: int = 0  # how many values `now.context` takes
    features: int = 0  # the length of `now.features`
    experts: int = 0  # the rows of `now.advice`
    sleeping: bool = False  # `now.awake` varies
    arm_names: tuple[str, ...] = ()
    phase_ends: tuple[int, ...] = ()

    @property
    def contextual(self) -> bool:
        return self.contexts > 0 or self.features > 0
