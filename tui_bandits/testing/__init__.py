"""Testing plugins and scenarios."""
