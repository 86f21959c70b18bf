"""Labels from a Stockfish network that runs inside the worker. docs/datagen.md explains it."""
