"""The algorithms of the two homeworks, and their baselines."""
