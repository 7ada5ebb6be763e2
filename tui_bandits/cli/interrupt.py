"""Making Ctrl-C end the program, whatever it is doing."""

import os
import signal
import socket
import sys
import threading
import time
from typing import Any

from tui_bandits.files import discard_drafts

_GRACE_SECONDS = 2.0

pressed = threading.Event()


def watch() -> None:
    """KeyboardInterrupt waits for compiled code to return, and a destructor can swallow it. A thread backs it up."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_leave_after_grace, args=(reader,), daemon=True).start()
    sys.unraisablehook = _report_unless_interrupt


def _leave_after_grace(signals: socket.socket) -> None:
    while signal.SIGINT not in signals.recv(64):
        pass
    pressed.set()
    time.sleep(_GRACE_SECONDS)
    discard_drafts()
    os._exit(130)


def _report_unless_interrupt(unraisable: Any) -> None:
    if not (pressed.is_set() or unraisable.exc_type is KeyboardInterrupt):
        sys.__unraisablehook__(unraisable)
