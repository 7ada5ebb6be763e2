"""Learners for arms with fixed or slowly changing means."""
