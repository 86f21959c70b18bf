"""Jobs for the tests of the job layer, in a module that workers can import."""

import os
from pathlib import Path

from core.errors import InputError


class Counter:
    running = True

    def __init__(self, file):
        self.file, self.uses = file, 0

    def close(self):
        self.file.write_text(f"closed after {self.uses}")


def square(workspace, number):
    return number**2, os.getpid()


def use_counter(workspace, file):
    with workspace.borrow("counter", lambda: Counter(file)) as counter:
        counter.uses += 1
        return counter.uses


def read(workspace, file):
    return Path(workspace.path(file)).read_text()


def refuse(workspace, message):
    raise InputError(message)


def die(workspace, item):
    os._exit(1)
