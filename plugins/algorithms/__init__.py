"""Learners, one to a file."""
