"""Opening what the command line names: a scenario or a recording."""

import functools

from tui_bandits.analysis.recordings.recording import is_recording
from tui_bandits.errors import InputError
from tui_bandits.ui.stepper.live import Live
from tui_bandits.ui.stepper.live_screen import LiveStepper
from tui_bandits.ui.stepper.recorded import Recorded
from tui_bandits.ui.stepper.screen import Stepper
from tui_bandits.ui.stepper.subject import Origin, Subject


def open_subject(origin: Origin) -> Subject:
    subject = Recorded(origin) if is_recording(origin.source) else Live.open(origin)
    if origin.round and origin.round > subject.last_round:
        raise InputError(f"--round {origin.round}: {origin.source} has {subject.last_round:,} rounds")
    return subject


def stepper_for(origin: Origin) -> Stepper:
    return (Stepper if is_recording(origin.source) else LiveStepper)(functools.partial(open_subject, origin))
