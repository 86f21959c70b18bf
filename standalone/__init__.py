"""The engine as a program that needs no Python. The Makefile builds it."""
