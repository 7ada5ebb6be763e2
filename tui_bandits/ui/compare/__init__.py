"""The compare screen: all of a scenario's learners over many runs."""
