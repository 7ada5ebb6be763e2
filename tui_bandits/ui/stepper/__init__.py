"""The screen that steps through one run."""
