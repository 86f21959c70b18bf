"""The compiled search: one thread, one depth. `engine.deepening` drives it."""
