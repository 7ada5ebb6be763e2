"""Regression oracles for contextual learners."""
