"""Turns a TOML file into matches that the engine can play."""
