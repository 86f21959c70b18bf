"""EPD test suites: reading them, and marking an engine's answers."""
