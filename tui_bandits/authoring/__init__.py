"""For people who write plugins: what is installed, and how to start a new one."""
