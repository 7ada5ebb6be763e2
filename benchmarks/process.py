"""What one command costs."""

import os
import subprocess
import sys
import time


def cost(*arguments, **options):
    """The seconds and peak megabytes of `tui-bandits ARGUMENTS`, which must not fail on its input."""
    command, start = [sys.executable, "-m", "tui_bandits", *map(str, arguments)], time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        raise RuntimeError(f"{command} exited with {child.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
