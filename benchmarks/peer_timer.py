"""Times other libraries. It runs in their own environment, and answers one JSON line for each that it reads."""

import contextlib
import json
import random
import sys
import time
import warnings

import numpy as np

FEATURES, CONTEXTS = 10, 512
SECONDS, ROUNDS_AN_ARM = 0.15, 2_000  # river's Exp3 overflows on much longer runs


def river(make):
    def player(means):
        from river import bandit, proba

        policy, arms = make(bandit, proba), list(range(len(means)))

        def play(_):
            arm = policy.pull(arms)
            policy.update(arm, int(random.random() < means[arm]))

        return play

    return player


def smpybandits(name):
    def player(means):
        import scipy.special

        scipy.special.btdtri = scipy.special.betaincinv  # the name that SMPyBandits knows it by
        from SMPyBandits import Policies

        policy = getattr(Policies, name)(len(means))
        policy.startGame()

        def play(_):
            arm = policy.choice()
            policy.getReward(arm, int(random.random() < means[arm]))

        return play

    return player


def banditlab(contextual):
    def player(means):
        from mab_framework import OnlineRidgeRegression, algorithms

        generator, arms = np.random.default_rng(0), len(means)
        if contextual:
            policy = algorithms.UCBAlgorithm(arms, OnlineRidgeRegression(FEATURES))
            contexts = generator.dirichlet(np.full(FEATURES, 0.3), CONTEXTS)
            chances = (contexts @ generator.random((FEATURES, arms))).tolist()
        else:
            policy, contexts, chances = (
                algorithms.NonContextualTSBandit(arms),
                np.ones((CONTEXTS, 1)),
                [means] * CONTEXTS,
            )

        def play(t):
            context = contexts[t % CONTEXTS]
            arm = policy.select_arm(context)
            gain = int(random.random() < chances[t % CONTEXTS][arm])
            policy.update([{"action": arm, "reward": gain, "context": context}])

        return play

    return player


PEERS = {
    "river UCB": river(lambda bandit, _: bandit.UCB(delta=1, seed=1)),
    "river Exp3": river(lambda bandit, _: bandit.Exp3(gamma=0.05, seed=1)),
    "river ε-greedy": river(lambda bandit, _: bandit.EpsilonGreedy(0.1, seed=1)),
    "river Thompson": river(lambda bandit, proba: bandit.ThompsonSampling(proba.Beta(), seed=1)),
    "SMPyBandits KL-UCB": smpybandits("klUCB"),
    "SMPyBandits Tsallis-INF": smpybandits("TsallisInf"),
    "banditlab Thompson": banditlab(contextual=False),
    "banditlab LinUCB": banditlab(contextual=True),
}


def nanoseconds(play, arms):
    """The best of three stretches, after the rounds in which a policy tries each arm once."""
    t, opening, times = 0, time.process_time(), []
    while t < arms + 2 and time.process_time() - opening < 3:
        play(t := t + 1)
    for _ in range(3):
        first, start = t, time.process_time()
        while time.process_time() - start < SECONDS and t - first < ROUNDS_AN_ARM * arms:
            for _ in range(1 + min(200, (t - first) // 4)):
                play(t := t + 1)
        times.append((time.process_time() - start) / (t - first) * 1e9)
    return min(times)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        peer, means = json.loads(line)
        with contextlib.redirect_stdout(None):
            answer = nanoseconds(PEERS[peer](means), len(means))
        print(json.dumps(answer), flush=True)
