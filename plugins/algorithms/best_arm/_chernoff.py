import math

from tui_bandits import Averages, bernoulli_kl


def evidence(averages: Averages, better: int, worse: int) -> float:
    """The log-likelihood ratio, for coins, against the two arms having one mean."""
    counts = averages.count[better] + averages.count[worse]
    pooled = float((averages.total[better] + averages.total[worse]) / counts)
    if not 0.0 < pooled < 1.0:
        return 0.0
    return float(
        averages.count[better] * bernoulli_kl(averages.mean(better), pooled)
        + averages.count[worse] * bernoulli_kl(averages.mean(worse), pooled)
    )


def threshold(t: int, delta: float) -> float:
    """The threshold of the paper's experiments, which is lower than the one it proves."""
    return math.log((math.log(t) + 1.0) / delta)
