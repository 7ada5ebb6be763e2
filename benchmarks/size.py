"""BENCHMARK_SHRINK=100 divides the large jobs by 100, to try the benchmark itself. Its figures then mean nothing."""

import os

SHRINK = int(os.environ.get("BENCHMARK_SHRINK", "1"))
