import numpy as np

from tui_bandits import Floats, InputError, Now, Oracle, Seen, hookimpl, param, shows


class Table(Oracle):
    """One running mean for each context and arm, clipped to [0, 1] unless `clip` is false."""

    merges_contexts = False

    initial: float = param(0.5, help="the prediction for a context and arm not yet seen")
    clip: bool = param(True, help="keep predictions in [0, 1]")

    def start(self, arms: int) -> None:
        setting = self.scope.setting
        if setting.features and not setting.contexts and not self.merges_contexts:
            raise InputError('the table oracle needs finitely many contexts; use oracle = "ridge"')
        shape = (1 if self.merges_contexts else max(1, setting.contexts), arms)
        self.counts, self.sums, self.means = np.zeros(shape), np.zeros(shape), np.full(shape, self.initial)
        self.shown_row, self.fits_since, self.last_fitted = -1, 0, 0

    @shows("unclipped", style="hidden")
    def unclipped(self) -> bool:
        return not (self.clip and 0.0 <= self.initial <= 1.0)

    def predict(self, now: Now, gains: Floats) -> None:
        row = 0 if self.merges_contexts else now.context
        for arm in range(self.arms):
            gains[arm] = self.means[row, arm]

    def predict_again(self, now: Now, gains: Floats) -> int:
        row, changed = 0 if self.merges_contexts else now.context, self.last_fitted
        if row == self.shown_row and self.fits_since <= 1:
            gains[changed] = self.means[row, changed]
        else:
            self.predict(now, gains)
            changed = -1
        self.shown_row, self.fits_since = row, 0
        return changed

    def learn(self, seen: Seen) -> None:
        self.fits_since, self.last_fitted = self.fits_since + 1, seen.arm
        cell = 0 if self.merges_contexts else seen.context, seen.arm
        self.counts[cell] += 1.0
        self.sums[cell] += seen.gain
        mean = self.sums[cell] / self.counts[cell]
        self.means[cell] = mean if 0.0 <= mean <= 1.0 or not self.clip else 0.0 if mean < 0.0 else 1.0


class Blind(Table):
    """The table oracle with all contexts merged: one running mean for each arm."""

    merges_contexts = True


@hookimpl
def tui_bandits_oracles() -> list[type[Oracle]]:
    return [Table, Blind]
