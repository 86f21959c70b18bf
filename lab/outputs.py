"""A command's output files and numbers: refused before the work begins, if at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError

Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def require_writable(path: Path, force: bool, inputs: Iterable[Path] = ()) -> None:
    if path.exists() and any(it.exists() and it.samefile(path) for it in inputs):
        raise InputError(f"{path} is also an input, which would be lost; write to another file")
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if path.exists() and not force:
        raise InputError(f"{path} exists; --force replaces it")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to")


def report_beside(out: Path, usual_suffix: str) -> Path:
    return out.with_name(f"{out.name.removesuffix(usual_suffix)}.html")


def require_within(option: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:  # which NaN fails, unlike typer's test
        raise InputError(f"{option} must be from {low:g} to {high:g}, not {value:g}")
