"""Public names for proofs."""

from tui_bandits.analysis.proofs.check import check
from tui_bandits.analysis.proofs.report import Report
from tui_bandits.api.claim import Claim, Proof, Sides, exceeds, near, shared
from tui_bandits.api.record import NotShown
from tui_bandits.api.rounds import Rounds

__all__ = ["Claim", "NotShown", "Proof", "Report", "Rounds", "Sides", "check", "exceeds", "near", "shared"]
