from tui_bandits import Algorithm, Environment, Feedback, Floats, Now, Seen, hookimpl


class Bandit(Feedback):
    """The learner sees the outcome of the arm that it played, at once."""

    def reveal(self, now: Now, seen: Seen, p: Floats, environment: Environment, learner: Algorithm) -> None:
        learner.learn(seen)


@hookimpl
def tui_bandits_feedback() -> list[type[Feedback]]:
    return [Bandit]
