"""A round in words."""

import math

import numpy as np

from tui_bandits.api.quantities import Quantity
from tui_bandits.api.record import Record
from tui_bandits.api.setting import Setting
from tui_bandits.ui.drawing.numbers import number, share

_NAME_LENGTH = 14
_FEEDBACK = {
    "delayed": "The learner is told once the delay is over.",
    "batched": "The learner is told when the batch ends.",
    "graph": "It also sees that arm's neighbours.",
    "full": "It sees every arm's outcome.",
}


def outcome_word(setting: Setting) -> str:
    return "loss" if setting.sense == "losses" else "gain"


def arm_label(setting: Setting, arm: int) -> str:
    """The number that people use for it, and its name if it has one."""
    name = setting.arm_names[arm] if setting.arm_names else ""
    name = name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"
    return f"{arm + 1:>{len(str(setting.arms))}} {name}".rstrip()


def concerns_own_draw(quantity: Quantity, setting: Setting) -> bool:
    """Under other feedback, what is worked out afresh each round may be about another round or arm."""
    return setting.feedback == "bandit" or not quantity.per_round


def stock_narration(r: Record) -> str:
    """For a learner that does not tell its own rounds: the draw, and what it declares about that arm."""
    setting, arm, p = r.setting, int(r.arm), float(r.p[r.arm])
    name = f"arm {arm + 1}" + (f" ({setting.arm_names[arm]})" if setting.arm_names else "")
    deed = f"Played {name}" if p == 1 or math.isnan(p) else f"Drew {name} with p = {share(p)}"
    sentences = [f"Context {r.context + 1}."] if "context" in r else []
    sentences.append(f"{deed} and {'lost' if setting.sense == 'losses' else 'gained'} {number(r.outcome)}.")
    if setting.feedback in _FEEDBACK:
        sentences.append(_FEEDBACK[setting.feedback])
    facts = []
    for key, quantity in r.shown.items():
        if quantity.per_arm and quantity.style == "number" and key in r and concerns_own_draw(quantity, setting):
            facts.append(f"{quantity.label} = {number(r[key][arm])}")
            if quantity.radius in r.columns:
                facts[-1] += f" ± {number(np.broadcast_to(r[quantity.radius], r.K)[arm])}"
    return " ".join(sentences + [f"For that arm, {', '.join(facts[:3])}."] * bool(facts))
