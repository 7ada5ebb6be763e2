"""What one command costs."""

import os
import subprocess
import sys
import time


def cost(*arguments, **options):
    """The seconds and peak megabytes of `tui-bandits ARGUMENTS`, which must not fail on its input."""
    # Through a small go-between, since a child's peak memory starts from its parent's.
    report = subprocess.check_output([sys.executable, "-S", __file__, *map(str, arguments)], **options)
    seconds, megabytes = map(float, report.split())
    return seconds, megabytes


if __name__ == "__main__":
    command, start = [sys.executable, "-m", "tui_bandits", *sys.argv[1:]], time.perf_counter()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
