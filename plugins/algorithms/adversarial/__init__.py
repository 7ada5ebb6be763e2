"""Learners that assume nothing about the outcomes."""
