"""Labelled positions: making them from games, storing them, and reading other people's."""
