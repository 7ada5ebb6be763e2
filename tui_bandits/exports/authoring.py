"""Public names: recordings, and testing a plugin."""

from tui_bandits.analysis.recordings.recording import open_recording
from tui_bandits.analysis.recordings.replay import replay
from tui_bandits.analysis.recordings.writer import record
from tui_bandits.testing.conformance import assert_conforms, conformance

__all__ = ["assert_conforms", "conformance", "open_recording", "record", "replay"]
