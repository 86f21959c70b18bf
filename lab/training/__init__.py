"""Trains a network on labelled positions. docs/training.md is the manual."""
