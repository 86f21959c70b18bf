"""Minimax and alpha-beta in plain Python: for reading, for checking, and as a stand-in."""
