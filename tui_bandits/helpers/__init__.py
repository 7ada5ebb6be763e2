"""Building blocks that keep a short algorithm fast. Import them from `tui_bandits`."""
