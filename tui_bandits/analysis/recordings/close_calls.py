"""Decisions that two correct programs can take differently: near ties, and weights at a threshold."""

from typing import Any

import numpy as np

from tui_bandits.api.record import Record

NEAR = 1e-9
_SCORES = ("index", "prediction")


def other_decisions(own: Record, logged: Any, error: Any, score_error: float) -> Any:
    """The rounds whose logged p is, to within `error`, what the learner would play on another close call."""
    allowed = np.zeros(len(own), dtype=bool)
    with np.errstate(all="ignore"):
        for name in _SCORES:
            if np.shape(own.columns.get(name)) == logged.shape:
                allowed |= _agree(_other_tie(own.p, own[name], logged, NEAR + 2 * score_error), logged, error)
        if {"threshold", "weight"} <= own.columns.keys():
            allowed |= _agree(_other_clipping(own.p, own.weight, own.threshold, logged), logged, error)
    return allowed


def _agree(p: Any, logged: Any, error: Any) -> Any:
    return (np.abs(p - logged) <= error + NEAR).all(0)


def _other_tie(p: Any, scores: Any, logged: Any, margin: float) -> Any:
    """p with the greedy share split among the arms that the log favours, if they are all nearly best."""
    best = np.take_along_axis(scores, p.argmax(0)[None], axis=0)
    near = np.abs(scores - best) <= margin
    favoured = near & (logged == logged.max(0))
    lowest = p.min(0)
    # Where all arms tie, p does not tell the exploration floor from the greedy share.
    floor = np.where(p.max(0) == lowest, logged.min(0).clip(0.0, lowest), lowest)
    is_greedy = (near | (p == lowest)).all(0)
    return np.where(is_greedy, floor + (1.0 - len(p) * floor) * favoured / favoured.sum(0), np.nan)


def _other_clipping(p: Any, weights: Any, threshold: Any, logged: Any) -> Any:
    near = np.abs(weights - threshold) <= NEAR * threshold
    kept = np.where(near, logged > 0.0, p > 0.0) * weights
    return np.where(near.any(0), kept / kept.sum(0), np.nan)
