"""The standard bounds of the algorithms beyond the homeworks, where their constants are explicit."""
