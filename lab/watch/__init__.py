"""The live page of a match."""
