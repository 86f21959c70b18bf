"""Fits the evaluation to labelled positions."""
