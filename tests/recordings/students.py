"""The homework algorithms as a student would write them, sharing no code with the product.

Each is a generator that yields p and is sent (arm, losses). `bug` plants one mistake.
"""

import math

import numpy as np


def softmax(scores):
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


def exp3(K, T, bug, eta=None):
    eta = (eta or math.sqrt(2 * math.log(K) / (T * K))) * (1.02 if bug == "rate" else 1)
    sums = np.zeros(K)
    while True:
        arm, losses = yield (p := softmax(-eta * sums))
        sums[arm] += losses[arm] / (1 if bug == "raw" else p[arm])


def hedge(K, T, bug):
    sums = np.zeros(K)
    while True:
        _, losses = yield softmax(-math.sqrt(2 * math.log(K) / T) * sums)
        sums = losses if bug == "overwrite" else sums + losses


def exp3_gain(K, T, bug, eta=None, naive=False):
    eta = eta or min(math.sqrt(math.log(K) / (T * K)), 1 / (2 * K))
    alpha, sums = 0 if naive else eta * K, np.zeros(K)
    while True:
        weights = softmax(eta * sums)
        arm, losses = yield (p := (1 - alpha) * weights + alpha / K)
        sums[arm] += (1 - losses[arm]) / (weights if bug == "weight" else p)[arm]


def blackbox(K, T, bug, tuning="small-loss"):
    plain = tuning == "plain"
    alpha = min(1, math.sqrt(2 * K) * (math.log(K) / T) ** 0.25 if plain else (K * math.log(K) / T) ** (1 / 3))
    costs, own = np.zeros(K), 0.0
    while True:
        weights = softmax(-math.sqrt(2 * math.log(K) / T if plain else math.log(K) / (1 + own)) * costs)
        arm, losses = yield (p := (1 - alpha) * weights + alpha / K)
        cost = (1 if bug == "unscaled" else alpha / K) * losses[arm] / p[arm]
        costs[arm] += cost
        own += weights[arm] * cost


def log_barrier(K, T, bug, eta=None):
    budget, spent, eta = math.inf if eta else 4 * K * math.log(T), 0.0, eta or 0.5
    p = np.full(K, 1 / K)
    while True:
        arm, losses = yield p
        inverse = 1 / p
        inverse[arm] += eta * losses[arm] / p[arm]
        shift = inverse.min() - 1
        while bug != "divide" and (excess := (1 / (inverse - shift)).sum() - 1) > 1e-14:
            shift -= excess / ((inverse - shift) ** -2).sum()
        p = 1 / (inverse - (0 if bug == "divide" else shift))
        p, spent = p / p.sum(), spent + losses[arm]
        if spent >= budget:
            p, spent, eta, budget = np.full(K, 1 / K), 0.0, eta / 2, budget * (1 if bug == "budget" else 4)


def clipped_exp3(K, T, bug, eta=None, gamma=None):
    budget, spent = math.inf if eta else 2 * K * math.log(K), 0.0
    eta, gamma, sums = eta or 1 / (2 * K), gamma or 1 / (2 * K), np.zeros(K)
    while True:
        weights = softmax(-eta * sums)
        kept = weights * (weights >= gamma * {"noclip": 0, "overclip": 1.5}.get(bug, 1))
        arm, losses = yield (p := kept / kept.sum())
        sums[arm] += losses[arm] / (weights if bug == "weight" else p)[arm]
        spent += losses[arm]
        if spent >= budget:
            sums, spent, eta, gamma, budget = np.zeros(K), 0.0, eta / 2, gamma / 2, budget * 4


def ucb(K, T, bug, delta=None):
    """Ties go to the last arm, which is neither of the product's two rules."""
    width = 2 * math.log(2 / (delta or 1 / (K * T**2))) * (4 if bug == "wide" else 1)
    counts, sums = np.zeros(K), np.zeros(K)
    while True:
        index = sums / counts + np.sqrt(width / counts) if counts.all() else None
        arm, losses = yield np.eye(K)[counts.argmin() if index is None else K - 1 - index[::-1].argmax()]
        counts[arm] += 1
        sums[arm] += 1 - losses[arm]


def epsilon_greedy(K, T, bug, epsilon):
    counts, sums = np.zeros(K), np.zeros(K)
    while True:
        means = np.where(counts > 0, sums / np.maximum(counts, 1), 0.5)
        best = means == means.max() if bug == "ties" else np.eye(K)[means.argmax()]
        arm, losses = yield (1 - epsilon) * best + epsilon / K
        counts[arm] += 1
        sums[arm] += 1 - losses[arm]


PROGRAMS = {
    "exp3": exp3,
    "hedge": hedge,
    "exp3-gain": exp3_gain,
    "exp3-gain-naive": lambda K, T, bug, **params: exp3_gain(K, T, bug, naive=True, **params),
    "blackbox": blackbox,
    "log-barrier": log_barrier,
    "clipped-exp3": clipped_exp3,
    "ucb": ucb,
    "lcb": lambda K, T, bug: ucb(K, T, bug, delta=2 / T**2),
    "epsilon-greedy": epsilon_greedy,
}


def student_rows(learner, means, horizon, *, seed=0, bug=None, outcomes="coins"):
    """Rows of t, arm (from 1), loss, p; for hedge, every loss too."""
    random, means = np.random.default_rng(seed), np.array(means)
    params = {name: value for name, value in learner.items() if name != "kind"}
    program = PROGRAMS[learner["kind"]](len(means), horizon, bug, **params)
    p, rows = next(program), []
    for t in range(1, horizon + 1):
        u = random.random(len(means))
        losses = {"coins": 1.0 * (u < means), "constant": means, "spread": u ** (1 / (means + 1e-9) - 1)}[outcomes]
        arm = int(np.searchsorted(np.cumsum(p), random.random() * p.sum(), side="right"))
        rows.append([t, arm + 1, losses[arm], *p, *(losses if learner["kind"] == "hedge" else ())])
        p = program.send((arm, losses))
    return np.array(rows)


def write_rows(path, rows, arms, form="%.4f"):
    names = [f"{name}_{arm + 1}" for name in ("p", "outcomes") for arm in range(arms)][: rows.shape[1] - 3]
    forms = ["%d", "%d"] + [form] * (rows.shape[1] - 2)
    np.savetxt(path, rows, forms, ",", header=",".join(["t", "arm", "outcome", *names]), comments="")
    return path


def scenario_for(learner, arms, horizon):
    """Its means are not those that the student used: only the learner, K, T and the sense may matter."""
    return {"horizon": horizon, "environment": {"kind": "bernoulli", "losses": [0.5] * arms}, "learner": [learner]}
