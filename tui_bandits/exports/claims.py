"""Public names."""

from tui_bandits.api.claim import Claim, Proof, Sides, exceeds, near, shared
from tui_bandits.api.record import NotShown
from tui_bandits.api.rounds import Rounds

__all__ = ["Claim", "NotShown", "Proof", "Rounds", "Sides", "exceeds", "near", "shared"]
