"""A progress bar with the time left, on standard error."""

import datetime
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

_QUIET_SECONDS = 0.4  # a short job shows nothing
_REDRAW_SECONDS = {True: 0.1, False: 10.0}  # on a terminal, and in a log
_WIDTH = 30


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share that is done. The clock starts with its first call."""
    terminal = sys.stderr.isatty()
    first: tuple[float, float] | None = None
    due, drawn = 0.0, False

    def show(share: float) -> None:
        nonlocal first, due, drawn
        now = monotonic()
        if first is None:
            first, due = (now, share), now + max(_QUIET_SECONDS, _REDRAW_SECONDS[terminal])
        if now < due or share <= first[1]:
            return
        left = datetime.timedelta(seconds=round((now - first[0]) * (1 - share) / (share - first[1])))
        bar = ("━" * round(_WIDTH * share)).ljust(_WIDTH, "·")
        line = f"\r{label} {bar} {share:4.0%}  {left} left\x1b[K" if terminal else f"{label} {share:.0%}, {left} left\n"
        print(line, end="", file=sys.stderr, flush=True)
        due, drawn = now + _REDRAW_SECONDS[terminal], True

    try:
        yield show
    finally:
        if drawn and terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
