"""Holds runs to the claims of a proof: one round at a time on screen, or many runs in `check`."""
