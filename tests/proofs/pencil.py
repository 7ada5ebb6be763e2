"""The homework algorithms written again in plain NumPy, each with switches for the classic mistakes.

They write records directly, so they can make mistakes that the engine would refuse.
"""

import numpy as np

from tui_bandits import Record, Setting
from tui_bandits.api.quantities import Quantity

AFTER = {"estimate", "cost", "stepped"}


def softmax(x):
    weights = np.exp(x - x.max())
    return weights / weights.sum()


class Learner:
    feedback, sense, restarted = "bandit", "losses", False

    def __init__(self, arms, horizon, bug, params):
        self.K, self.T, self.bug, self.params = arms, horizon, bug, params
        vars(self).update(params)
        self.sums, self.sign = np.zeros(arms), -1 if bug == "sign" else 1
        self.counts, self.epoch_loss, self.expert_cost = np.zeros(arms), 0.0, 0.0

    def one_hot(self, arm, value):
        return np.where(np.arange(self.K) == arm, value, 0.0)

    def add(self, values):
        self.sums = values if self.bug == "overwrite" else self.sums + values

    def estimate(self, arm, value):
        p = self.weight[arm] if self.bug == "p̂" else self.p[arm]
        return self.one_hot(arm, value / {"raw": 1, "twice": p * p}.get(self.bug, p))

    def mixed(self, alpha):
        alpha = 1 - alpha if self.bug == "mixswap" else alpha
        return (1 - alpha) * self.weight + alpha / self.K

    def new_epoch(self):
        self.restarted = self.epoch_loss >= getattr(self, "budget", np.inf)
        if self.restarted:
            self.epoch_loss, self.budget, self.eta, self.sums = 0.0, 4 * self.budget, self.eta / 2, np.zeros(self.K)
        return self.restarted


class Exp3(Learner):
    def choose(self, t):
        self.weight = softmax(-self.sign * self.eta * self.sums)
        return self.weight

    def learn(self, arm, outcomes):
        estimate = self.estimate(arm, outcomes[arm])
        self.add(estimate)
        return {"estimate": estimate, "weight": self.weight}


class Hedge(Exp3):
    feedback = "full"

    def learn(self, arm, outcomes):
        self.add(outcomes)
        return {}


class Gain(Exp3):
    sense = "gains"

    def choose(self, t):
        self.weight = softmax(self.sign * self.eta * self.sums)
        return self.mixed(self.eta if self.bug == "undermix" else self.params.get("alpha", 0.0))


class Clipped(Exp3):
    def choose(self, t):
        if self.new_epoch():
            self.gamma /= 2
        weight = super().choose(t)
        line = {"overclip": self.K * self.gamma, "noclip": 0}.get(self.bug, self.gamma)
        kept = np.maximum(weight, line) if self.bug == "raise" else weight * (weight >= min(line, weight.max()))
        return kept / kept.sum()

    def learn(self, arm, outcomes):
        self.epoch_loss += outcomes[arm]
        shown = {name: getattr(self, name) for name in self.params}
        return super().learn(arm, outcomes) | shown


class Blackbox(Learner):
    def choose(self, t):
        self.rate = self.params.get("eta") or np.sqrt(np.log(self.K) / (1 + self.expert_cost))
        self.weight = softmax(-self.sign * self.rate * self.sums)
        return self.mixed(self.alpha)

    def learn(self, arm, outcomes):
        estimate = self.estimate(arm, outcomes[arm])
        cost = estimate * (1 if self.bug == "unscaled" else self.alpha / self.K)
        self.expert_cost += self.weight @ cost
        self.add(cost)
        return {"estimate": estimate, "cost": cost, "weight": self.weight, "eta": self.rate}


