"""Waiting for the first compile, with word of it, so that the engine does not seem to hang."""

import time
from collections.abc import Callable

from engine.kernel import KERNEL

SECONDS_BETWEEN_LOOKS = 0.005
SECONDS_BETWEEN_NOTES = 3


def wait_for_compile(must_stop: Callable[[], bool], say: Callable[[str], object]) -> None:
    """Return once the kernel is loaded or has failed to compile, or when told to stop."""
    began, note_due = time.perf_counter(), 0.0
    while not must_stop() and not KERNEL.wait(SECONDS_BETWEEN_LOOKS):
        if (waited := time.perf_counter() - began) >= note_due:
            note_due = waited + SECONDS_BETWEEN_NOTES
            say(f"Taipan compiles once, for up to half a minute; waited {waited:.0f} s")
