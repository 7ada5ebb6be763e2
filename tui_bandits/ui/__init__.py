"""The terminal app. It reads records and holds no mathematics."""
