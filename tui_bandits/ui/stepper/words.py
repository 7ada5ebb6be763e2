"""A round in words."""

import math

import numpy as np

from tui_bandits.api.record import Record
from tui_bandits.api.setting import Setting
from tui_bandits.ui.drawing.numbers import number, share

_NAME_LENGTH = 14


def outcome_word(setting: Setting) -> str:
    return "loss" if setting.sense == "losses" else "gain"


def arm_label(setting: Setting, arm: int) -> str:
    """The number that people use for it, and its name if it has one."""
    name = setting.arm_names[arm] if setting.arm_names else ""
    name = name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"
    return f"{arm + 1:>{len(str(setting.arms))}} {name}".rstrip()


def stock_narration(r: Record) -> str:
    """For a learner that does not tell its own rounds: the draw, and what it declares about that arm."""
    arm, p = int(r.arm), float(r.p[r.arm])
    name = f" ({r.setting.arm_names[arm]})" if r.setting.arm_names else ""
    deed = f"Played arm {arm + 1}{name}" if p == 1 or math.isnan(p) else f"Drew arm {arm + 1}{name} with p = {share(p)}"
    context = f"Context {r.context + 1}. " if "context" in r else ""
    facts = []
    for key, quantity in r.shown.items():
        if quantity.per_arm and quantity.style == "number" and key in r.columns:
            radius = (
                f" ± {number(np.broadcast_to(r[quantity.radius], r.K)[arm])}" if quantity.radius in r.columns else ""
            )
            facts.append(f"{quantity.label} = {number(r[key][arm])}{radius}")
    outcome = f"{'lost' if r.setting.sense == 'losses' else 'gained'} {number(r.outcome)}"
    return f"{context}{deed} and {outcome}." + (f" For that arm, {', '.join(facts[:3])}." if facts else "")
