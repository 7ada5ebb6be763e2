"""Runs the methods of plain Python objects as machine code."""
