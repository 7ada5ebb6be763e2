"""Learners that see a context first."""
