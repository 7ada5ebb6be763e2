"""Searches for a small run that breaks a claim."""