class Barrier(Learner):
    def choose(self, t):
        if self.new_epoch() or t == 1:
            self.next = softmax(-30.0 * np.arange(self.K) * (self.bug == "start"))
        return self.next

    def learn(self, arm, outcomes):
        estimate = self.estimate(arm, outcomes[arm])
        inverse = 1 / self.p + self.sign * (1 if self.bug == "noeta" else self.eta) * estimate
        excess, x = inverse - inverse.min(), 1.0
        while (total := (1 / (excess + x)).sum()) > 1 + 1e-14:
            x += total * (total - 1) / (1 / (excess + x) ** 2).sum()
        self.next = 1 / inverse if self.bug == "divide" else 1 / (excess + x)
        self.next /= self.next.sum()
        self.epoch_loss += outcomes[arm]
        return {"estimate": estimate, "stepped": 1 / inverse} | {name: getattr(self, name) for name in self.params}


class Greedy(Learner):
    sense = "gains"

    def choose(self, t):
        means = np.where(self.counts > 0, self.sums / np.maximum(1, self.counts), 0.5)
        self.prediction = means if self.bug == "unclipped" else means.clip(0, 1)
        tied = self.prediction == (self.prediction.min() if self.bug == "swap" else self.prediction.max())
        explored = np.arange(self.K) < self.K - (self.bug == "skip")
        greedy = tied / (1 if self.bug == "ties" else tied.sum())
        return (1 - self.epsilon) * greedy + self.epsilon * explored / explored.sum()

    def learn(self, arm, outcomes):
        self.sums[arm] += outcomes[arm]
        self.counts[arm] += 1
        return {"prediction": self.prediction}


class Optimist(Learner):
    """UCB, or with no δ the width of LCB."""

    sense = "gains"

    def choose(self, t):
        width = 2 * np.log(2 / self.params.get("delta", 2 / self.T**2))
        self.bonus = np.sqrt(width / np.maximum(self.counts - (self.bug == "stale"), 0)) * (1 + (self.bug == "wide"))
        self.index = self.sums / self.counts + (0 if self.bug == "nowidth" else self.bonus)
        return self.one_hot(t - 1 if t <= self.K else (self.index * (-1 if self.bug == "swap" else 1)).argmax(), 1.0)

    def learn(self, arm, outcomes):
        count = np.maximum(0, self.counts - (self.bug == "opening"))
        self.sums[arm] += outcomes[arm]
        self.counts[arm] += 1
        return {"bonus": self.bonus, "index": self.index, "count": count}


def record_of(kind, bug, params, horizon, outcomes, *, means=None, seed=0):
    """`outcomes(t, pulls, random)` gives each round's row."""
    random = np.random.default_rng(seed)
    arms = len(outcomes(1, np.zeros(100 if means is None else len(means)), np.random.default_rng(0)))
    learner, rows, pulls, epoch_start = kind(arms, horizon, bug, params), [], np.zeros(arms), 1
    with np.errstate(all="ignore"):
        for t in range(1, horizon + 1):
            learner.p = p = learner.choose(t)
            epoch_start = t if learner.restarted else epoch_start
            arm, row = random.choice(arms, p=p / p.sum()), np.array(outcomes(t, pulls, random), dtype=float)
            pulls = pulls + learner.one_hot(arm, 1)
            played = {"t": t, "arm": arm, "outcome": row[arm], "p": p, "outcomes": row, "pulls": pulls}
            rows.append(played | {"epoch_start": epoch_start} | (shown := learner.learn(arm, row)))
    columns = {name: np.array([row[name] for row in rows]).T for name in rows[0]}
    columns |= {"total": columns["outcome"].cumsum(), "arm_totals": columns["outcomes"].cumsum(1)}
    columns["epoch_totals"] = columns["arm_totals"]
    if means is not None:
        gaps = max(means) - np.array(means, dtype=float)
        columns |= {"means": np.outer(means, np.ones(horizon)), "gap_total": gaps[columns["arm"]].cumsum()}
    known = means is not None
    setting = Setting(arms, horizon, kind.sense, feedback=kind.feedback, has_means=known, stationary=known)
    return Record(columns, setting, params, {name: Quantity(name, after=name in AFTER) for name in shown})
