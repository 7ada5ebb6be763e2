"""How long data files take to load, from the scenario to a match that is ready to play."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from size import SHRINK

_LOAD = """
import sys, time
from tui_bandits import load_scenario
from tui_bandits.registry import Registry

registry = Registry()
environment = {"kind": "table", "losses": sys.argv[1]}
start = time.perf_counter()
load_scenario({"environment": environment, "learner": [{"kind": "exp3"}]}, plugins=registry).match()
print(time.perf_counter() - start)
"""


def _seconds(path: Path) -> float:
    """The best of two fresh processes. Each pays for importing the table library."""
    command = [sys.executable, "-c", _LOAD, str(path)]
    return min(float(subprocess.check_output(command)) for _ in range(2))


def measure() -> list[tuple[str, str, str]]:
    losses = np.random.default_rng(0).random((1_000_000 // SHRINK, 10))
    exact = pl.DataFrame(losses, schema=[f"arm {arm}" for arm in range(1, 11)])
    writers = {
        "CSV, full precision": ("csv", exact.write_csv),
        "CSV, four decimals": ("csv", lambda path: exact.write_csv(path, float_precision=4)),
        "CSV, semicolons and decimal commas": (
            "csv",
            lambda path: exact.write_csv(path, separator=";", decimal_comma=True, float_precision=4),
        ),
        "Parquet": ("parquet", exact.write_parquet),
        "NumPy": ("npy", lambda path: np.save(path, losses)),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for what, (suffix, write) in writers.items():
            write(path := Path(folder, f"losses.{suffix}"))
            rows.append((f"Load 10⁶ rows by 10 arms: {what}", f"{_seconds(path):.2f} s", "under 2 s"))
        exact.head(100).write_csv(path := Path(folder, "small.csv"))
        rows.append(("Load a CSV of 100 rows", f"{_seconds(path):.2f} s", "within a start-up of 1 s"))
    return rows
