"""Plays rounds, compiled or interpreted, and writes them down."""
