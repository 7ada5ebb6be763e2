"""Writing a run to a file, reading it back, and re-deriving it."""
