"""Compiles annotated Python to machine code with numba, and loads it without numba.

Compiled code is written with the decorators in `functions`, the data types in `records` and
the instructions in `intrinsics`. docs/compiling.md has the rules, and the reasons for them.
"""
