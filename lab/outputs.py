"""A command's output files: refused before the work begins, if at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated

import typer

from core.errors import InputError

Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def require_writable(path: Path, force: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if path.exists() and not force:
        raise InputError(f"{path} exists; --force replaces it")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """As `files.replace_file`, for more than fits in memory."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
