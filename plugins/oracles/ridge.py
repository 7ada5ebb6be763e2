from tui_bandits import Floats, Now, Oracle, RidgeModels, Seen, hookimpl, param, shows


class Ridge(Oracle):
    """Online ridge regression on the features, one model for each arm, clipped to [0, 1]."""

    penalty: float = param(1, above=0, symbol="λ", help="weight of the squared norm")
    clip: bool = param(True, help="keep predictions in [0, 1]")

    def start(self, arms: int) -> None:
        self.models = RidgeModels(self.scope.setting, self.penalty)

    @shows("unclipped", style="hidden")
    def unclipped(self) -> bool:
        return not self.clip

    def predict(self, now: Now, gains: Floats) -> None:
        self.models.predict(now.features, gains)
        if self.clip:
            for arm in range(self.arms):
                gains[arm] = min(1.0, max(0.0, gains[arm]))

    def learn(self, seen: Seen) -> None:
        self.models.fit(seen.arm, seen.features, seen.gain)


@hookimpl
def tui_bandits_oracles() -> list[type[Oracle]]:
    return [Ridge]
