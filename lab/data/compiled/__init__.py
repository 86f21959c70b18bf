"""Compiled work on stored positions. It has a folder of its own, as an edit here recompiles."""
