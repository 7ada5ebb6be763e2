"""Compiling several loops at once. Numba keeps to one core, so other processes fill the cache on disk."""

import contextlib
import pickle
import subprocess
import sys
from collections.abc import Iterable

from tui_bandits.engine.compiler.layout import Layout, is_portable
from tui_bandits.engine.compiler.machine import is_cached, kernel_for

_MOST_PROCESSES = 8  # each takes about 250 MB
_WORKER = f"from {__name__} import _work; _work()"


def compile_together(layouts: Iterable[Layout], cores: int) -> None:
    """Whatever a worker fails to do, `kernel_for` does later. Outside code is left to it too."""
    if len(missing := [layout for layout in dict.fromkeys(layouts) if is_portable(layout)]) > 1:
        missing = [layout for layout in missing if not is_cached(layout)]
    if (width := min(cores, len(missing), _MOST_PROCESSES)) < 2:
        return
    from numba.core.serialize import dumps  # unlike pickle, it can send the classes that are made for a tape

    with contextlib.ExitStack() as stack:
        workers = [_start(stack, dumps(missing[share::width])) for share in range(1, width)]
        for layout in missing[::width]:
            kernel_for(layout)
        for worker in workers:
            worker.wait()


def _start(stack: contextlib.ExitStack, layouts: bytes) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-c", _WORKER]  # -P: no file in the user's folder stands in for a module
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    stack.enter_context(worker)
    stack.callback(worker.kill)
    assert worker.stdin
    with contextlib.suppress(OSError), worker.stdin:
        worker.stdin.write(layouts)
    return worker


def _work() -> None:
    for layout in pickle.load(sys.stdin.buffer):
        kernel_for(layout)
