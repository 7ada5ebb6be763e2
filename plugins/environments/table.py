from typing import Any

from tui_bandits import Environment, InputError, Now, hookimpl, param, per_row


class Table(Environment):
    """Outcomes fixed in advance: one row for each round and one column for each arm."""

    random = False

    losses: Any = param(None, help="rows typed inline")
    gains: Any = param(None, help="the gains, instead")
    repeat: bool = param(False, help="start again from the first row after the last")

    def start(self) -> None:
        self.rows = per_row(self.scope, self.losses_or_gains(self.losses, self.gains), self.sense, "row")
        self.length, self.arms = self.rows.shape
        if self.horizon > self.length and not self.repeat:
            raise InputError(
                f"the horizon is {self.horizon:,} but the table has {self.length:,} rows; "
                "lower it, or set repeat = true"
            )
        self.row = -1

    def offer(self, now: Now) -> None:
        self.row = self.row + 1 if self.row + 1 < self.length else 0

    def outcome(self, now: Now, arm: int) -> float:
        return float(self.rows[self.row, arm])


@hookimpl
def tui_bandits_environments() -> list[type[Environment]]:
    return [Table]
