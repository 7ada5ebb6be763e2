"""The base types that plugins extend. Import them from `tui_bandits`."""
