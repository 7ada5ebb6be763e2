"""Ways to score a run."""
