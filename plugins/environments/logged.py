import importlib.resources
import math
from typing import Any, ClassVar

import numpy as np

from tui_bandits import (
    DataEnvironment,
    Environment,
    Floats,
    InputError,
    Now,
    categories_param,
    features_of,
    frozen,
    hookimpl,
    listing,
    outcomes_of,
    param,
    rescale_param,
    show,
)

_GAINS = ("reward", "gain", "click")
_LOSSES = ("loss", "cost")
_PROPENSITIES = ("propensity", "propensity_score", "pscore", "probability", "prob", "p")


def _sum(label: str) -> Any:
    return show(label, style="hidden", summary=True, after=True)


class Logged(DataEnvironment):
    """A log of (context, arm, outcome, propensity), replayed by rejection.

    The learner chooses at each row in turn. The row becomes a round if it holds the arm chosen and
    a coin of bias c/q comes up, where q is its propensity and c the least in the log. Every arm is
    then kept with the same chance c, so the rounds are distributed as live ones would be. The run
    ends with the log. Every row read, kept or not, adds to the inverse propensity estimate.
    """

    hindsight = False
    example: ClassVar = {"file": str(importlib.resources.files("tui_bandits_scenarios") / "data" / "offers.csv")}

    file: str = param(help="the path of a CSV, TSV, Parquet, xlsx or NumPy file")
    arm: Any = param(None, help="the column of arms played; by default the one named arm or action")
    gains: Any = param(None, help="the column of gains; by default the one named reward, gain or click")
    losses: Any = param(None, help="the column of losses, instead; by default the one named loss or cost")
    propensity: Any = param(None, help="the column of the chances with which those arms were played")
    uniform: bool = param(False, help="the arms were played uniformly at random, so there is no such column")
    categories: Any = categories_param()
    rescale: Any = rescale_param()

    # Prefixed, since a learner's quantity would hide one of the same name.
    log_rows: int = show("log rows read", summary=True, after=True)
    log_weight: float = show("weight p/q", help="the learner's chance of the logged arm, over its propensity")
    log_squares: float = _sum("Σ outcome², over rounds")
    log_weights: float = _sum("Σ weight")
    log_weight_squares: float = _sum("Σ weight²")
    log_weighted: float = _sum("Σ weight·outcome")
    log_weighted_squares: float = _sum("Σ (weight·outcome)²")

    def start(self) -> None:
        with self.reading(self.file) as table:
            self._read(table)
        self.size = len(self.played)
        # Long enough that the log all but surely ends first.
        expected = self.size * self.least
        self.length = max(self.arms, min(self.size, math.ceil(expected + 5 * math.sqrt(expected)) + 5))
        self.features, self.contexts = self.examples.size, self.examples.contexts
        self.log_rows, self.chance = 0, 0.0
        self.log_weight = self.log_weights = self.log_weight_squares = 0.0
        self.log_squares = self.log_weighted = self.log_weighted_squares = 0.0

    def _read(self, table: Any) -> None:
        arm = table.role("arm", self.arm, ("arm", "action"))
        if self.losses is None and self.gains is None:
            outcome = table.role("gains", None, _GAINS + _LOSSES, ", or set `losses`")
            self.sense = "losses" if outcome.name.lower() in _LOSSES else "gains"
        else:
            written = self.losses_or_gains(self.losses, self.gains)
            outcome = table.role(self.sense, written, ())
        if self.uniform and self.propensity is not None:
            raise InputError("give either `propensity` or uniform = true")
        fix = ", or set uniform = true if the arms were played uniformly at random"
        taken = [arm, outcome] + (
            [] if self.uniform else [table.role("propensity", self.propensity, _PROPENSITIES, fix)]
        )
        if len(set(taken)) < len(taken):
            raise InputError("the arm, the outcome and the propensity each need a column of their own")
        columns = table.choose(self.columns, self.ignore, taken=taken, features=True)

        self.arm_names, self.played = arm.arms()
        self.arms = len(self.arm_names)
        outcomes, rescaling = outcomes_of([outcome], self.rescale)
        self.outcomes = frozen(outcomes[:, 0])
        self.chances = frozen(np.full(len(table), 1 / self.arms) if self.uniform else _propensities(taken[2]))
        self.least = min(float(self.chances.min()), 1 / self.arms)
        self._check_propensities()
        self.examples, made = features_of(table, columns, self.categories)
        self.note = table.note(
            f"the arms are the {self.arms:,} values in {arm}: {listing(self.arm_names)}",
            f"{self.sense} from {outcome}, propensities {'uniform' if self.uniform else f'from {taken[2]}'}",
            rescaling,
            made,
            f"the least propensity is {self.least:.3g}, so replay keeps about {len(table) * self.least:,.0f} rows",
        )

    def _check_propensities(self) -> None:
        """Each arm's rows, weighted by 1/q, should stand for the whole log, or no estimate is right.

        The allowance is Bernstein's inequality at a chance of 10⁻⁶, and 5% for rounded propensities.
        """
        rows, least = len(self.played), self.chances.min()
        shares = np.bincount(self.played, 1 / self.chances) / rows
        noise = math.log(2e6 * self.arms) / (rows * least)
        worst = int(np.abs(shares - 1).argmax())
        if abs(shares[worst] - 1) > 0.05 + math.sqrt(2 * noise * (1 - least)) + 2 * noise / 3:
            raise InputError(
                f"the propensities do not fit the log: weighted by them, the rows of arm {self.arm_names[worst]!r} "
                f"stand for {shares[worst]:.0%} of it, not 100%. Each must be the chance of its row's arm, "
                "and every arm must have had some chance in every row"
            )

    def offer(self, now: Now) -> None:
        if self.log_rows < self.size:
            self.examples.offer(now, self.log_rows)

    def react(self, now: Now, p: Floats) -> None:
        if self.log_rows < self.size:
            self.chance = p[self.played[self.log_rows]]

    def accepts(self, now: Now, arm: int) -> bool:
        row = self.log_rows
        if row == self.size:
            now.stop()
            return False
        self.log_rows += 1
        matches, outcome = arm == self.played[row], float(self.outcomes[row])
        if math.isnan(self.chance):  # the learner only samples; whether it matched has the same mean
            self.chance = 1.0 if matches else 0.0
        self.log_weight = self.chance / self.chances[row]
        self.log_weights += self.log_weight
        self.log_weight_squares += self.log_weight * self.log_weight
        self.log_weighted += self.log_weight * outcome
        self.log_weighted_squares += (self.log_weight * outcome) * (self.log_weight * outcome)
        if not matches or self.luck.uniform(row + 1, 0) * self.chances[row] >= self.least:
            return False
        self.log_squares += outcome * outcome
        return True

    def outcome(self, now: Now, arm: int) -> float:
        row = self.log_rows - 1
        return float(self.outcomes[row]) if arm == self.played[row] else math.nan


def _propensities(column: Any) -> Floats:
    chances: Floats = column.numbers()
    column.refuse((chances < 1e-12) | (chances > 1), "is no propensity: it must be above 0 (10⁻¹²) and at most 1")
    return chances


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Logged]
